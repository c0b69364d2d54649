"""Text input, completion, spell checking and diacritization."""
