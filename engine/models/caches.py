"""Cache language models: the words, phrases and stems of a document are likely to recur in it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from heapq import nlargest

import numpy as np

from ishara.engine.lexicon.batches import PrefixQuery, WordBatch
from ishara.engine.lexicon.lexicon import Lexicon
from ishara.engine.lexicon.tokenizer import is_word
from ishara.engine.lexicon.vocabulary import RARE_STEM_ID
from ishara.engine.models.base import History
from ishara.engine.storage.tensors import FloatArray
from ishara.engine.text.incremental import IncrementalCounter


@dataclass(frozen=True)
class CacheConfig:
    """The constants of the cache models. All are untuned.

    A pack's mixture weights are fitted per evidence level, so new thresholds need new packs.
    """

    proposal_count: int = 4
    """Words that each cache proposes for a prefix."""
    word_count_thresholds: tuple[int, ...] = (0, 30, 100, 300, 1000)
    """Words in the document. Each one exceeded raises the word cache's evidence level."""
    phrase_count_thresholds: tuple[int, ...] = (0, 1, 3, 9)
    """Earlier occurrences of the context. Each one exceeded raises a phrase cache's level."""
    min_stem_prior: float = 1e-7
    """The floor of P(stem), which is a divisor."""


_CONFIG = CacheConfig()


def interpolate_counts(
    prior_probabilities: Mapping[str, float],
    counts: Mapping[str, int],
    total_count: int,
    prior_count: float,
) -> dict[str, float]:
    """Return the Dirichlet-smoothed probabilities of `counts`, out of `total_count` observations.

    `prior_probabilities` have the weight of `prior_count` observations.
    """
    denominator = total_count + prior_count
    return {
        key: (counts.get(key, 0) + prior_count * prior_probabilities.get(key, 0)) / denominator
        for key in (*prior_probabilities, *counts)
    }


@dataclass(frozen=True)
class CountDistribution:
    """The maximum-likelihood distribution of `counts`."""

    counts: Mapping[str, int]
    total_count: int
    evidence_level: int
    counts_by_prefix: Mapping[str, Mapping[str, int]] | None = None
    """`counts`, indexed by the first one and two letters, where there are too many to scan."""

    def get_probabilities(self, words: WordBatch) -> FloatArray:
        get_count = self.counts.get
        counts = np.array([get_count(key, 0) for key in words.keys])
        probabilities: FloatArray = counts / max(self.total_count, 1)
        return probabilities

    def propose_words(self, prefix: PrefixQuery) -> Iterable[str]:
        index = self.counts_by_prefix
        counts = self.counts if index is None else index.get(prefix.key[:2], {})
        matches = [key for key in counts if key.startswith(prefix.key)]
        if len(matches) <= _CONFIG.proposal_count:
            return matches
        return nlargest(_CONFIG.proposal_count, matches, key=lambda key: (counts[key], key))


class WordCache(IncrementalCounter[str]):
    """A unigram model of the history."""

    def predict_next(self, history: History) -> CountDistribution:
        self.update_items(history.keys)
        level = bisect_left(_CONFIG.word_count_thresholds, self._total_count)
        return CountDistribution(self._counts, self._total_count, level, self._counts_by_prefix)

    def _reset_counts(self) -> None:
        self._counts: dict[str, int] = {}
        self._counts_by_prefix: dict[str, dict[str, int]] = defaultdict(dict)
        self._total_count = 0

    def _count_last_item(self, delta: int) -> None:
        key = self.items[-1]
        if is_word(key):
            _update_count(self._counts, key, delta)
            for prefix in {key[:1], key[:2]}:
                _update_count(self._counts_by_prefix[prefix], key, delta)
            self._total_count += delta


class PhraseCache(IncrementalCounter[str]):
    """An unsmoothed n-gram model of the history, conditioned on `context_length` tokens."""

    def __init__(self, context_length: int) -> None:
        super().__init__()
        self._context_length = context_length

    def predict_next(self, history: History) -> CountDistribution:
        self.update_items(history.keys)
        return self.predict_continuation(history.keys)

    def predict_continuation(self, keys: list[str]) -> CountDistribution:
        """Predict the word after `keys`, from the counts of the last `predict_next` call."""
        counts = self._counts_by_context.get(tuple(keys[-self._context_length :]), {})
        total_count = sum(counts.values())
        level = bisect_left(_CONFIG.phrase_count_thresholds, total_count)
        return CountDistribution(counts, total_count, level)

    def _reset_counts(self) -> None:
        self._counts_by_context: dict[tuple[str, ...], dict[str, int]] = {}

    def _count_last_item(self, delta: int) -> None:
        if len(self.items) > self._context_length and is_word(self.items[-1]):
            context = tuple(self.items[-self._context_length - 1 : -1])
            counts = self._counts_by_context.setdefault(context, {})
            _update_count(counts, self.items[-1], delta)
            if not counts:
                del self._counts_by_context[context]


class StemCache(IncrementalCounter[str]):
    """P(word) = P(stem | history) · P(word | stem), so `المدرسة` makes `مدرستنا` more probable.

    It is both the model and its distribution.
    """

    def __init__(self, lexicon: Lexicon) -> None:
        self._vocabulary = vocabulary = lexicon.vocabulary
        stem_priors = np.bincount(
            vocabulary.morph_ids[:, 1], np.exp(vocabulary.log_priors), len(vocabulary.stems)
        )
        self._inverse_stem_priors = 1 / np.maximum(stem_priors, _CONFIG.min_stem_prior)
        super().__init__()

    @property
    def evidence_level(self) -> int:
        return min(self._total_count, 1)

    def predict_next(self, history: History) -> StemCache:
        self.update_items(history.keys)
        return self

    def get_probabilities(self, words: WordBatch) -> FloatArray:
        stem_ids = words.morph_ids[:, 1].astype(np.intp)
        scaled_counts = self._counts.take(stem_ids) * self._inverse_stem_priors.take(stem_ids)
        stem_ratios = scaled_counts / max(self._total_count, 1)  # P(stem | history) / P(stem)
        probabilities: FloatArray = stem_ratios * np.exp(words.log_priors)
        return probabilities

    def propose_words(self, prefix: PrefixQuery) -> Iterable[str]:
        return ()

    def _reset_counts(self) -> None:
        self._counts = np.zeros(len(self._inverse_stem_priors))
        self._total_count = 0

    def _count_last_item(self, delta: int) -> None:
        word_id = self._vocabulary.ids.get(self.items[-1])
        if word_id and (stem_id := self._vocabulary.morph_ids.item(word_id, 1)) != RARE_STEM_ID:
            self._counts[stem_id] += delta
            self._total_count += delta


def _update_count(counts: dict[str, int], key: str, delta: int) -> None:
    counts[key] = counts.get(key, 0) + delta
    if not counts[key]:
        del counts[key]
