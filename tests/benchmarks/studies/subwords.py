"""Two open-vocabulary n-gram models: one over morphs, and one over words with a letter fallback.

    talossamme → talo + ssa + mme␣            (the morph model, always)
    talossamme → <unknown>, then t a l o …    (the word model, for an out-of-vocabulary word)

Both use `SubwordNgram`, in which the last unit of a word ends with `_END_MARKER`.
"""

import heapq
import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from ishara.engine.lexicon.batches import PrefixQuery, WordBatch
from ishara.engine.lexicon.tokenizer import SPECIAL_TOKENS, START_TOKEN, is_word
from ishara.engine.lexicon.vocabulary import UNKNOWN_ID, find_prefix_range
from ishara.engine.models.base import History
from ishara.engine.models.ngram import KneserNey
from ishara.engine.morphology.diacritic_features import expand_spans
from ishara.engine.storage.tensors import FloatArray
from ishara.training.data.corpus import Corpus
from ishara.training.lexicon.affixes import segment_with_morfessor
from studies.ngrams import UNPRUNED_NGRAM_COUNT, ClassNgram, estimate_ngrams
from studies.study import DenseDistribution, Study

_END_MARKER = " "
_START_ID = SPECIAL_TOKENS.index(START_TOKEN)

# All untuned.
_PROPOSAL_COUNT = 5
_BRANCHING_FACTOR = 5
_MAX_SEARCH_STEPS = 16
_MAX_SCANNED_UNIT_COUNT = 2000  # above this, only the history's observed continuations are tried
_UNKNOWN_LETTER_LOG_PROBABILITY = math.log(1e-7)

type Segmenter = Callable[[str], list[str]]


class SubwordNgram:
    def __init__(
        self,
        corpus: Corpus,
        segment_word: Segmenter,
        order: int,
        max_ngram_count: int = UNPRUNED_NGRAM_COUNT,
    ) -> None:
        self._segment_word = segment_word
        words = corpus.types[len(SPECIAL_TOKENS) :]
        units = {unit for word in words for unit in (*segment_word(word), *word)}
        self.units = [*SPECIAL_TOKENS, *sorted(units | {unit + _END_MARKER for unit in units})]
        self._id_by_unit = {unit: unit_id for unit_id, unit in enumerate(self.units)}
        self.encode_key = cache(self._encode_key)

        encoded_types = list(map(self.encode_key, corpus.types))
        lengths = np.array([len(unit_ids) for unit_ids in encoded_types])
        offsets = np.cumsum(lengths) - lengths
        indices = expand_spans(offsets[corpus.token_ids], lengths[corpus.token_ids])
        unit_ids = np.concatenate(encoded_types).astype(np.int32)[indices]
        starts = np.flatnonzero(unit_ids == _START_ID)
        self.arrays = estimate_ngrams(unit_ids, starts, len(self.units), order, max_ngram_count)
        self.ngram = KneserNey(self.arrays)

    def predict_next(self, history: History) -> SubwordDistribution:
        keys = history.keys[-self.ngram.order :]
        unit_ids = tuple(unit_id for key in keys for unit_id in self.encode_key(key))
        return SubwordDistribution(self, unit_ids)

    def score_sequence(self, keys: list[str]) -> FloatArray:
        encoded_keys = list(map(self.encode_key, keys))
        probabilities = self.ngram.score_sequence(np.concatenate(encoded_keys)).astype(float)
        token_ends = np.cumsum([len(unit_ids) for unit_ids in encoded_keys])
        return np.multiply.reduceat(probabilities, token_ends[:-1])

    def find_next_units(self, unmatched_text: str, history: tuple[int, ...]) -> list[int]:
        """Return the ids of units that are a prefix of `unmatched_text`, or that start with it."""
        prefixes = (unmatched_text[:end] for end in range(1, len(unmatched_text)))
        prefix_ids = [self._id_by_unit[unit] for unit in prefixes if unit in self._id_by_unit]
        start, end = find_prefix_range(unmatched_text, self.units, len(SPECIAL_TOKENS))
        if end - start <= _MAX_SCANNED_UNIT_COUNT:
            return [*prefix_ids, *range(start, end)]
        state = self.ngram.get_state(history)
        continuations = self.ngram.find_continuations(state, [(start, end)], _BRANCHING_FACTOR)
        return [*prefix_ids, *continuations]

    def _encode_key(self, key: str) -> tuple[int, ...]:
        """Return the unit ids of `key`, with `UNKNOWN_ID` for a letter absent from training."""
        units = [key]
        if is_word(key):
            *leading_units, last_unit = self._segment_word(key)
            units = [*leading_units, last_unit + _END_MARKER]
        return tuple(self._id_by_unit.get(unit, UNKNOWN_ID) for unit in units)


@dataclass(frozen=True)
class SubwordDistribution:
    model: SubwordNgram
    history: tuple[int, ...]
    evidence_level = 1

    def get_probabilities(self, words: WordBatch) -> FloatArray:
        return np.array([self.get_probability(key) for key in words.keys])

    def get_probability(self, key: str) -> float:
        unit_ids = self.model.encode_key(key)
        return math.prod(
            self.model.ngram.get_probability(self.history + unit_ids[:index], unit_id)
            for index, unit_id in enumerate(unit_ids)
        )

    def propose_words(self, prefix: PrefixQuery) -> Iterator[str]:
        """Search best first, extending a hypothesis by one unit at each step."""
        ngram, word_count = self.model.ngram, 0
        frontier = [(-1.0, "", self.history)]  # (negated probability, text, unit history)
        for _ in range(_MAX_SEARCH_STEPS):
            while (
                frontier and frontier[0][1].endswith(_END_MARKER) and word_count < _PROPOSAL_COUNT
            ):
                word_count += 1
                yield heapq.heappop(frontier)[1].removesuffix(_END_MARKER)
            if not frontier or word_count == _PROPOSAL_COUNT:
                return
            priority, text, history = heapq.heappop(frontier)
            unit_ids = self.model.find_next_units(prefix.key[len(text) :], history)
            state = ngram.get_state(history)
            probabilities = ngram.get_probabilities(state, np.array(unit_ids, np.intp))
            for index in np.argsort(-probabilities)[:_BRANCHING_FACTOR].tolist():
                unit_id = int(unit_ids[index])
                hypothesis = text + self.model.units[unit_id], (*history, unit_id)
                heapq.heappush(frontier, (priority * probabilities.item(index), *hypothesis))


def train_morph_segmenter(study: Study, max_word_count: int) -> Segmenter:
    """Learn morphs from the most frequent words with Morfessor, to segment any word by Viterbi."""
    type_ids = np.argsort(-study.type_counts, kind="stable")
    word_ids = type_ids[type_ids >= len(SPECIAL_TOKENS)][:max_word_count]
    words = [study.training_corpus.types[word_id] for word_id in word_ids]
    segmentations = segment_with_morfessor(study.lexicon.language, words)
    counts = Counter(morph for morphs in segmentations for morph in morphs)
    total_count = counts.total()
    log_probabilities = {morph: math.log(count / total_count) for morph, count in counts.items()}
    return cache(partial(_find_best_segmentation, log_probabilities))


def _find_best_segmentation(log_probabilities: dict[str, float], word: str) -> list[str]:
    scores = [0.0]
    segmentations: list[list[str]] = [[]]
    for end in range(1, len(word) + 1):
        score, start = max(
            (
                scores[start]
                + log_probabilities.get(word[start:end], _UNKNOWN_LETTER_LOG_PROBABILITY),
                start,
            )
            for start in range(end)
            if start == end - 1 or word[start:end] in log_probabilities
        )
        scores.append(score)
        segmentations.append([*segmentations[start], word[start:end]])
    return segmentations[-1]


class HybridNgram:
    """A word n-gram model, with a letter n-gram model for out-of-vocabulary (OOV) words."""

    def __init__(self, word_model: ClassNgram, letter_order: int = 5) -> None:
        self.word_model = word_model
        types = word_model.study.training_corpus.types
        oov_ids = np.arange(len(word_model.study.vocabulary), len(types), dtype=np.int32)
        # Each OOV type is a document of one word.
        token_ids = np.column_stack([np.full_like(oov_ids, _START_ID), oov_ids]).ravel()
        document_starts = np.arange(0, len(token_ids), 2)
        oov_corpus = Corpus(types, token_ids, document_starts, np.zeros_like(oov_ids))
        self.letter_model = SubwordNgram(oov_corpus, list, letter_order)

    def predict_next(self, history: History) -> _HybridDistribution:
        return _HybridDistribution(
            self.word_model.predict_next(history),
            self.letter_model.predict_next(History([START_TOKEN])),
        )

    def score_sequence(self, keys: list[str]) -> FloatArray:
        oov_indices = np.flatnonzero(self.word_model.study.encode_keys(keys[1:]) == UNKNOWN_ID)
        probabilities = self.word_model.score_sequence(keys)
        probabilities[oov_indices] *= [
            self.letter_model.score_sequence([START_TOKEN, keys[index + 1]]).item()
            for index in oov_indices
        ]
        return probabilities


@dataclass(frozen=True)
class _HybridDistribution:
    word_distribution: DenseDistribution
    letter_distribution: SubwordDistribution
    evidence_level = 1

    def get_probabilities(self, words: WordBatch) -> FloatArray:
        spelling_probabilities = [
            self.letter_distribution.get_probability(key) if word_id == UNKNOWN_ID else 1
            for key, word_id in zip(words.keys, words.ids, strict=True)
        ]
        return self.word_distribution.probabilities[words.ids] * spelling_probabilities

    def propose_words(self, prefix: PrefixQuery) -> Sequence[str]:
        keys = self.word_distribution.propose_words(prefix)
        if len(keys) >= _PROPOSAL_COUNT:
            return keys
        return [*keys, *self.letter_distribution.propose_words(prefix)]
