"""Underlines for mistakes: a red wave for spelling, and a blue double line for grammar.

They are painted over the text. As character formats, they would make Qt shape the whole paragraph
again whenever one was added or removed.
"""

from collections.abc import Iterator
from functools import lru_cache

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from ishara.app.editor.controllers.background_checker import BackgroundChecker
from ishara.app.editor.controllers.mistakes import MistakeRange
from ishara.app.editor.text.positions import get_utf16_length
from ishara.app.editor.view.text_view import TextView
from ishara.app.editor.view.viewport import VisibleParagraph, iterate_visible_paragraphs

# Spelling, then grammar. Each has a contrast above 4.5:1 with the base color of its themes.
_LIGHT_THEME_COLORS = "#d1242f", "#0550c8"
_DARK_THEME_COLORS = "#ff7b72", "#79c0ff"


class MistakeUnderlines:
    def __init__(self, view: TextView, checker: BackgroundChecker) -> None:
        self._view = view
        self._checker = checker

    def get_segments(self) -> list[tuple[MistakeRange, QLineF]]:
        """Return one segment per line of each visible mistake, except the word being typed."""
        view = self._view
        if not view.options.spelling:
            return []
        paragraphs = list(iterate_visible_paragraphs(view))
        mistakes_by_paragraph = self._checker.get_visible_mistakes(paragraphs)
        return [
            (mistake, segment)
            for paragraph, mistakes in zip(paragraphs, mistakes_by_paragraph, strict=True)
            for mistake in mistakes
            for segment in _iterate_segments(mistake, paragraph)
        ]

    def paint_segments(self, painter: QPainter) -> None:
        is_dark = self._view.palette().base().color().lightnessF() < 0.5
        pen_width = max(self._view.fontInfo().pixelSize() / 16, 1)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        colors = _DARK_THEME_COLORS if is_dark else _LIGHT_THEME_COLORS
        spelling_color, grammar_color = map(QColor, colors)
        painter.setPen(QPen(spelling_color, pen_width))
        for mistake, segment in self.get_segments():
            if mistake.is_grammar:
                _paint_double_line(painter, segment, round(pen_width), grammar_color)
            else:
                wave = _create_wave(round(segment.dx()), amplitude=pen_width)
                painter.drawPath(wave.translated(segment.p1()))


def _paint_double_line(painter: QPainter, segment: QLineF, thickness: int, color: QColor) -> None:
    """Paint on whole pixels, since antialiasing would blur the two lines into one."""
    top = round(segment.y1() - 1.5 * thickness)
    for y in (top, top + 2 * thickness + 1):
        painter.fillRect(QRectF(segment.x1(), y, segment.dx(), thickness), color)


def _iterate_segments(mistake: MistakeRange, paragraph: VisibleParagraph) -> Iterator[QLineF]:
    layout = paragraph.block.layout()
    start, length = mistake.start - paragraph.block.position(), mistake.end - mistake.start
    if start >= layout.preeditAreaPosition():
        start += get_utf16_length(layout.preeditAreaText())
    hidden_line_count = paragraph.lines[0].lineNumber()
    first_index = layout.lineForTextPosition(start).lineNumber() - hidden_line_count
    last_index = layout.lineForTextPosition(start + length - 1).lineNumber() - hidden_line_count
    for line in paragraph.lines[max(first_index, 0) : max(last_index + 1, 0)]:
        if rects := [run.boundingRect() for run in line.glyphRuns(start, length)]:
            y = line.y() + line.ascent() + 0.6 * line.descent()
            left, right = min(rect.left() for rect in rects), max(rect.right() for rect in rects)
            yield QLineF(left, y, right, y).translated(paragraph.origin)


@lru_cache(maxsize=256)
def _create_wave(width: int, amplitude: float) -> QPainterPath:
    half_period, wave = 2.5 * amplitude, QPainterPath()
    wave.moveTo(0, amplitude)
    for index in range(1, max(round(width / half_period), 2) + 1):
        wave.lineTo(index * half_period, -amplitude if index % 2 else amplitude)
    return wave
