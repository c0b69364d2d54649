"""Actions, menus and shortcuts."""
