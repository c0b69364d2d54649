"""Uncaught exceptions: each one shows a dialog and is logged, and the documents stay open.

The log holds the exception's type and its traceback locations. It omits the exception's message
and all values, because those can contain the user's text or file names.
"""

import faulthandler
import platform
import sys
import threading
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal, qVersion
from PySide6.QtWidgets import QApplication

from ishara.app.i18n import tr, translate
from ishara.app.widgets.dialogs import show_message
from ishara.engine import IsharaError
from ishara.engine.storage.paths import get_data_directory

_MAX_LOG_BYTES = 1_000_000  # a larger log is truncated at start-up


class CrashReporter(QObject):
    _dialog_requested = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.log_path = get_data_directory() / "errors.log"
        self._reported_fingerprints: set[str] = set()
        # Queued, because the exception may come from another thread or from a paint event.
        self._dialog_requested.connect(self._show_dialog, Qt.ConnectionType.QueuedConnection)

    def install_hooks(self) -> None:
        sys.excepthook = self.report_exception
        threading.excepthook = lambda arguments: self.report_exception(
            arguments.exc_type, arguments.exc_value, arguments.exc_traceback
        )
        with suppress(OSError):
            self.log_path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            is_oversized = self.log_path.exists() and self.log_path.stat().st_size > _MAX_LOG_BYTES
            faulthandler.enable(self.log_path.open("w" if is_oversized else "a"))

    def report_exception(
        self,
        error_type: type[BaseException],
        error: BaseException | None,
        error_traceback: TracebackType | None,
    ) -> None:
        """Report a distinct exception once. An `IsharaError` is shown, but not logged."""
        if isinstance(error, IsharaError):
            fingerprint = message = translate(error.message)
        else:
            fingerprint = _format_traceback(error_type, error_traceback)
            message = tr(
                "Ishara met an unexpected error. Your documents are still open: please save them."
                " The details, without any of your text, are in {file}.",
                file=self.log_path,
            )
        if fingerprint in self._reported_fingerprints:  # it may recur on every keystroke
            return
        self._reported_fingerprints.add(fingerprint)
        if not isinstance(error, IsharaError):
            with suppress(OSError), self.log_path.open("a", encoding="utf-8") as log:
                log.write(f"{datetime.now():%F %T} {_format_versions()}\n{fingerprint}\n\n")
        self._dialog_requested.emit(message)

    def _show_dialog(self, message: str) -> None:
        show_message(QApplication.activeWindow(), message)


def _format_traceback(
    error_type: type[BaseException], error_traceback: TracebackType | None
) -> str:
    locations = (
        f"  {'/'.join(Path(frame.filename).parts[-3:])}:{frame.lineno} in {frame.name}"
        for frame in traceback.extract_tb(error_traceback)
    )
    return "\n".join([error_type.__qualname__, *locations])


def _format_versions() -> str:
    from importlib.metadata import version  # slow to import

    return (
        f"Ishara {version('ishara')}, Python {platform.python_version()}, Qt {qVersion()},"
        f" {platform.system()}"
    )
