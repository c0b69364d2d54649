"""Text files, corpus arrays, cleaning and the token dataset."""
