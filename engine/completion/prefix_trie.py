"""The vocabulary as a trie whose nodes are computed on demand from its sorted tiers.

A node is a prefix that starts with `WORD_START`, and may end with `WORD_END`. Its mass is the
total prior of the words below it. Nothing is built at start-up except one cumulative sum.
"""

import math
from bisect import bisect_left
from functools import cached_property, lru_cache
from operator import itemgetter

import numpy as np

from ishara.engine.languages.confusion_rules import WORD_END, WORD_START
from ishara.engine.lexicon.vocabulary import Vocabulary

_CACHE_SIZE = 2048  # nodes
_MAX_RARE_WORD_COUNT = 200  # a node with more, and any common word, ignores its rare words
_MIN_MASS = 1e-15  # the rounding error of the cumulative sum


class PrefixTrie:
    def __init__(self, vocabulary: Vocabulary, prior_weight: float) -> None:
        """`prior_weight` scales every log mass and log prior that is returned."""
        self._prior_weight = prior_weight
        self._vocabulary = vocabulary
        self.get_children = lru_cache(_CACHE_SIZE)(self._find_children)
        self.get_top_words = lru_cache(_CACHE_SIZE // 4)(self._find_top_words)

    def get_log_prior(self, word_id: int) -> float:
        return self._prior_weight * self._vocabulary.log_priors.item(word_id)

    def _find_children(self, node: str) -> dict[str, float]:
        """Return the log mass of each child, by its last letter, in decreasing order."""
        if not node:
            return {WORD_START: 0.0}
        if node[-1] == WORD_END:
            return {}
        cumulative, prefix, length = self._cumulative_priors, node[1:], len(node) - 1
        masses: dict[str, float] = {}
        for words, first_id, start, end in self._find_word_ranges(prefix):
            while start < end:
                if letter := words[start][length : length + 1]:
                    stop = bisect_left(words, prefix + chr(ord(letter) + 1), start, end)
                else:
                    letter, stop = WORD_END, start + 1
                mass = cumulative[first_id + stop] - cumulative[first_id + start]
                masses[letter] = masses.get(letter, _MIN_MASS) + mass
                start = stop
        ranked = sorted(masses.items(), key=itemgetter(1), reverse=True)
        return {letter: self._prior_weight * math.log(mass) for letter, mass in ranked}

    def _find_top_words(self, node: str, limit: int) -> list[tuple[str, float]]:
        """Return the keys and log priors of the `limit` most frequent words below `node`."""
        if node[-1] == WORD_END:
            return []
        log_priors = self._vocabulary.log_priors
        top_words: list[tuple[str, float]] = []
        for words, first_id, start, end in self._find_word_ranges(node[1:]):
            count, indices = limit - len(top_words), list(range(start, end)[:limit])
            if end - start > count:
                priors = log_priors[first_id + start : first_id + end]
                indices = (priors.argpartition(-count)[-count:] + start).tolist()
            top_words += [(words[index], self.get_log_prior(first_id + index)) for index in indices]
            if len(top_words) == limit:
                break
        return top_words

    def _find_word_ranges(self, prefix: str) -> list[tuple[list[str], int, int, int]]:
        """For each tier with `prefix`, return a word list, its first id, and the range in it."""
        vocabulary = self._vocabulary
        *common_ranges, (rare_start, rare_end) = vocabulary.find_prefix_ranges(prefix)
        words = vocabulary.common_words
        ranges = [(words, 0, start, end) for start, end in common_ranges if start < end]
        if (count := rare_end - rare_start) and (count <= _MAX_RARE_WORD_COUNT or not ranges):
            ranges.append((vocabulary.words[rare_start:rare_end], rare_start, 0, count))
        return ranges

    @cached_property
    def _cumulative_priors(self) -> memoryview[float]:
        """The total prior below each id. A memoryview indexes faster than an array."""
        sums = np.zeros(len(self._vocabulary) + 1)
        np.cumsum(np.exp(self._vocabulary.log_priors), dtype=float, out=sums[1:])
        return sums.data.cast("B").cast("d")
