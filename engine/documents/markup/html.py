"""The visible prose of an HTML page, without scripts, menus or code blocks."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ishara.engine.documents.markup.css import ZERO_LENGTH, find_hidden_nodes, parse_declarations
from ishara.engine.documents.structure import (
    BULLET,
    MAX_COLUMN_SPAN,
    QUOTE_PREFIX,
    ListCounter,
    TextBuilder,
)

_NON_PROSE_SELECTOR = (
    "head, script, style, noscript, template, svg, nav, select, rt, rp, pre > code"
)
_BLOCK_TAG = re.compile(
    "address|article|aside|blockquote|caption|center|d[dlt]|details|div|fieldset|fig(caption|ure)"
    "|footer|form|h[1-6r]|header|legend|li|main|menu|[ou]l|p|pre|section|summary|t[dhr]|table"
)
_SPACES = re.compile(r"[ \t\n\f\r]+")
_INTEGER = re.compile(r"\s*\d{1,9}\s*")


def extract_html_text(source: str, *, quote_selector: str = "", exclude_selector: str = "") -> str:
    """Return the text of `source`, one line per block element.

    Lines inside elements that match the CSS `quote_selector` start with "> ", as in plain-text
    mail. Elements that match `exclude_selector` are omitted.
    """
    page = LexborHTMLParser(source)
    skipped_nodes = page.css(", ".join(filter(None, (_NON_PROSE_SELECTOR, exclude_selector))))
    skipped_nodes += find_hidden_nodes(page)
    quoted_nodes = page.css(quote_selector) if quote_selector else []
    reader = _HtmlReader(
        {node.mem_id for node in skipped_nodes}, {node.mem_id for node in quoted_nodes}
    )
    return reader.read_text(page.root) if page.root else ""


@dataclass(frozen=True)
class _InheritedState:
    """The state that a node inherits from its ancestors."""

    prefix: str = ""
    is_preformatted: bool = False
    has_zero_font_size: bool = False


class _HtmlReader:
    """Walks the tree with an explicit stack, since unclosed tags nest to any depth."""

    def __init__(self, skipped_ids: set[int], quoted_ids: set[int]) -> None:
        self._skipped_ids = skipped_ids
        self._quoted_ids = quoted_ids
        self._builder = TextBuilder()
        self._counter = ListCounter()
        self._pending_steps: list[Callable[[], None]] = []
        self._fragments: list[str] = []
        self._marker = ""  # of the list item whose first line is not yet complete
        # For each open row, its next column. For each row group, the rows that a cell with
        # `rowspan` still covers in each column.
        self._columns: list[int] = []
        self._row_spans: dict[int, dict[int, int]] = {}

    def read_text(self, root: LexborNode) -> str:
        self._visit_node(root, _InheritedState())
        while self._pending_steps:
            self._pending_steps.pop()()
        self._end_line("")
        return self._builder.get_text()

    def _visit_node(self, node: LexborNode, state: _InheritedState) -> None:
        if node.is_text_node and not state.has_zero_font_size:
            self._add_text(node.text_content or "", state)
        elif node.is_element_node and node.mem_id not in self._skipped_ids:
            self._visit_element(node, state)

    def _add_text(self, text: str, state: _InheritedState) -> None:
        *lines, last_line = text.split("\n") if state.is_preformatted else [_SPACES.sub(" ", text)]
        for line in lines:
            self._fragments.append(line)
            self._end_line(state.prefix, keep_empty=True)
        self._fragments.append(last_line)

    def _visit_element(self, node: LexborNode, state: _InheritedState) -> None:
        state = _apply_style(node, state)
        if node.tag == "br":
            self._end_line(state.prefix, keep_empty=True)
        elif node.mem_id in self._quoted_ids or _BLOCK_TAG.fullmatch(node.tag or ""):
            self._end_line(state.prefix)
            if node.mem_id in self._quoted_ids:
                state = replace(state, prefix=QUOTE_PREFIX)
            self._start_block(node)
            self._pending_steps.append(partial(self._end_block, node, state.prefix))
        children = reversed(list(node.iter(include_text=True)))
        self._pending_steps += [partial(self._visit_node, child, state) for child in children]

    def _start_block(self, node: LexborNode) -> None:
        if node.tag == "tr":
            self._builder.start_row()
            self._columns.append(0)
        elif node.tag in ("td", "th") and self._columns:
            row_spans = self._get_row_spans(node.parent)
            while row_spans.get(self._columns[-1], 0) > 0:
                self._builder.end_cell()
                self._columns[-1] += 1
        elif node.tag == "li":
            self._marker = self._create_marker(node)

    def _end_block(self, node: LexborNode, prefix: str) -> None:
        self._end_line(prefix)
        if node.tag == "tr":
            self._builder.end_row()
            self._columns.pop()
            row_spans = self._get_row_spans(node)
            for column, row_count in list(row_spans.items()):
                row_spans[column] = row_count - 1
        elif node.tag in ("td", "th") and self._columns:
            column_span = min(_get_integer(node, "colspan") or 1, MAX_COLUMN_SPAN)
            self._builder.end_cell(column_span)
            columns = range(self._columns[-1], self._columns[-1] + column_span)
            if (row_span := _get_integer(node, "rowspan")) > 1:
                self._get_row_spans(node.parent).update(dict.fromkeys(columns, row_span))
            self._columns[-1] = columns.stop
        elif node.tag == "li":
            self._marker = ""

    def _get_row_spans(self, row: LexborNode | None) -> dict[int, int]:
        return self._row_spans.setdefault(row.parent.mem_id if row and row.parent else 0, {})

    def _create_marker(self, item: LexborNode) -> str:
        if item.parent is None or item.parent.tag != "ol":
            return BULLET
        if "value" in item.attributes:
            self._counter.restart_level(item.parent.mem_id, 0)
        start = _get_integer(item, "value", _get_integer(item.parent, "start"))
        return self._counter.create_marker(item.parent.mem_id, 0, start)

    def _end_line(self, prefix: str, *, keep_empty: bool = False) -> None:
        text = re.sub(" {2,}", " ", "".join(self._fragments)).strip()
        self._fragments.clear()
        if text:
            text, self._marker = self._marker + text, ""
        if text or keep_empty:
            self._builder.add_paragraph(prefix + text)


def _apply_style(node: LexborNode, state: _InheritedState) -> _InheritedState:
    style = parse_declarations(node.attributes.get("style") or "")
    if node.tag == "pre" or style.get("white-space", "").startswith("pre"):
        state = replace(state, is_preformatted=True)
    if "font-size" in style:  # mail layouts set it to 0 on a container, and back on its children
        state = replace(state, has_zero_font_size=bool(ZERO_LENGTH.fullmatch(style["font-size"])))
    return state


def _get_integer(node: LexborNode, attribute: str, default: int = 1) -> int:
    value = node.attributes.get(attribute) or ""
    return int(value) if _INTEGER.fullmatch(value) else default
