"""Tabs, files, crash recovery and export."""
