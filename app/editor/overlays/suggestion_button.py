"""One numbered suggestion, as a row of the list or a large button."""

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QFont, QMouseEvent, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QAbstractButton, QWidget

from ishara.app.editor.controllers.suggestion_item import SuggestionItem
from ishara.app.editor.text.direction import detect_direction

Alignment = Qt.AlignmentFlag
ColorRole = QPalette.ColorRole

_NUMBER_FONT_SCALE = 0.7
_ALIGN_LEFT = Alignment.AlignLeft | Alignment.AlignAbsolute | Alignment.AlignVCenter
_ALIGN_RIGHT = Alignment.AlignRight | Alignment.AlignAbsolute | Alignment.AlignVCenter


class SuggestionButton(QAbstractButton):
    """A button that paints its text itself, so that `&` and `<b>` are not interpreted."""

    suggestion_clicked = Signal(object, bool)  # suggestion, append_space

    def __init__(self, number: int, parent: QWidget, is_large: bool = False) -> None:
        super().__init__(parent)
        self.number = number
        self.suggestion: SuggestionItem | None = None
        self._is_best = False
        self._is_large = is_large
        self._append_space = True
        self._text_font: QFont | None = None
        self._number_font = QFont()
        self._padding = 0  # pixels
        self._text_size = QSize(0, 0)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clear_suggestion()
        self.clicked.connect(self._emit_suggestion)

    @property
    def text_indent(self) -> int:
        """The pixels between the text and the edge that has the number."""
        return 3 * self._padding

    def set_suggestion(self, suggestion: SuggestionItem, font: QFont, is_best: bool) -> None:
        old_state = self.suggestion and self.suggestion.text, self._text_font, self._is_best
        self.suggestion, self._is_best = suggestion, is_best
        if (suggestion.text, font, is_best) == old_state:
            return
        if font != self._text_font:
            self._apply_font(font)
        metrics = self.fontMetrics()
        self._text_size = QSize(metrics.horizontalAdvance(suggestion.text), metrics.height())
        self.setAccessibleName(f"{self.number} {suggestion.text}")
        self.update()

    def clear_suggestion(self) -> None:
        self.suggestion, self._is_best = None, False
        self.setAccessibleName(str(self.number))
        self.update()

    def sizeHint(self) -> QSize:
        return self._text_size + QSize(self.text_indent + self._padding + 2, 4)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._append_space = not event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Ignore the second click, so that a hand tremor does not accept the next word too."""

    def paintEvent(self, event: QPaintEvent) -> None:
        palette = self.palette()
        if self._is_best:
            background_role, text_role = ColorRole.Highlight, ColorRole.HighlightedText
        else:
            background_role, text_role = ColorRole.Base, ColorRole.Text
        is_hovered = self.underMouse() and self.suggestion is not None
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setBrush(palette.brush(background_role))
            if is_hovered or self._is_large:
                painter.setPen(palette.color(ColorRole.Text if is_hovered else ColorRole.Mid))
            else:
                painter.setPen(Qt.PenStyle.NoPen)
            painter.drawRoundedRect(self.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
            if self.suggestion:
                painter.setPen(palette.color(text_role))
                self._paint_text(painter, self.suggestion.text)
                self._paint_number(painter)

    def _apply_font(self, font: QFont) -> None:
        self._text_font = font
        self.setFont(font)
        self._padding = self.fontInfo().pixelSize() // 2
        self._number_font = self.font()
        self._number_font.setPointSizeF(font.pointSizeF() * _NUMBER_FONT_SCALE)

    def _paint_text(self, painter: QPainter, text: str) -> None:
        is_mirrored, indent, padding = self.isRightToLeft(), self.text_indent, self._padding
        if self._is_large:
            alignment = Alignment.AlignCenter
        else:
            alignment = _ALIGN_RIGHT if is_mirrored else _ALIGN_LEFT
        if detect_direction(text):
            painter.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        else:
            painter.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        width = self.width() - indent - padding
        single_line = " ".join(text.split())
        if single_line != text or self._text_size.width() >= width:
            text = self.fontMetrics().elidedText(single_line, Qt.TextElideMode.ElideRight, width)
        rect = QRect(padding if is_mirrored else indent, 0, width, self.height())
        painter.drawText(rect, alignment, text)

    def _paint_number(self, painter: QPainter) -> None:
        indent = self.text_indent
        painter.setFont(self._number_font)
        rect = QRect(self.width() - indent if self.isRightToLeft() else 0, 0, indent, self.height())
        painter.drawText(rect, Alignment.AlignCenter, str(self.number))

    def _emit_suggestion(self) -> None:
        append_space, self._append_space = self._append_space, True
        if self.suggestion:
            self.suggestion_clicked.emit(self.suggestion, append_space)
