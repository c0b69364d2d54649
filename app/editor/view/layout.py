"""A `QPlainTextEdit` layout with per-paragraph direction, per-script fonts and line spacing.

`QTextEdit` supports all three, but lays out every paragraph above the viewport. `QPlainTextEdit`
requests only the visible paragraphs, but its default layout gives them one direction and one font.
`ParagraphLayout` replaces the step that breaks a paragraph into lines: see `_lay_out_block`.
"""

from bisect import bisect_left

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import (
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextOption,
)
from PySide6.QtWidgets import QPlainTextDocumentLayout, QPlainTextEdit

from ishara.app.editor.text.direction import (
    get_layout_direction,
    invalidate_dependent_layouts,
    resolve_block_direction,
)
from ishara.app.editor.text.positions import (
    Utf16OffsetMap,
    create_format_range,
    get_utf16_length,
    get_utf16_prefix,
)
from ishara.app.editor.view.fonts import BASE_SCRIPT, create_script_font, iterate_script_runs
from ishara.app.editor.view.glyph_cache import GlyphCache
from ishara.app.editor.view.partial_layout import PartialLayout
from ishara.app.editor_options import EditorOptions

_TAB_WIDTH_EMS = 3
_SUGGESTION_ROW_HEIGHT_EMS = 2.1
_PARAGRAPH_GAP_EMS = 0.3  # distinguishes the end of a paragraph from a line wrap
_MAX_PARTIAL_EDIT_LENGTH = 50  # UTF-16 units removed and inserted; a longer edit gets a full layout


class ParagraphLayout(QPlainTextDocumentLayout):
    def __init__(self, document: QTextDocument, view: QPlainTextEdit) -> None:
        super().__init__(document)
        self.is_in_keystroke = False  # the current edits are those of a keystroke, at the caret
        self._view = view
        self._glyph_cache = GlyphCache(view, self)
        self._options = EditorOptions()
        self._script_formats: dict[str, QTextCharFormat] = {}
        self._starts_right_to_left = False
        self._em_pixels = 0
        self._suggestion_row_count = 0
        self._block_count = 1
        # At most one block has a partial layout. The cursor tracks that block through edits.
        self._partial: tuple[QTextCursor, PartialLayout] | None = None
        self._is_discarding_changes = False
        self._is_reporting_size = False
        self._discard_timer = QTimer(self, singleShot=True)
        self._discard_timer.timeout.connect(self.discard_format_changes)

    def apply_options(
        self, options: EditorOptions, starts_right_to_left: bool, suggestion_row_count: int
    ) -> None:
        """Invalidate every block. `starts_right_to_left` applies before the first letter."""
        self._options = options
        self._suggestion_row_count = suggestion_row_count
        self._script_formats.clear()
        self._em_pixels = self._view.fontInfo().pixelSize()
        self._starts_right_to_left = starts_right_to_left
        self.document().markContentsDirty(0, self.document().characterCount())

    def get_reserved_height(self) -> int:
        """Return the pixels reserved for the suggestion list below the caret and the last line."""
        height = round(_SUGGESTION_ROW_HEIGHT_EMS * self._suggestion_row_count * self._em_pixels)
        return min(height, self._view.viewport().height() // 2)

    def is_right_to_left(self, block: QTextBlock) -> bool:
        self.blockBoundingRect(block)  # lays the block out
        return bool(get_layout_direction(block))

    def complete_partial_layout(self) -> bool:
        """Replace the partial layout with a full one, and return whether there was one.

        Call when anything other than typing has moved the viewport or the caret.
        """
        return not self.is_in_keystroke and self._replace_partial_layout()

    def shape_visible_lines(self) -> bool:
        """Complete the partial layout if typing has scrolled beyond it. Return whether it has."""
        if not self._partial:
            return False
        cursor, partial = self._partial
        block = cursor.block()
        is_covered = partial.covers_lines(block.layout(), self._get_visible_lines(block))
        return not is_covered and self.complete_partial_layout()

    def discard_format_changes(self) -> None:
        """Clear the pending document change that `QTextLayout.setFormats` records.

        Qt would merge it into the `contentsChange` of the next real edit. Clearing it is safe only
        outside an edit, so `_apply_fonts` defers the call with a timer.
        """
        self._is_discarding_changes = True
        self.document().markContentsDirty(0, 0)
        self._is_discarding_changes = False

    def blockBoundingRect(self, block: QTextBlock) -> QRectF:
        if not block.isValid():
            return QRectF()
        # Qt calls this before it looks up the caret's line, and crashes if that does not exist.
        if self._partial and not self._is_caret_in_window(*self._partial):
            self._replace_partial_layout()
        layout = block.layout()
        if not layout.lineCount():
            self._lay_out_block(block)
        last_line = layout.lineAt(layout.lineCount() - 1)
        height = last_line.height()
        bottom = last_line.y() + height + self._get_line_padding(height)
        bottom += round(_PARAGRAPH_GAP_EMS * self._em_pixels)
        if not block.next().isValid():
            bottom += self.get_reserved_height()
        return QRectF(0, 0, self._view.viewport().width(), bottom)

    def documentChanged(self, start: int, removed_count: int, inserted_count: int) -> None:
        if self._is_discarding_changes:
            return
        document = self.document()
        block = document.findBlock(start)
        previous_partial = self._pop_partial_layout(block)
        is_within_block = start + inserted_count <= block.position() + block.length()
        if is_within_block and document.blockCount() == self._block_count:
            old_direction = get_layout_direction(block)
            partial = None
            if self.is_in_keystroke and removed_count + inserted_count <= _MAX_PARTIAL_EDIT_LENGTH:
                partial = self._plan_partial_layout(block, start, previous_partial)
            self._lay_out_block(block, partial)
            if get_layout_direction(block) != old_direction:
                invalidate_dependent_layouts(block)
            self.requestUpdate()
        else:
            self._block_count = document.blockCount()
            invalidate_dependent_layouts(document.findBlock(start + inserted_count))
            # The extra unit prevents Qt from treating this as a change within one paragraph.
            super().documentChanged(start, removed_count + 1, inserted_count)

    def _is_caret_in_window(self, cursor: QTextCursor, partial: PartialLayout) -> bool:
        block = cursor.block()
        offset = self._view.textCursor().position() - block.position()
        return partial.start <= offset < min(partial.end, block.length())

    def _replace_partial_layout(self) -> bool:
        if not self._partial:
            return False
        cursor, _ = self._partial
        self._partial = None
        self._lay_out_block(cursor.block())
        return True

    def _pop_partial_layout(self, edited_block: QTextBlock) -> PartialLayout | None:
        """Return the partial layout if it is that of `edited_block`; otherwise invalidate it."""
        if not self._partial:
            return None
        cursor, partial = self._partial
        self._partial = None
        if cursor.block() == edited_block:
            return partial
        cursor.block().clearLayout()
        return None

    def _plan_partial_layout(
        self, block: QTextBlock, edit_position: int, previous: PartialLayout | None
    ) -> PartialLayout | None:
        edit_offset, visible_lines = (
            edit_position - block.position(),
            self._get_visible_lines(block),
        )
        return PartialLayout.plan_window(
            block.layout(), block.length(), edit_offset, visible_lines, previous
        )

    def _get_visible_lines(self, block: QTextBlock) -> range:
        """Return the indices of the lines that fit in the viewport, from the first not above it."""
        layout = block.layout()
        start = max(self._view.verticalScrollBar().value() - block.firstLineNumber(), 0)
        if start >= layout.lineCount():
            return range(0)
        bottom = layout.lineAt(start).y() + self._view.viewport().height()
        indices = range(layout.lineCount())
        stop = bisect_left(indices, bottom, start, key=lambda index: layout.lineAt(index).y())
        return range(start, stop)

    def _lay_out_block(self, block: QTextBlock, partial: PartialLayout | None = None) -> None:
        self._glyph_cache.retain_block(block)
        layout, text = block.layout(), block.text()
        layout.setTextOption(self._create_text_option(block, text))
        self._apply_fonts(block, text, partial)

        layout.beginLayout()
        if partial and not partial.create_lines_above(layout):
            layout.endLayout()
            self._lay_out_block(block)
            return
        margin = self.document().documentMargin()
        width = self._view.viewport().width() - 2 * margin
        # The shaped lines start well below the placeholder lines, which all lie at y = 0.
        y = 2.0 * self._em_pixels * partial.first_line_index if partial else 0.0
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            height = line.height()
            padding = self._get_line_padding(height)
            line.setPosition(QPointF(margin, y + padding))
            y += height + 2 * padding
            if partial and partial.is_last_line(line):
                break
        layout.endLayout()

        line_count = layout.lineCount()
        if partial:
            self._partial = QTextCursor(block), partial
            if line.isValid():  # lines are missing, so the scroll bar keeps its range
                line_count = max(line_count, block.lineCount())
        if block.lineCount() != line_count:
            block.setLineCount(line_count)
            self._report_size()

    def _create_text_option(self, block: QTextBlock, text: str) -> QTextOption:
        option = self.document().defaultTextOption()
        if resolve_block_direction(block, text, self._starts_right_to_left):
            option.setTextDirection(Qt.LayoutDirection.RightToLeft)
            option.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignAbsolute)
        else:
            option.setTextDirection(Qt.LayoutDirection.LeftToRight)
            option.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute)
        option.setTabStopDistance(_TAB_WIDTH_EMS * self._em_pixels)
        return option

    def _apply_fonts(self, block: QTextBlock, text: str, partial: PartialLayout | None) -> None:
        layout = block.layout()
        format_ranges = []
        if preedit_text := layout.preeditAreaText():
            text_before = get_utf16_prefix(text, layout.preeditAreaPosition())
            text = text_before + preedit_text + text[len(text_before) :]
            format_ranges = [  # keep the input method's formats, such as its underline
                format_range
                for format_range in layout.formats()
                if not format_range.format.hasProperty(QTextFormat.Property.FontFamilies)
            ]
        offsets = Utf16OffsetMap(text)
        window = (partial.start, partial.end) if partial else ()
        runs = iterate_script_runs(text, *(len(get_utf16_prefix(text, end)) for end in window))
        format_ranges += [
            create_format_range(offsets[start], offsets[end], self._get_script_format(script))
            for start, end, script in runs
            if script != BASE_SCRIPT
        ]
        if partial:
            text_length = get_utf16_length(text)
            format_ranges += partial.create_placeholder_formats(self._view.font(), text_length)
        if format_ranges or layout.formats():
            layout.setFormats(format_ranges)
            self._discard_timer.start()

    def _get_script_format(self, script: str) -> QTextCharFormat:
        if script not in self._script_formats:
            char_format = self._script_formats[script] = QTextCharFormat()
            char_format.setFontFamilies(create_script_font(self._options, script).families())
        return self._script_formats[script]

    def _get_line_padding(self, line_height: float) -> int:
        """Return the pixels added both above and below a line: diacritics stack on both sides."""
        return round(line_height * max(self._options.line_spacing - 1, 0) / 2)

    def _report_size(self) -> None:
        if not self._is_reporting_size:  # the scroll bar responds by requesting more layouts
            self._is_reporting_size = True
            self.documentSizeChanged.emit(self.documentSize())
            self._is_reporting_size = False
