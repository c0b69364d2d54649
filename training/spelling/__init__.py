"""Estimate a pack's spelling model from its training text. Start reading at `builder`."""
