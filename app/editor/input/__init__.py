"""Keyboard and pointer input, and the actions of the editor."""
