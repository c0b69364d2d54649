"""Distinguish sentences from records in a line of plain text.

A record is a list item (`- bank: tulip`), a table row (cells between tabs, commas, semicolons,
bars or runs of spaces) or a field (`Bank: tulip`).
"""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from ishara.engine.languages.sentences import ends_with_abbreviation
from ishara.engine.text.boundaries import WORD

_MIN_SENTENCE_WORDS = 3
_MIN_CLAUSE_WORDS = 4
_MIN_UNTERMINATED_SENTENCE_WORDS = 7
_MAX_SHORT_CELL_WORDS = 2

_TERMINATOR = r"[.!?؟।॥۔…][\p{Pe}\p{Pf}\"'*]{0,3}"
_FINAL_TERMINATOR = regex.compile(rf"(?r){_TERMINATOR}\s*\Z")
_SENTENCE_GAP = regex.compile(rf"{_TERMINATOR}(?<!\b\p{{Lu}}\.)\K\s++(?![\p{{Ll}}\d])")
_LIST_MARKER = r"\s*(?:[-*+–—]\s|[•◦▪‣·●○■\p{Co}]|\(?(?:\d{1,3}(?:\.\d+)*|\p{L})\s?[-.)।]\s)"
_MARKED_RECORD = regex.compile(
    rf"{_LIST_MARKER}|\s*\|"
    r"|[^\t]*+\t"  # cells between tabs, of which the first or last may be empty
    r"|\s*(?:[^\s:=]+ ){0,2}[^\s:=]+ ?[:=]\s*[^\s\d/]"  # a field
    r"|(?:[^\s,;|،؛]+ ){0,2}[^\s,;|،؛]*(?:[,;|،؛]\D(?<=\S)|(?<=\D)[,;|،؛]\d)"  # CSV
)
_DELIMITER = regex.compile(r"[,;|،؛]|(?<=\w) {2,}")
_CELL = regex.compile(r"[^\t|:=]+")
_DELIMITED_CELL = regex.compile(r"(?:[^\t|:=,;،؛ ]|[,;،؛](?= \S+ \S+ \S)| (?! ))+")


class Span(NamedTuple):
    start: int
    end: int


def split_sentences(line: str) -> Iterator[Span]:
    """A sentence continues after an initial or an abbreviation, and before a lowercase letter."""
    start = len(line) - len(line.lstrip())
    for gap in _SENTENCE_GAP.finditer(line):
        if not ends_with_abbreviation(line[start : gap.start()]):
            yield Span(start, gap.start())
            start = gap.end()
    if start < len(line):
        yield Span(start, len(line))


def is_terminated(text: str) -> bool:
    return bool(_FINAL_TERMINATOR.match(text))


def is_sentence(text: str) -> bool:
    min_count = _MIN_SENTENCE_WORDS if is_terminated(text) else _MIN_UNTERMINATED_SENTENCE_WORDS
    return sum(any(map(str.isalpha, run)) for run in text.split(maxsplit=12)) >= min_count


def is_record(line: str, *adjacent_lines: str) -> bool:
    """`bank, omar, tulip` is a row only if one of `adjacent_lines` has short cells too."""
    if _MARKED_RECORD.match(line):
        return True
    return any(map(_has_short_cells, adjacent_lines)) and _has_short_cells(line)


def find_fragments(record: str) -> Iterator[Span]:
    """Yield the parts of the cells of `record` that are not inside a sentence or a clause."""
    pattern = _DELIMITED_CELL if _has_short_cells(record) else _CELL
    for cell in pattern.finditer(record):
        if not is_sentence(cell[0]) and len(WORD.findall(cell[0])) < _MIN_CLAUSE_WORDS:
            yield Span(*cell.span())


def _has_short_cells(line: str) -> bool:
    """Whether `line` has delimiters, and at least half of its cells are short."""
    cells = _DELIMITER.split(line.rstrip(",،; "))
    short_count = sum(len(cell.split(maxsplit=3)) <= _MAX_SHORT_CELL_WORDS for cell in cells)
    return len(cells) > 1 and 2 * short_count >= len(cells)
