"""Retention of the glyphs of the visible paragraphs.

By default Qt frees a paragraph's glyphs after each layout and each paint, so that every paint
shapes all the visible text again. Glyphs take many times the memory of their text, so those of the
hidden paragraphs are released after every few pages.
"""

from PySide6.QtCore import QObject, QPointF, QRectF, QTimer
from PySide6.QtGui import QImage, QPainter, QTextBlock, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

from ishara.app.editor.view.viewport import iterate_visible_paragraphs

_MAX_ADDED_LENGTH = 20_000  # UTF-16 units that are laid out between two releases
_MIN_BLOCK_COST = 100  # in the same units; it also bounds the cursors that each edit updates
_CLIP_ABOVE_TEXT = QRectF(0, -2, 1, 1)


class GlyphCache(QObject):
    def __init__(self, view: QPlainTextEdit, parent: QObject) -> None:
        super().__init__(parent)
        self._view = view
        self._cursors: list[QTextCursor] = []  # each tracks one retained block through edits
        self._added_length = 0
        self._release_timer = QTimer(self, singleShot=True)
        self._release_timer.timeout.connect(self._release_hidden_blocks)

    def retain_block(self, block: QTextBlock) -> None:
        """Call before each layout of `block`."""
        if not (layout := block.layout()).cacheEnabled():
            layout.setCacheEnabled(True)
            self._cursors.append(QTextCursor(block))
            self._added_length += max(block.length(), _MIN_BLOCK_COST)
            if self._added_length > _MAX_ADDED_LENGTH:
                self._release_timer.start()

    def _release_hidden_blocks(self) -> None:
        kept_blocks = [paragraph.block for paragraph in iterate_visible_paragraphs(self._view)]
        kept_blocks.append(self._view.textCursor().block())
        kept_positions = {block.position() for block in kept_blocks}
        image = QImage(1, 1, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            for block in map(QTextCursor.block, self._cursors):
                if block.position() not in kept_positions:
                    block.layout().setCacheEnabled(False)
                    # Only drawing frees the glyphs and keeps the line breaks.
                    block.layout().draw(painter, QPointF(), [], _CLIP_ABOVE_TEXT)
        self._cursors = [QTextCursor(block) for block in kept_blocks]
        self._added_length = 0
