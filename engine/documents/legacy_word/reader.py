"""The visible text of a binary doc file of Word 97 to 2003.

A doc file stores its text in pieces, in any order, and a piece table that lists them in reading
order. A story is a text stream, such as the body or the footnotes. The FIB is the file header.
The names in comments are those of Microsoft's [MS-DOC] specification.
"""

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from itertools import accumulate, pairwise
from pathlib import Path

from olefile import OleFileIO

from ishara.engine.documents.errors import create_corrupt_error, create_encrypted_error
from ishara.engine.documents.legacy_word.formatting import DocumentFormatting, get_table_entry
from ishara.engine.documents.marked_text import (
    CELL_END,
    CELL_PARAGRAPH_END,
    PARAGRAPH_END,
    ROW_END,
    combine_surrogate_pairs,
    format_marked_text,
)
from ishara.engine.errors import IsharaError

_MIN_VERSION = 0xC0  # nFib of Word 97
_ENCRYPTED_FLAG = 0x0100
_SECOND_TABLE_FLAG = 0x0200
_STORY_LENGTHS_OFFSET = 0x4C  # ccpText and ccpFtn, then the lengths of the other stories
_CLX_OFFSET = 0x1A2
_COMPRESSED_FLAG = 1 << 30  # fCompressed: the piece is in Windows-1252 and not UTF-16
_SPECIAL_CHARACTERS = str.maketrans(
    {"\x0b": "\n", "\x1e": "-", "\x1f": None}
)  # a line break, two hyphens
_FIELD_START, _FIELD_RESULT, _FIELD_END = "\x13", "\x14", "\x15"
# The FIB offsets of the positions of the references and of the notes: PlcffndRef and PlcffndTxt,
# PlcfendRef and PlcfendTxt.
_FOOTNOTE_TABLES, _ENDNOTE_TABLES = (0xAA, 0xB2), (0x20A, 0x212)
_HEADER_TABLE = 0xF2  # PlcfHdd: six note separators, then six stories for each section
_HEADER_STORIES = (0, 1, 4)  # even, odd and first pages; the other three are footers
_REMOVED = "\0"  # replaces a hidden character, so that positions do not shift


@dataclass(frozen=True)
class _Piece:
    offset: int  # in the WordDocument stream
    character_size: int  # bytes
    text: str  # a character for each UTF-16 code unit


def _read_streams(data: bytes, path: Path) -> tuple[bytes, bytes]:
    """Return the WordDocument stream and the table stream of the OLE container `data`."""
    with OleFileIO(BytesIO(data)) as container:
        if container.exists("EncryptedPackage"):  # a docx file with a password
            raise create_encrypted_error(path)
        document = container.openstream("WordDocument").read()
        version, flags = struct.unpack_from("<2xH6xH", document)
        if flags & _ENCRYPTED_FLAG:
            raise create_encrypted_error(path)
        if version < _MIN_VERSION:
            raise IsharaError("{file} is from Word 95 or earlier. Save it as docx.", file=path)
        table = container.openstream("1Table" if flags & _SECOND_TABLE_FLAG else "0Table").read()
    return document, table


def read_doc(data: bytes, path: Path) -> str:
    document, table = _read_streams(data, path)
    formatting = DocumentFormatting(document, table)
    characters: list[str] = []  # one for each position; a list item's first has its marker
    paragraph_start = 0
    for piece in _iter_pieces(document, table):
        if len(characters) + len(piece.text) > len(document):
            raise create_corrupt_error(path)
        paragraph_start = _append_piece(characters, paragraph_start, piece, formatting)
    lengths = struct.unpack_from("<7I", document, _STORY_LENGTHS_OFFSET)
    stories = [characters[start:end] for start, end in pairwise(accumulate(lengths, initial=0))]
    body, footnotes, header_story, _macros, _comments, endnotes, text_boxes = stories
    if not body:  # even an empty document has its one paragraph mark
        raise create_corrupt_error(path)

    def get_positions(fib_offset: int) -> list[int]:
        entry = get_table_entry(document, table, fib_offset)
        return list(struct.unpack_from(f"<{len(entry) // 4}I", entry))

    def get_visible_notes(story: list[str], fib_offsets: tuple[int, int]) -> list[str]:
        references, bounds = map(get_positions, fib_offsets)
        notes = zip(references, _split_story(story, bounds[:-1]), strict=False)
        return [note for position, note in notes if body[position : position + 1] != [_REMOVED]]

    headers: list[str] = []
    footers: list[str] = []
    for index, text in enumerate(_split_story(header_story, get_positions(_HEADER_TABLE)[6:-1])):
        (headers if index % 6 in _HEADER_STORIES else footers).append(text)
    notes = get_visible_notes(footnotes, _FOOTNOTE_TABLES)
    notes += get_visible_notes(endnotes, _ENDNOTE_TABLES)
    text = "".join([*dict.fromkeys(headers), *body, *notes, *text_boxes, *dict.fromkeys(footers)])
    text = combine_surrogate_pairs(text.replace(_REMOVED, ""))
    return format_marked_text(_remove_field_codes(text).translate(_SPECIAL_CHARACTERS))


def _split_story(story: list[str], bounds: list[int]) -> list[str]:
    return ["".join(story[start:end]) for start, end in pairwise(sorted(bounds))]


def _iter_pieces(document: bytes, table: bytes) -> Iterator[_Piece]:
    """Yield the pieces in reading order."""
    (start,) = struct.unpack_from("<I", document, _CLX_OFFSET)
    while table[start] == 1:  # skip the Prc entries, which hold formatting
        start += 3 + struct.unpack_from("<H", table, start + 1)[0]
    piece_count = (struct.unpack_from("<I", table, start + 1)[0] - 4) // 12
    bounds = struct.unpack_from(f"<{piece_count + 1}I", table, start + 5)
    for index in range(piece_count):
        (offset,) = struct.unpack_from("<2xI", table, start + 5 + 4 * len(bounds) + 8 * index)
        length = bounds[index + 1] - bounds[index]
        if offset & _COMPRESSED_FLAG:
            offset = (offset - _COMPRESSED_FLAG) // 2
            (content,) = struct.unpack_from(f"{length}s", document, offset)
            yield _Piece(offset, 1, content.decode("cp1252", "replace"))
        else:
            code_units = struct.unpack_from(f"<{length}H", document, offset)
            yield _Piece(offset, 2, "".join(map(chr, code_units)))


def _append_piece(
    characters: list[str], paragraph_start: int, piece: _Piece, formatting: DocumentFormatting
) -> int:
    """Append `piece` to `characters`, and return the start of the paragraph that is left open."""
    is_hidden, next_change_offset = False, 0.0
    for index, character in enumerate(piece.text):
        offset = piece.offset + index * piece.character_size
        if offset >= next_change_offset:
            is_hidden = formatting.is_hidden(offset)
            next_change_offset = formatting.get_next_change_offset(offset)
        if character not in (PARAGRAPH_END, CELL_END):
            is_field_mark = _FIELD_START <= character <= _FIELD_END
            characters.append(_REMOVED if is_hidden and not is_field_mark else character)
            continue
        table_position = formatting.get_table_position(offset)
        if any(text != _REMOVED for text in characters[paragraph_start:]):
            characters[paragraph_start] = (
                formatting.create_marker(offset) + characters[paragraph_start]
            )
        if table_position.ends_row:
            character = ROW_END
        elif table_position.ends_nested_cell:
            character = CELL_END
        elif table_position.is_in_table and character == PARAGRAPH_END:
            character = CELL_PARAGRAPH_END
        characters.append(character)
        paragraph_start = len(characters)
    return paragraph_start


def _remove_field_codes(text: str) -> str:
    """Keep only the displayed result of each field.

    A link, for example, is stored as <start>`HYPERLINK "..."`<result>displayed text<end>.
    """
    visible_segments = []
    is_in_code: list[bool] = []  # for each open field
    for segment in re.split(f"([{_FIELD_START}-{_FIELD_END}])", text):
        if segment == _FIELD_START:
            is_in_code.append(True)
        elif segment == _FIELD_RESULT:
            is_in_code[-1:] = [False]
        elif segment == _FIELD_END:
            del is_in_code[-1:]
        elif not any(is_in_code):
            visible_segments.append(segment)
    return "".join(visible_segments)
