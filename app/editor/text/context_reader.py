"""Incremental reading of the text before the caret.

PySide converts each string through UTF-8, which for the whole context window would be a tenth of
a keystroke's time.
"""

from PySide6.QtCore import QObject
from PySide6.QtGui import QTextCursor, QTextDocument

from ishara.app.editor.text.positions import get_text_range
from ishara.engine import get_context_start


class ContextReader(QObject):
    """Caches the last result of `get_text_before`, and reads only what follows its valid part."""

    def __init__(self, document: QTextDocument) -> None:
        super().__init__(document)
        self._text = ""
        self._start = 0  # the document position of `_text`
        self._valid_end = 0  # the position up to which `_text` matches the document
        document.contentsChange.connect(self._invalidate_from)

    def get_text_before(self, cursor: QTextCursor) -> str:
        """Return the engine's context window, which ends where the selection starts."""
        end = cursor.selectionStart()
        start, resume_position = get_context_start(end), min(self._valid_end, end)
        if start != self._start or resume_position < start:
            resume_position = start
        text = self._text[: resume_position - start]
        text += get_text_range(cursor.document(), resume_position, end)
        # Positions index the text only if each of its characters is one UTF-16 unit.
        self._text, self._start = text, start
        self._valid_end = end if len(text) == end - start else start
        return text

    def _invalidate_from(self, position: int) -> None:
        self._valid_end = min(self._valid_end, position)
