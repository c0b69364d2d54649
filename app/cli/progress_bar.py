"""A progress callback that shows one tqdm bar for each stage, on standard error."""

import sys
from threading import RLock
from typing import NoReturn, Self

from tqdm import tqdm

from ishara.app.cli.console import escape_controls, write_unescaped
from ishara.training.progress import Progress

_TERMINAL_FORMAT = "{desc}: {percentage:3.0f}% |{bar}| {remaining} left"
_LOG_FORMAT = "{desc}: {percentage:.0f}%, {remaining} left"
_LOG_INTERVAL_SECONDS = 10


class ProgressBar:
    """Redraws one line on a terminal. In a pipe or a file, it appends a line at intervals."""

    def __init__(self) -> None:
        tqdm.set_lock(RLock())  # the default lock starts multiprocessing's resource tracker
        self._is_terminal = sys.stderr.isatty()
        self._bar: tqdm[NoReturn] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._close_bar()

    def __call__(self, progress: Progress) -> None:
        stage = escape_controls(str(progress.stage))
        if self._bar is None or self._bar.desc != stage:
            self._close_bar()
            self._bar = tqdm(
                desc=stage,
                total=1,
                initial=progress.fraction,
                file=_BarOutput(),
                bar_format="{desc}",  # some stages never report a fraction
                mininterval=0 if self._is_terminal else _LOG_INTERVAL_SECONDS,
                miniters=0,
            )
        if progress.remaining_seconds is not None:
            self._bar.bar_format = _TERMINAL_FORMAT if self._is_terminal else _LOG_FORMAT
            self._bar.update(progress.fraction - self._bar.n)

    def _close_bar(self) -> None:
        if self._bar is not None:
            self._bar.close()


class _BarOutput:
    """Standard error for tqdm, whose carriage returns the guarded stream would escape."""

    def __init__(self) -> None:
        self._last_line = ""

    def __getattr__(self, name: str) -> object:
        return getattr(sys.stderr, name)

    def write(self, text: str) -> None:
        if sys.stderr.isatty():
            write_unescaped(sys.stderr, text)
        elif (line := text.strip()) and line != self._last_line:
            print(line, file=sys.stderr)
            self._last_line = line
