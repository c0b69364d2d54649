"""Word boundaries, the context window, and incremental counting over edited sequences."""
