"""A multiplicative correction of the mixture.

A weighted sum cannot express that a word which the network predicts *and* the document contains is
far more probable than under either model. So a one-hidden-layer perceptron reads each model's
probability for a word and the word's similarity to the topic, and outputs a log factor.
`ishara.training.mixture.reranker` trains it to select the correct word among those with one prefix.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ishara.engine.lexicon.batches import PrefixQuery, WordBatch
from ishara.engine.lexicon.vocabulary import UNKNOWN_ID
from ishara.engine.models.base import EVIDENCE_LEVEL_COUNT, History
from ishara.engine.models.mixture import Mixture, MixtureDistribution
from ishara.engine.models.neural.layers import EPSILON
from ishara.engine.models.neural.linear import Linear
from ishara.engine.models.neural.model import NeuralLanguageModel
from ishara.engine.storage.tensors import Arrays, FloatArray


@dataclass(frozen=True)
class RerankerConfig:
    """The floors of the input features. Both are untuned, and a pack's weights depend on them."""

    min_probability_ratio: float = 1e-3
    """Added to P(word | model) / P(word | mixture), so that smaller ratios are equivalent."""
    min_probability: float = 1e-20
    """Added to P(word | mixture), so that its logarithm is finite."""


_CONFIG = RerankerConfig()


def compute_word_features(
    words: WordBatch, network: NeuralLanguageModel, topic_vector: FloatArray
) -> FloatArray:
    """Return (4, words): log prior, is out of vocabulary, length, and cosine to `topic_vector`."""
    embeddings = network.embeddings.get_cached_embeddings(words)
    norms = np.sqrt(np.vecdot(embeddings, embeddings) + EPSILON)
    similarities = Linear(embeddings)(topic_vector) / norms
    lengths = list(map(len, words.keys))
    return np.array([words.log_priors, words.ids == UNKNOWN_ID, lengths, similarities])


def build_reranker_inputs(
    component_probabilities: FloatArray,  # (components, words)
    mixture_probabilities: FloatArray,  # (words,)
    word_features: FloatArray,  # (4, words)
) -> FloatArray:
    """Return (features, words). The order of the features is part of the pack format."""
    mixture_probabilities = mixture_probabilities + _CONFIG.min_probability
    ratios = component_probabilities / mixture_probabilities + _CONFIG.min_probability_ratio
    return np.concatenate([np.log(mixture_probabilities)[None], np.log(ratios), word_features])


class Reranker:
    def __init__(self, mixture: Mixture, network: NeuralLanguageModel, arrays: Arrays) -> None:
        self._mixture = mixture
        self._network = network
        self._hidden_weight = arrays["hidden"].astype(float)  # (units, features)
        self._output_layer = Linear(arrays["output"].astype(float))  # (units,)
        self._biases = arrays["biases"].astype(float)  # (components · evidence levels, units)
        self._bias_offsets = np.arange(len(mixture.models)) * EVIDENCE_LEVEL_COUNT

    def predict_next(self, history: History) -> RerankedDistribution:
        distribution = self._mixture.predict_next(history)
        bias_rows = self._bias_offsets + distribution.evidence_levels
        hidden_layer = Linear(self._hidden_weight, self._biases.take(bias_rows, axis=0).sum(axis=0))
        topic_vector = self._network.get_topic_vector()
        return RerankedDistribution(
            distribution, hidden_layer, self._output_layer, self._network, topic_vector
        )


@dataclass(frozen=True)
class RerankedDistribution:
    """Unnormalized: the factors are trained only to rank words that have the same prefix."""

    mixture_distribution: MixtureDistribution
    hidden_layer: Linear
    output_layer: Linear
    network: NeuralLanguageModel
    topic_vector: FloatArray
    evidence_level = 1

    def get_probabilities(self, words: WordBatch) -> FloatArray:
        component_probabilities = self.mixture_distribution.get_component_probabilities(words)
        mixture_probabilities = self.mixture_distribution.weights @ component_probabilities
        features = compute_word_features(words, self.network, self.topic_vector)
        inputs = build_reranker_inputs(component_probabilities, mixture_probabilities, features)
        log_factors = self.output_layer(np.tanh(self.hidden_layer(inputs.T)))
        probabilities: FloatArray = mixture_probabilities * np.exp(log_factors)
        return probabilities

    def propose_words(self, prefix: PrefixQuery) -> Iterator[str]:
        return self.mixture_distribution.propose_words(prefix)
