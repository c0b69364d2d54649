"""Reading and writing plain-text files losslessly, and detecting external changes to them."""

import hashlib
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

from ishara.app.window.atomic_write import write_atomically
from ishara.engine import IsharaError
from ishara.engine.errors import Message
from ishara.engine.storage.decoding import MEGABYTE, decode_text, normalize_newlines, read_bytes

MAX_FILE_BYTES = 32 * MEGABYTE
MAX_PARAGRAPH_LENGTH = 500_000  # characters; every keystroke lays out its whole paragraph
_LONG_PARAGRAPH_PATTERN = re.compile(rf"(?<![^\r\n])[^\r\n]{{{MAX_PARAGRAPH_LENGTH + 1},}}")


class AmbiguousEncodingError(Exception):
    """The encoded text would be detected as another encoding, and decode to different text."""


@dataclass(frozen=True)
class TextFile:
    """The state of a file when it was last read or written. Field names are journal keys."""

    path: Path
    encoding: str = "utf-8"
    bom: bytes = b""
    digest: str = ""  # SHA-256 of the contents
    invalid_byte_position: int | None = None  # of the first, 1-based; all decode to U+FFFD

    @classmethod
    def read_file(cls, path: Path) -> tuple[TextFile, str]:
        if path.exists() and not (path.is_file() or path.is_dir()):  # a FIFO would block
            raise IsharaError("{file} is not a text file.", file=path)
        data = read_bytes(path, MAX_FILE_BYTES)
        decoded = decode_text(data, path, replace_invalid=True, allow_nul=True)
        if has_long_paragraph(decoded.text):
            raise IsharaError(
                "{file} has a paragraph longer than the limit of {count:,} characters.",
                file=path,
                count=MAX_PARAGRAPH_LENGTH,
            )
        position = cast(int, decoded.warning.values["position"]) if decoded.warning else None
        file = cls(path, decoded.encoding, decoded.bom, _compute_digest(data), position)
        return file, decoded.text

    @property
    def warning(self) -> Message | None:
        if self.invalid_byte_position is None:
            return None
        return Message(
            "{file} is damaged: byte {position} is not {encoding} text.",
            file=self.path.name,
            position=self.invalid_byte_position,
            encoding=self.encoding.upper(),
        )

    def write_text(self, text: str) -> TextFile:
        """Write `text`, adding a BOM if it needs one to round-trip, and return the new state.

        If `encoding` cannot represent `text`, raise `UnicodeEncodeError` or
        `AmbiguousEncodingError` without writing.
        """
        data = self.bom + text.encode(self.encoding)
        if len(data) > MAX_FILE_BYTES:
            raise IsharaError(
                "{file} was not saved: above {size:g} MB it could not be opened again. Move part"
                " of the text to another document.",
                file=self.path.name,
                size=MAX_FILE_BYTES / MEGABYTE,
            )
        if not _is_round_trip(data, text):
            if self.bom or not self.encoding.startswith("utf"):
                raise AmbiguousEncodingError
            bom = "\N{ZERO WIDTH NO-BREAK SPACE}".encode(self.encoding)
            return replace(self, bom=bom).write_text(text)
        write_atomically(self.path, data)
        return replace(self, digest=_compute_digest(data), invalid_byte_position=None)

    def to_utf8(self) -> TextFile:
        return replace(self, encoding="utf-8", bom=b"")

    def has_changed_on_disk(self) -> bool:
        """Return whether saving could overwrite contents that differ from `digest`."""
        try:
            with self.path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest() != self.digest
        except FileNotFoundError:
            return False
        except OSError:
            return True

    def get_stat_signature(self) -> tuple[int, int, int] | None:
        """Return a cheap indicator of changes, or None if the file is missing."""
        try:
            stat = self.path.stat()
        except OSError:
            return None
        return stat.st_mtime_ns, stat.st_size, stat.st_ino

    def is_same_file(self, path: Path) -> bool:
        try:
            return self.path == path or self.path.samefile(path)
        except OSError:
            return False


def has_long_paragraph(text: str) -> bool:
    return max(map(len, normalize_newlines(text).split("\n"))) > MAX_PARAGRAPH_LENGTH


def split_long_paragraphs(text: str) -> str:
    """Split paragraphs longer than `MAX_PARAGRAPH_LENGTH`, after a space where possible."""
    line_ending = match[0] if (match := re.search(r"\r\n?|\n", text)) else "\n"
    part_length = MAX_PARAGRAPH_LENGTH // 2  # lets every part grow before it is split again
    part_pattern = re.compile(rf".{{1,{part_length}}}\Z|.{{1,{part_length}}} |.{{{part_length}}}")
    return _LONG_PARAGRAPH_PATTERN.sub(
        lambda paragraph: line_ending.join(part_pattern.findall(paragraph[0])), text
    )


def _is_round_trip(data: bytes, text: str) -> bool:
    try:
        return decode_text(data, "", allow_nul=True).text == text
    except IsharaError:
        return False


def _compute_digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
