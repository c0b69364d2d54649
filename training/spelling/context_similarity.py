"""Compare the context distributions of two spellings. A misspelling shares those of its word.

`কারন` has the same neighbors as `কারণ`. `আশার` ("of hope") does not have those of `আসার` ("of coming"),
so it is a distinct word, although it looks like a misspelling.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ishara.training.data.corpus import Corpus

_UNIGRAM_WEIGHT = 0.3  # interpolated into each word's neighbor distribution
_MIN_REFERENCE_GAIN = 1e-3


def compute_context_similarity(
    corpus: Corpus, pairs: Sequence[tuple[int, int]]
) -> NDArray[np.float64]:
    """Return how well the reference's neighbors predict the suspect's, for each pair of ids.

    A pair is (suspect, reference). The result is 1 if they predict the suspect's neighbors as well
    as their own (leave-one-out), and 0 if the two words share no neighbor.
    """
    token_ids, type_count, counts = corpus.token_ids, len(corpus.types), corpus.count_types()
    suspect_ids, reference_ids = np.array(pairs, np.int64).reshape(-1, 2).T
    reference_by_id = np.full(type_count, -1)
    reference_by_id[reference_ids] = reference_ids
    reference_by_id[suspect_ids] = reference_ids
    positions = np.flatnonzero(reference_by_id[token_ids[1:-1]] >= 0) + 1
    center_ids = token_ids[positions].astype(np.int64)

    gains = np.zeros(type_count)  # log-likelihood ratios against the unigram distribution
    for offset in (-1, 1):
        bigram_codes = center_ids * type_count + token_ids[positions + offset]
        bigrams, bigram_counts = np.unique(bigram_codes, return_counts=True)
        words, neighbors = np.divmod(bigrams, type_count)
        references = reference_by_id[words]
        queries = references * type_count + neighbors
        indices = bigrams.searchsorted(queries).clip(max=len(bigrams) - 1)
        reference_counts = np.where(bigrams[indices] == queries, bigram_counts[indices], 0)
        reference_counts -= references == words  # leave one out
        lifts = reference_counts / counts[references] * len(token_ids) / counts[neighbors]
        log_ratios = np.log(_UNIGRAM_WEIGHT + (1 - _UNIGRAM_WEIGHT) * lifts)
        gains += np.bincount(words, bigram_counts * log_ratios, type_count)
    gains /= np.maximum(counts, 1)

    baseline = 2 * np.log(_UNIGRAM_WEIGHT)  # the gain if no neighbor is shared on either side
    reference_gains = np.maximum(gains[reference_ids] - baseline, _MIN_REFERENCE_GAIN)
    similarities: NDArray[np.float64] = (gains[suspect_ids] - baseline) / reference_gains
    return similarities
