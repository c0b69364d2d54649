"""The visible text of an odt file: headers, body and footers, in that order.

A note or a text box follows its paragraph, and a field gives the text that it displays. Hidden
text, paragraphs and sections, tracked deletions and comments are omitted. Conditions are not
evaluated: text with a condition counts as hidden unless the file says that it is not.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

from ishara.engine.documents.limits import MAX_STYLE_DEPTH
from ishara.engine.documents.office.package import OfficePackage, parse_integer
from ishara.engine.documents.structure import ListCounter, TextBuilder

CONTENT_PART = r"content\.xml"
_PARAGRAPH_TAGS = frozenset({"p", "h"})
_BLOCK_TAGS = _PARAGRAPH_TAGS | {"list", "numbered-paragraph", "section", "table"}
_DEFINITION_TAGS = frozenset({"style", "list-style", "tracked-changes"})
_IGNORED_TAGS = frozenset(
    {"annotation", "note-citation", "number", "ruby-text", "script", "deletion"}
)
# Notes and shapes: only the paragraphs in them are displayed, not their titles or descriptions.
_ANCHORED_TAGS = frozenset(
    {"note", "frame", "g", "custom-shape", "rect", "ellipse", "line", "path"}
)
_CHARACTERS_BY_TAG = {"tab": "\t", "line-break": "\n"}
_SPACES = re.compile(r"[ \t\n\r]+")
_MAX_SPACE_COUNT = 100  # of one `text:s`


@dataclass(frozen=True)
class _ListLevel:
    list_id: int
    style_name: str | None
    level: int  # 1 for the outermost list


class OdtReader:
    def __init__(self, package: OfficePackage) -> None:
        self._package = package
        self._builder = TextBuilder()
        self._counter = ListCounter()
        self._styles: dict[tuple[str | None, str | None], Element] = {}  # by family and name
        self._list_styles: dict[str | None, Element] = {}
        self._list_ids: dict[str | None, int] = {}  # by `xml:id`
        self._last_list_ids: dict[str | None, int] = {}  # by style name
        self._list_count = 0
        self._marker = ""  # of the list item whose first paragraph comes next
        self._deletion_ids: set[str | None] = set()
        self._open_deletions: set[str | None] = set()

    def read_text(self) -> str:
        tags = _DEFINITION_TAGS | {"master-page"}
        elements = list(self._package.iter_elements(r"styles\.xml", tags))
        self._read_blocks(element for element in elements if element.tag in _DEFINITION_TAGS)
        self._read_headers_or_footers(elements, "header")
        # The automatic styles of the two parts may have the same names.
        page_styles = self._styles.copy()
        tags = _DEFINITION_TAGS | _BLOCK_TAGS | _IGNORED_TAGS
        self._read_blocks(self._package.iter_elements(CONTENT_PART, tags))
        self._styles = page_styles
        self._read_headers_or_footers(elements, "footer")
        return self._builder.get_text()

    def _read_headers_or_footers(self, pages: list[Element], tag_prefix: str) -> None:
        """Read each header or footer once: page styles, and left and right pages, repeat them."""
        elements_by_text = {
            "".join(element.itertext()): element
            for page in pages
            for element in page
            if page.tag == "master-page" and element.tag.startswith(tag_prefix)
            if not _is_hidden(element)
        }
        self._read_blocks(elements_by_text.values())

    def _read_blocks(self, elements: Iterable[Element], parent: _ListLevel | None = None) -> None:
        for element in elements:
            if element.tag in _IGNORED_TAGS or _is_hidden(element):
                continue
            match element.tag:
                case "style":
                    self._styles[element.get("family"), element.get("name")] = element
                case "list-style":
                    self._list_styles[element.get("name")] = element
                case "tracked-changes":
                    regions = element.iterfind("changed-region[deletion]")
                    self._deletion_ids |= {region.get("id") for region in regions}
                case "p" | "h":
                    self._read_paragraph(element)
                case "list":
                    self._read_blocks(element, self._start_list(element, parent))
                case "list-item" | "numbered-paragraph":
                    self._read_item(element, parent or self._start_list(element, None))
                case "table":
                    if not self._has_hidden_style(element, "table", False):
                        self._read_blocks(element)
                case "table-row":
                    self._builder.start_row()
                    self._read_blocks(element)
                    self._builder.end_row()
                case "table-cell" | "covered-table-cell":
                    self._read_cell(element)
                case _:
                    self._read_blocks(element, parent)

    def _read_cell(self, cell: Element) -> None:
        """Read `cell` once even if it is repeated, and as empty if a merged cell covers it."""
        if cell.tag == "table-cell":
            self._read_blocks(cell)
        self._builder.end_cell(parse_integer(cell.get("number-columns-repeated"), 1))

    def _start_list(self, element: Element, parent: _ListLevel | None) -> _ListLevel:
        style_name = element.get("style-name")
        if parent:
            return replace(
                parent, style_name=style_name or parent.style_name, level=parent.level + 1
            )
        self._list_count += 1
        list_id = self._list_count
        if continued_id := element.get("continue-list") or element.get("list-id"):
            list_id = self._list_ids.setdefault(continued_id, list_id)
        elif element.get("continue-numbering") == "true":
            list_id = self._last_list_ids.get(style_name, list_id)
        self._list_ids[element.get("id")] = self._last_list_ids[style_name] = list_id
        return _ListLevel(list_id, style_name, parse_integer(element.get("level"), 1))

    def _read_item(self, item: Element, parent: _ListLevel) -> None:
        style = self._list_styles.get(parent.style_name, Element("list-style"))
        numbering = style.find(f"list-level-style-number[@level='{parent.level}']")
        start, depth = None, 1
        if numbering is not None and numbering.get("num-format") != "":
            start = parse_integer(item.get("start-value") or numbering.get("start-value"), 1)
            depth = parse_integer(numbering.get("display-levels"), 1)
        if "start-value" in item.attrib:
            self._counter.restart_level(parent.list_id, parent.level)
        if any(child.tag in _PARAGRAPH_TAGS for child in item):  # otherwise it only holds a sublist
            self._marker = self._counter.create_marker(parent.list_id, parent.level, start, depth)
        self._read_blocks(item, parent)

    def _read_paragraph(self, paragraph: Element) -> None:
        marker, self._marker = self._marker, ""
        anchored_elements: list[Element] = []
        is_hidden = self._has_hidden_style(paragraph, "paragraph", False)
        text = "".join(self._iter_text(paragraph, is_hidden, anchored_elements))
        if not any(map(_is_hidden, paragraph.iter("hidden-paragraph"))):
            if text.strip() or not is_hidden:
                self._builder.add_paragraph(text, marker)
            self._read_blocks(anchored_elements)

    def _iter_text(
        self, parent: Element, is_hidden: bool, anchored_elements: list[Element]
    ) -> Iterator[str]:
        def is_visible() -> bool:
            return not (is_hidden or self._open_deletions)

        if is_visible():
            yield _SPACES.sub(" ", parent.text or "")
        for element in parent:
            tag = element.tag
            if tag == "change-start" and element.get("change-id") in self._deletion_ids:
                self._open_deletions.add(element.get("change-id"))
            elif tag == "change-end":
                self._open_deletions.discard(element.get("change-id"))
            elif tag in _ANCHORED_TAGS or tag in _BLOCK_TAGS or element.find("p") is not None:
                if is_visible():
                    anchored_elements.append(element)
            elif tag == "s" and is_visible():
                yield " " * min(parse_integer(element.get("c"), 1), _MAX_SPACE_COUNT)
            elif tag in _CHARACTERS_BY_TAG and is_visible():
                yield _CHARACTERS_BY_TAG[tag]
            elif tag not in _IGNORED_TAGS and not _is_hidden(element):
                is_span_hidden = self._has_hidden_style(element, "text", is_hidden)
                yield from self._iter_text(element, is_span_hidden, anchored_elements)
            if is_visible():
                yield _SPACES.sub(" ", element.tail or "")

    def _has_hidden_style(self, element: Element, family: str, default: bool) -> bool:
        """Return `default` if no style of `element` sets `display`."""
        name = element.get("style-name")
        for _ in range(MAX_STYLE_DEPTH):
            if (style := self._styles.get((family, name))) is None:
                break
            if (properties := style.find("*[@display]")) is not None:
                return _is_hidden(properties)
            name = style.get("parent-style-name")
        return default


def _is_hidden(element: Element) -> bool:
    display = element.get("display")
    if display == "condition" or element.tag in ("hidden-text", "hidden-paragraph"):
        return element.get("is-hidden") != "false"
    return display in ("none", "false") or element.get("visibility") in ("collapse", "filter")
