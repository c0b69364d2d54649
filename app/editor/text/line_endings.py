"""Lossless conversion between text and a `QTextDocument`.

Qt converts every line ending to one paragraph separator. The most frequent ending is the default,
which new lines also get. A separator with any other ending stores it in its character format, so
the ending moves with edits and is restored by undo. The default is stored in the root frame's
format, so undoing a reload restores it too.
"""

import re
from collections import Counter

from PySide6.QtGui import QTextBlock, QTextCharFormat, QTextCursor, QTextDocument, QTextFormat
from rapidfuzz.distance import Postfix, Prefix

from ishara.app.editor.text.positions import (
    PARAGRAPH_SEPARATOR,
    get_utf16_length,
    group_edits,
    iterate_blocks,
    select_range,
)

# Qt reserves U+FDD0 and U+FDD1 as frame delimiters, and breaks the paragraph at them.
_LINE_ENDING = re.compile(f"\r\n|[\n\r{PARAGRAPH_SEPARATOR}\ufdd0\ufdd1]")
_BOM = "\N{ZERO WIDTH NO-BREAK SPACE}"
_SWAPPED_BOM = "\ufffe"
_LINE_ENDING_PROPERTY = QTextFormat.Property.UserProperty


def insert_unformatted_text(cursor: QTextCursor, text: str) -> None:
    """Insert `text` with an empty format, so that its lines get the default line ending."""
    cursor.insertText(_encode_for_qt(text), QTextCharFormat())


class LineEndingCodec:
    def __init__(self, document: QTextDocument) -> None:
        self._document = document
        self._has_mixed_endings = False

    def load_text(self, text: str) -> None:
        """Replace the document's content and clear its undo history."""
        self._has_mixed_endings = False
        self._document.setPlainText(_encode_for_qt(text))
        self._document.setUndoRedoEnabled(False)
        with group_edits(QTextCursor(self._document)):
            self._store_line_endings(text)
        self._document.setUndoRedoEnabled(True)
        self._document.setModified(False)

    def replace_text(self, text: str) -> None:
        """Replace the content in one undo step that spans only the range where the texts differ."""
        old_text = self._document.toRawText()
        new_text = _LINE_ENDING.sub(PARAGRAPH_SEPARATOR, text)
        prefix = old_text[: Prefix.similarity(old_text, new_text)]
        old_text, new_text = old_text[len(prefix) :], new_text[len(prefix) :]
        suffix_length = Postfix.similarity(old_text, new_text)
        old_text = old_text[: len(old_text) - suffix_length]
        new_text = new_text[: len(new_text) - suffix_length]
        with group_edits(QTextCursor(self._document)):
            start = get_utf16_length(prefix)
            end = start + get_utf16_length(old_text)
            insert_unformatted_text(select_range(self._document, start, end), new_text)
            self._store_line_endings(text)

    def get_text(self) -> str:
        raw_text, default_ending = self._document.toRawText(), self._default_ending
        if not self._has_mixed_endings:
            return raw_text.replace(PARAGRAPH_SEPARATOR, default_ending)
        first_paragraph, *other_paragraphs = raw_text.split(PARAGRAPH_SEPARATOR)
        other_blocks = iterate_blocks(self._document.firstBlock().next())
        return first_paragraph + "".join(
            _get_ending_before(block, default_ending) + paragraph
            for block, paragraph in zip(other_blocks, other_paragraphs, strict=True)
        )

    @property
    def _default_ending(self) -> str:
        frame_format = self._document.rootFrame().frameFormat()
        return frame_format.stringProperty(_LINE_ENDING_PROPERTY) or "\n"

    def _store_line_endings(self, text: str) -> None:
        """Store the line endings of `text`, whose paragraphs the document already holds."""
        endings = _LINE_ENDING.findall(text)
        ending_counts = Counter(endings)
        default_ending = max(("\n", "\r\n", "\r"), key=ending_counts.__getitem__)
        if default_ending != self._default_ending:
            frame_format = self._document.rootFrame().frameFormat()
            frame_format.setProperty(_LINE_ENDING_PROPERTY, default_ending)
            self._document.rootFrame().setFrameFormat(frame_format)
        self._has_mixed_endings |= ending_counts[default_ending] < len(endings)
        if not self._has_mixed_endings:
            return
        cursor = QTextCursor(self._document)
        other_blocks = iterate_blocks(self._document.firstBlock().next())
        for block, ending in zip(other_blocks, endings, strict=True):
            if ending != _get_ending_before(block, default_ending):
                separator_format = QTextCharFormat()
                separator_format.setProperty(_LINE_ENDING_PROPERTY, ending)
                cursor.setPosition(block.position())
                cursor.setBlockCharFormat(separator_format)


def _get_ending_before(block: QTextBlock, default_ending: str) -> str:
    """Read the block's character format, which is that of the separator before the block."""
    return block.charFormat().stringProperty(_LINE_ENDING_PROPERTY) or default_ending


def _encode_for_qt(text: str) -> str:
    """Normalize line endings, and protect a leading byte order mark, which PySide strips."""
    guard = _BOM if text.startswith((_BOM, _SWAPPED_BOM)) else ""
    return guard + _LINE_ENDING.sub("\n", text)
