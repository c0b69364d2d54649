"""Corpus frequencies, which inform the segmenter and the tagger about words not in the treebank."""

import math

from ishara.engine.lexicon.vocabulary import Vocabulary


class WordFrequencies:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    def get_frequency(self, *keys: str) -> float:
        """Return the summed relative frequency of the normalized words `keys` in the corpus."""
        word_ids = filter(None, map(self._vocabulary.ids.get, keys))
        return sum(math.exp(self._vocabulary.log_priors.item(word_id)) for word_id in word_ids)
