"""Find the slots of repeated text: the parts that vary while the wording around them stays.

    I reviewed [Harold Penhaligon] in clinic today, who takes [warfarin 5] mg once daily.
    I reviewed [Mira Okafor] in clinic today, who takes [metformin 500] mg once daily.

Each run of specific tokens (names, rare words, numbers) first becomes one wildcard unit, so that
neighboring slots do not hide each other. A frame is five units around a gap of up to four. If a
frame recurs with different fillers in its gap, the gap is a slot, however often each filler recurs.
Sequences are compared by 64-bit polynomial hashes. Start reading at `find_slots`.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ishara.engine.lexicon.tokenizer import (
    FOREIGN_TOKEN,
    LINK_TOKEN,
    PARAGRAPH_TOKEN,
    SPECIAL_TOKENS,
    START_TOKEN,
    Token,
    is_sentence_start,
)
from ishara.engine.lexicon.vocabulary import Vocabulary

type IndexArray = NDArray[np.intp]
type MaskArray = NDArray[np.bool_]
type HashArray = NDArray[np.uint64]

_FRAME_LENGTH = 5  # units
_FRAME_SHAPES = [(length, _FRAME_LENGTH - length) for length in range(_FRAME_LENGTH + 1)]
_LINE_FRAME_SHAPES = [(2, 1), (3, 1), (2, 2)]  # whole lines: `Re: NAME`, `Dear NAME,`
_MAX_GAP_LENGTH = 4  # units
_MIN_FIXED_COUNT = 2  # common words or line breaks around a wildcard; one more around other gaps
_MIN_FRAME_FRACTION = 0.5  # of its longer side's count; `one of the ... in` recurs by accident
_DOMINANT_FRACTION = 0.75  # of a frame's count, from which a filler of common words is fixed text
_HASH_BASE = np.uint64(0x9E3779B97F4A7C15)
_PARAGRAPH_IDS = [SPECIAL_TOKENS.index(START_TOKEN), SPECIAL_TOKENS.index(PARAGRAPH_TOKEN)]


def is_opaque(token: Token) -> bool:
    """Whether `token` is a number, link or foreign word. Its key does not record its text."""
    return token.key in (LINK_TOKEN, FOREIGN_TOKEN) or token.text[:1].isnumeric()


def is_common_word(vocabulary: Vocabulary, key: str) -> bool:
    return vocabulary.ids.get(key, vocabulary.frequent_word_count) < vocabulary.frequent_word_count


def is_specific(token: Token, starts_sentence: bool, is_common: Callable[[str], bool]) -> bool:
    """Whether `token` could identify somebody: a name, a rare word, a number or a link."""
    if not token.is_word:
        return is_opaque(token)
    is_name = token.text[0].isupper() and not starts_sentence and token.key.partition("'")[0] != "i"
    return is_name or not is_common(token.key)


def find_token_slots(
    token_lists: Iterable[Iterable[Token]], is_common: Callable[[str], bool], min_count: int
) -> list[MaskArray]:
    """Apply `find_slots` to several texts together, and return one mask per text."""
    key_ids = {key: index for index, key in enumerate(SPECIAL_TOKENS)}
    ids, specific_mask, boundaries = [key_ids[START_TOKEN]], [False], []
    for tokens in token_lists:
        previous_key = earlier_key = START_TOKEN
        for token in tokens:
            ids.append(key_ids.setdefault(token.key, len(key_ids)))
            specific_mask.append(
                is_specific(token, is_sentence_start(previous_key, earlier_key), is_common)
            )
            previous_key, earlier_key = token.key, previous_key
        boundaries.append(len(ids))
        ids.append(key_ids[START_TOKEN])
        specific_mask.append(False)
    in_slot = find_slots(np.array(ids), np.array(specific_mask), min_count)
    return [mask[1:] for mask in np.split(in_slot, boundaries)[:-1]]


def find_slots(ids: IndexArray, specific_mask: MaskArray, min_count: int) -> MaskArray:
    """Mark the tokens in the slots of the frames that occur at least `min_count` times.

    `ids` start with `SPECIAL_TOKENS`. `specific_mask` has each token's `is_specific`.
    """
    starts_unit = ~(specific_mask & np.roll(specific_mask, 1))
    starts_unit[:1] = True
    if starts_unit.sum() <= _FRAME_LENGTH:
        return np.zeros(len(ids), bool)
    units = _Units(ids, specific_mask, np.flatnonzero(starts_unit))
    in_slot = np.zeros(units.count, bool)
    for left_length, right_length in (*_FRAME_SHAPES, *_LINE_FRAME_SHAPES):
        gaps = units.find_gaps(left_length, right_length, min_count)
        slots = _select_slots(gaps, units, min_count)
        for offset in range(_MAX_GAP_LENGTH):
            in_slot[gaps.starts[slots & (gaps.starts + offset < gaps.ends)] + offset] = True
    return in_slot[np.cumsum(starts_unit) - 1]


class _Gaps(NamedTuple):
    starts: IndexArray
    ends: IndexArray
    frames: HashArray
    fillers: HashArray
    side_counts: IndexArray
    """Occurrences of the frame's longer side, with or without the rest of the frame."""


class _PrefixSums:
    def __init__(self, mask: MaskArray) -> None:
        self._sums = np.append(0, np.cumsum(mask))

    def count_between(self, starts: IndexArray, ends: IndexArray) -> IndexArray:
        """Return the number of marked units in each range."""
        counts: IndexArray = self._sums[ends] - self._sums[starts]
        return counts


class _Units:
    def __init__(
        self, ids: IndexArray, specific_mask: MaskArray, token_indices: IndexArray
    ) -> None:
        """`token_indices` has the first token of each unit."""
        self.count = len(token_indices)
        token_hashes = (ids.astype(np.uint64) + np.uint64(1)) * _HASH_BASE
        token_hashes ^= token_hashes >> np.uint64(29)
        self.hashes: HashArray = np.add.reduceat(token_hashes, token_indices)
        is_wildcard = specific_mask[token_indices]
        self._frame_hashes = list(_hash_windows(self.hashes * ~is_wildcard, _FRAME_LENGTH))
        self._filler_hashes = list(_hash_windows(self.hashes, _MAX_GAP_LENGTH))
        is_word = ids[token_indices] >= len(SPECIAL_TOKENS)
        is_line_break = np.isin(ids[token_indices], _PARAGRAPH_IDS)
        self.wildcards = _PrefixSums(is_wildcard)
        self._words = _PrefixSums(is_word | is_wildcard)
        self._line_breaks = _PrefixSums(is_line_break)
        self._text_starts = _PrefixSums(ids[token_indices] == SPECIAL_TOKENS.index(START_TOKEN))
        self._common_words = _PrefixSums(is_word & ~is_wildcard)
        self._fixed = _PrefixSums((is_word & ~is_wildcard) | is_line_break)

    def find_gaps(self, left_length: int, right_length: int, min_count: int) -> _Gaps:
        """Return the candidate gaps between `left_length` and `right_length` frame units."""
        left_hashes, right_hashes = (
            self._frame_hashes[left_length],
            self._frame_hashes[right_length],
        )
        # A frame can recur only if its longer side does, which excludes most of a long text.
        side_counts = _count_occurrences(self._frame_hashes[max(left_length, right_length)])
        anchors = np.flatnonzero(side_counts >= min_count)
        batches = []
        for length in range(1, _MAX_GAP_LENGTH + 1 if left_length and right_length else 2):
            shift = left_length if left_length > right_length else -length
            starts = anchors + shift
            starts = starts[
                (starts >= left_length) & (starts + length + right_length <= self.count)
            ]
            starts = starts[self._is_candidate(starts, starts + length, left_length, right_length)]
            frames = left_hashes[starts - left_length] * _HASH_BASE + right_hashes[starts + length]
            fillers = self._filler_hashes[length][starts]
            batches.append((starts, starts + length, frames, fillers, side_counts[starts - shift]))
        return _Gaps(*map(np.concatenate, zip(*batches, strict=True)))

    def _is_candidate(
        self, starts: IndexArray, ends: IndexArray, left_length: int, right_length: int
    ) -> MaskArray:
        """A frame lies in one text, and a gap in one line.

        A gap of common words must adjoin a word of its frame, so `Kind regards` is no slot. A frame
        of only names and line breaks admits no common word, so `Dear Dr Lee,` is none either.
        """
        frame_starts, frame_ends = starts - left_length, ends + right_length
        fixed_counts = self._fixed.count_between(frame_starts, starts)
        fixed_counts += self._fixed.count_between(ends, frame_ends)
        fixed_counts -= not (left_length and right_length)  # one side alone is weaker evidence
        adjacent_word_counts = self._words.count_between(starts - min(left_length, 1), starts)
        adjacent_word_counts += self._words.count_between(ends, ends + min(right_length, 1))
        is_wording = (adjacent_word_counts > 0) & (self._words.count_between(starts, ends) > 0)
        is_candidate: MaskArray = np.where(
            self.wildcards.count_between(starts, ends) > 0,
            fixed_counts >= _MIN_FIXED_COUNT,
            is_wording & (fixed_counts > _MIN_FIXED_COUNT),
        )
        gap_word_counts = self._common_words.count_between(starts, ends)
        total_word_counts = self._common_words.count_between(frame_starts, frame_ends)
        is_candidate &= (gap_word_counts == 0) | (gap_word_counts < total_word_counts)
        is_candidate &= self._text_starts.count_between(frame_starts + 1, frame_ends - 1) == 0
        if (left_length, right_length) in _LINE_FRAME_SHAPES:
            is_candidate &= self.wildcards.count_between(starts, ends) == ends - starts
            for index in (frame_starts, frame_ends - 1):
                is_candidate &= self._line_breaks.count_between(index, index + 1) == 1
        return is_candidate & (self._line_breaks.count_between(starts, ends) == 0)


def _select_slots(gaps: _Gaps, units: _Units, min_count: int) -> MaskArray:
    """Both ends of a slot vary. Otherwise a narrower gap, without the fixed end, is the slot."""
    frame_counts = _count_occurrences(gaps.frames)

    def get_fractions(hashes: HashArray) -> NDArray[np.float64]:
        return _count_occurrences(gaps.frames * _HASH_BASE + hashes) / frame_counts

    is_slot = frame_counts >= np.maximum(min_count, _MIN_FRAME_FRACTION * gaps.side_counts)
    for indices in (gaps.starts, gaps.ends - 1):
        is_slot &= get_fractions(units.hashes[indices]) < 1
    is_dominant = get_fractions(gaps.fillers) >= _DOMINANT_FRACTION
    has_wildcard = units.wildcards.count_between(gaps.starts, gaps.ends) > 0
    return is_slot & (has_wildcard | ~is_dominant)


def _hash_windows(hashes: HashArray, max_length: int) -> Iterator[HashArray]:
    """Yield, for each length from 0 to `max_length`, the hash of the window at each index."""
    windows = np.zeros(len(hashes) + 1, np.uint64)
    for length in range(max_length + 1):
        yield windows
        windows = (windows[:-1] ^ (windows[:-1] >> np.uint64(31))) * _HASH_BASE + hashes[length:]


def _count_occurrences(hashes: HashArray) -> IndexArray:
    _, inverse, counts = np.unique(hashes, return_inverse=True, return_counts=True)
    return counts[inverse]
