"""What a pack's corpus says about words. Rules use it in place of a tagged dictionary."""

import math
from collections.abc import Callable
from functools import lru_cache, partial, wraps
from typing import Any

import numpy as np

from ishara.engine.lexicon.vocabulary import UNKNOWN_ID
from ishara.engine.models.scorer import Scorer

_CACHE_SIZE = 1 << 14


class CorpusStatistics:
    """Frequencies are relative. They are the pack's, so that a user's mistakes cannot move them."""

    def __init__(self, scorer: Scorer) -> None:
        self.lexicon = scorer.pack_lexicon
        self._vocabulary = self.lexicon.vocabulary
        self._ngram = scorer.ngram.ngram
        self.word_caches: dict[object, Callable[[str], Any]] = {}
        self.get_bigram_frequency = lru_cache(_CACHE_SIZE)(self._compute_bigram_frequency)

    def __contains__(self, key: str) -> bool:
        return key in self._vocabulary.ids

    def get_frequency(self, key: str) -> float:
        word_id = self._vocabulary.ids.get(key)
        return 0.0 if word_id is None else math.exp(self._vocabulary.log_priors.item(word_id))

    def get_probability(self, previous_key: str, key: str) -> float:
        """Return the smoothed P(`key` | `previous_key`)."""
        get_id = self._vocabulary.ids.get
        history = [get_id(previous_key, UNKNOWN_ID)]
        return self._ngram.get_probability(history, get_id(key, UNKNOWN_ID))

    def get_association(self, previous_key: str, key: str) -> float:
        """Return the bigram's frequency divided by that of independent words, or 0 if unseen."""
        frequency = self.get_bigram_frequency(previous_key, key)
        return frequency and frequency / self.get_frequency(previous_key) / self.get_frequency(key)

    def get_completion_frequency(self, prefix: str) -> float:
        """Return the total frequency of the common words that extend `prefix`."""
        log_priors = self._vocabulary.log_priors
        id_ranges = self._vocabulary.find_prefix_ranges(prefix)[:-1]
        total = sum(float(np.exp(log_priors[start:end]).sum()) for start, end in id_ranges)
        return max(total - self.get_frequency(prefix), 0.0)

    def get_surface_form(self, key: str) -> tuple[str, float, float]:
        """Return `Vocabulary.get_surface_form`. An unknown word is always written as its key."""
        word_id = self._vocabulary.ids.get(key)
        return (key, 0.0, 0.0) if word_id is None else self._vocabulary.get_surface_form(word_id)

    def _compute_bigram_frequency(self, previous_key: str, key: str) -> float:
        """Return 0 for a bigram that the n-gram model does not store."""
        previous_id, word_id = map(self._vocabulary.ids.get, (previous_key, key))
        if previous_id is None or word_id is None:
            return 0.0
        state = self._ngram.get_state([previous_id])
        if not self._ngram.find_continuations(state, [(word_id, word_id + 1)], limit=1):
            return 0.0
        return self.get_frequency(previous_key) * self.get_probability(previous_key, key)


def cache_by_word[T](
    function: Callable[[CorpusStatistics, str], T],
) -> Callable[[CorpusStatistics, str], T]:
    """Cache in the `CorpusStatistics`. A global cache would keep a replaced pack in memory."""

    @wraps(function)
    def get_cached_result(statistics: CorpusStatistics, key: str) -> T:
        if function not in statistics.word_caches:
            statistics.word_caches[function] = lru_cache(_CACHE_SIZE)(partial(function, statistics))
        result: T = statistics.word_caches[function](key)
        return result

    return get_cached_result
