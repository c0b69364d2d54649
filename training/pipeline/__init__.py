"""The stages of a pack build."""
