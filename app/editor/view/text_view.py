"""The engine-independent base of the editor: lossless text, layout and keystroke tracking."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QMimeData, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QKeyEvent,
    QKeySequence,
    QTextBlock,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from ishara.app.editor.text.clipboard import create_plain_data
from ishara.app.editor.text.direction import get_text_start
from ishara.app.editor.text.line_endings import LineEndingCodec, insert_unformatted_text
from ishara.app.editor.text.positions import group_edits
from ishara.app.editor.view.caret_blink import CaretBlinker
from ishara.app.editor.view.layout import ParagraphLayout
from ishara.app.editor_options import EditorOptions

_DOCUMENT_MARGIN_PIXELS = 16
_PAGE_KEYS = (
    QKeySequence.StandardKey.MoveToNextPage,
    QKeySequence.StandardKey.MoveToPreviousPage,
    QKeySequence.StandardKey.SelectNextPage,
    QKeySequence.StandardKey.SelectPreviousPage,
)


class TextView(QPlainTextEdit):
    """A bidirectional plain text widget that distinguishes typing from other changes.

    Use `set_text` and `text`: Qt's `toPlainText` changes no-break spaces and line endings.
    """

    keystroke_finished = Signal()  # the outermost `track_keystroke` block has ended
    typing_interrupted = Signal()  # the text, caret or selection changed outside such a block

    def __init__(self, options: EditorOptions, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.options = options
        self.is_typing = False  # the last change of the text or the caret was a keystroke
        document = QTextDocument(self)
        self.paragraph_layout = ParagraphLayout(document, self)
        document.setDocumentLayout(self.paragraph_layout)
        self.setDocument(document)
        document.setDocumentMargin(_DOCUMENT_MARGIN_PIXELS)
        self._codec = LineEndingCodec(document)
        self._codec.load_text("")
        self._caret_blinker = CaretBlinker(self)
        for signal in (self.textChanged, self.cursorPositionChanged, self.selectionChanged):
            signal.connect(self._handle_change)

    @property
    def is_in_keystroke(self) -> bool:
        return self.paragraph_layout.is_in_keystroke

    def text(self) -> str:
        return self._codec.get_text()

    def set_text(self, text: str) -> None:
        """Load `text` and clear the undo history. `text()` returns it with its line endings."""
        self._codec.load_text(text)
        self.setTextCursor(QTextCursor(self.document()))

    def replace_text(self, text: str) -> None:
        """Replace the whole text in one undo step."""
        self._codec.replace_text(text)

    def is_right_to_left(self, block: QTextBlock) -> bool:
        return self.paragraph_layout.is_right_to_left(block)

    @contextmanager
    def track_keystroke(self) -> Iterator[None]:
        """Treat the edits in the block as one keystroke. Blocks may nest.

        `keystroke_finished` is emitted synchronously, so suggestions appear in the same paint.
        """
        is_nested = self.paragraph_layout.is_in_keystroke
        self.paragraph_layout.is_in_keystroke = True
        try:
            yield
            if not is_nested:
                self._scroll_to_caret()
        finally:
            self.paragraph_layout.is_in_keystroke = is_nested
        if not is_nested:
            if self.paragraph_layout.shape_visible_lines():
                self.ensureCursorVisible()
            self.is_typing = True
            self._caret_blinker.resume_blinking(self.hasFocus())
            self.keystroke_finished.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if any(map(event.matches, _PAGE_KEYS)):  # Qt measures the lines that the caret passes
            self.paragraph_layout.complete_partial_layout()
        super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._caret_blinker.resume_blinking(has_focus=True)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._caret_blinker.resume_blinking(has_focus=False)

    def createMimeDataFromSelection(self) -> QMimeData:
        return create_plain_data(self.textCursor().selectedText())

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        """Reject local files, so that a dropped file reaches the window."""
        return source.hasText() and not any(url.isLocalFile() for url in source.urls())

    def insertFromMimeData(self, source: QMimeData) -> None:
        if source.hasText() and not self.isReadOnly():
            with group_edits(self.textCursor()) as cursor:
                insert_unformatted_text(cursor, source.text())
            self.setTextCursor(cursor)

    def _handle_change(self) -> None:
        if self.paragraph_layout.is_in_keystroke:
            return
        if self.paragraph_layout.complete_partial_layout():
            self.ensureCursorVisible()
        self._skip_direction_mark()
        if self.is_typing:
            self.is_typing = False
            self.viewport().update()  # the word that was being typed can now be underlined
        self._caret_blinker.resume_blinking(self.hasFocus())
        self.typing_interrupted.emit()

    def _skip_direction_mark(self) -> None:
        """Move the caret past its paragraph's direction mark, which must stay first."""
        cursor = self.textCursor()
        text_start = get_text_start(cursor.block())
        if cursor.position() < text_start and not cursor.hasSelection():
            cursor.setPosition(text_start)
            self.setTextCursor(cursor)

    def _scroll_to_caret(self) -> None:
        """Scroll until the suggestion list fits below the caret, where it hides no new text."""
        self._skip_direction_mark()
        cursor = self.textCursor()
        cursor.setVerticalMovementX(-1)  # Up and Down start from the current column
        self.setTextCursor(cursor)
        scroll_bar, caret_rect = self.verticalScrollBar(), self.cursorRect()
        list_bottom = caret_rect.bottom() + self.paragraph_layout.get_reserved_height()
        overflow = list_bottom - self.viewport().height()
        if overflow > 0 and caret_rect.top() > overflow + 2 * caret_rect.height():
            scroll_bar.setValue(scroll_bar.value() + math.ceil(overflow / caret_rect.height()))
