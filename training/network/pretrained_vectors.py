"""Initialize the embedding table from word vectors that gensim trains on the same corpus.

gensim returns one vector per word, but the table has one row per factor. The rows are therefore
fitted so that they sum to the word vectors: the stem `ছেলে` gets the mean of the vectors of
`ছেলেরা` and `ছেলেকে`, each minus the row of its suffix.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from itertools import pairwise
from types import ModuleType
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ishara.training.data.offline_imports import disable_ipv6_probe
from ishara.training.data.token_dataset import TokenDataset
from ishara.training.dependencies import explain_missing_extras

_MAX_SENTENCE_LENGTH = 10_000  # tokens; gensim truncates a longer sentence


@dataclass(frozen=True)
class _PretrainingConfig:
    """All values are untuned."""

    min_word_count: int = 2
    """The number of occurrences that a word needs for a word2vec vector."""
    max_bucket_count: int = 200_000
    """The number of hash buckets for fastText's character n-grams."""
    backfitting_iteration_count: int = 3
    target_rms: float = 0.1
    """The root mean square to which word vectors are scaled, as in a trained table."""


_CONFIG = _PretrainingConfig()


@dataclass(frozen=True)
class _SentenceIterable:
    """A restartable iterable: gensim reads the corpus once to count it, and once per epoch."""

    token_ids: NDArray[np.int32]
    document_starts: NDArray[np.int64]
    types: Sequence[str]

    def __iter__(self) -> Iterator[list[str]]:
        length_limits = np.arange(0, len(self.token_ids), _MAX_SENTENCE_LENGTH)
        starts = np.union1d(self.document_starts, length_limits).tolist()
        for start, end in pairwise([*starts, len(self.token_ids)]):
            yield [self.types[token_id] for token_id in self.token_ids[start:end].tolist()]


def import_gensim_models() -> ModuleType:
    """Return `gensim.models`, or raise an `IsharaError` that says how to install it."""
    with explain_missing_extras(), disable_ipv6_probe():
        return import_module("gensim.models")


def train_word_vectors(
    token_ids: NDArray[np.int32],
    document_starts: NDArray[np.int64],
    types: Sequence[str],
    embedding_size: int,
    *,
    method: Literal["word2vec", "fasttext"],
    skip_gram: bool,
    seed: int = 0,
) -> NDArray[np.float32]:
    """Return (types, embedding_size) vectors. With word2vec, a word seen once gets zeros."""
    models = import_gensim_models()
    sentences = _SentenceIterable(token_ids, document_starts, types)
    options = {
        "vector_size": embedding_size,
        "sg": skip_gram,
        "min_count": _CONFIG.min_word_count,
        "seed": seed,
        "workers": 1,  # several threads race, which makes the result nondeterministic
    }
    if method == "fasttext":
        bucket_count = min(_CONFIG.max_bucket_count, 10 * len(types))
        keyed_vectors = models.FastText(sentences, bucket=bucket_count, **options).wv
    else:
        keyed_vectors = models.Word2Vec(sentences, **options).wv
    vectors = np.zeros((len(types), embedding_size), np.float32)
    for type_id, word in enumerate(types):
        if word in keyed_vectors:
            vectors[type_id] = keyed_vectors[word]
    return vectors


def fit_embedding_table(
    word_vectors: NDArray[np.float32], dataset: TokenDataset
) -> NDArray[np.float32]:
    """Fit a table whose row sums approximate `word_vectors`, which has one row per token id.

    The vectors are centered and rescaled first. The fit is by backfitting, weighted by the square
    root of each word's count.
    """
    counts = np.bincount(dataset.token_ids, minlength=len(word_vectors))
    word_ids = np.flatnonzero(word_vectors.any(1) & (counts > 0))
    weights = np.sqrt(counts[word_ids], dtype=np.float32)[:, None]
    residuals = word_vectors[word_ids] - np.average(word_vectors[word_ids], 0, weights[:, 0])
    residuals *= _CONFIG.target_rms / (np.sqrt(np.square(residuals).mean(1, keepdims=True)) + 1e-12)

    table = np.zeros((dataset.embedding_rows.max() + 1, word_vectors.shape[1]), np.float32)
    factor_rows = dataset.embedding_rows[word_ids].T
    prefix_rows, stem_rows, suffix_rows, word_rows, stem_class_rows = factor_rows
    shared_factors = [suffix_rows, prefix_rows, stem_class_rows, stem_rows]
    for rows in [*shared_factors * _CONFIG.backfitting_iteration_count, word_rows]:
        update = np.zeros_like(table)
        np.add.at(update, rows, residuals * weights)
        update /= np.maximum(np.bincount(rows, weights[:, 0], len(table)), 1)[:, None]
        update[0] = 0  # the padding row
        table += update
        residuals -= update[rows]
    return table
