"""Text extraction from eml, mbox and Maildir files."""
