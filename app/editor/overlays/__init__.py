"""Widgets and decorations that are drawn over the text."""
