"""Suspension of caret blinking after a timeout, so that an idle editor never paints."""

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QGuiApplication

_IDLE_TIMEOUT_MS = 10_000


class CaretBlinker(QObject):
    """An idle timer for the blink rate, which is global and so must be restored on focus loss."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._saved_flash_time_ms = 0  # nonzero while blinking is suspended
        self._idle_timer = QTimer(self, singleShot=True, interval=_IDLE_TIMEOUT_MS)
        self._idle_timer.timeout.connect(self._suspend_blinking)

    def resume_blinking(self, has_focus: bool) -> None:
        """Restore the blink rate, and restart the idle timeout if `has_focus`."""
        if self._saved_flash_time_ms:
            QGuiApplication.styleHints().setCursorFlashTime(self._saved_flash_time_ms)
            self._saved_flash_time_ms = 0
        if has_focus:
            self._idle_timer.start()
        else:
            self._idle_timer.stop()

    def _suspend_blinking(self) -> None:
        self._saved_flash_time_ms = QGuiApplication.styleHints().cursorFlashTime()
        QGuiApplication.styleHints().setCursorFlashTime(0)
