"""Run a long task in a separate process, so that it can be killed at any time.

The process is spawned, as Windows and macOS require, so a frozen executable must call
`multiprocessing.freeze_support` at startup.
"""

import multiprocessing
import os
import signal
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from ishara.engine.errors import IsharaError
from ishara.training.dependencies import explain_missing_extras
from ishara.training.progress import Progress, ProgressCallback

WorkerTask = Callable[..., Any]
"""Called with a `ProgressCallback` as the keyword `report`. The task and its result are pickled."""

_NICENESS = 5  # gives the editor priority over training


class WorkerProcess:
    """A process that runs one task. It starts on construction."""

    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        task_receiver, self._task_sender = context.Pipe(duplex=False)
        self._event_receiver, event_sender = context.Pipe(duplex=False)
        self._process = context.Process(
            target=_serve_task, args=(task_receiver, event_sender), daemon=True
        )
        with task_receiver, event_sender:  # close this process's copies, so that it sees EOF
            self._process.start()

    def run_task(self, task: WorkerTask, report: ProgressCallback) -> Any:
        """Block until `task` finishes, and return its result or raise its `IsharaError`."""
        try:
            with self._task_sender, self._event_receiver:
                self._task_sender.send(task)
                while isinstance(event := self._event_receiver.recv(), Progress):
                    report(event)
        except EOFError, OSError:
            raise IsharaError(
                "The worker process stopped unexpectedly, possibly out of memory. "
                "Your profile is unchanged."
            ) from None
        finally:
            self.kill_process()
            self._process.join()
        if isinstance(event, IsharaError):
            raise event
        return event

    def kill_process(self) -> None:
        """Kill the process. Safe to call from any thread."""
        self._process.kill()


def _serve_task(task_receiver: Connection, event_sender: Connection) -> None:
    """Run one task, and send its `Progress` events, then its result or its `IsharaError`."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl+C
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    with suppress(EOFError, BrokenPipeError):  # the parent has exited
        try:
            with explain_missing_extras():
                task = task_receiver.recv()
                event_sender.send(task(report=event_sender.send))
        except IsharaError as error:
            event_sender.send(error)
