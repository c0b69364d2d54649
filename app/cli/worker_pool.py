"""Run a command's CPU-bound Python code on several cores, and keep the order of the results."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any

_MAX_WORKER_COUNT = 4  # each loads its own models, about 150 MB

type _Factory[Item, Result] = Callable[[], Callable[[Item], Result]]

_worker_state: dict[str, Any] = {}


def map_in_workers[Item, Result](
    create_function: _Factory[Item, Result], items: Sequence[Item], max_worker_count: int
) -> Generator[Result]:
    """Yield `create_function()(item)` for each of `items`, calling the factory once per process.

    `create_function` must be picklable. This process does the work if `max_worker_count` is below
    2, or if the workers fail to start or die.
    """
    cpu_count = os.process_cpu_count() or 1
    worker_count = min(cpu_count, _MAX_WORKER_COUNT, max_worker_count)
    finished_count = 0
    if worker_count > 1:
        with suppress(BrokenExecutor, NotImplementedError, OSError):
            context = multiprocessing.get_context("spawn")
            executor = ProcessPoolExecutor(worker_count, context, _start_worker, (create_function,))
            try:
                with _block_interrupts():  # `map` starts the workers
                    results = executor.map(_process_item, items, buffersize=2 * worker_count)
                for result in results:
                    finished_count += 1
                    yield result
            finally:
                if finished_count < len(items):
                    executor.terminate_workers()  # an item may take seconds
                else:
                    executor.shutdown()
    if finished_count < len(items):
        yield from map(create_function(), items[finished_count:])


@contextmanager
def _block_interrupts() -> Generator[None]:
    """Defer SIGINT. A new process inherits the mask, so Ctrl+C cannot interrupt its imports."""
    if sys.platform == "win32":
        yield
        return
    previous_mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous_mask)


def _start_worker(create_function: _Factory[Any, Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports the interruption
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    _worker_state["factory"] = create_function


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _process_item(item: object) -> Any:
    """The function is created here because an error in an initializer never reaches the parent."""
    if "function" not in _worker_state:
        _worker_state["function"] = _worker_state["factory"]()
    return _worker_state["function"](item)
