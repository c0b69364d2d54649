"""Kneser-Ney estimation and n-gram merging."""
