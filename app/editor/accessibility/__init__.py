"""Screen reader announcements and speech."""
