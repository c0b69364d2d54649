"""Text extraction from HTML and Markdown."""
