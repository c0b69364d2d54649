"""Qt code that several packages share."""
