"""Positions, ranges and blocks of a `QTextDocument`.

Qt counts UTF-16 code units and Python counts code points, so an emoji has length 2 or 1.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtGui import QTextBlock, QTextCharFormat, QTextCursor, QTextDocument, QTextLayout

from ishara.engine import get_context_start

PARAGRAPH_SEPARATOR = "\N{PARAGRAPH SEPARATOR}"
_ASTRAL_CHARACTER = re.compile("[\U00010000-\U0010ffff]")
_TEXT_AFTER_LENGTH = 1024  # UTF-16 units


def get_utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def get_utf16_prefix(text: str, unit_count: int) -> str:
    encoded = text.encode("utf-16-le", "surrogatepass")
    return encoded[: 2 * unit_count].decode("utf-16-le", "surrogatepass")


def get_suffix_utf16_length(text: str, code_point_count: int) -> int:
    """Return the UTF-16 length of the last `code_point_count` code points of `text`."""
    return get_utf16_length(text[len(text) - code_point_count :])


class Utf16OffsetMap:
    """A mapping from code point offsets in one text to UTF-16 offsets."""

    def __init__(self, text: str) -> None:
        self._astral_offsets: list[int] = []
        if get_utf16_length(text) != len(text):
            self._astral_offsets = [match.start() for match in _ASTRAL_CHARACTER.finditer(text)]

    def __getitem__(self, code_point_offset: int) -> int:
        return code_point_offset + bisect_left(self._astral_offsets, code_point_offset)


def select_range(document: QTextDocument, start: int, end: int) -> QTextCursor:
    """Return a new cursor with its anchor at `start` and its position at `end`."""
    cursor = QTextCursor(document)
    cursor.setPosition(start)
    cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
    return cursor


def create_format_range(
    start: int, end: int, char_format: QTextCharFormat
) -> QTextLayout.FormatRange:
    format_range = QTextLayout.FormatRange()
    format_range.start, format_range.length, format_range.format = start, end - start, char_format
    return format_range


def get_text_range(document: QTextDocument, start: int, end: int) -> str:
    """Return the text between two positions, with a line feed between paragraphs."""
    return select_range(document, start, end).selectedText().replace(PARAGRAPH_SEPARATOR, "\n")


def get_text_before(cursor: QTextCursor) -> str:
    """Return the engine's context window, which ends where the selection starts."""
    end = cursor.selectionStart()
    return get_text_range(cursor.document(), get_context_start(end), end)


def get_text_after(cursor: QTextCursor) -> str:
    """Return enough of the text after the selection to hold the longest suggestion."""
    document, start = cursor.document(), cursor.selectionEnd()
    end = min(start + _TEXT_AFTER_LENGTH, document.characterCount() - 1)
    return get_text_range(document, start, end)


def get_paragraph_prefix(cursor: QTextCursor) -> str:
    """Return the text between the start of the cursor's paragraph and the cursor."""
    return get_utf16_prefix(cursor.block().text(), cursor.positionInBlock())


def iterate_blocks(block: QTextBlock, forward: bool = True) -> Iterator[QTextBlock]:
    """Yield `block` and every block after it, or before it if `forward` is False."""
    while block.isValid():
        yield block
        block = block.next() if forward else block.previous()


def iterate_selected_blocks(cursor: QTextCursor) -> Iterator[QTextBlock]:
    """Yield the blocks that overlap the selection, or the cursor's block if there is none."""
    for block in iterate_blocks(cursor.document().findBlock(cursor.selectionStart())):
        yield block
        if block.position() + block.length() >= cursor.selectionEnd():
            return


@contextmanager
def group_edits(cursor: QTextCursor, join_previous: bool = False) -> Iterator[QTextCursor]:
    """Make the edits in the block one undo step, which is laid out once.

    With `join_previous`, the edits extend the last undo step instead.
    """
    if join_previous:
        cursor.joinPreviousEditBlock()
    else:
        cursor.beginEditBlock()
    try:
        yield cursor
    finally:
        cursor.endEditBlock()
