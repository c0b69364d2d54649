"""Stream the lines of plain or xz-compressed text files, in any common encoding."""

import io
import lzma
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path

from ishara.engine.errors import IsharaError
from ishara.engine.storage.decoding import MEGABYTE, decode_text, is_hidden

STANDARD_INPUT = Path("-")
_SAMPLE_LENGTH = 100_000  # code points
_MAX_LINE_LENGTH = 10_000_000  # code points; a longer line is split, so that memory is bounded
_XZ_SIGNATURE = b"\xfd7zXZ\0"
_NON_ASCII_BYTES = bytes(range(128, 256))


def find_text_files(paths: Sequence[Path]) -> list[Path]:
    """Replace each directory in `paths` with its files, recursively and without hidden ones."""
    files: list[Path] = []
    for path in paths:
        if not (path.exists() or path == STANDARD_INPUT):
            raise IsharaError("{file} does not exist.", file=path)
        files += sorted(_find_visible_files(path)) if path.is_dir() else [path]
    return files


def _find_visible_files(directory: Path) -> Iterator[Path]:
    for path in directory.glob("*"):
        if is_hidden(path):
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not path.is_symlink():
            yield from _find_visible_files(path)


def read_lines(path: Path) -> Iterator[tuple[str, int]]:
    """Yield each line, with the number of bytes that have been read from `path`."""
    try:
        with path.open("rb") as file:
            is_compressed = file.peek().startswith(_XZ_SIGNATURE)
            stream = lzma.LZMAFile(file) if is_compressed else file  # noqa: SIM115
            head = stream.read(MEGABYTE)
            if len(head) == MEGABYTE and b"\0" not in head:
                head = head.rstrip(_NON_ASCII_BYTES)  # it may end inside a multibyte character
            decoded_head = decode_text(head, path)
            stream.seek(len(decoded_head.bom))
            reader = io.TextIOWrapper(stream, decoded_head.encoding)
            while line := reader.readline(_MAX_LINE_LENGTH):
                if "\0" in line:
                    raise IsharaError("{file} is not a text file.", file=path)
                yield line, file.tell()
    except (lzma.LZMAError, EOFError, UnicodeDecodeError, OSError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise IsharaError("{file} cannot be read: {reason}.", file=path, reason=reason) from None


def read_sample(files: Sequence[Path]) -> str:
    """Return the start of each of `files`. This also rejects a binary file before training."""
    lines = []
    for path in files:
        remaining_length = max(_SAMPLE_LENGTH // len(files), 1)
        for line, _ in read_lines(path):
            if not line.isspace():
                lines.append(line[:remaining_length])
                remaining_length -= len(line)
                if remaining_length <= 0:
                    break
    return "\n".join(lines)


@contextmanager
def spool_streams(files: Sequence[Path], spool_directory: Path) -> Iterator[list[Path]]:
    """Yield `files`, with standard input and each pipe replaced by a copy that can be read again.

    An `IsharaError` about a copy is reraised with the stream's name. `spool_directory` is deleted
    on exit.
    """
    paths = list(files)
    stream_names: dict[object, str] = {}  # by the path of the copy
    try:
        for index, path in enumerate(files):
            if path == STANDARD_INPUT or not path.is_file():
                name = "Standard input" if path == STANDARD_INPUT else str(path)
                paths[index] = spool_directory / str(index) / Path(name).name
                stream_names[paths[index]] = name
                _copy_stream(path, paths[index])
        yield paths
    except IsharaError as error:
        stream_name = stream_names.get(error.values.get("file"))
        if stream_name is None:
            raise
        raise type(error)(error.template, **{**error.values, "file": stream_name}) from None
    finally:
        shutil.rmtree(spool_directory, ignore_errors=True)


def _copy_stream(source_path: Path, target_path: Path) -> None:
    target_path.parent.mkdir(parents=True, exist_ok=True)
    is_standard_input = source_path == STANDARD_INPUT
    with (
        nullcontext(sys.stdin.buffer) if is_standard_input else source_path.open("rb") as source,
        target_path.open("wb") as target,
    ):
        shutil.copyfileobj(source, target)
