"""Conversion of text typed in Latin letters to another script. Start at `base.Transliterator`."""
