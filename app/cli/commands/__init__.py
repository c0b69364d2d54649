"""One lazily imported module for each command."""
