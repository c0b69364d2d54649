"""SQLite storage of one user's data. Words are stored as text, so the data outlives any pack."""
