"""Geometry of the visible text, in viewport coordinates."""

from collections.abc import Iterator
from dataclasses import dataclass

from PySide6.QtCore import QPointF
from PySide6.QtGui import QTextBlock, QTextLine
from PySide6.QtWidgets import QPlainTextEdit

from ishara.app.editor.text.positions import iterate_blocks


@dataclass(frozen=True)
class VisibleParagraph:
    """The visible `lines` of a block. `start` and `end` are their document positions."""

    block: QTextBlock
    origin: QPointF
    lines: list[QTextLine]

    @property
    def start(self) -> int:
        return self.block.position() + self.lines[0].textStart()

    @property
    def end(self) -> int:
        return self.block.position() + self.lines[-1].textStart() + self.lines[-1].textLength()


def iterate_visible_paragraphs(view: QPlainTextEdit) -> Iterator[VisibleParagraph]:
    first_block, bottom = view.firstVisibleBlock(), view.viewport().height()
    origin = view.contentOffset()
    hidden_line_count = max(view.verticalScrollBar().value() - first_block.firstLineNumber(), 0)
    for block in iterate_blocks(first_block):
        if origin.y() >= bottom:
            return
        height = view.blockBoundingRect(block).height()
        layout, lines = block.layout(), []
        for line_index in range(min(hidden_line_count, layout.lineCount() - 1), layout.lineCount()):
            lines.append(line := layout.lineAt(line_index))
            if origin.y() + line.y() + line.height() >= bottom:
                break
        yield VisibleParagraph(block, origin, lines)
        origin, hidden_line_count = origin + QPointF(0, height), 0


def snap_to_nearest_line(view: QPlainTextEdit, point: QPointF) -> QPointF:
    """Move a `point` that lies between two lines onto the nearer one.

    Qt would map such a point to the end of the upper line.
    """
    rects = [
        line.rect().translated(paragraph.origin)
        for paragraph in iterate_visible_paragraphs(view)
        for line in paragraph.lines
    ]
    if not rects or not 0 <= point.y() <= rects[-1].bottom() + rects[-1].height() / 2:
        return point
    nearest = min(rects, key=lambda rect: max(rect.top() - point.y(), point.y() - rect.bottom()))
    is_inside = nearest.top() + 1 < point.y() < nearest.bottom() - 1
    return point if is_inside else QPointF(point.x(), nearest.center().y())
