"""A profile applied to a language pack."""
