"""The text form of tables and lists, which every reader produces.

A table row is one line with a tab between its cells, and a list item starts with "1. " or "• ".
Secret redaction relies on both to distinguish a cell or an item from a sentence.
"""

from collections import defaultdict
from collections.abc import Hashable

from ishara.engine.documents.limits import MAX_TEXT_LENGTH, get_text_cost

BULLET = "• "
QUOTE_PREFIX = "> "
REPLACEMENT_CHARACTER = "\N{REPLACEMENT CHARACTER}"  # for text that cannot be decoded
MAX_COLUMN_SPAN = 64
_MAX_LIST_DEPTH = 10
_HYPHENS = str.maketrans({"\N{SOFT HYPHEN}": None, "\N{NON-BREAKING HYPHEN}": "-"})


class TextBuilder:
    """Collects paragraphs and table rows. Raises MemoryError beyond `MAX_TEXT_LENGTH`."""

    def __init__(self) -> None:
        # Open rows, outermost first. A row is a list of cells, and a cell a list of lines.
        # The document itself is the only cell of the first row.
        self._rows: list[list[list[str]]] = [[[]]]
        self._length = 0

    def add_paragraph(self, text: str, marker: str = "") -> None:
        """Add `text` to the open cell or to the document, after the list `marker` if any."""
        self._reserve_text(text)
        text = text.translate(_HYPHENS)
        if len(self._rows) > 1:
            text = text.replace("\t", " ")
        lines = [line.strip() for line in text.strip().splitlines()]  # an indent is not a cell
        if marker and lines:
            lines = [marker + " ".join(lines)]
        self._rows[-1][-1] += lines or [""]

    def start_row(self) -> None:
        self._rows.append([[]])

    def end_cell(self, column_span: int = 1) -> None:
        """Pad a merged cell with empty ones, so that later cells stay under their headings."""
        for _ in range(min(max(column_span, 1), MAX_COLUMN_SPAN)):
            self._reserve_text("")
            self._rows[-1].append([])

    def end_row(self) -> None:
        cells = [list(filter(None, cell)) for cell in self._rows.pop()]
        self._rows[-1][-1] += _format_row(cells if cells[-1] else cells[:-1])

    def get_text(self) -> str:
        return "\n".join(line for cell in self._rows[0] for line in cell)

    def _reserve_text(self, text: str) -> None:
        self._length += get_text_cost(text)
        if self._length > MAX_TEXT_LENGTH:
            raise MemoryError


def _format_row(cells: list[list[str]]) -> list[str]:
    """Return the row's line, followed by the nested rows and quoted lines of its cells."""
    if len(cells) == 1 and len(cells[0]) > 1:  # a frame around ordinary text
        return cells[0]
    separate_lines = [line for cell in cells for line in cell if _needs_separate_line(line)]
    texts = [" ".join(line for line in cell if not _needs_separate_line(line)) for cell in cells]
    if not any(texts):
        return separate_lines
    return ["\t".join(texts) if len(texts) > 1 else texts[0] + "\t", *separate_lines]


def _needs_separate_line(line: str) -> bool:
    return "\t" in line or line.startswith(QUOTE_PREFIX)


class ListCounter:
    """Numbers the items of multilevel lists. An item restarts the levels below its own."""

    def __init__(self) -> None:
        self._numbers: defaultdict[Hashable, dict[int, int]] = defaultdict(dict)

    def create_marker(
        self, list_id: Hashable, level: int, start: int | None, depth: int = 1
    ) -> str:
        """Return the marker of the next item at `level`.

        `start` is the level's first number, or None for bullets. `depth` is how many levels the
        marker shows: 2 for "1.3. ".
        """
        numbers = {key: value for key, value in self._numbers[list_id].items() if key <= level}
        self._numbers[list_id] = numbers
        if start is None:
            return BULLET
        numbers[level] = numbers.get(level, start - 1) + 1
        shown_levels = range(level - min(max(depth, 1), _MAX_LIST_DEPTH) + 1, level + 1)
        return "".join(f"{numbers.get(shown_level, 1)}." for shown_level in shown_levels) + " "

    def restart_level(self, list_id: Hashable, level: int) -> None:
        self._numbers[list_id].pop(level, None)
