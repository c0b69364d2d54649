"""Estimation of the Bengali transliteration model."""
