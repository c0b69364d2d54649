"""Detect mail files and split them into raw messages."""

import codecs
import mmap
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ishara.engine.documents.errors import create_no_text_error
from ishara.engine.documents.limits import MAX_FILE_SIZE, MAX_MAILBOX_SIZE
from ishara.engine.storage.decoding import decode_text, make_size_limit_error, read_bytes

_SEPARATOR = re.compile(rb"From (?:.{0,99}(?:@|\d\d:\d\d).{0,99}|-?\r?)\n(?=[\w-]+:)")
_NEXT_SEPARATOR = re.compile(rb"\n(?=" + _SEPARATOR.pattern + rb")")
_ESCAPED_FROM = re.compile(rb"\n>(>*From )")
_MAILDIR_FLAGS = re.compile(r"[:;!]2,([A-Za-z]*)(?:\.eml)?$")


def get_maildir_flags(path: Path) -> str | None:
    """Return the flags in the name of a Maildir message, or None for any other file."""
    match = _MAILDIR_FLAGS.search(path.name)
    return match[1] if match else None


def is_message_file(path: Path) -> bool:
    """Whether the name of `path` is that of a single message, in eml or Maildir format."""
    return path.suffix.lower() == ".eml" or get_maildir_flags(path) is not None


def is_mailbox_file(path: Path) -> bool:
    """Whether `path` is an mbox file. Those of Thunderbird and Apple Mail have no extension."""
    return path.suffix.lower() == ".mbox" or (not path.suffix and _has_mbox_signature(path))


def iter_messages(path: Path) -> Iterator[bytes]:
    """Yield the raw messages in `path`. An mbox file is memory-mapped, not loaded."""
    if not _has_mbox_signature(path):
        data = read_bytes(path, MAX_FILE_SIZE)
        if data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            data = decode_text(data, path, replace_invalid=True).text.encode()
        if not data.strip():
            raise create_no_text_error(path)
        yield from _split_messages(data.lstrip() if b"\n" in data else data.replace(b"\r", b"\n"))
    elif path.stat().st_size > MAX_MAILBOX_SIZE:
        raise make_size_limit_error(path, MAX_MAILBOX_SIZE)
    else:
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as view:
            yield from _split_messages(view)


def _has_mbox_signature(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return bool(_SEPARATOR.match(file.read(1024)))
    return False


def _split_messages(data: bytes | mmap.mmap) -> Iterator[bytes]:
    if not _SEPARATOR.match(data):
        yield data[:]
        return
    start = 0
    while start < len(data):
        separator = _NEXT_SEPARATOR.search(data, start)
        end = separator.end() if separator else len(data)
        yield _ESCAPED_FROM.sub(rb"\n\1", data[start : min(end, start + MAX_FILE_SIZE)])
        start = end
