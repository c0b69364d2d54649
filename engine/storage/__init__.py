"""The data directory, text decoding and tensor files."""
