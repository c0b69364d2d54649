"""Pack validation, staging and installation."""
