"""Detection and redaction of the secrets in a text."""
