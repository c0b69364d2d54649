"""The data splits and the vocabulary shared by all the models in one comparison."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Protocol, Self

import numpy as np
from numpy.typing import NDArray

from ishara.engine.languages.base import Language
from ishara.engine.lexicon.batches import PrefixQuery, WordBatch
from ishara.engine.lexicon.lexicon import Lexicon
from ishara.engine.lexicon.morph_model import MorphModel
from ishara.engine.lexicon.tokenizer import SPECIAL_TOKENS
from ishara.engine.lexicon.vocabulary import UNKNOWN_ID, Vocabulary
from ishara.engine.models.base import LanguageModel
from ishara.engine.storage.tensors import FloatArray
from ishara.training.config.recipe import Recipe
from ishara.training.data.corpus import Corpus, CorpusReader
from ishara.training.data.text_files import find_text_files, read_lines
from ishara.training.lexicon.morph_model import estimate_morph_model
from ishara.training.lexicon.segmentation import select_segmentations
from ishara.training.lexicon.vocabulary import build_vocabulary, encode_misspellings

_PROPOSAL_COUNT = 8


class SequenceModel(LanguageModel, Protocol):
    """A language model that can also score a whole text in one call."""

    def score_sequence(self, keys: list[str]) -> FloatArray:
        """Return the probability that `predict_next` gives each token of `keys[1:]`.

        A closed-vocabulary model gives an out-of-vocabulary (OOV) word the probability of the
        unknown token.
        """


@dataclass(frozen=True)
class Study:
    lexicon: Lexicon
    training_corpus: Corpus
    """Token ids below the vocabulary's size are vocabulary ids. Higher ids are OOV words."""
    validation_keys: list[str]
    """The tokens on which mixture weights are fitted."""
    test_keys: list[str]

    @classmethod
    def from_splits(
        cls, language: Language, splits: Sequence[Sequence[str]], recipe: Recipe
    ) -> Self:
        """`splits` has the training, validation and test documents. `recipe` sizes the lexicon."""
        training, validation, test = (build_corpus(documents, language) for documents in splits)
        words = training.types[len(SPECIAL_TOKENS) :]
        segmentations = dict(
            zip(words, select_segmentations(words, language.generate_segmentations), strict=True)
        )
        extra_counts = np.zeros(len(training.types), np.int64)
        arrays = build_vocabulary(training, extra_counts, segmentations, recipe)
        vocabulary = Vocabulary({**arrays, **encode_misspellings({}, Vocabulary(arrays))})
        morph_model = MorphModel(estimate_morph_model(vocabulary), vocabulary, language)
        return cls(
            Lexicon(language, vocabulary, morph_model),
            training.rename_types(training.types, vocabulary.words),
            decode_corpus(validation),
            decode_corpus(test),
        )

    @property
    def vocabulary(self) -> Vocabulary:
        return self.lexicon.vocabulary

    @cached_property
    def training_ids(self) -> NDArray[np.int32]:
        """The training tokens, with `UNKNOWN_ID` for every OOV word."""
        token_ids = self.training_corpus.token_ids
        return np.where(token_ids < len(self.vocabulary), token_ids, UNKNOWN_ID)

    @cached_property
    def vocabulary_counts(self) -> NDArray[np.intp]:
        return np.bincount(self.training_ids, minlength=len(self.vocabulary))

    @cached_property
    def type_counts(self) -> NDArray[np.int64]:
        """Like `vocabulary_counts`, but with a separate count for each OOV word."""
        return self.training_corpus.count_types()

    def encode_keys(self, keys: Iterable[str]) -> NDArray[np.intp]:
        return np.array([self.vocabulary.ids.get(key, UNKNOWN_ID) for key in keys], np.intp)


@dataclass(frozen=True)
class DenseDistribution:
    """A next-word distribution that stores the probability of every vocabulary id."""

    vocabulary: Vocabulary
    probabilities: FloatArray
    evidence_level = 1

    def get_probabilities(self, words: WordBatch) -> FloatArray:
        # 1 for a vocabulary word. For an OOV word, its fraction of the unknown token's mass.
        fractions = np.exp(words.log_priors - self.vocabulary.log_priors[words.ids], dtype=float)
        probabilities: FloatArray = self.probabilities[words.ids] * fractions
        return probabilities

    def propose_words(self, prefix: PrefixQuery) -> list[str]:
        ids = np.concatenate([np.arange(*id_range) for id_range in prefix.id_ranges])
        if len(ids) > _PROPOSAL_COUNT:
            ids = ids[self.probabilities[ids].argpartition(-_PROPOSAL_COUNT)[-_PROPOSAL_COUNT:]]
        return [self.vocabulary.words[word_id] for word_id in ids]


def read_documents(paths: Sequence[Path]) -> list[str]:
    """Return the distinct documents in these files and directories, in a seeded random order."""
    documents = {
        "".join(lines): None
        for path in find_text_files(list(paths))
        for is_blank, lines in groupby((line for line, _ in read_lines(path)), str.isspace)
        if not is_blank
    }
    return random.Random(0).sample(list(documents), len(documents))


def partition_documents(documents: Iterable[str], *word_counts: float) -> list[list[str]]:
    """Fill each split with whole documents until it reaches its word count or none remain."""
    splits: list[list[str]] = [[] for _ in word_counts]
    remaining_documents = iter(documents)
    for split, missing_count in zip(splits, word_counts, strict=True):
        while missing_count > 0 and (document := next(remaining_documents, None)):
            split.append(document)
            missing_count -= len(document.split())
    return splits


def build_corpus(documents: Iterable[str], language: Language) -> Corpus:
    """Tokenize `documents` into a corpus whose types are normalized forms."""
    reader = CorpusReader(language)
    for document in documents:
        for paragraph in (*document.split("\n"), ""):
            reader.add_paragraph(paragraph)
    corpus = reader.build_corpus()
    keys = map(language.normalize_word, corpus.types[len(SPECIAL_TOKENS) :])
    return corpus.rename_types([*SPECIAL_TOKENS, *keys])


def decode_corpus(corpus: Corpus) -> list[str]:
    return [corpus.types[token_id] for token_id in corpus.token_ids.tolist()]
