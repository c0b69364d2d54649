"""Pack building and profile training: documents in, packs and profile updates out. No Qt."""
