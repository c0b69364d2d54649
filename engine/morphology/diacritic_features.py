"""Lexicon features for the diacritizer: how known words vocalize the letters of a word.

`وباستثماراتهم` never occurs with diacritics in the training data. But the dictionary has
`اِسْتِثْمَارٌ` and the training text has `الِاسْتِثْمَارَاتِ`, and each votes on the letters that it
shares with the word. Votes are summed per channel, one for each type of related word, and the
network learns how reliable each channel is.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ishara.engine.languages.arabic.diacritics import (
    UNKNOWN_CLASS,
    DiacritizedWord,
    is_class_compatible,
)
from ishara.engine.languages.arabic.orthography import ARABIC
from ishara.engine.morphology.config import DEFAULT_DIACRITIC_FEATURE_CONFIG, DiacriticFeatureConfig
from ishara.engine.storage.tensors import Arrays, decode_table, encode_table

TEXT_SOURCE, NOUN_SOURCE, VERB_SOURCE = _SOURCES = ("text", "nouns", "verbs")

# Channel 0 is the word itself. Each other one has a source and affix templates; `_` is the stem.
_CHANNEL_TEMPLATES = (
    (TEXT_SOURCE, "_ _ة و_ _ه"),
    (TEXT_SOURCE, "ال_ ال_ة ال_ات ال_ية"),
    (TEXT_SOURCE, "ي_ ت_ ي_ون"),
    (NOUN_SOURCE, "_ _ة"),
    (VERB_SOURCE, "_ ا_ أ_"),
)
_CHANNEL_COUNT = 1 + len(_CHANNEL_TEMPLATES)
_STEM_CACHE_SIZE = 1 << 15

_TOTAL_WEIGHT_INDEX, _STEM_END_INDEX = UNKNOWN_CLASS + 1, UNKNOWN_CLASS + 2
CHANNEL_SIZE = UNKNOWN_CLASS + 3
"""Features per letter and channel: the vote fraction of each class, the log of the total weight,
and the fraction of votes whose stem ends at the letter."""
FEATURE_COUNT = CHANNEL_SIZE * _CHANNEL_COUNT

Vocalization = tuple[bytes, int]
"""The diacritic class of each letter of a word, and the number of occurrences."""


class _Vote(NamedTuple):
    channel: int
    classes: bytes
    weight: float
    text_key: str = ""
    """The word of the training text that votes on a stem. It does not vote on itself."""


class DiacriticFeatureExtractor:
    def __init__(
        self, arrays: Arrays, config: DiacriticFeatureConfig = DEFAULT_DIACRITIC_FEATURE_CONFIG
    ) -> None:
        self._config = config
        self._rows_by_source = {
            source: {row[0]: row for row in decode_table(arrays[source])} for source in _SOURCES
        }
        self._templates = [
            (channel, source, self._rows_by_source[source], template.split("_"))
            for channel, (source, templates) in enumerate(_CHANNEL_TEMPLATES, 1)
            for template in templates.split()
        ]
        self._get_stem_votes = lru_cache(_STEM_CACHE_SIZE)(self._collect_stem_votes)

    def compute_features(self, words: Sequence[DiacritizedWord]) -> NDArray[np.float32]:
        """Return the features of the concatenated letters of `words`: (letters, FEATURE_COUNT)."""
        votes: list[_Vote] = []
        start_indices: list[int] = []  # of the first letter that each vote applies to
        letter_count = 0
        for word in words:
            key = word.key
            for classes, count in self.get_compatible_vocalizations(word):
                votes.append(_Vote(0, classes, count))
                start_indices.append(letter_count)
            for prefix, stem, _ in ARABIC.generate_segmentations(key):
                votes += [vote for vote in self._get_stem_votes(stem) if vote.text_key != key]
                start_indices += [letter_count + len(prefix)] * (len(votes) - len(start_indices))
            letter_count += len(word.classes)
        return _aggregate_votes(votes, np.array(start_indices), letter_count)

    def get_compatible_vocalizations(self, word: DiacritizedWord) -> Iterable[Vocalization]:
        """Return the vocalizations in the training text that agree with `word.classes`."""
        vocalizations = self.get_vocalizations(TEXT_SOURCE, word.key)
        if not any(word.classes):
            return vocalizations
        return [
            (classes, count)
            for classes, count in vocalizations
            if all(map(is_class_compatible, word.classes, classes, strict=False))
        ]

    def get_vocalizations(self, source: str, key: str) -> list[Vocalization]:
        row = self._rows_by_source[source].get(key, ())
        return [
            (bytes.fromhex(classes), int(count))
            for classes, count in zip(row[1::2], row[2::2], strict=True)
        ]

    def _collect_stem_votes(self, stem: str) -> tuple[_Vote, ...]:
        """Return the votes of the known words that have `stem`, on the letters of `stem`."""
        config, votes = self._config, []
        weight = config.weight_per_stem_letter ** (min(len(stem), config.max_stem_length) - 2)
        for channel, source, rows, (prefix, suffix) in self._templates:
            if (key := f"{prefix}{stem}{suffix}") in rows:
                text_key = key if source == TEXT_SOURCE else ""
                for classes, count in self.get_vocalizations(source, key):
                    stem_classes = classes[len(prefix) : len(prefix) + len(stem)]
                    vote_weight = weight * count**config.count_exponent
                    votes.append(_Vote(channel, stem_classes, vote_weight, text_key))
        return tuple(votes)


def encode_vocalization_counts(
    counts_by_source: Mapping[str, Mapping[DiacritizedWord, int]],
) -> Arrays:
    """Return a table per source. A row is a key, then pairs of hexadecimal classes and a count."""
    arrays = {}
    for source, counts in counts_by_source.items():
        fields_by_key: dict[str, list[str]] = defaultdict(list)
        for word, count in sorted(counts.items()):
            fields_by_key[word.key] += word.classes.hex(), str(count)
        arrays[source] = encode_table([key, *fields] for key, fields in fields_by_key.items())
    return arrays


def expand_spans(starts: NDArray[np.intp], lengths: NDArray[np.intp]) -> NDArray[np.intp]:
    """Return the concatenation of `range(start, start + length)` over all spans."""
    return np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())


def _aggregate_votes(
    votes: Sequence[_Vote], start_indices: NDArray[np.intp], letter_count: int
) -> NDArray[np.float32]:
    features = np.zeros((letter_count, _CHANNEL_COUNT, CHANNEL_SIZE), np.float32)
    if votes:
        channel_offsets = np.array([vote.channel for vote in votes]) * CHANNEL_SIZE
        weights = np.array([vote.weight for vote in votes], np.float32)
        vote_classes = [vote.classes for vote in votes]
        lengths = np.array(list(map(len, vote_classes)))
        # `np.add.at` is several times faster with flat indices.
        indices = expand_spans(start_indices, lengths) * FEATURE_COUNT
        indices += channel_offsets.repeat(lengths) + np.frombuffer(b"".join(vote_classes), np.uint8)
        np.add.at(features.ravel(), indices, weights.repeat(lengths))
        total_weights = np.einsum("lcf->lc", features)
        end_indices = (start_indices + lengths - 1) * FEATURE_COUNT + channel_offsets
        np.add.at(features.ravel(), end_indices + _STEM_END_INDEX, weights)
        features /= np.maximum(total_weights, 1e-9)[..., None]
        features[..., _TOTAL_WEIGHT_INDEX] = np.log1p(total_weights) / 4
    return features.reshape(letter_count, FEATURE_COUNT)
