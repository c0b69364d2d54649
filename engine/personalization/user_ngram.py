"""The user's interpolated n-gram model, which backs off to the pack's mixture.

For a context with `total` occurrences and `types` distinct successors, with m = θ + κ · types:

    P(w | context) = (count(context, w) - d + m · P(w | shorter context)) / (total - d · types + m)

After `kind regards`, which one name followed twenty times, that name gets much of the probability.
After `the`, with two thousand distinct successors, the pack's mixture keeps most of the weight.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from ishara.engine.lexicon.batches import PrefixQuery, WordBatch
from ishara.engine.models.base import History, LanguageModel, NextWordDistribution
from ishara.engine.personalization.config import SmoothingConfig
from ishara.engine.profile.ngram_counts import NgramCounts, SuccessorCounts
from ishara.engine.storage.tensors import FloatArray


@dataclass(frozen=True)
class UserNgramModel:
    base_model: LanguageModel
    get_counts: Callable[[], NgramCounts]
    smoothing: Sequence[SmoothingConfig]
    """Indexed by context length."""

    def predict_next(self, history: History) -> NextWordDistribution:
        base_distribution = self.base_model.predict_next(history)
        counts, keys = self.get_counts(), history.keys
        observed_orders = []
        for length, smoothing in enumerate(self.smoothing[: len(keys) + 1]):
            successors = counts.get_successors(" ".join(keys[len(keys) - length :]))
            if not successors.total:
                break
            observed_orders.append((successors, smoothing))
        if not observed_orders:
            return base_distribution

        terms, backoff_weight = [], 1.0
        for successors, smoothing in reversed(observed_orders):
            stored_type_count = len(successors.counts)
            type_count = stored_type_count + successors.singleton_count
            backoff_mass = smoothing.concentration + smoothing.concentration_per_type * type_count
            denominator = successors.total - smoothing.discount * stored_type_count + backoff_mass
            terms.append((successors, smoothing.discount, backoff_weight / denominator))
            backoff_weight *= backoff_mass / denominator
        return _UserNgramDistribution(base_distribution, backoff_weight, terms)


@dataclass(frozen=True)
class _UserNgramDistribution:
    base_distribution: NextWordDistribution
    base_weight: float
    terms: list[tuple[SuccessorCounts, float, float]]
    """For each order, highest first: its counts, its discount and the probability per count."""
    evidence_level = 1

    def get_probabilities(self, words: WordBatch) -> FloatArray:
        user_probabilities = [0.0] * len(words.keys)
        for successors, discount, probability_per_count in self.terms:
            for index, count in enumerate(map(successors.counts.get, words.keys)):
                if count:
                    user_probabilities[index] += (count - discount) * probability_per_count
        base_probabilities = self.base_distribution.get_probabilities(words) * self.base_weight
        probabilities: FloatArray = base_probabilities + np.array(user_probabilities)
        return probabilities

    def propose_words(self, prefix: PrefixQuery) -> Iterator[str]:
        terms = self.terms if prefix.key else self.terms[:-1]  # unigrams require a typed prefix
        proposals = [successors.get_top_words(prefix.key) for successors, _, _ in terms]
        return chain(self.base_distribution.propose_words(prefix), *proposals)
