"""Undo actions that run when the range of text that they belong to is edited."""

from collections.abc import Callable
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_MAX_ENTRY_COUNT = 100_000  # about 20,000 typed words; older entries can no longer be undone


class UndoEntry(NamedTuple):
    start: int
    end: int
    undo: Callable[[], object]


class UndoLog:
    """Offsets count from the start of one document, and follow its edits."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        """Drop all entries without undoing them."""
        self._ranges: NDArray[np.int64] = np.empty((2, 0), np.int64)  # starts, ends
        self._actions: list[Callable[[], object]] = []

    def add_entries(self, entries: list[UndoEntry]) -> None:
        if entries:
            starts, ends, actions = zip(*entries, strict=True)
            self._ranges = np.hstack([self._ranges, [starts, ends]])[:, -_MAX_ENTRY_COUNT:]
            self._actions += actions
            del self._actions[:-_MAX_ENTRY_COUNT]

    def apply_edit(self, offset: int, removed_count: int, inserted_count: int) -> None:
        """Undo the entries that the edit overlaps, and shift those after it.

        An edit that ends at an entry's start counts, because it can prepend letters to a word.
        """
        if not self._actions:
            return
        starts, ends = self._ranges
        self._undo_entries((ends > offset) & (starts <= offset + removed_count))
        is_later = self._ranges[1] > offset
        np.add(self._ranges, inserted_count - removed_count, out=self._ranges, where=is_later)

    def undo_range(self, start: int, end: int) -> None:
        """Undo the entries that overlap `[start, end)`."""
        starts, ends = self._ranges
        self._undo_entries((ends > start) & (starts < end))

    def _undo_entries(self, mask: NDArray[np.bool_]) -> None:
        indexes = np.flatnonzero(mask)
        if not len(indexes):
            return
        first_index = int(indexes[0])
        actions = [self._actions[index] for index in indexes]
        self._ranges = np.compress(~mask, self._ranges, axis=1)
        self._actions[first_index:] = compress(self._actions[first_index:], ~mask[first_index:])
        for undo in reversed(actions):
            undo()
