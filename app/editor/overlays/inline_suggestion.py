"""The best suggestion, painted as placeholder text after the caret.

It appears only between words, because Arabic letters change shape when they join, and only at the
end of a paragraph, where it covers no text.
"""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPalette

from ishara.app.editor.controllers.completion import CompletionController
from ishara.app.editor.controllers.composition import CompositionController
from ishara.app.editor.view.fonts import create_text_font
from ishara.app.editor.view.text_view import TextView


class InlineSuggestion:
    def __init__(
        self, view: TextView, completion: CompletionController, composition: CompositionController
    ) -> None:
        self._view = view
        self._completion = completion
        self._composition = composition

    def get_text(self) -> str:
        """Return the suggestion to paint, or an empty string."""
        view, completion = self._view, self._completion
        is_visible = (
            view.options.grey_text
            and completion.suggestions
            and completion.is_between_words
            and view.textCursor().atBlockEnd()
            and view.hasFocus()
            and not self._composition.preedit_text
        )
        return completion.suggestions[0].text if is_visible else ""

    def paint_text(self, painter: QPainter) -> None:
        if not (first_line := self.get_text().partition("\n")[0]):
            return
        view = self._view
        cursor, caret_rect = view.textCursor(), view.cursorRect()
        painter.setFont(create_text_font(view.options, first_line))
        painter.setPen(view.palette().color(QPalette.ColorRole.PlaceholderText))
        if is_right_to_left := view.is_right_to_left(cursor.block()):
            painter.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
            available_width = caret_rect.left()
        else:
            painter.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
            available_width = view.viewport().width() - caret_rect.right()
        metrics = painter.fontMetrics()
        text = metrics.elidedText(first_line, Qt.TextElideMode.ElideRight, available_width)
        x = caret_rect.left() - (metrics.horizontalAdvance(text) if is_right_to_left else 0)
        line = cursor.block().layout().lineForTextPosition(cursor.positionInBlock())
        painter.drawText(QPointF(x, caret_rect.top() + line.ascent()), text)
