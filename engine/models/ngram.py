"""A back-off n-gram model over token ids, queried directly in its stored arrays.

After "the united", the probability of "states" is stored, so it is returned. That of "colours" is
not, so it is the back-off weight of "the united" times its probability after "united" alone, and
so on down to the unigram. Start reading at `KneserNey.get_state`.

The model is a sorted trie. Each entry is one uint32: a key above the 8-bit code of a quantized
value, so a binary search for the key finds both. For each order n from 2 up:

    grams{n}          key: the n-gram's last id; code: its probability. Grouped by history
    histories{n}      key: the history's row in the order below; code: its back-off weight
    offsets{n}        the start of each history's group in grams{n}, and the end of the last
    probabilities{n}, backoffs{n}   the codebooks, which map codes to values

`grams1` has only a code for each id, and a word's row in that order is its id.
`ishara.training.ngram.kneser_ney` estimates the arrays.
"""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import count, takewhile
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ishara.engine.storage.tensors import Arrays, IdArray

CODE_BITS = 8
KEY_BITS = 32 - CODE_BITS
CODE_COUNT = 1 << CODE_BITS
_CODE_MASK = CODE_COUNT - 1
_KEY_MASK = (1 << KEY_BITS) - 1
_NOT_FOUND = -1
_MAX_SCALAR_COUNT = 32  # entries; up to this many, a Python loop is faster than calls to NumPy


class _HistoryGroup(NamedTuple):
    """The n-grams that have the same history."""

    entries: NDArray[np.uint32]
    codebook: NDArray[np.float32]
    backoff_weight: float


NgramState = tuple[_HistoryGroup, ...]
"""One group for each stored suffix of the history, shortest first."""


class _TrieLevel:
    """The n-grams of one order, which is at least 2."""

    def __init__(self, arrays: Arrays, order: int) -> None:
        self.entries = np.asarray(arrays[f"grams{order}"])
        self.histories = np.asarray(arrays[f"histories{order}"])
        self.offsets = np.asarray(arrays[f"offsets{order}"])
        self.probability_codebook = np.asarray(arrays[f"probabilities{order}"])
        self.backoff_codebook = np.asarray(arrays[f"backoffs{order}"])
        # For scalar access, a memoryview is several times faster than an array.
        self._entry_view = self.entries.data
        self._history_view = self.histories.data
        self._offset_view = self.offsets.data

    def find_group(self, history_row: int) -> tuple[int, int, int]:
        """Return the start, end and back-off code of the n-grams that extend `history_row`."""
        histories, offsets = self._history_view, self._offset_view
        index = _find_entry(histories, history_row, 0, len(histories))
        if index == _NOT_FOUND:
            return 0, 0, 0
        return offsets[index], offsets[index + 1], histories[index] & _CODE_MASK

    def find_row(self, history_row: int, token_id: int) -> int:
        """Return the row of the n-gram that extends `history_row` by `token_id`."""
        start, end, _ = self.find_group(history_row)
        return _find_entry(self._entry_view, token_id, start, end)


class KneserNey:
    """P(id | history). An id in a history that the model lacks matches no n-gram."""

    def __init__(self, arrays: Arrays) -> None:
        self._unigram_codes: NDArray[np.uint8] = np.asarray(arrays["grams1"])
        self._unigram_codebook: NDArray[np.float32] = np.asarray(arrays["probabilities1"])
        orders = takewhile(lambda order: len(arrays.get(f"grams{order}", ())), count(2))
        self._levels = [_TrieLevel(arrays, order) for order in orders]
        self.order = len(self._levels) + 1

    def get_state(self, history: Sequence[int]) -> NgramState:
        """Look up `history` once, for any number of queries about the next token."""
        groups = []
        for suffix_length, level in enumerate(self._levels[: len(history)], 1):
            row, *later_ids = map(int, history[-suffix_length:])
            for lower_level, token_id in zip(self._levels, later_ids, strict=False):
                row = lower_level.find_row(row, token_id)
            start, end, backoff_code = level.find_group(row)
            if start < end:
                entries, codebook = level.entries[start:end], level.probability_codebook
                backoff_weight = level.backoff_codebook.item(backoff_code)
                groups.append(_HistoryGroup(entries, codebook, backoff_weight))
        return tuple(groups)

    def get_probabilities(self, state: NgramState, ids: IdArray) -> NDArray[np.float32]:
        """Return the probability that each of `ids` is the next token."""
        probabilities = self._unigram_codebook.take(self._unigram_codes.take(ids))
        keys = ids.astype(np.uint32) << CODE_BITS
        for entries, codebook, backoff_weight in state:
            # XOR clears a matching key, and so leaves a value below CODE_COUNT only for a match.
            codes = entries.take(entries.searchsorted(keys), mode="clip") ^ keys
            probabilities *= backoff_weight
            np.putmask(probabilities, codes < CODE_COUNT, codebook.take(codes, mode="clip"))
        return probabilities

    def get_probability(self, history: Sequence[int], token_id: int) -> float:
        weight = 1.0
        for entries, codebook, backoff_weight in reversed(self.get_state(history)):
            index = _find_entry(entries.data, int(token_id), 0, len(entries))
            if index != _NOT_FOUND:
                return weight * codebook.item(entries.item(index) & _CODE_MASK)
            weight *= backoff_weight
        return weight * self._unigram_codebook.item(self._unigram_codes.item(token_id))

    def score_sequence(self, ids: IdArray) -> NDArray[np.float32]:
        """Return the probability of each of `ids`, given the ids before it."""
        probabilities = self._unigram_codebook.take(self._unigram_codes.take(ids))
        # The last position and the row of each n-gram of the order below that the model has.
        positions, rows = np.arange(len(ids)), ids.astype(np.int64)
        for level in self._levels:
            groups = level.histories.searchsorted(rows.astype(np.uint32) << CODE_BITS)
            is_history = level.histories.take(groups, mode="clip") >> CODE_BITS == rows
            is_history &= positions + 1 < len(ids)
            groups, positions = groups[is_history], positions[is_history] + 1
            probabilities[positions] *= level.backoff_codebook[level.histories[groups] & _CODE_MASK]
            starts, ends = level.offsets[groups], level.offsets[groups + 1]
            rows = _find_entries(level.entries, ids[positions], starts, ends)
            is_stored = rows != _NOT_FOUND
            positions, rows = positions[is_stored], rows[is_stored]
            probabilities[positions] = level.probability_codebook[level.entries[rows] & _CODE_MASK]
        return probabilities

    def get_top_continuations(self, state: NgramState, min_id: int) -> dict[int, float]:
        """Return each group's most probable id from `min_id` up, with its rough probability."""
        probabilities: dict[int, float] = {}
        weight = 1.0
        for entries, codebook, backoff_weight in reversed(state):
            candidates = entries[bisect_left(entries.data, min_id << CODE_BITS) :]
            if len(candidates):
                entry = candidates.item((candidates & _CODE_MASK).argmax())
                probability = weight * codebook.item(entry & _CODE_MASK)
                probabilities.setdefault(entry >> CODE_BITS, probability)
            weight *= backoff_weight
        return probabilities

    def find_continuations(
        self, state: NgramState, id_ranges: Sequence[tuple[int, int]], limit: int
    ) -> list[int]:
        """Return up to `limit` stored continuations in the half-open `id_ranges`, best first."""
        if not (state and id_ranges and limit):
            return []
        candidate_ids = [_select_top_ids(group.entries, id_ranges, limit) for group in state]
        if len(state) == 1:
            return candidate_ids[0]
        ids = np.array(sorted(set().union(*candidate_ids)), np.intp)
        best_indices = np.argsort(-self.get_probabilities(state, ids), kind="stable")[:limit]
        return list(ids[best_indices].tolist())


def _select_top_ids(
    entries: NDArray[np.uint32], id_ranges: Sequence[tuple[int, int]], limit: int
) -> list[int]:
    """Return the `limit` keys in `id_ranges` with the highest codes. Codebooks are ascending."""
    view = entries.data
    matches: list[int] = []
    for start_id, end_id in id_ranges:
        start = bisect_left(view, start_id << CODE_BITS)
        end = bisect_left(view, end_id << CODE_BITS, start)
        if end - start <= _MAX_SCALAR_COUNT:
            matches += [
                (entry & _CODE_MASK) << KEY_BITS | entry >> CODE_BITS for entry in view[start:end]
            ]
        else:
            code_major_entries = entries[start:end] << KEY_BITS | entries[start:end] >> CODE_BITS
            count = min(limit, end - start)
            code_major_entries.partition(-count)
            matches += code_major_entries[-count:].tolist()
    return [match & _KEY_MASK for match in sorted(matches, reverse=True)[:limit]]


def _find_entry(entries: memoryview, key: int, start: int, end: int) -> int:
    index = bisect_left(entries, key << CODE_BITS, start, end)
    return index if index < end and entries[index] >> CODE_BITS == key else _NOT_FOUND


def _find_entries(
    entries: NDArray[np.uint32], keys: IdArray, starts: IdArray, ends: IdArray
) -> NDArray[np.int64]:
    """Vectorize `_find_entry`: search for each of `keys` in its own non-empty range."""
    indices, sizes = starts.astype(np.int64), (ends - starts).astype(np.int64)
    while (half_sizes := sizes >> 1).any():
        indices += half_sizes * (entries[indices + half_sizes] >> CODE_BITS <= keys)
        sizes -= half_sizes
    return np.where(entries[indices] >> CODE_BITS == keys, indices, _NOT_FOUND)
