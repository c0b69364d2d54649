"""Count merging: one n-gram model from several, as if their corpora had been counted together.

Each model gives an expected count for `the united states`: its token count times the probability of
the three words. The sum of those counts, divided by the same sum for `the united`, is the merged
probability. A model therefore dominates for the histories that are frequent in its own corpus.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, takewhile
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ishara.engine.lexicon.vocabulary import UNKNOWN_ID
from ishara.engine.models.ngram import CODE_BITS, KneserNey
from ishara.engine.storage.tensors import Arrays, FloatArray
from ishara.training.ngram.kneser_ney import count_ngrams, prune_ngrams, quantize_ngrams


class NgramComponent(NamedTuple):
    arrays: Arrays
    token_count: int
    """The length of its training corpus."""
    id_map: NDArray[np.intp]
    """The merged vocabulary's id for each of its word ids, or -1."""


def merge_ngram_models(
    components: Sequence[NgramComponent], vocabulary_size: int, max_ngram_count: int
) -> Arrays:
    """Return the arrays of a `KneserNey` that has only word sequences from `components`."""
    # Counting each stored n-gram as one document builds the tables of their union.
    stored_ngrams = [ngrams for component in components for ngrams in _decode_ngrams(component)]
    lengths = np.concatenate([np.full(len(ngrams), ngrams.shape[1]) for ngrams in stored_ngrams])
    token_ids = np.concatenate([ngrams.ravel() for ngrams in stored_ngrams]).astype(np.int32)
    starts = np.cumsum(lengths) - lengths
    tables = count_ngrams(token_ids, starts, vocabulary_size, lengths.max(), min_documents=1)

    ngrams = np.empty((1, 0), np.intp)  # (n-grams, n), starting with the empty history
    token_counts = [[component.token_count] for component in components]
    expected_counts: FloatArray = np.array(token_counts, float)  # (components, n-grams)
    probabilities = []
    for index, table in enumerate(tables):
        ngrams = np.column_stack([ngrams[table.history_rows], table.word_ids])
        history_counts = expected_counts[:, table.history_rows]
        expected_counts = history_counts * [
            _score_last_words(component, ngrams, vocabulary_size) for component in components
        ]
        probabilities.append(expected_counts.sum(0) / history_counts.sum(0))
        tables[index] = replace(table, counts=np.ceil(expected_counts.sum(0)).astype(np.int32))
    keep_masks = prune_ngrams(tables, probabilities, max_ngram_count)
    return quantize_ngrams(tables, probabilities, keep_masks)


def _decode_ngrams(component: NgramComponent) -> Iterator[NDArray[np.intp]]:
    """Yield (n-grams, n) merged ids for each order from 2, without n-grams of unmapped words."""
    arrays, ngrams = component.arrays, component.id_map[:, None]
    for length in takewhile(lambda length: f"grams{length}" in arrays, count(2)):
        group_sizes = np.diff(arrays[f"offsets{length}"]).astype(np.intp)
        history_rows = np.repeat(arrays[f"histories{length}"] >> CODE_BITS, group_sizes)
        word_ids = component.id_map[arrays[f"grams{length}"] >> CODE_BITS]
        ngrams = np.column_stack([ngrams[history_rows], word_ids])
        yield ngrams[(ngrams >= 0).all(1)]


def _score_last_words(
    component: NgramComponent, ngrams: NDArray[np.intp], vocabulary_size: int
) -> FloatArray:
    """Return the component's P(last word | history) for each row of `ngrams`."""
    is_mapped = component.id_map >= 0
    inverse_map = np.full(vocabulary_size, -1)
    inverse_map[component.id_map[is_mapped]] = np.flatnonzero(is_mapped)
    word_ids, length = inverse_map[ngrams], ngrams.shape[1]
    # The rows are scored as one sequence, so a higher order would see into the previous row.
    arrays = {key: array for key, array in component.arrays.items() if key != f"grams{length + 1}"}
    sequence = np.where(word_ids < 0, UNKNOWN_ID, word_ids).ravel()
    probabilities = KneserNey(arrays).score_sequence(sequence)[length - 1 :: length]
    return np.where(word_ids[:, -1] < 0, 0, probabilities)
