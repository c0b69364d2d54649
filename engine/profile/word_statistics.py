"""A pack's word frequencies, in the form that `Paradigm.find_unrelated_forms` requires."""

import math
from dataclasses import dataclass

from ishara.engine.lexicon.vocabulary import Vocabulary
from ishara.engine.packs.catalog import find_pack

_MIN_PROPER_NOUN_FRACTION = 0.5  # of a word's mid-sentence occurrences that are capitalized


@dataclass(frozen=True)
class VocabularyStatistics:
    """The `WordStatistics` of a `Vocabulary`."""

    vocabulary: Vocabulary

    def __contains__(self, word: str) -> bool:
        return word in self.vocabulary.ids

    def get_frequency(self, word: str) -> float:
        word_id = self.vocabulary.ids.get(word)
        return 0.0 if word_id is None else math.exp(self.vocabulary.log_priors[word_id])

    def is_proper_noun(self, word: str) -> bool:
        if (word_id := self.vocabulary.ids.get(word)) is None:
            return False
        surface_form, fraction, _ = self.vocabulary.get_surface_form(word_id)
        return surface_form[:1].isupper() and fraction > _MIN_PROPER_NOUN_FRACTION


def load_word_statistics(language_code: str) -> VocabularyStatistics:
    return VocabularyStatistics(Vocabulary(find_pack(language_code).read_arrays("vocabulary")))
