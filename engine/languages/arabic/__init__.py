"""Arabic orthography, diacritics, inflection, confusion rules and word lists."""
