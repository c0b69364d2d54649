"""The numbered suggestion list at the caret.

It is a child widget rather than a popup window, so it cannot take the focus, and it can be
positioned under Wayland too.
"""

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QWidget

from ishara.app.editor.controllers.completion import CompletionController
from ishara.app.editor.controllers.suggestion_item import SuggestionItem
from ishara.app.editor.overlays.suggestion_button import SuggestionButton
from ishara.app.editor.text.positions import select_range
from ishara.app.editor.view.fonts import create_script_font, get_first_script
from ishara.app.editor.view.text_view import TextView
from ishara.app.editor_options import MAX_SUGGESTION_COUNT
from ishara.app.i18n import tr

_BORDER_PIXELS = 3


class SuggestionList(QWidget):
    def __init__(self, view: TextView, completion: CompletionController) -> None:
        super().__init__(view)
        self._view = view
        self._fonts: dict[str, QFont] = {}  # by script
        self.buttons = [SuggestionButton(index + 1, self) for index in range(MAX_SUGGESTION_COUNT)]
        for button in self.buttons:
            button.suggestion_clicked.connect(completion.accept_suggestion)
            button.hide()
        self.setAccessibleName(tr("Suggestions"))
        self.hide()

    def apply_options(self) -> None:
        self._fonts.clear()
        self.show_suggestions([])

    def show_suggestions(self, suggestions: list[SuggestionItem]) -> None:
        for index, button in enumerate(self.buttons):
            if index < len(suggestions):
                font = self._get_font(get_first_script(suggestions[index].text))
                button.set_suggestion(suggestions[index], font, is_best=index == 0)
                button.show()
            elif button.suggestion:
                button.clear_suggestion()
                button.hide()
        self.update_position()

    def update_position(self) -> None:
        """Align the list below the word being typed, or above it if there is more space there."""
        view, best_suggestion = self._view, self.buttons[0].suggestion
        if not best_suggestion or not view.hasFocus():
            self.hide()
            return
        bounds, caret_rect = self._get_bounds(), view.cursorRect()
        if not bounds.intersects(caret_rect):
            self.hide()
            return
        size = self._lay_out_rows(bounds.width())
        is_right_to_left = view.is_right_to_left(view.textCursor().block())
        self.setLayoutDirection(
            Qt.LayoutDirection.RightToLeft if is_right_to_left else Qt.LayoutDirection.LeftToRight
        )

        word_edges = self._get_word_edges(best_suggestion.start, caret_rect)
        indent = self.buttons[0].text_indent + _BORDER_PIXELS
        if is_right_to_left:
            x = max(word_edges) + indent - size.width()
        else:
            x = min(word_edges) - indent
        space_below = bounds.bottom() - caret_rect.bottom()
        space_above = caret_rect.top() - bounds.top()
        if space_below >= min(size.height(), space_above):
            y = caret_rect.bottom() + 1
        else:
            y = caret_rect.top() - size.height()
        x = max(bounds.left(), min(x, bounds.right() + 1 - size.width()))
        y = max(bounds.top(), min(y, bounds.bottom() + 1 - size.height()))
        self.setGeometry(QRect(view.viewport().pos() + QPoint(x, y), size))
        self.show()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(self.palette().color(QPalette.ColorRole.PlaceholderText))
            painter.setBrush(self.palette().base())
            painter.drawRoundedRect(self.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)

    def _get_font(self, script: str) -> QFont:
        if script not in self._fonts:
            self._fonts[script] = create_script_font(self._view.options, script)
        return self._fonts[script]

    def _lay_out_rows(self, max_width: int) -> QSize:
        """Stack the buttons that have a suggestion, and return the size of the list."""
        rows = [button for button in self.buttons if button.suggestion]
        hints = [row.sizeHint() for row in rows]
        row_width = min(max(hint.width() for hint in hints), max_width - 2 * _BORDER_PIXELS)
        row_height = max(hint.height() for hint in hints)
        for index, row in enumerate(rows):
            y = _BORDER_PIXELS + index * row_height
            row.setGeometry(_BORDER_PIXELS, y, row_width, row_height)
        return QSize(row_width + 2 * _BORDER_PIXELS, len(rows) * row_height + 2 * _BORDER_PIXELS)

    def _get_word_edges(self, word_start: int, caret_rect: QRect) -> list[int]:
        """Return the x coordinates of the caret and, if on the same line, of `word_start`."""
        view = self._view
        position = min(word_start, view.textCursor().position())
        start_rect = view.cursorRect(select_range(view.document(), position, position))
        is_same_line = start_rect.y() == caret_rect.y()
        return [caret_rect.x(), start_rect.x()] if is_same_line else [caret_rect.x()]

    def _get_bounds(self) -> QRect:
        """Return the part of the viewport that is on a screen."""
        viewport = self._view.viewport()
        desktop = self.screen().availableVirtualGeometry()
        return viewport.rect() & QRect(viewport.mapFromGlobal(desktop.topLeft()), desktop.size())
