"""The formatting of a binary doc file that affects its text: hidden runs, tables and lists.

Formatting is stored as lists of property modifiers (sprms) for ranges of byte offsets, in
512-byte pages (FKPs). The names in comments are those of Microsoft's [MS-DOC] specification.
"""

import math
import struct
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from ishara.engine.documents.limits import MAX_STYLE_DEPTH
from ishara.engine.documents.structure import ListCounter

type Properties = dict[int, int]  # operands by sprm

# FIB offsets
_STYLES_OFFSET = 0xA2  # Stshf
_CHARACTER_PAGES_OFFSET = 0xFA  # PlcfBteChpx
_PARAGRAPH_PAGES_OFFSET = 0x102  # PlcfBtePapx
_LISTS_OFFSET = 0x2E2  # PlfLst
_LIST_OVERRIDES_OFFSET = 0x2EA  # PlfLfo

# sprm codes
_DELETED, _VANISH, _CHARACTER_STYLE = 0x0800, 0x083C, 0x4A30
_PARAGRAPH_STYLE, _LIST_LEVEL, _LIST_OVERRIDE = 0x4600, 0x260A, 0x460B
_IN_TABLE, _ROW_END, _NESTED_CELL_END, _NESTED_ROW_END = 0x2416, 0x2417, 0x244B, 0x244C
_HUGE_PROPERTIES = 0x6646  # they are in another stream, which only a row's formatting needs
_TABLE_DEFINITION = 0xD608  # the only sprm whose length takes two bytes

_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, None, 3)  # by the top three bits of a sprm; None is variable
_SAME_AS_STYLE, _OPPOSITE_OF_STYLE = 0x80, 0x81  # ToggleOperand
_BULLET_FORMAT, _NO_NUMBER_FORMAT = 0x17, 0xFF  # MSONFC
_PAGE_SIZE = 512


@dataclass(frozen=True)
class TablePosition:
    """The role of a paragraph in a table."""

    is_in_table: bool
    ends_row: bool
    ends_nested_cell: bool


@dataclass(frozen=True)
class _ListLevel:
    start: int
    number_format: int
    depth: int  # how many levels its label shows


class DocumentFormatting:
    """Formatting lookup by a character's byte offset in the WordDocument stream."""

    def __init__(self, document: bytes, table: bytes) -> None:
        self._styles = _read_styles(get_table_entry(document, table, _STYLES_OFFSET))
        self._runs = _PropertyRanges(document, table, _CHARACTER_PAGES_OFFSET)
        self._paragraphs = _PropertyRanges(document, table, _PARAGRAPH_PAGES_OFFSET)
        self._lists = _read_lists(document, table)
        self._counter = ListCounter()

    def is_hidden(self, offset: int) -> bool:
        run = self._runs.get_properties(offset)
        paragraph_style = self._paragraphs.get_properties(offset).get(_PARAGRAPH_STYLE, 0)
        is_style_hidden = any(
            self._styles.get(style, {}).get(_VANISH, 0) & 1
            for style in (paragraph_style, run.get(_CHARACTER_STYLE, -1))
        )
        vanish = run.get(_VANISH, _SAME_AS_STYLE)
        if vanish in (_SAME_AS_STYLE, _OPPOSITE_OF_STYLE):
            vanish = is_style_hidden != (vanish == _OPPOSITE_OF_STYLE)
        return bool(vanish or run.get(_DELETED, 0) & 1)

    def get_next_change_offset(self, offset: int) -> float:
        """Return the first offset after `offset` at which the formatting may differ."""
        return min(self._runs.get_next_bound(offset), self._paragraphs.get_next_bound(offset))

    def get_table_position(self, offset: int) -> TablePosition:
        properties = self._paragraphs.get_properties(offset)
        return TablePosition(
            is_in_table=bool(properties.get(_IN_TABLE)),
            ends_row=_HUGE_PROPERTIES in properties
            or any(map(properties.get, (_ROW_END, _NESTED_ROW_END))),
            ends_nested_cell=bool(properties.get(_NESTED_CELL_END)),
        )

    def create_marker(self, offset: int) -> str:
        """Return the list marker of the paragraph that ends at `offset`, or ""."""
        properties = self._paragraphs.get_properties(offset)
        properties = self._styles.get(properties.get(_PARAGRAPH_STYLE, 0), {}) | properties
        list_id, levels = self._lists.get(properties.get(_LIST_OVERRIDE, 0), (0, []))
        level = properties.get(_LIST_LEVEL, 0)
        if level >= len(levels) or levels[level].number_format == _NO_NUMBER_FORMAT:
            return ""
        start = None if levels[level].number_format == _BULLET_FORMAT else levels[level].start
        return self._counter.create_marker(list_id, level, start, levels[level].depth)


class _PropertyRanges:
    """The properties of either the runs or the paragraphs, by byte range."""

    def __init__(self, document: bytes, table: bytes, fib_offset: int) -> None:
        entry = get_table_entry(document, table, fib_offset)
        page_count = max(len(entry) - 4, 0) // 8
        page_numbers = struct.unpack_from(f"<{page_count}I", entry[4 + 4 * page_count :])
        self._ranges: list[tuple[int, int, Properties]] = []
        for page_number in set(page_numbers):
            if page := document[page_number * _PAGE_SIZE : (page_number + 1) * _PAGE_SIZE]:
                self._ranges += _read_page(page, is_paragraph=fib_offset == _PARAGRAPH_PAGES_OFFSET)
        self._ranges.sort(key=lambda item: item[:2])
        self._starts = [start for start, _, _ in self._ranges]
        self._bounds = sorted({*self._starts, *(end for _, end, _ in self._ranges)})

    def get_next_bound(self, offset: int) -> float:
        index = bisect_right(self._bounds, offset)
        return self._bounds[index] if index < len(self._bounds) else math.inf

    def get_properties(self, offset: int) -> Properties:
        index = bisect_right(self._starts, offset) - 1
        return self._ranges[index][2] if index >= 0 and offset < self._ranges[index][1] else {}


def get_table_entry(document: bytes, table: bytes, fib_offset: int) -> bytes:
    """Return the part of `table` whose position and size the FIB has at `fib_offset`."""
    start, size = struct.unpack_from("<II", document, fib_offset)
    return table[start : start + size]


def _read_page(page: bytes, *, is_paragraph: bool) -> Iterator[tuple[int, int, Properties]]:
    """Yield the start, end and properties of each range of a ChpxFkp or a PapxFkp."""
    bounds = struct.unpack_from(f"<{page[-1] + 1}I", page)
    for index, (start, end) in enumerate(pairwise(bounds)):
        offset = 2 * page[4 * len(bounds) + index * (13 if is_paragraph else 1)]
        if not offset:
            continue
        size = page[offset]
        if is_paragraph and size:
            size = 2 * size - 1
        elif is_paragraph:
            offset += 1
            size = 2 * page[offset]
        content = page[offset + 1 : offset + 1 + size]
        yield (
            start,
            end,
            _parse_paragraph_properties(content) if is_paragraph else _parse_sprms(content),
        )


def _parse_paragraph_properties(content: bytes) -> Properties:
    return {_PARAGRAPH_STYLE: _parse_integer(content[:2])} | _parse_sprms(content[2:])


def _parse_sprms(content: bytes) -> Properties:
    """Return the sprms that have an operand of a fixed size."""
    properties = {}
    offset = 0
    while offset + 2 < len(content):
        sprm = _parse_integer(content[offset : offset + 2])
        offset += 2
        if size := _OPERAND_SIZES[sprm >> 13]:
            properties[sprm] = _parse_integer(content[offset : offset + size])
        else:
            size = 1 + _parse_integer(content[offset : offset + 1 + (sprm == _TABLE_DEFINITION)])
        offset += size
    return properties


def _read_styles(sheet: bytes) -> dict[int, Properties]:
    """Return the properties of each paragraph and character style, inherited ones included."""
    if not sheet:
        return {}
    header_size, style_count, base_size = struct.unpack_from("<3H", sheet)
    styles: dict[int, tuple[int, Properties]] = {}  # with the index of the base style
    offset = 2 + header_size
    for index in range(style_count):
        style, offset = _read_length_prefixed(sheet, offset)
        if not style:
            continue
        base_index, style_type = divmod(_parse_integer(style[2:4]), 16)
        position = base_size + 4 + 2 * _parse_integer(style[base_size : base_size + 2])  # the name
        properties: Properties = {}
        if style_type == 1:  # a paragraph style has paragraph properties first
            content, position = _read_length_prefixed(style, position)
            properties = _parse_sprms(content[2:])
        if style_type in (1, 2):
            styles[index] = (
                base_index,
                properties | _parse_sprms(_read_length_prefixed(style, position)[0]),
            )

    def resolve_style(index: int, depth: int) -> Properties:
        if index not in styles or depth > MAX_STYLE_DEPTH:
            return {}
        base_index, properties = styles[index]
        return resolve_style(base_index, depth + 1) | properties

    return {index: resolve_style(index, 0) for index in styles}


def _read_length_prefixed(data: bytes, offset: int) -> tuple[bytes, int]:
    """Return the bytes after the length at `offset`, and the even offset that follows them."""
    size = _parse_integer(data[offset : offset + 2])
    return data[offset + 2 : offset + 2 + size], offset + 2 + size + size % 2


def _read_lists(document: bytes, table: bytes) -> dict[int, tuple[int, list[_ListLevel]]]:
    """Return, for each list override index (ilfo), its list's id and levels."""
    start, size = struct.unpack_from("<II", document, _LISTS_OFFSET)
    list_count = _parse_integer(table[start : start + 2]) if size else 0
    offset = start + 2 + 28 * list_count  # the levels follow the lists
    lists: dict[int, list[_ListLevel]] = {}
    for index in range(list_count):
        list_id, flags = struct.unpack_from("<I22xB", table, start + 2 + 28 * index)
        lists[list_id] = []
        for _ in range(1 if flags & 1 else 9):  # fSimpleList
            first_number, number_format, placeholders, *sizes = struct.unpack_from(
                "<IBx9s9xBB", table, offset
            )
            depth = len(placeholders.rstrip(b"\0"))
            lists[list_id].append(_ListLevel(first_number, number_format, depth))
            offset += 28 + sum(sizes)
            offset += 2 + 2 * _parse_integer(table[offset : offset + 2])  # the label's template
    overrides = get_table_entry(document, table, _LIST_OVERRIDES_OFFSET)
    override_count = _parse_integer(overrides[:4])
    list_ids = struct.iter_unpack("<I12x", overrides[4 : 4 + 16 * override_count])
    return {
        override_index: (list_id, lists.get(list_id, []))
        for override_index, (list_id,) in enumerate(list_ids, 1)
    }


def _parse_integer(data: bytes) -> int:
    return int.from_bytes(data, "little")
