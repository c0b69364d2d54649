"""The channel through which controllers report messages, progress and errors."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QObject, Signal

from ishara.app.i18n import translate
from ishara.engine import IsharaError


class StatusReporter(QObject):
    message_posted = Signal(str)  # translated; for the status bar and screen readers
    progress_posted = Signal(str)  # translated; too frequent for screen readers

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._last_error = ""

    def post_message(self, message: str) -> None:
        self.message_posted.emit(message)

    def post_progress(self, message: str) -> None:
        self.progress_posted.emit(message)

    def report_error(self, error: IsharaError) -> None:
        """Post `error` unless it repeats the last one, as it may at every keystroke."""
        if str(error) != self._last_error:
            self._last_error = str(error)
            self.post_message(translate(error.message))

    def clear_last_error(self) -> None:
        self._last_error = ""

    @contextmanager
    def catch_errors(self) -> Iterator[None]:
        """Catch and report `IsharaError`: a damaged pack or a full disk must not stop typing."""
        try:
            yield
        except IsharaError as error:
            self.report_error(error)
