"""Katz's backoff n-gram model with Good-Turing discounts.

A count r becomes (r + 1) · n(r + 1) / n(r), where n(r) is the number of n-grams that occur r times.
Counts above `_MAX_DISCOUNTED_COUNT` are unchanged. The discounted mass goes to the lower order.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ishara.engine.storage.tensors import Arrays, FloatArray
from ishara.training.ngram.kneser_ney import count_ngrams, quantize_ngrams

_MAX_DISCOUNTED_COUNT = 7


def estimate_good_turing(
    token_ids: NDArray[np.int32],
    document_starts: NDArray[np.int64],
    vocabulary_size: int,
    order: int,
) -> Arrays:
    """Return an unpruned model in the array format of `estimate_kneser_ney`."""
    tables = count_ngrams(token_ids, document_starts, vocabulary_size, order, 1)
    probabilities: list[FloatArray] = [(tables[0].counts + 1) / (len(token_ids) + vocabulary_size)]
    for table in tables[1:]:
        ratios = _compute_discount_ratios(table.counts)
        discounted = table.counts * ratios[np.minimum(table.counts, _MAX_DISCOUNTED_COUNT + 1)]
        totals = np.bincount(table.history_rows, table.counts)
        # A history with no discounted count would otherwise leave no mass for backoff.
        totals += totals == np.bincount(table.history_rows, discounted)
        probabilities.append(discounted / totals[table.history_rows])
    return quantize_ngrams(tables, probabilities, [table.is_eligible for table in tables])


def _compute_discount_ratios(counts: NDArray[Any]) -> FloatArray:
    """Return the retained fraction of each count from 0 to `_MAX_DISCOUNTED_COUNT + 1`."""
    n = np.bincount(counts, minlength=_MAX_DISCOUNTED_COUNT + 2)[: _MAX_DISCOUNTED_COUNT + 2]
    r = np.arange(1, _MAX_DISCOUNTED_COUNT + 1)
    with np.errstate(all="ignore"):
        correction = (_MAX_DISCOUNTED_COUNT + 1) * n[-1] / n[1]
        ratios = ((r + 1) * n[r + 1] / (r * n[r]) - correction) / (1 - correction)
    return np.array([1, *np.where((ratios > 0) & (ratios < 1), ratios, 1), 1])
