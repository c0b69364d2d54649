"""Cooperative background work on the event loop.

A worker thread would hold the GIL and delay keystrokes, so long tasks run in short time slices.
"""

import time
from collections.abc import Iterator

from PySide6.QtCore import QObject, QTimer, Signal

from ishara.engine import IsharaError

_TIME_SLICE_SECONDS = 0.001


class IncrementalJob(QObject):
    """A runner for one generator at a time, which yields wherever it can be paused or cancelled."""

    failed = Signal(object)  # the IsharaError that ended the generator

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._steps: Iterator[object] | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.run_slice)

    @property
    def is_running(self) -> bool:
        return self._steps is not None

    def start(self, steps: Iterator[object], delay_ms: int = 0) -> None:
        """Schedule `steps`, cancelling the current generator."""
        self._steps = steps
        self._timer.start(delay_ms)

    def stop(self) -> None:
        self._steps = None
        self._timer.stop()

    def run_slice(self, duration_seconds: float = _TIME_SLICE_SECONDS) -> None:
        """Run steps until `duration_seconds` have elapsed, and schedule the remaining ones."""
        steps, deadline = self._steps, time.perf_counter() + duration_seconds
        try:
            for _ in steps or ():
                if self._steps is not steps:  # the step stopped or restarted this job
                    return
                if time.perf_counter() > deadline:
                    self._timer.start(0)
                    return
        except IsharaError as error:
            self.failed.emit(error)
        if self._steps is steps:
            self.stop()
