"""The network's next-word distribution, and its search for the most probable words."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

import numpy as np

from ishara.engine.lexicon.batches import PrefixQuery, WordBatch
from ishara.engine.lexicon.vocabulary import Vocabulary
from ishara.engine.models.neural.embeddings import FactoredEmbeddings
from ishara.engine.models.neural.kernels import QuantizedMatrix
from ishara.engine.storage.tensors import FloatArray


@dataclass(frozen=True)
class NeuralSearchConfig:
    """The limits of the network's search for candidates. All are untuned.

    A tier after the first is searched only once the prefix has narrowed it to fit a budget. The
    unit of the budget is the cost of scoring one common word.
    """

    proposal_counts: tuple[int, ...] = (8, 6, 4, 4)
    """Words proposed from each tier."""
    copy_proposal_count: int = 4
    """Words proposed by the pointer."""
    min_copy_probability: float = 1e-4
    """The pointer proposes only words that are more probable than this."""
    min_budget: int = 12_000
    """Words. The budget for a non-empty prefix is at least this."""
    budget_fraction: float = 1 / 8
    """The budget for a non-empty prefix, as a fraction of the vocabulary."""
    empty_prefix_budget_fraction: float = 1 / 20
    """Lower, because at a new word a longer scan evicts the layers from the processor's cache."""
    rare_word_cost: int = 24
    """Common words that can be scored in the time needed to sum the morphs of one rare word."""
    max_logit_gain_nats: float = 5.5
    """A tier is skipped if its best prior plus this is below an earlier tier's proposals."""


_CONFIG = NeuralSearchConfig()


@dataclass(frozen=True)
class NeuralDistribution:
    embeddings: FactoredEmbeddings
    vocabulary: Vocabulary
    query: FloatArray
    """(embedding size,): a word's logit is `embedding · query + log prior`."""
    no_copy_probability: float
    """The probability that the next token is not copied from the history."""
    copy_slots: Mapping[str, int]
    """The distinct words of the history, numbered from 1 in insertion order."""
    slot_probabilities: list[float]
    """The probability of copying each slot. Slot 0 stands for all tokens that are not words."""
    _logit_cache: dict[int, tuple[int, FloatArray]] = field(default_factory=dict)
    """By tier, the first id and the logits of a range. Further letters only narrow the range."""
    evidence_level = 1

    def get_probabilities(self, words: WordBatch) -> FloatArray:
        logits = self.embeddings.get_cached_embeddings(words) @ self.query + words.log_priors
        generation_probabilities = np.exp(np.minimum(logits, 0)) * self.no_copy_probability
        probabilities: FloatArray = generation_probabilities + self.get_copy_probabilities(words)
        return probabilities

    def get_copy_probabilities(self, words: WordBatch) -> FloatArray:
        """Return the pointer's term of each word's probability."""
        get_probability = self._copy_probabilities.get
        return np.array([get_probability(key, 0.0) for key in words.keys])

    def propose_words(self, prefix: PrefixQuery) -> Iterator[str]:
        vocabulary, config = self.vocabulary, _CONFIG
        copy_matches = (key for key in self._copy_candidates if key.startswith(prefix.key))
        yield from islice(copy_matches, config.copy_proposal_count)

        if prefix.key:
            budget = max(config.min_budget, config.budget_fraction * len(vocabulary))
        else:
            budget = config.empty_prefix_budget_fraction * len(vocabulary)
        threshold = -math.inf
        tiers = zip(prefix.id_ranges, config.proposal_counts, strict=True)
        for tier, ((start, end), count) in enumerate(tiers):
            is_rare = end > vocabulary.common_word_count
            budget -= (end - start) * (config.rare_word_cost if is_rare else 1)
            max_logit = vocabulary.max_log_priors[tier] + config.max_logit_gain_nats
            if tier and (budget < 0 or max_logit < threshold):
                return
            if end - start <= count:
                if start < end:
                    yield from vocabulary.words[start:end]
                continue
            logits = self._get_logits(tier, start, end)
            if prefix.log_likelihoods is not None:
                logits = logits + prefix.log_likelihoods[start:end]
            best_indices = logits.argpartition(-count)[-count:].tolist()
            threshold = max(threshold, logits.item(best_indices[0]))  # the lowest of the best
            words = vocabulary.words if is_rare else vocabulary.common_words
            yield from [words[start + index] for index in best_indices]

    def _get_logits(self, tier: int, start: int, end: int) -> FloatArray:
        """Return the logits of the ids from `start` to `end`, which are all in `tier`."""
        if tier in self._logit_cache:
            cached_start, logits = self._logit_cache[tier]
            if cached_start <= start and end <= cached_start + len(logits):
                return logits[start - cached_start : end - cached_start]
        if end > self.vocabulary.common_word_count:
            logits = self.embeddings.embed_morphs(self.vocabulary.morph_ids[start:end]) @ self.query
        else:
            logits = self.embeddings.multiply_common_words(self._quantized_query, start, end)
        logits += self.vocabulary.log_priors[start:end]
        self._logit_cache[tier] = start, logits
        return logits

    @cached_property
    def _quantized_query(self) -> QuantizedMatrix:
        return QuantizedMatrix.from_floats(self.query[None])

    @cached_property
    def _copy_probabilities(self) -> dict[str, float]:
        return dict(zip(self.copy_slots, self.slot_probabilities[1:], strict=False))

    @cached_property
    def _copy_candidates(self) -> list[str]:
        """The words that the pointer may propose, most probable first."""
        probabilities, threshold = self._copy_probabilities, _CONFIG.min_copy_probability
        keys = [key for key, probability in probabilities.items() if probability > threshold]
        return sorted(keys, key=probabilities.__getitem__, reverse=True)
