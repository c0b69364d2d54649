"""Text extraction from the ZIP-based word processor formats, docx and odt."""
