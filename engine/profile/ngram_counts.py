"""The user's n-gram counts, in memory.

The stored lines are only sorted on load, and the lines of a context are parsed on its first lookup.
The counts of a million-word corpus therefore load in a fraction of a second.
"""

from bisect import bisect_left, insort
from collections.abc import Iterable
from heapq import nlargest

from ishara.engine.lexicon.vocabulary import find_prefix_range
from ishara.engine.profile.records import SINGLETONS_WORD, Ngram

_TOP_WORD_COUNT = 2
_MAX_CACHED_PREFIX_LENGTH = 3  # code points; short prefixes are few, and each matches many words


class SuccessorCounts:
    """The counts of the words that follow one context."""

    def __init__(self, counts: dict[str, int]) -> None:
        """Take ownership of `counts`."""
        self.singleton_count = counts.pop(SINGLETONS_WORD, 0)
        self.counts = counts
        self.total = sum(counts.values())
        self._sorted_words = sorted(counts)
        self._top_words: dict[str, list[str]] = {}  # a cache, by prefix

    def add_count(self, word: str, delta: int) -> None:
        """Add `delta`, which may be negative. A word whose count reaches zero is removed."""
        if word not in self.counts:
            insort(self._sorted_words, word)
        delta = max(delta, -self.counts.setdefault(word, 0))
        self.counts[word] += delta
        self.total += delta
        if not self.counts[word]:
            del self.counts[word], self._sorted_words[bisect_left(self._sorted_words, word)]
        prefixes = {word[:length] for length in range(_MAX_CACHED_PREFIX_LENGTH + 1)}
        for prefix in prefixes & self._top_words.keys():
            cached_words = self._top_words[prefix]
            if delta > 0:
                self._top_words[prefix] = self._select_top_words(sorted({*cached_words, word}))
            elif word in cached_words:
                del self._top_words[prefix]

    def get_top_words(self, prefix: str) -> list[str]:
        """Return up to `_TOP_WORD_COUNT` of the most frequent words that start with `prefix`."""
        if (words := self._top_words.get(prefix)) is None:
            start, end = find_prefix_range(prefix, self._sorted_words)
            words = self._sorted_words[start:end]
            if len(words) > _TOP_WORD_COUNT:
                words = self._select_top_words(words)
                if len(prefix) <= _MAX_CACHED_PREFIX_LENGTH:
                    self._top_words[prefix] = words
        return words

    def _select_top_words(self, words: list[str]) -> list[str]:
        return nlargest(_TOP_WORD_COUNT, words, key=self.counts.__getitem__)


_NO_SUCCESSORS = SuccessorCounts({})


class NgramCounts:
    def __init__(self, lines: Iterable[str] = ()) -> None:
        """Each line is a tab-separated context, word and count. Duplicate n-grams are summed."""
        self.revision = 0
        """Increases with every change of a count."""
        self._lines = sorted(lines)
        self._successors_by_context: dict[str, SuccessorCounts] = {}

    def get_successors(self, context: str) -> SuccessorCounts:
        if (successors := self._successors_by_context.get(context)) is None:
            start, end = find_prefix_range(context + "\t", self._lines)
            if start == end:
                return _NO_SUCCESSORS
            counts: dict[str, int] = {}
            for line in self._lines[start:end]:
                word, _, count = line[len(context) + 1 :].rpartition("\t")
                counts[word] = counts.get(word, 0) + int(count)
            successors = self._successors_by_context[context] = SuccessorCounts(counts)
        return successors

    def get_count(self, ngram: Ngram) -> int:
        return self.get_successors(ngram.context).counts.get(ngram.word, 0)

    def add_count(self, ngram: Ngram, delta: int) -> None:
        if self.get_successors(ngram.context) is _NO_SUCCESSORS:
            self._successors_by_context[ngram.context] = SuccessorCounts({})
        self._successors_by_context[ngram.context].add_count(ngram.word, delta)
        self.revision += 1
