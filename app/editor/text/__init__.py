"""Positions, direction and line endings of a QTextDocument."""
