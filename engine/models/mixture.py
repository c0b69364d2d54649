"""Linear interpolation of language models, with weights gated by their evidence levels.

After two words that the document already has in sequence, its phrase cache gets a far higher weight
than on the first line. The weights are a softmax of logits, to which each model's evidence level
adds one row. `ishara.training.mixture.weights` fits the logits on held-out text.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress

import numpy as np

from ishara.engine.lexicon.batches import PrefixQuery, WordBatch
from ishara.engine.models.base import History, LanguageModel, NextWordDistribution
from ishara.engine.storage.tensors import FloatArray, IdArray


def compute_mixture_weights(gate_logits: FloatArray, evidence_levels: IdArray) -> FloatArray:
    """Return the weights, which sum to 1 and are 0 for a model that abstains.

    `gate_logits` is (models, levels, models). `evidence_levels` and the result are (..., models).
    """
    logits = gate_logits[np.arange(len(gate_logits)), evidence_levels].sum(axis=-2)
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True)) * (evidence_levels > 0)
    normalized_weights: FloatArray = weights / weights.sum(axis=-1, keepdims=True)
    return normalized_weights


class Mixture:
    def __init__(self, models: Mapping[str, LanguageModel], gate_logits: FloatArray) -> None:
        self.models = models
        self._get_weights = cache(
            lambda evidence_levels: compute_mixture_weights(gate_logits, np.array(evidence_levels))
        )

    def predict_next(self, history: History) -> MixtureDistribution:
        components = [model.predict_next(history) for model in self.models.values()]
        evidence_levels = tuple(component.evidence_level for component in components)
        return MixtureDistribution(components, evidence_levels, self._get_weights(evidence_levels))


@dataclass(frozen=True)
class MixtureDistribution:
    components: Sequence[NextWordDistribution]
    evidence_levels: tuple[int, ...]
    """The evidence level of each component."""
    weights: FloatArray
    evidence_level = 1

    def get_probabilities(self, words: WordBatch) -> FloatArray:
        probabilities: FloatArray = self.weights @ self.get_component_probabilities(words)
        return probabilities

    def get_component_probabilities(self, words: WordBatch) -> FloatArray:
        """Return the unweighted probabilities, with shape (components, words)."""
        probabilities = np.zeros((len(self.components), len(words.keys)))
        for row, evidence_level in enumerate(self.evidence_levels):
            if evidence_level:
                probabilities[row] = self.components[row].get_probabilities(words)
        return probabilities

    def propose_words(self, prefix: PrefixQuery) -> Iterator[str]:
        for component in compress(self.components, self.evidence_levels):
            yield from component.propose_words(prefix)
