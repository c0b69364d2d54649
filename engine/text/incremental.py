"""Statistics of a sequence that is edited near its end, updated only for the changed items."""

from abc import ABC, abstractmethod
from collections.abc import Sequence


def get_shared_prefix_length[T](old: Sequence[T], new: Sequence[T]) -> int:
    """Return the length of a common prefix, which may be shorter than the longest.

    The search steps back from the end in doubling steps, so it needs few comparisons.
    """
    length, step = min(len(old), len(new)), 1
    while old[:length] != new[:length]:
        length, step = max(length - step, 0), step * 2
    return length


class IncrementalCounter[T](ABC):
    """A base class that turns each new version of `items` into pushes and pops at the end."""

    def __init__(self) -> None:
        self.items: list[T] = []
        self._reset_counts()

    def update_items(self, items: list[T]) -> None:
        shared_length = get_shared_prefix_length(self.items, items)
        if 2 * shared_length < len(self.items):  # recounting is less work than undoing
            shared_length, self.items = 0, []
            self._reset_counts()
        while len(self.items) > shared_length:
            self._count_last_item(-1)
            self.items.pop()
        for item in items[shared_length:]:
            self.items.append(item)
            self._count_last_item(1)

    @abstractmethod
    def _reset_counts(self) -> None:
        """Set the statistics to those of an empty sequence."""

    @abstractmethod
    def _count_last_item(self, delta: int, /) -> None:
        """Count `items[-1]`, which was just appended (`delta` 1) or is about to be removed (-1)."""
