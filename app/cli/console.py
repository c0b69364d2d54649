"""The standard streams and exit statuses of the commands.

File names, documents, packs and profiles are untrusted, so `guard_output_streams` escapes control
characters in everything that a command prints. Only `write_user_text` bypasses it.
"""

import errno
import io
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import TextIO

from ishara.engine import IsharaError
from ishara.engine.storage.decoding import (
    MAX_TEXT_BYTES,
    decode_text,
    make_size_limit_error,
    normalize_newlines,
    read_bytes,
)

STANDARD_INPUT = "-"
EXIT_MISTAKES = 1
EXIT_ERROR = 2
EXIT_INTERRUPTED = 130

# C0, DEL, C1, the line and paragraph separators, and the bidi embeddings, overrides and isolates.
_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def get_input_name(name: str) -> str:
    return "Standard input" if name == STANDARD_INPUT else name


def read_input(name: str) -> str:
    """Read a file, or standard input for `-`. Invalid bytes become U+FFFD, with a warning."""
    data = _read_standard_input() if name == STANDARD_INPUT else read_bytes(name)
    decoded = decode_text(data, get_input_name(name), replace_invalid=True)
    if decoded.warning:
        print_error(decoded.warning)
    return normalize_newlines(decoded.text)


def _read_standard_input() -> bytes:
    name = get_input_name(STANDARD_INPUT)
    try:
        data = _require_open(sys.stdin).buffer.read(MAX_TEXT_BYTES + 1)
    except OSError as error:
        raise IsharaError(
            "{file} cannot be read: {reason}.", file=name, reason=error.strerror
        ) from None
    if len(data) > MAX_TEXT_BYTES:
        raise make_size_limit_error(name, MAX_TEXT_BYTES)
    return data


def escape_controls(text: str, *, keep: str = "") -> str:
    """Replace control characters not in `keep` with `\\uXXXX`, which is also valid inside JSON."""
    return _CONTROL_CHARACTER.sub(
        lambda match: match[0] if match[0] in keep else f"\\u{ord(match[0]):04x}", text
    )


def print_line(*values: object) -> None:
    """Print one line on standard output, escaping any newline or tab inside `values`."""
    print(*(escape_controls(str(value)) for value in values))


def print_error(*values: object) -> None:
    """Print one line on standard error, escaping any newline or tab inside `values`."""
    print(*(escape_controls(str(value)) for value in values), file=sys.stderr)


def write_user_text(text: str) -> None:
    """Write a filter's output: escaped on a terminal, and unchanged into a pipe or a file."""
    if sys.stdout.isatty():
        sys.stdout.write(text)
    else:
        write_unescaped(sys.stdout, text)


def write_unescaped(stream: TextIO | _GuardedStream, data: str | bytes) -> None:
    """Write trusted `data` to `stream`, bypassing the escaping of `guard_output_streams`."""
    guarded = stream if isinstance(stream, _GuardedStream) else _GuardedStream(stream)
    guarded.write_unescaped(data)


@contextmanager
def guard_output_streams() -> Iterator[None]:
    """Replace `sys.stdout` and `sys.stderr` with UTF-8 streams that escape control characters.

    A failed write or flush raises `IsharaError` on standard output, and is ignored on standard
    error, where it cannot be reported.
    """
    with (
        redirect_stdout(_GuardedStream(sys.stdout)),
        redirect_stderr(_GuardedStream(sys.stderr, raises_on_failure=False)),
    ):
        yield


class _GuardedStream:
    def __init__(self, stream: TextIO | None, *, raises_on_failure: bool = True) -> None:
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows has an ANSI code page
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        self._stream = stream
        self._raises_on_failure = raises_on_failure

    def __getattr__(self, name: str) -> object:
        return getattr(self._stream, name)

    def isatty(self) -> bool:
        return self._stream is not None and self._stream.isatty()

    def write(self, text: str) -> int:
        self.write_unescaped(escape_controls(text, keep="\n\t"))
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.write(line)

    def write_unescaped(self, data: str | bytes) -> None:
        try:
            stream = _require_open(self._stream)
            if isinstance(data, bytes):
                stream.buffer.write(data)
            else:
                stream.write(data)
        except OSError as error:
            self._handle_failure(error)

    def flush(self) -> None:
        try:
            if self._stream is not None:
                self._stream.flush()
        except OSError as error:
            self._handle_failure(error)

    def _handle_failure(self, error: OSError) -> None:
        # Discard what is buffered, or the interpreter's last flush fails with exit status 120.
        with suppress(OSError), Path(os.devnull).open("wb") as null_device:
            os.dup2(null_device.fileno(), _require_open(self._stream).fileno())
        if self._raises_on_failure:
            raise IsharaError(
                "Standard output cannot be written: {reason}.", reason=error.strerror
            ) from None


def _require_open(stream: TextIO | None) -> TextIO:
    """A standard stream is None if its descriptor was closed when the process started."""
    if stream is None:
        raise OSError(errno.EBADF, os.strerror(errno.EBADF))
    return stream
