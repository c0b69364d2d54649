"""The interface between a `TypingSession` and the text of a front end."""

from dataclasses import dataclass, replace
from typing import Protocol, Self

from rapidfuzz.distance import Prefix


@dataclass(frozen=True)
class TextEdit:
    """Delete around the caret, insert `text`, then move the caret. Counts are in code points."""

    text: str = ""
    delete_before: int = 0
    delete_after: int = 0
    caret_advance: int = 0
    """1 skips the space after the caret. The session undoes that with -1 before its next edit."""

    def minimize(self, text_before: str) -> Self:
        """Return the equivalent edit that does not delete text only to insert it again."""
        deleted = text_before[len(text_before) - self.delete_before :]
        length = Prefix.similarity(deleted, self.text)
        return replace(self, text=self.text[length:], delete_before=self.delete_before - length)


@dataclass(frozen=True)
class TextContext:
    """The text on either side of the caret or the selection."""

    text_before: str
    text_after: str = ""
    caret_offset: int = 0
    """In the unit of `TextBuffer.get_length`, as are the arguments of `record_edit`."""
    max_delete_count: int | None = None
    """How many code points before the caret an edit may delete. None means any number."""

    def can_apply(self, edit: TextEdit) -> bool:
        limit = self.max_delete_count
        return limit is None or edit.minimize(self.text_before).delete_before <= limit


class TextBuffer(Protocol):
    def get_context(self) -> TextContext: ...

    def get_length(self, text: str) -> int:
        """Return the length of `text` in the unit of this buffer's offsets."""

    def apply_edit(self, edit: TextEdit) -> None:
        """Apply `edit` in place of the selection, and report it to `TypingSession.record_edit`."""
