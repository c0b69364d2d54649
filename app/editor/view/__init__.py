"""The text view, its layout and its fonts."""
