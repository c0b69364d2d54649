"""Estimation of the vocabulary, affixes and derivations."""
