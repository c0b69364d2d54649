"""The typed build recipe and its overrides."""
