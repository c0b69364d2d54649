"""A list of strings, and its inverse, in a fifth of the memory of a `list` and a `dict`.

A `str` object has more header than text: the 320,000 Arabic words and their dictionary would take
46 MB. So only the first, frequently used strings are objects. The others are joined in blocks,
which are split on access.
"""

import operator
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, pairwise
from typing import SupportsIndex, overload

import numpy as np

_STRINGS_PER_STEP = 8192  # about a millisecond of hashing
_BLOCK_LENGTH = 16  # strings; an access takes about 0.5 µs
_FILTER_SLOTS_PER_STRING = 6  # at least; then at most 1 absent key in 6 passes the filter


class StringTable(Sequence[str]):
    def __init__(self, text: bytes, head_length: int = 0) -> None:
        """`text` is UTF-8, with a line feed after each string."""
        line_starts = np.flatnonzero(np.frombuffer(b"\n" + text, np.uint8) == ord("\n"))
        self._length = len(line_starts) - 1
        bounds = [*line_starts[head_length:-1:_BLOCK_LENGTH].tolist(), line_starts.item(-1)]
        self.head = text[: bounds[0]].decode(errors="replace").split("\n")[:-1]
        """The first `head_length` strings. The others are the tail."""
        self._blocks = [
            text[start : end - 1].decode(errors="replace") for start, end in pairwise(bounds)
        ]

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[str]:
        starts = range(0, self._length, _STRINGS_PER_STEP)
        return chain.from_iterable(self[start : start + _STRINGS_PER_STEP] for start in starts)

    @overload
    def __getitem__(self, index: SupportsIndex) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: SupportsIndex | slice) -> str | list[str]:
        if isinstance(index, slice):
            start, end, step = index.indices(self._length)
            return self._get_range(start, end) if step == 1 else list(self)[index]
        index = operator.index(index)
        if 0 <= index < len(self.head):
            return self.head[index]
        if index < 0:
            return self[range(self._length)[index]]
        block_index, offset = divmod(index - len(self.head), _BLOCK_LENGTH)
        return self._blocks[block_index].split("\n")[offset]

    def bisect_tail(self, key: str) -> tuple[int, str]:
        """Return the index and the value of the first string of the tail that is at least `key`.

        The tail must be sorted. If all of it is below `key`, return `(len(self), "")`.
        """
        # A block sorts like its first string, since the separator is below every letter.
        block_index = bisect_left(self._blocks, key)
        if block_index:
            strings = self._blocks[block_index - 1].split("\n")
            if (offset := bisect_left(strings, key)) < len(strings):
                return len(self.head) + (block_index - 1) * _BLOCK_LENGTH + offset, strings[offset]
        if block_index == len(self._blocks):
            return self._length, ""
        first_string = self._blocks[block_index].partition("\n")[0]
        return len(self.head) + block_index * _BLOCK_LENGTH, first_string

    def _get_range(self, start: int, end: int) -> list[str]:
        strings = self.head[start:end]
        start, end = max(start - len(self.head), 0), end - len(self.head)
        if start < end:
            first_block, offset = divmod(start, _BLOCK_LENGTH)
            blocks = self._blocks[first_block : (end - 1) // _BLOCK_LENGTH + 1]
            strings += "\n".join(blocks).split("\n")[offset : offset + end - start]
        return strings


class StringIndex(Mapping[str, int]):
    """The index of each string of `table`, whose tail must be sorted.

    Most keys that the spell checker tries are absent. A table of hashes rejects them before the
    binary search of the tail. Exhaust `build_incrementally` before the first lookup.
    """

    def __init__(self, table: StringTable) -> None:
        self._table = table
        self.head_indices = dict(zip(table.head, range(len(table.head)), strict=True))
        tail_length = len(table) - len(table.head)
        self._hash_mask = (1 << (tail_length * _FILTER_SLOTS_PER_STRING).bit_length()) - 1
        self._filter = bytearray(self._hash_mask + 1)
        self._indexed_count = len(table.head)

    def build_incrementally(self) -> Iterator[None]:
        while self._indexed_count < len(self._table):
            strings = self._table[self._indexed_count : self._indexed_count + _STRINGS_PER_STEP]
            hashes = np.fromiter(map(hash, strings), np.intp, len(strings))
            np.frombuffer(self._filter, np.uint8)[hashes & self._hash_mask] = 1
            self._indexed_count += len(strings)
            yield

    def __len__(self) -> int:
        return len(self._table)

    def __iter__(self) -> Iterator[str]:
        return iter(self._table)

    def __contains__(self, key: object) -> bool:
        if key in self.head_indices:
            return True
        if not self._filter[hash(key) & self._hash_mask]:
            return False
        return isinstance(key, str) and self._search_tail(key) is not None

    def __getitem__(self, key: str) -> int:
        if (index := self.get(key)) is None:
            raise KeyError(key)
        return index

    @overload
    def get(self, key: str, /) -> int | None: ...
    @overload
    def get[T](self, key: str, /, default: T) -> int | T: ...
    def get(self, key: str, /, default: object = None) -> object:
        index = self.head_indices.get(key)
        if index is None and self._filter[hash(key) & self._hash_mask]:
            index = self._search_tail(key)
        return default if index is None else index

    def _search_tail(self, key: str) -> int | None:
        index, string = self._table.bisect_tail(key)
        return index if string == key and index < len(self._table) else None
