"""Estimate `ishara.engine.models.derivations`: the endings that turn known words into rare ones."""

from collections import Counter
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ishara.engine.languages.offensive_filter import OffensiveWordFilter
from ishara.engine.lexicon.vocabulary import Vocabulary
from ishara.engine.models.derivations import BASE_TAIL_LENGTH, MIN_BASE_LENGTH, get_frequency_band
from ishara.engine.storage.tensors import Arrays, encode_strings
from ishara.training.data.corpus import Corpus
from ishara.training.lexicon.config import DEFAULT_DERIVATION_CONFIG, DerivationConfig
from ishara.training.lexicon.morph_model import quantize_costs
from ishara.training.lexicon.vocabulary import find_indices


class _Split(NamedTuple):
    """One analysis of a rare word as a vocabulary word and an ending."""

    word_index: int
    base: str
    ending: str


def estimate_derivation_model(
    vocabulary: Vocabulary,
    corpus: Corpus,
    offensive_words: OffensiveWordFilter,
    config: DerivationConfig = DEFAULT_DERIVATION_CONFIG,
) -> Arrays:
    """The types of `corpus` are those of `vocabulary`, followed by the out-of-vocabulary words."""
    oov_words = compress(corpus.types[len(vocabulary) :], corpus.count_types()[len(vocabulary) :])
    rare_words = [*vocabulary.words[vocabulary.common_word_count :], *oov_words]
    splits = [
        _Split(word_index, word[:offset], word[offset:])
        for word_index, word in enumerate(rare_words)
        for offset in range(MIN_BASE_LENGTH, len(word))
        if word[:offset] in vocabulary.ids and word[offset:] not in offensive_words
    ]
    word_indices = np.array([split.word_index for split in splits], np.intp)
    base_ids = np.array([vocabulary.ids[split.base] for split in splits], np.intp)
    split_endings = [split.ending for split in splits]
    split_tails = [split.base[-BASE_TAIL_LENGTH:] for split in splits]

    # The weights of each word's splits sum to 1.
    ending_counts, exponent = Counter(split_endings), config.base_length_exponent
    weights = np.array(
        [ending_counts[split.ending] * len(split.base) ** exponent for split in splits], float
    )
    weights *= np.exp(config.base_frequency_exponent * vocabulary.log_priors[base_ids])
    weights /= np.bincount(word_indices, weights)[word_indices]

    # P(ending | tail) with absolute discounting. The last row and column hold unselected values.
    min_count = config.min_word_count
    endings = _select_frequent(split_endings, weights, config.max_ending_count, min_count)
    tails = _select_frequent(split_tails, weights, config.max_tail_count, min_count)
    counts = np.zeros((len(tails) + 1, len(endings) + 1))
    rows, columns = find_indices(split_tails, tails), find_indices(split_endings, endings)
    np.add.at(counts, (rows, columns), weights)
    ending_priors = (counts.sum(0) + 1e-9) / (counts.sum() + 1)
    discounts = np.minimum(counts, config.discount)
    counts += (discounts.sum(1, keepdims=True) + 1) * ending_priors - discounts
    log_probabilities = np.log(counts / counts.sum(1, keepdims=True))[:, :-1]

    # P(base), which is uniform within each frequency band.
    bands = get_frequency_band(vocabulary.log_priors)
    band_sizes = np.bincount(bands)
    band_counts = np.bincount(bands[base_ids], weights, len(band_sizes))
    base_probabilities = (band_counts + 0.1) / (band_sizes + 1) / (len(rare_words) + 1)
    return {
        "endings": encode_strings(endings),
        "tails": encode_strings(tails),
        "costs": quantize_costs(log_probabilities),
        "bases": base_probabilities.astype(np.float32),
    }


def _select_frequent(
    values: list[str], weights: NDArray[np.float64], limit: int, min_weight: float
) -> list[str]:
    """Return the `limit` values with the highest total weight, in alphabetical order."""
    totals: Counter[str] = Counter()
    for value, weight in zip(values, weights.tolist(), strict=True):
        totals[value] += weight
    return sorted(value for value, total in totals.most_common(limit) if total >= min_weight)
