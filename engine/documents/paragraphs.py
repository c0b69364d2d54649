"""Whitespace normalization, and joining of hard-wrapped lines into one paragraph per line."""

from collections.abc import Iterator, Sequence

import regex

_CONTROL_CHARACTER = regex.compile(
    r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\p{Cs}\ufeff\ufffe\uffff]"
)
_BLANK_LINES = regex.compile(r"\n{3,}")
_SENTENCE_END = regex.compile(r"(?r)[\p{Sentence_Terminal}:][\p{Pe}\p{Pf}\"']*$")
_LIST_ITEM = regex.compile(r"(?:[-*+•◦▪‣●○■–—\p{Co}]|\(?(?:\d{1,3}|\p{L})[.)।-])\s")
# A tab, a bar, a run of spaces within a sentence, or a CSV delimiter outside a number.
_CELL_SEPARATOR = regex.compile(r"\t|\||[^\s\p{Sentence_Terminal}] {3}|\D[,;،؛][^\s\"”’']|\",\"")
_LABELED_VALUE = regex.compile(r"(?:[^\s:=]+ ){0,5}[^\s:=]+ ?[:=](?: \S+){1,4}")  # `PIN: 1234`
_PADDING = regex.compile(r"^[^\S\t]+|(?<=\S|\t)[^\S\t]+$")

_WRAP_WIDTHS = range(60, 81)  # columns at which mail clients and editors break lines
_DEFAULT_WRAP_WIDTH = 72
# The fraction of the width from which a line break counts as wrapping.
_MIN_FILL_FRACTION = 0.75
_MIN_FILL_FRACTION_AT_SENTENCE_END = 0.95


def normalize_whitespace(text: str) -> str:
    """Remove control characters, spaces at the ends of lines, and repeated blank lines."""
    lines = map(strip_line, _CONTROL_CHARACTER.sub("", text).splitlines())
    return _BLANK_LINES.sub("\n\n", "\n".join(lines)).strip("\n")


def strip_line(line: str) -> str:
    """Strip whitespace other than tabs, which delimit the empty cells of a table row."""
    return "" if line.isspace() else _PADDING.sub("", line)


def is_table_row(line: str) -> bool:
    return bool(_CELL_SEPARATOR.search(line))


def reflow_plain_text(lines: Sequence[str]) -> str:
    """Join `lines`, unwrapping them if the longest one has a typical wrap width."""
    lines = list(_remove_tab_indents(lines))
    width = max((len(line) for line in lines if " " in line and "\t" not in line), default=0)
    if width not in _WRAP_WIDTHS:
        return normalize_whitespace("\n".join(lines))
    stripped_lines = list(map(strip_line, lines))
    return normalize_whitespace(unwrap_lines(stripped_lines, max(width, _DEFAULT_WRAP_WIDTH)))


def unwrap_lines(lines: Sequence[str], width: float) -> str:
    """Join each wrapped line to the next one. `width` is a full line's length in characters."""
    return "".join(
        line + (" " if _is_wrapped(line, next_line, width) else "\n")
        for line, next_line in zip(lines, [*lines[1:], ""], strict=False)
    )


def _is_wrapped(line: str, next_line: str, width: float) -> bool:
    """Whether `line` is prose that the first word of `next_line` would nearly fill or overflow."""
    if not line or not next_line:
        return False
    joined_length = len(line) + 1 + len(next_line.partition(" ")[0])
    ends_sentence = _SENTENCE_END.match(line)
    min_fraction = _MIN_FILL_FRACTION_AT_SENTENCE_END if ends_sentence else _MIN_FILL_FRACTION
    if joined_length < width * min_fraction:
        return False
    return not (_LIST_ITEM.match(next_line) or _is_record(line) or _is_record(next_line))


def _is_record(line: str) -> bool:
    return is_table_row(line) or bool(_LABELED_VALUE.fullmatch(line))


def _remove_tab_indents(lines: Sequence[str]) -> Iterator[str]:
    """Strip leading tabs, except in a line that has other cells or follows a table row."""
    is_row = False
    for line in lines:
        is_row = "\t" in line.lstrip() or (is_row and "\t" in line)
        yield line if is_row else line.lstrip("\t")
