"""Partial layout, which keeps typing fast in a very long paragraph.

Qt shapes the whole paragraph at every keystroke, which takes most of a frame for 5,000 words.
During typing, only a window of the visible lines and a margin is shaped. The lines above it are
placeholders, which load no glyphs, and the lines below it do not exist. `ParagraphLayout` does a
full layout before the viewport or the caret leaves the window.
"""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import partial
from typing import Self

from PySide6.QtGui import QFont, QTextCharFormat, QTextFormat, QTextLayout, QTextLine

from ishara.app.editor.text.positions import create_format_range

_PLACEHOLDER_PIXEL_SIZE = 0x10000  # at this size Qt loads no font, and draws characters as boxes
_MARGIN_LINE_COUNT = 5  # shaped lines above and below the viewport
_REFLOW_LINE_COUNT = 2  # how far a change of the text or of its font can affect earlier lines
_MIN_LENGTH_RATIO = 2  # of the paragraph to the window; below it, a full layout is about as fast


@dataclass(frozen=True)
class PartialLayout:
    first_line_index: int  # of the shaped window
    start: int  # of the shaped window, as UTF-16 offsets in the paragraph
    end: int

    @classmethod
    def plan_window(
        cls,
        old_layout: QTextLayout,
        paragraph_length: int,
        edit_offset: int,
        visible_lines: range,
        previous: PartialLayout | None,
    ) -> Self | None:
        """Choose the lines to shape after an edit at `edit_offset`.

        `old_layout` predates the edit, which cannot change line breaks far above it. Return None if
        the paragraph is too short to benefit, or the edit is not well inside the window.
        """

        def get_line_start(line_index: int) -> int:
            return old_layout.lineAt(line_index).textStart()

        indices = range(old_layout.lineCount())
        edited_index = bisect_right(indices, edit_offset, key=get_line_start) - 1
        first_index = max(
            visible_lines.start - _MARGIN_LINE_COUNT, previous.first_line_index if previous else 0
        )
        is_near_start = first_index and edited_index - first_index < _REFLOW_LINE_COUNT
        if is_near_start or edited_index not in visible_lines or len(visible_lines) < 2:
            return None
        start, last_visible_start = get_line_start(first_index), get_line_start(visible_lines[-1])
        mean_line_length = (last_visible_start - start) // (visible_lines[-1] - first_index)
        end = last_visible_start + (1 + _MARGIN_LINE_COUNT) * mean_line_length
        is_worthwhile = paragraph_length > _MIN_LENGTH_RATIO * (end - start)
        return cls(first_index, start, end) if is_worthwhile else None

    def covers_lines(self, layout: QTextLayout, lines: range) -> bool:
        """Return whether `lines` of the partial `layout` are as in a full layout."""
        end_line = layout.lineAt(min(lines.stop + _REFLOW_LINE_COUNT, layout.lineCount()) - 1)
        return self.first_line_index <= lines.start < lines.stop and not self.is_last_line(end_line)

    def is_last_line(self, line: QTextLine) -> bool:
        """Return whether `line` reaches the end of the window. It may contain placeholders."""
        return line.textStart() + line.textLength() >= self.end

    def create_placeholder_formats(
        self, font: QFont, text_length: int
    ) -> list[QTextLayout.FormatRange]:
        """Return the formats that disable shaping outside the window."""
        char_format = QTextCharFormat()
        char_format.setFontFamilies(font.families())
        char_format.setProperty(QTextFormat.Property.FontPixelSize, _PLACEHOLDER_PIXEL_SIZE)
        char_format.setFontStyleStrategy(
            QFont.StyleStrategy.NoFontMerging | QFont.StyleStrategy.PreferNoShaping
        )
        ranges = ((0, self.start), (self.end, text_length))
        return [
            create_format_range(start, end, char_format) for start, end in ranges if end > start
        ]

    def create_lines_above(self, layout: QTextLayout) -> bool:
        """Create `first_line_index` placeholder lines. Return whether they end at `start`."""
        offset = 0
        for remaining_line_count in range(self.first_line_index, 0, -1):
            line, remaining_length = layout.createLine(), self.start - offset
            column_count = remaining_length // remaining_line_count
            if remaining_line_count == 1:  # it must end exactly, but Qt's columns count glyphs
                column_count = bisect_left(
                    range(3 * remaining_length), remaining_length, key=partial(_fill_line, line)
                )
            offset += _fill_line(line, column_count)
            if offset > self.start:
                return False
        return offset == self.start


def _fill_line(line: QTextLine, column_count: int) -> int:
    """Fill `line` with `column_count` glyphs, and return its length in UTF-16 units."""
    line.setNumColumns(column_count)
    return line.textLength()
