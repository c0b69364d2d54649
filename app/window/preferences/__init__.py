"""Changing the settings: the controller that actions call, and the settings dialog."""
