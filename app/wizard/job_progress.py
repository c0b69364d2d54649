"""Runs a task in a worker process, and shows its stage, progress and remaining time."""

import math
from collections.abc import Callable
from threading import Thread
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QProgressBar, QVBoxLayout, QWidget

from ishara.app.i18n import tr, translate
from ishara.app.widgets.controls import create_plain_label
from ishara.engine import IsharaError
from ishara.training.adaptation.worker import WorkerProcess, WorkerTask
from ishara.training.progress import Progress

_BAR_MAXIMUM = 1000


class JobProgress(QWidget):
    _message_received = Signal(object, object)  # (worker, message), from the thread

    def __init__(self) -> None:
        super().__init__()
        self.stage_label, self._time_label = create_plain_label(), create_plain_label()
        # An error can contain a command for the user to copy.
        self.stage_label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName(tr("Progress"))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in (self.stage_label, self._bar, self._time_label):
            layout.addWidget(widget)
        self._active_job: tuple[WorkerProcess, Thread, Callable[[Any], None]] | None = None
        self._message_received.connect(self._handle_message)

    @property
    def is_running(self) -> bool:
        return self._active_job is not None

    def start(self, task: WorkerTask, on_result: Callable[[Any], None]) -> None:
        """Pass the result of `task` to `on_result`. An `IsharaError` from either is displayed."""
        self.stop()
        self._show_progress(tr("Starting…"), 0, None)
        worker = WorkerProcess()
        thread = Thread(target=self._run_task, args=(worker, task), daemon=True)
        self._active_job = worker, thread, on_result
        thread.start()

    def stop(self) -> None:
        if self._active_job:
            worker, thread, _ = self._active_job
            self._active_job = None
            worker.kill_process()
            thread.join()
        self.show_message("")

    def show_message(self, text: str) -> None:
        self.stage_label.setText(text)
        self._bar.hide()
        self._time_label.hide()

    def _run_task(self, worker: WorkerProcess, task: WorkerTask) -> None:
        try:
            message = worker.run_task(
                task, lambda progress: self._message_received.emit(worker, progress)
            )
        except IsharaError as error:
            message = error
        self._message_received.emit(worker, message)

    def _handle_message(self, worker: WorkerProcess, message: object) -> None:
        if not self._active_job or worker is not self._active_job[0]:
            return
        if isinstance(message, Progress):
            self._show_progress(
                translate(message.stage), message.fraction, message.remaining_seconds
            )
            return
        on_result = self._active_job[2]
        self.stop()
        try:
            if isinstance(message, IsharaError):
                raise message
            on_result(message)
        except IsharaError as error:
            self.show_message(translate(error.message))

    def _show_progress(self, stage: str, fraction: float, remaining_seconds: float | None) -> None:
        self.stage_label.setText(stage)
        self._bar.setRange(0, 0 if remaining_seconds is None else _BAR_MAXIMUM)
        self._bar.setValue(round(fraction * _BAR_MAXIMUM))
        minutes, remainder = divmod(math.ceil(remaining_seconds or 0), 60)
        time_text = tr(
            "Time left in this step: {minutes}:{seconds:02}", minutes=minutes, seconds=remainder
        )
        self._time_label.setText("" if remaining_seconds is None else time_text)
        self._bar.show()
        self._time_label.show()
