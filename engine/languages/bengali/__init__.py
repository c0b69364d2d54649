"""Bengali orthography, romanization, inflection, confusion rules and word lists."""
