"""English orthography, inflection, confusion rules and word lists."""
