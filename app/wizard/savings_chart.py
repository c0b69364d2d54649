"""A bar chart of keystroke savings before and after training."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QStyle, QWidget

from ishara.app.i18n import tr
from ishara.training.adaptation import HoldoutSavings

_GAP_PIXELS = 10


class SavingsChart(QWidget):
    def __init__(self, savings: HoldoutSavings) -> None:
        super().__init__()
        self._bars = [
            (tr("Before"), savings.baseline_percent),
            (tr("After"), savings.final_percent),
        ]
        self.setAccessibleName(
            tr(
                "Keys saved: {before:.1f}% before, {after:.1f}% after",
                before=savings.baseline_percent,
                after=savings.final_percent,
            )
        )
        self.setFixedHeight(2 * (self._get_bar_height() + _GAP_PIXELS))

    def paintEvent(self, event: QPaintEvent) -> None:
        measure_width = self.fontMetrics().horizontalAdvance
        value_labels = [
            tr("{fraction:.1%} of keys saved", fraction=value / 100) for _, value in self._bars
        ]
        start = max(measure_width(name) for name, _ in self._bars) + _GAP_PIXELS
        available_width = (
            self.width() - start - max(map(measure_width, value_labels)) - 2 * _GAP_PIXELS
        )
        max_value = max(*(value for _, value in self._bars), 1)
        brushes = self.palette().mid(), self.palette().highlight()
        with QPainter(self) as painter:
            for index, (name, value) in enumerate(self._bars):
                end = start + round(available_width * value / max_value)
                alignment = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeading
                painter.drawText(self._get_rectangle(index, 0, start), alignment, name)
                painter.fillRect(self._get_rectangle(index, start, end), brushes[index])
                painter.drawText(
                    self._get_rectangle(index, end + _GAP_PIXELS, self.width()),
                    alignment,
                    value_labels[index],
                )

    def _get_rectangle(self, bar_index: int, start: int, end: int) -> QRect:
        """Return the span from `start` to `end` of a row, mirrored in a right-to-left layout."""
        top = bar_index * (self._get_bar_height() + _GAP_PIXELS) + _GAP_PIXELS // 2
        rectangle = QRect(start, top, end - start, self._get_bar_height())
        return QStyle.visualRect(self.layoutDirection(), self.rect(), rectangle)

    def _get_bar_height(self) -> int:
        return round(1.6 * self.fontMetrics().height())
