"""The tokenizer, the vocabulary and the morph model."""
