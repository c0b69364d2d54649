"""Text whose structure is marked by control characters, as the doc and RTF readers produce it."""

import re

from ishara.engine.documents.structure import TextBuilder

PARAGRAPH_END = "\r"
CELL_PARAGRAPH_END = "\x06"  # of a paragraph in a cell, other than its last
CELL_END = "\x07"
ROW_END = "\x0e"
_ANCHORS = re.compile(r"[\x01-\x05\x08]")  # of notes, comments and pictures
_TERMINATOR = re.compile(f"([{PARAGRAPH_END}{CELL_PARAGRAPH_END}{CELL_END}{ROW_END}])")


def combine_surrogate_pairs(text: str) -> str:
    """Convert UTF-16 code units to code points. A lone surrogate becomes U+FFFD."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def format_marked_text(source: str) -> str:
    """Convert the paragraph, cell and row terminators in `source` to lines and tabs."""
    builder = TextBuilder()
    is_in_row = False
    segments = _TERMINATOR.split(source + PARAGRAPH_END)
    for text, terminator in zip(segments[::2], segments[1::2], strict=False):
        if terminator in (CELL_PARAGRAPH_END, CELL_END) and not is_in_row:
            builder.start_row()
            is_in_row = True
        elif terminator in (PARAGRAPH_END, ROW_END) and is_in_row:
            builder.end_row()
            is_in_row = False
        if terminator != ROW_END or text.strip():
            builder.add_paragraph(_ANCHORS.sub("", text))
        if terminator == CELL_END:
            builder.end_cell()
    return builder.get_text()
