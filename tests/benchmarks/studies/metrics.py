"""Perplexity of single models and of linear mixtures, and top-k next-word accuracy."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ishara.engine.lexicon.lexicon import Lexicon
from ishara.engine.lexicon.tokenizer import START_TOKEN, is_word
from ishara.engine.models.base import History, LanguageModel, NextWordDistribution
from ishara.engine.storage.tensors import FloatArray
from studies.study import SequenceModel, Study

_EM_ITERATION_COUNT = 50
_CONTEXT_TOKEN_COUNT = 64


class TokenProbabilities(NamedTuple):
    """A model's probability for each token of the held-out splits, except document starts."""

    validation: FloatArray
    test: FloatArray


def score_splits(model: SequenceModel, study: Study) -> TokenProbabilities:
    validation, test = (
        model.score_sequence(keys)[[key != START_TOKEN for key in keys[1:]]]
        for keys in (study.validation_keys, study.test_keys)
    )
    return TokenProbabilities(validation, test)


def compute_perplexity(probabilities: FloatArray) -> float:
    return float(np.exp(-np.log(probabilities, dtype=float).mean()))


def interpolate_probabilities(*components: TokenProbabilities) -> TokenProbabilities:
    """Mix linearly, with weights fitted to the validation split by expectation-maximization."""
    validation, test = (np.array(split, float) for split in zip(*components, strict=True))
    weights = np.full(len(components), 1 / len(components))
    for _ in range(_EM_ITERATION_COUNT):
        weights *= (validation / (weights @ validation)).mean(1)
    return TokenProbabilities(weights @ validation, weights @ test)


def find_top_words(
    distribution: NextWordDistribution, lexicon: Lexicon, prefix: str, limit: int
) -> list[str]:
    """Return up to `limit` completions of `prefix`, most probable first."""
    keys = sorted(set(distribution.propose_words(lexicon.get_prefix_query(prefix))) - {prefix})
    probabilities = distribution.get_probabilities(lexicon.encode_words(keys))
    return [keys[index] for index in np.argsort(-probabilities, kind="stable")[:limit]]


def measure_top_k_accuracy(
    model: LanguageModel, lexicon: Lexicon, keys: list[str], limits: Sequence[int]
) -> list[float]:
    """For each k in `limits`, return the fraction of words that are in the top k predictions."""
    hits = []
    for index, key in enumerate(keys):
        if is_word(key):
            history = History(keys[max(index - _CONTEXT_TOKEN_COUNT, 0) : index])
            predictions = find_top_words(model.predict_next(history), lexicon, "", max(limits))
            hits.append([key in predictions[:limit] for limit in limits])
    return list(np.mean(hits, 0))
