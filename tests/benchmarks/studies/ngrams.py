"""N-gram models over words and over word classes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ishara.engine.lexicon.tokenizer import is_word
from ishara.engine.models.base import History
from ishara.engine.models.ngram import KEY_BITS, KneserNey
from ishara.engine.storage.tensors import Arrays, FloatArray
from ishara.training.ngram.kneser_ney import estimate_kneser_ney
from studies.study import DenseDistribution, Study

type Estimator = Callable[[NDArray[np.int32], NDArray[np.int64], int, int], Arrays]
"""Maps (token ids, document starts, vocabulary size, order) to a model's arrays."""

UNPRUNED_NGRAM_COUNT = (1 << KEY_BITS) - 1
"""The most n-grams that the storage format can address."""


def estimate_ngrams(
    token_ids: NDArray[np.int32],
    document_starts: NDArray[np.int64],
    vocabulary_size: int,
    order: int,
    max_ngram_count: int = UNPRUNED_NGRAM_COUNT,
) -> Arrays:
    """Estimate a Kneser-Ney model with no document frequency cutoff."""
    return estimate_kneser_ney(
        token_ids,
        document_starts,
        vocabulary_size,
        order=order,
        max_ngram_count=max_ngram_count,
        min_documents=1,
    )


@dataclass(frozen=True)
class ClassNgram:
    """P(word | history) = P(word's class | history's classes) · P(word | word's class)."""

    study: Study
    arrays: Arrays
    ngram: KneserNey
    class_ids: NDArray[np.int32]
    emission_probabilities: FloatArray
    """P(word | word's class), by vocabulary id."""

    def predict_next(self, history: History) -> DenseDistribution:
        context = self.class_ids[self.study.encode_keys(history.keys[-self.ngram.order :])]
        state = self.ngram.get_state(context.tolist())
        class_probabilities = self.ngram.get_probabilities(state, self.class_ids)
        probabilities = class_probabilities * self.emission_probabilities
        return DenseDistribution(self.study.vocabulary, probabilities)

    def score_sequence(self, keys: list[str]) -> FloatArray:
        token_ids = self.study.encode_keys(keys)
        class_probabilities = self.ngram.score_sequence(self.class_ids[token_ids])
        probabilities: FloatArray = class_probabilities * self.emission_probabilities[token_ids]
        return probabilities[1:]


def train_word_ngram(
    study: Study, order: int, estimator: Estimator = estimate_ngrams
) -> ClassNgram:
    """Train a model in which each word is its own class."""
    return _train_class_ngram(study, study.vocabulary.words, order, estimator)


def train_root_ngram(
    study: Study, order: int, find_root: Callable[[str], str | None]
) -> ClassNgram:
    """Train a model whose classes are roots. A word with no root is its own class."""
    class_names = [
        f"√{root}" if is_word(key) and (root := find_root(key)) else key
        for key in study.vocabulary.words
    ]
    return _train_class_ngram(study, class_names, order, estimate_ngrams)


def _train_class_ngram(
    study: Study, class_names: list[str], order: int, estimator: Estimator
) -> ClassNgram:
    """`class_names` has the class of each vocabulary word."""
    id_by_name: dict[str, int] = {}
    class_ids = np.array(
        [id_by_name.setdefault(name, len(id_by_name)) for name in class_names], np.int32
    )
    document_starts = study.training_corpus.document_starts
    arrays = estimator(class_ids[study.training_ids], document_starts, len(id_by_name), order)
    word_counts = np.maximum(study.vocabulary_counts, 1)
    emission_probabilities = word_counts / np.bincount(class_ids, word_counts)[class_ids]
    return ClassNgram(study, arrays, KneserNey(arrays), class_ids, emission_probabilities)
