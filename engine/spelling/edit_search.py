"""Find the vocabulary words within a few edits of a spelling, with no index stored in the pack.

A word's phonetic key merges the letters of each sound group, drops omitted signs and collapses
doubled letters, so `মানুস` and `মানুষ` have the same key. The key's 64-bit signature has a bit for
each of its sounds, and one edit changes few bits. NumPy compares the signatures of the whole
vocabulary in a fraction of a millisecond, which leaves few keys for the edit distance.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from ishara.engine.languages.confusion_rules import ConfusionRules
from ishara.engine.lexicon.vocabulary import Vocabulary
from ishara.engine.spelling.config import EditSearchConfig

_MAX_KEY_LENGTH = 20  # a longer word is truncated
_WORDS_PER_STEP = 1024
_SILENT_ID, _UNKNOWN_SOUND_ID = 0, 255
_KEY_COLUMNS = np.arange(_MAX_KEY_LENGTH)

# The low `_MAX_KEY_LENGTH` bits of a signature hold the length in unary, and the rest the sounds.
_LENGTH_BITS = np.array([(1 << length) - 1 for length in range(_MAX_KEY_LENGTH + 1)], np.uint64)
_SOUND_BITS = np.array(
    [0, *(1 << (_MAX_KEY_LENGTH + index % (64 - _MAX_KEY_LENGTH)) for index in range(255))],
    np.uint64,
)


class _FrequencyTier(NamedTuple):
    start_id: int
    end_id: int
    max_log_prior: float
    min_key_lengths: tuple[int, int]
    """The lengths that allow two edits and three."""


class KeyMatches(NamedTuple):
    word_ids: NDArray[np.intp]
    scores: NDArray[np.float32]
    """Log priors minus the estimated cost of the edits between the keys, in descending order."""


class EditDistanceIndex:
    def __init__(
        self,
        vocabulary: Vocabulary,
        confusions: ConfusionRules,
        alphabet: str,
        config: EditSearchConfig,
    ) -> None:
        self._vocabulary = vocabulary
        self._config = config
        self._sound_table = _build_sound_table(confusions, alphabet)
        self._respellings = [
            (re.compile(pattern), replacement)
            for pattern, replacement in confusions.phonetic_respellings.items()
        ]
        self._keys = np.zeros(len(vocabulary), f"S{_MAX_KEY_LENGTH}")
        self._signatures = np.zeros(len(vocabulary), np.uint64)
        self._indexed_count = 0
        self.get_sound_ids = lru_cache(maxsize=1 << 7)(self._compute_sound_ids)
        self._tiers: list[_FrequencyTier] = []
        for (start, end), lengths in zip(vocabulary.tiers, config.min_key_lengths, strict=True):
            max_log_prior = float(vocabulary.log_priors[start:end].max(initial=-np.inf))
            self._tiers.append(_FrequencyTier(start, end, max_log_prior, lengths))

    def build_incrementally(self) -> Iterator[None]:
        """Index the vocabulary in short steps. Otherwise the first search does it at once."""
        while self._indexed_count < len(self._keys):
            rows = slice(self._indexed_count, self._indexed_count + _WORDS_PER_STEP)
            words = self._respell_words(self._vocabulary.words[rows])
            self._keys[rows], self._signatures[rows] = self._encode_words(words)
            self._indexed_count = rows.stop
            yield

    def find_neighbors(self, typed: str, min_score: float, limit: int) -> list[str]:
        """Return the best words whose log prior minus estimated edit cost exceeds `min_score`."""
        return self.select_neighbors(typed, self.match_keys(typed, min_score), min_score, limit)

    def match_keys(self, typed: str, min_score: float) -> KeyMatches:
        """Return the words that may exceed `min_score`, by their phonetic keys alone."""
        config, vocabulary = self._config, self._vocabulary
        min_log_prior = min_score + config.base_cost + config.letter_edit_cost
        tiers = [tier for tier in self._tiers if tier.max_log_prior > min_log_prior]
        if not tiers:
            return KeyMatches(np.zeros(0, np.intp), np.zeros(0, np.float32))
        for _ in self.build_incrementally():
            pass
        # A typo may create or break a respelling, so the typed letters are tried as well.
        keys, signatures = self._encode_words(list({typed, *self._respell_words([typed])}))
        key_length = max(map(len, keys.tolist()))
        edit_limits = [self._get_edit_limit(tier, key_length, min_score) for tier in tiers]
        ids = np.concatenate(
            [
                self._match_signatures(signatures, tier, edit_limit)
                for tier, edit_limit in zip(tiers, edit_limits, strict=True)
            ]
        )

        word_keys = self._keys.take(ids).tolist()
        sound_distances = cdist(keys.tolist(), word_keys, scorer=OSA.distance).min(0)
        scores = vocabulary.log_priors.take(ids) - config.sound_edit_cost * sound_distances
        scores -= config.base_cost
        is_near = sound_distances <= max(0, *edit_limits)
        indices = (is_near & (scores > min_score + config.letter_edit_cost)).nonzero()[0]
        indices = indices[np.argsort(-scores[indices], kind="stable")[: config.max_match_count]]
        return KeyMatches(ids[indices], scores[indices])

    def select_neighbors(
        self, typed: str, matches: KeyMatches, min_score: float, limit: int
    ) -> list[str]:
        """Return the best of `matches` by the edit distance of their spellings."""
        word_ids = matches.word_ids[: limit * self._config.matches_per_neighbor]
        words = [self._vocabulary.words[word_id] for word_id in word_ids.tolist()]
        if not words:
            return []
        letter_distances = cdist([typed], words, scorer=OSA.distance)[0]
        scores = matches.scores[: len(words)] - self._config.letter_edit_cost * letter_distances
        count = min(limit, np.count_nonzero(scores > min_score))
        return [words[index] for index in np.argsort(-scores, kind="stable")[:count].tolist()]

    def _compute_sound_ids(self, key: str) -> frozenset[int]:
        table = self._sound_table.data
        return frozenset([table[ord(letter) & 0xFFFF] for letter in key])

    def _get_edit_limit(self, tier: _FrequencyTier, key_length: int, min_score: float) -> int:
        """Return the number of edits that both `key_length` and the tier's best prior allow."""
        config = self._config
        two_edit_length, three_edit_length = tier.min_key_lengths
        length_limit = 1 + (key_length >= two_edit_length) + (key_length >= three_edit_length)
        budget = tier.max_log_prior - min_score - config.base_cost
        return int(min(length_limit, budget // (config.sound_edit_cost + config.letter_edit_cost)))

    def _match_signatures(
        self, signatures: NDArray[np.uint64], tier: _FrequencyTier, edit_limit: int
    ) -> NDArray[np.intp]:
        """Return the ids in `tier` whose signatures differ by at most two bits per edit."""
        word_signatures = self._signatures[tier.start_id : tier.end_id]
        if max_distance := min(2 * edit_limit, self._config.max_signature_distance):
            masks = [
                np.bitwise_count(word_signatures ^ bits) <= max_distance for bits in signatures
            ]
        else:
            masks = [word_signatures == bits for bits in signatures]
        return np.flatnonzero(reduce(np.logical_or, masks)) + tier.start_id

    def _respell_words(self, words: Sequence[str]) -> Sequence[str]:
        if not self._respellings:
            return words
        text = "\n".join(words)
        for pattern, replacement in self._respellings:
            text = pattern.sub(replacement, text)
        return text.split("\n")

    def _encode_words(self, words: Sequence[str]) -> tuple[NDArray[np.bytes_], NDArray[np.uint64]]:
        """Return the phonetic key and the signature of each word."""
        code_points = np.array(words, f"U{_MAX_KEY_LENGTH}").view(np.uint32)
        sound_ids = self._sound_table.take(code_points.reshape(-1, _MAX_KEY_LENGTH), mode="wrap")
        is_kept = sound_ids != _SILENT_ID  # (words, _MAX_KEY_LENGTH)
        is_kept[:, 1:] &= sound_ids[:, 1:] != sound_ids[:, :-1]
        lengths = is_kept.sum(1)
        keys = np.zeros_like(sound_ids)
        keys[lengths[:, None] > _KEY_COLUMNS] = sound_ids[is_kept]
        signatures = np.bitwise_or.reduce(_SOUND_BITS.take(keys), 1) | _LENGTH_BITS.take(lengths)
        return keys.view(f"S{_MAX_KEY_LENGTH}")[:, 0], signatures


def _build_sound_table(confusions: ConfusionRules, alphabet: str) -> NDArray[np.uint8]:
    """Return the sound id of each code point, indexed by its low 16 bits."""
    sounds = {letter: group[0] for group in confusions.sound_groups.split() for letter in group}
    sound_ids: dict[str, int] = {}
    table = np.full(1 << 16, _UNKNOWN_SOUND_ID, np.uint8)
    for letter in alphabet:
        base_letter = confusions.remove_accent(letter)
        sound = sounds.get(base_letter, base_letter)
        next_id = len(sound_ids) % (_UNKNOWN_SOUND_ID - 1) + 1
        table[ord(letter) & 0xFFFF] = sound_ids.setdefault(sound, next_id)
    table[[0, *map(ord, confusions.omitted_signs)]] = _SILENT_ID  # code point 0 is padding
    return table
