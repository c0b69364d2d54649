"""The file format of recovery journals, and salvaging text from damaged ones.

A journal is one line of JSON with a snapshot of the text, then one line per edit:

    #1780441652
    {"format": 1, "text": "ذهبت", "name": "", "file": null, "length": 4}
    #3011497208
    [4, 0, " إلى"]      position, removed length, inserted text; in UTF-16 units

A `#` line is the CRC-32 of the next line, seeded with that line's index since the snapshot, so an
altered, missing or repeated edit is detected. Journals from earlier versions have no such lines.

Every edit depends on those before it, so `parse_journal` stops at the first invalid one. The text
that later edits inserted is returned separately, since its position is unknown.
"""

import json
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from itertools import takewhile
from pathlib import Path
from typing import Any

import msgspec
import regex

from ishara.app.editor.text.positions import get_utf16_length
from ishara.app.window.documents.text_file import TextFile
from ishara.engine import IsharaError

FORMAT_VERSION = 1
type Edit = tuple[int, int, str]  # position, removed length, inserted text

_CHECKSUM_PATTERN = regex.compile(rb"#\d{1,10}")
_EDIT_PATTERN = regex.compile(rb'\[\d+, \d+, "(?:[^"\\\0]++|\\.)*+"\]')
_SNAPSHOT_PREFIX = b'{"format": 1, "text": "'
_TEXT_END_PATTERN = regex.compile(rb'(?r)(?:", "name": "){s<=1}')  # tolerates one damaged byte
# A character that is invalid in a JSON string, outside the valid escape sequences.
_INVALID_JSON_PATTERN = regex.compile(r'\\(?:["\\/bfnrt]|u[0-9a-f]{4})(*SKIP)(*FAIL)|["\\\0-\x1f]')


@dataclass(frozen=True)
class RecoverySnapshot:
    """The state of a document, and the edits to replay on `text`."""

    text: str
    source_name: str
    file: TextFile | None
    edits: list[Edit] = field(default_factory=list)


@dataclass(frozen=True)
class JournalContents:
    snapshot: RecoverySnapshot | None
    is_damaged: bool = False
    fragments: str = ""  # the text inserted after the damage, one line per contiguous run


class _StoredFile(msgspec.Struct, forbid_unknown_fields=True):
    """The JSON form of a `TextFile`."""

    path: str
    bom: str  # hexadecimal
    encoding: str = "utf-8"
    digest: str = ""
    invalid_byte_position: int | None = None

    def to_text_file(self) -> TextFile:
        bom = bytes.fromhex(self.bom)
        return TextFile(
            Path(self.path), self.encoding, bom, self.digest, self.invalid_byte_position
        )


class _StoredSnapshot(msgspec.Struct):
    """The required keys of a snapshot record."""

    text: str
    name: str
    file: _StoredFile | None


@dataclass(frozen=True)
class _Record:
    line: bytes
    checksum: int | None  # None if the journal has no checksums; -1 if only this record has none

    def parse_json(self, index: int | None = None) -> Any:
        """Return None if `line` is not JSON, or fails its checksum as record number `index`."""
        if index is None or self.checksum in (None, zlib.crc32(self.line, index)):
            with suppress(ValueError, RecursionError):
                # `msgspec.json` would reject the lone surrogates that edits and paths can contain.
                return json.loads(self.line.decode("utf-8", "surrogatepass"))
        return None


def encode_snapshot(snapshot: RecoverySnapshot) -> bytes:
    file = snapshot.file and {
        **asdict(snapshot.file),
        "path": str(snapshot.file.path),
        "bom": snapshot.file.bom.hex(),
    }
    fields = {
        "format": FORMAT_VERSION,
        "text": snapshot.text,
        "name": snapshot.source_name,
        "file": file,
        "length": _get_document_length(snapshot.text),  # lets `_salvage_text` verify its result
    }
    return encode_record(fields, 0)


def encode_record(value: object, index: int) -> bytes:
    """Start every line with its newline, so that a truncated record cannot merge with the next."""
    line = json.dumps(value, ensure_ascii=False).encode("utf-8", "surrogatepass")
    return b"\n#%d\n%b" % (zlib.crc32(line, index), line)


def parse_journal(data: bytes, path: Path) -> JournalContents:
    """Parse `data`, salvaging what is damaged. A newer format raises an error that names `path`."""
    records = list(_split_records(data))
    for index in reversed(range(len(records))):  # the last snapshot supersedes all before it
        if snapshot := _decode_snapshot(records[index], path):
            return _validate_edits(snapshot, records[index + 1 :])
    if not records:
        return JournalContents(None)
    return _salvage_journal(records)


def _split_records(data: bytes) -> Iterator[_Record]:
    """Yield the records, except a truncated last edit: process termination can leave one."""
    lines = [line for line in data.split(b"\n") if line]
    if lines and (match := _EDIT_PATTERN.fullmatch(lines[-1], partial=True)) and match.partial:
        lines.pop()
    checksum = missing_checksum = -1 if any(map(_CHECKSUM_PATTERN.fullmatch, lines)) else None
    for line in lines:
        if _CHECKSUM_PATTERN.fullmatch(line):
            checksum = int(line[1:])
        elif line != b"#":
            yield _Record(line, checksum)
            checksum = missing_checksum


def _decode_snapshot(record: _Record, path: Path) -> RecoverySnapshot | None:
    if not record.line.startswith(b"{"):
        return None
    fields = record.parse_json(0)
    match fields:
        case {"format": int(version)} if version > FORMAT_VERSION:
            raise IsharaError("{file} was written by a newer version of Ishara.", file=path)
    try:
        stored = msgspec.convert(fields, _StoredSnapshot)
        file = stored.file.to_text_file() if stored.file else None
    except msgspec.ValidationError, ValueError:
        return None
    return RecoverySnapshot(stored.text, stored.name, file)


def _decode_edit(record: _Record, index: int | None = None) -> Edit | None:
    match record.parse_json(index):
        case [int(position), int(removed_length), str(inserted_text)]:
            if position >= 0 and removed_length >= 0:
                return position, removed_length, inserted_text
    return None


def _validate_edits(snapshot: RecoverySnapshot, records: list[_Record]) -> JournalContents:
    """Attach the longest valid prefix of `records` to `snapshot`. The rest become fragments."""
    edits, length = [], _get_document_length(snapshot.text)
    for index, record in enumerate(records, 1):
        edit = _decode_edit(record, index)
        if edit is None:
            break
        position, removed_length, inserted_text = edit
        if position + removed_length > length:
            break
        edits.append(edit)
        length += get_utf16_length(inserted_text) - removed_length
    invalid_records = records[len(edits) :]
    return JournalContents(
        replace(snapshot, edits=edits),
        is_damaged=bool(invalid_records),
        fragments=_join_fragments(invalid_records),
    )


def _salvage_journal(records: list[_Record]) -> JournalContents:
    """Recover what is readable from a journal that has no valid snapshot.

    The result has no file, so that saving it cannot overwrite an intact original.
    """
    all_lines = (record.line for record in records)
    lines = list(takewhile(lambda line: not _EDIT_PATTERN.match(line), all_lines))
    edit_records = records[len(lines) :]
    while len(lines) > 1 and len(lines[0]) < len(_SNAPSHOT_PREFIX) and lines[1].startswith(b"{"):
        del lines[0]  # a damaged checksum line
    text, is_aligned = _salvage_text(b"\n".join(lines))
    if is_aligned:
        contents = _validate_edits(RecoverySnapshot(text, "", None), edit_records)
        return replace(contents, is_damaged=True)
    fragments = _join_fragments(edit_records)
    if not text:
        text, fragments = fragments, ""
    snapshot = RecoverySnapshot(text, "", None) if text else None
    return JournalContents(snapshot, is_damaged=True, fragments=fragments)


def _salvage_text(data: bytes) -> tuple[str, bool]:
    """Return the text of a damaged snapshot, and whether the edits' positions still apply to it.

    Unreadable characters become U+FFFD.
    """
    marker = regex.search(rb'"text": "', data, endpos=2 * len(_SNAPSHOT_PREFIX))
    literal = data[marker.end() if marker else len(_SNAPSHOT_PREFIX) :]
    suffix = _TEXT_END_PATTERN.search(literal)
    escaped = literal[: suffix.start() if suffix else None].decode("utf-8", "replace")
    escaped = _INVALID_JSON_PATTERN.sub("\N{REPLACEMENT CHARACTER}", escaped)
    text: str = json.loads(f'"{escaped}"')
    if length_match := regex.search(rb'(?r)"length": (\d{1,10})\}', literal):
        return text, int(length_match[1]) == _get_document_length(text)
    return text, bool(suffix) and "\N{REPLACEMENT CHARACTER}" not in text


def _join_fragments(records: Iterable[_Record]) -> str:
    """Return the inserted text, one line per run of edits that touch only the run's own text."""
    runs: list[bytearray] = []  # UTF-16, so two bytes per position
    run_position = 0
    for position, removed_length, inserted_text in filter(None, map(_decode_edit, records)):
        start = 2 * (position - run_position)
        if not runs or start < 0 or start + 2 * removed_length > len(runs[-1]):
            runs.append(bytearray())
            run_position, start = position, 0
        runs[-1][start : start + 2 * removed_length] = inserted_text.encode(
            "utf-16-le", "surrogatepass"
        )
    text = "\n".join(run.decode("utf-16-le", "replace") for run in runs if run)
    return text.replace("\N{PARAGRAPH SEPARATOR}", "\n")


def _get_document_length(text: str) -> int:
    """Return the length of `text` in a `QTextDocument`: UTF-16 units, with CRLF as one."""
    return get_utf16_length(text) - text.count("\r\n")
