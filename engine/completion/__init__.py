"""Word and phrase completion: candidate generation, ranking and capitalization."""
