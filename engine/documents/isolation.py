"""Run the parsers in a worker process with a memory limit.

A few kilobytes of PDF or HTML can make a native parser allocate gigabytes, or crash it, before any
size check sees its output. Then only the worker fails, and the next call starts a new one.
The limit is enforced on Linux only. `multiprocessing` is not used: it would import the caller's
main module again, and a daemonic training process may not start a child with it.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ishara.engine.documents.errors import convert_parser_errors, create_memory_error
from ishara.engine.documents.limits import MAX_WORKER_MEMORY
from ishara.engine.errors import IsharaError

# The entry point of a frozen bundle recognizes the last argument.
_WORKER_ARGUMENTS = (
    "-P",
    "-c",
    f"from {__name__} import serve_requests as run; run()",
    "--parser-worker",
)


class _ParserProcess:
    """A subprocess that starts on first use and runs until it fails or this process exits."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def send_request(self, request: object) -> object:
        if self._process is None or self._process.poll() is not None:
            self.stop_process()
            self._process = subprocess.Popen(
                [sys.executable, *_WORKER_ARGUMENTS],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # each thread reserves memory
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        assert self._process.stdin and self._process.stdout
        try:
            pickle.dump(request, self._process.stdin)
            self._process.stdin.flush()
            return pickle.load(self._process.stdout)
        except BaseException:
            # KeyboardInterrupt included: a late response would be read as that of the next request.
            self.stop_process()
            raise

    def stop_process(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()
            process.wait()


_worker = _ParserProcess()
_worker_lock = threading.Lock()
atexit.register(_worker.stop_process)


def parse_isolated[Source, Result](
    parser: Callable[[Source, Path], Result], source: Source, path: Path
) -> Result:
    """Return `parser(source, path)`, computed in the worker. Any failure is an IsharaError."""
    try:
        with _worker_lock:
            response = _worker.send_request((parser, source, path))
    except EOFError, BrokenPipeError, pickle.UnpicklingError:
        raise create_memory_error(path) from None
    except OSError as error:
        raise IsharaError(
            "{file} cannot be read: {reason}.", file=path, reason=error.strerror
        ) from None
    if isinstance(response, IsharaError):
        raise response
    return response  # type: ignore[return-value]


def serve_requests() -> None:
    """Run the worker's request loop until the parent closes its standard input."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _limit_resources()
    with os.fdopen(0, "rb") as requests, os.fdopen(os.dup(1), "wb") as responses:
        os.dup2(2, 1)  # output from a library must not corrupt the response stream
        while requests.peek(1):
            pickle.dump(_run_parser(*pickle.load(requests)), responses)
            responses.flush()


def _run_parser(parser: Callable[[object, Path], object], source: object, path: Path) -> object:
    try:
        with convert_parser_errors(path):
            return parser(source, path)
    except IsharaError as error:
        return IsharaError.from_message(error.message)  # without the frames that hold memory


def _limit_resources() -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core dump would hold the document
        with suppress(ValueError):  # the inherited limit is lower
            resource.setrlimit(resource.RLIMIT_AS, (MAX_WORKER_MEMORY, MAX_WORKER_MEMORY))
