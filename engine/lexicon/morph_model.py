"""A class-based trigram over morphs, which scores and generates out-of-vocabulary words.

    P(وبمدرستهن) = P(مدرس) · P(وب | class) · P(تهن | class, وب)

Stems that take the same affixes have one class, so `مدرس` gets the forms that were observed for
`مكتب`, and none that only verbs have. A (prefix, suffix) pair is a frame, and the last two terms
are stored as P(frame | class). `ishara.training.lexicon.morph_model` estimates the classes.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ishara.engine.languages.base import Language, Parts
from ishara.engine.lexicon.vocabulary import RARE_STEM_ID, IdRange, Vocabulary, find_prefix_range
from ishara.engine.storage.tensors import Arrays

COST_UNIT_NATS = 0.1
"""A pack stores a negative log probability as one byte, in multiples of this."""


@dataclass(frozen=True)
class MorphConfig:
    """The fallback scores and search limits of the morph model. All are untuned."""

    letter_log_probability: float = math.log(1 / 16)
    """Nats per letter of a string that no model lists, such as a rare stem."""
    unseen_frame_log_probability: float = -20.0
    """Nats, for a prefix and a suffix that never occurred together."""
    min_frame_log_probability: float = math.log(3e-4)
    """Nats. A frame that is rarer in the stem's class usually generates a non-word."""
    min_typed_frame_log_probability: float = math.log(2e-5)
    """Nats. The same threshold, once two letters of the suffix have been typed."""
    min_typed_stem_length: int = 2
    """Letters of the stem that must be typed before words are generated."""
    max_stem_count: int = 48
    """A partial stem with more completions than this is not expanded."""
    beam_size: int = 12
    """(stem, frame) pairs that are kept for each segmentation of the typed text."""


MORPH_CONFIG = MorphConfig()


class MorphAnalysis(NamedTuple):
    segmentation: Parts
    morph_ids: tuple[int, int, int]
    log_probability: float
    """log P(word | the next word is out of the vocabulary)."""


class MorphModel:
    def __init__(self, arrays: Arrays, vocabulary: Vocabulary, language: Language) -> None:
        self._vocabulary, self._language = vocabulary, language
        self._stem_log_probabilities = arrays["log_stems"].astype(np.float32)  # (stems,)
        self._stem_classes = arrays["classes"]  # (stems,)
        # (classes, frames)
        self._frame_log_probabilities = arrays["costs"] * np.float32(-COST_UNIT_NATS)
        self._frames: list[tuple[int, int]] = list(map(tuple, arrays["frames"].tolist()))  # sorted
        self._frame_ids = _build_index(self._frames)
        self._prefix_ids = _build_index(vocabulary.prefixes)
        self._suffix_ids = _build_index(vocabulary.suffixes)
        self._affix_sets = frozenset(self._prefix_ids), frozenset(self._suffix_ids)

    def analyze_word(self, key: str) -> MorphAnalysis:
        """Return the most probable segmentation of `key`."""
        segmentations = self._language.segment_by_affixes(key, *self._affix_sets)
        analyses = map(self._score_segmentation, segmentations)
        return max(analyses, key=lambda analysis: analysis.log_probability)

    def generate_oov_words(self, typed_key: str, limit: int) -> list[str]:
        """Return the `limit` most probable out-of-vocabulary completions of `typed_key`."""
        vocabulary, beam_size = self._vocabulary, MORPH_CONFIG.beam_size
        word_scores: dict[str, float] = {}
        for stem_range, frame_range, threshold in self._find_search_ranges(typed_key):
            stems, frames = slice(*stem_range), slice(*frame_range)
            frame_scores = self._frame_log_probabilities[self._stem_classes[stems], frames]
            scores = np.where(frame_scores > threshold, frame_scores, -np.inf)  # (stems, frames)
            scores += self._stem_log_probabilities[stems, None]
            best_indices = scores.ravel().argpartition(-min(beam_size, scores.size))[-beam_size:]
            for index in best_indices.tolist():
                row, column = divmod(index, frames.stop - frames.start)
                prefix_id, suffix_id = self._frames[frames.start + column]
                stem = vocabulary.stems[stems.start + row]
                word = vocabulary.prefixes[prefix_id] + stem + vocabulary.suffixes[suffix_id]
                if not (word in vocabulary.ids or word in vocabulary.corrections):
                    word_scores[word] = max(scores.item(index), word_scores.get(word, -math.inf))
        best_words = sorted(word_scores, key=word_scores.__getitem__, reverse=True)[:limit]
        return [word for word in best_words if word_scores[word] > -math.inf]

    def _find_search_ranges(self, typed_key: str) -> Iterator[tuple[IdRange, IdRange, float]]:
        """Yield the stem ids, frame ids and frame threshold of each segmentation of `typed_key`."""
        vocabulary, config = self._vocabulary, MORPH_CONFIG
        for stem_start in range(len(typed_key) - config.min_typed_stem_length + 1):
            prefix_id = self._prefix_ids.get(typed_key[:stem_start])
            if prefix_id is None:
                continue
            # The typed text ends inside the stem, or inside the suffix of a complete stem.
            splits = [(find_prefix_range(typed_key[stem_start:], vocabulary.stems), "")]
            for stem_end in range(stem_start + config.min_typed_stem_length, len(typed_key)):
                if stem_id := self._find_stem_id(typed_key[stem_start:stem_end]):
                    splits.append(((stem_id, stem_id + 1), typed_key[stem_end:]))
            for stem_range, partial_suffix in splits:
                if not 0 < stem_range[1] - stem_range[0] <= config.max_stem_count:
                    continue
                frame_start, frame_end = (
                    bisect_left(self._frames, (prefix_id, suffix_id))
                    for suffix_id in find_prefix_range(partial_suffix, vocabulary.suffixes)
                )
                if frame_start < frame_end:
                    threshold = (
                        config.min_typed_frame_log_probability
                        if len(partial_suffix) > 1
                        else config.min_frame_log_probability
                    )
                    yield stem_range, (frame_start, frame_end), threshold

    def _find_stem_id(self, stem: str) -> int:
        """Search the sorted stems: a dictionary of them would take 4 MB."""
        stems = self._vocabulary.stems
        stem_id = bisect_left(stems, stem)
        return stem_id if stem_id < len(stems) and stems[stem_id] == stem else RARE_STEM_ID

    def _score_segmentation(self, segmentation: Parts) -> MorphAnalysis:
        prefix_id = self._prefix_ids[segmentation.prefix]
        suffix_id = self._suffix_ids[segmentation.suffix]
        stem_id = self._find_stem_id(segmentation.stem)
        frame_id = self._frame_ids.get((prefix_id, suffix_id))
        if frame_id is None:
            frame_score = MORPH_CONFIG.unseen_frame_log_probability
        else:
            stem_class = self._stem_classes.item(stem_id)
            frame_score = self._frame_log_probabilities.item(stem_class, frame_id)
        stem_score = self._stem_log_probabilities.item(stem_id)
        if stem_id == RARE_STEM_ID:
            stem_score += len(segmentation.stem) * MORPH_CONFIG.letter_log_probability
        morph_ids = prefix_id, stem_id, suffix_id
        return MorphAnalysis(segmentation, morph_ids, frame_score + stem_score)


def _build_index[T](items: Sequence[T]) -> dict[T, int]:
    return dict(zip(items, range(len(items)), strict=True))
