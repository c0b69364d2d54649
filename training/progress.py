"""Progress reporting from long-running work to a front end."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from ishara.engine.errors import Message

_MIN_REPORT_INTERVAL_SECONDS = 0.2


@dataclass(frozen=True)
class Progress:
    stage: Message
    fraction: float = 0.0
    """The completed fraction of this stage, in [0, 1]."""
    remaining_seconds: float | None = None
    """The estimated time until this stage ends, or None before the first measurement."""


ProgressCallback = Callable[[Progress], None]


def ignore_progress(progress: Progress) -> None:
    """Discard `progress`. This is the default `ProgressCallback`."""


class ProgressTracker:
    """The progress of one stage: reported on construction, then at most five times a second."""

    def __init__(
        self, report: ProgressCallback, stage: Message, initial_fraction: float = 0.0
    ) -> None:
        self._report = report
        self._stage = stage
        self._initial_fraction = initial_fraction
        self._start_time = self._last_report_time = time.monotonic()
        report(Progress(stage, initial_fraction))

    def update_progress(self, fraction: float) -> None:
        """Report `fraction` with the remaining time. Completion bypasses the rate limit."""
        now = time.monotonic()
        is_due = now - self._last_report_time > _MIN_REPORT_INTERVAL_SECONDS or fraction >= 1
        if fraction > self._initial_fraction and is_due:
            self._last_report_time = now
            total_seconds = (now - self._start_time) / (fraction - self._initial_fraction)
            remaining_seconds = total_seconds * max(1 - fraction, 0.0)
            self._report(Progress(self._stage, min(fraction, 1.0), remaining_seconds))
