"""The visible text of a docx file: headers, body, notes and footers, in that order.

A text box follows its paragraph. Hidden text, tracked deletions, comments and field codes are
omitted, and so is a note or a text box whose anchor is hidden or deleted.
"""

from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from ishara.engine.documents.limits import MAX_STYLE_DEPTH
from ishara.engine.documents.office.package import OfficePackage, parse_integer
from ishara.engine.documents.office.symbols import decode_symbol
from ishara.engine.documents.structure import ListCounter, TextBuilder

DOCUMENT_PART = r"word/document\d*\.xml"
_DELETION_TAGS = frozenset({"del", "moveFrom"})
_BLOCK_TAGS = frozenset({"p", "tbl"})
_IGNORED_TAGS = _DELETION_TAGS | {"Fallback", "pPr", "rPr", "rt", "sdtPr"}
_CHARACTERS_BY_TAG = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOTE_REFERENCES = {"footnoteReference": "footnote", "endnoteReference": "endnote"}


class DocxReader:
    def __init__(self, package: OfficePackage) -> None:
        self._package = package
        self._styles = _Styles(package)
        self._numbering = _Numbering(package)
        self._builder = TextBuilder()
        self._hidden_notes: set[tuple[str, str | None]] = set()

    def read_text(self) -> str:
        self._read_headers_or_footers(r"word/header\d*\.xml")
        self._read_blocks(self._package.iter_elements(DOCUMENT_PART, _BLOCK_TAGS | _IGNORED_TAGS))
        tags = {*_NOTE_REFERENCES.values(), *_BLOCK_TAGS}
        for pattern in (r"word/footnotes\.xml", r"word/endnotes\.xml"):
            for note in self._package.iter_elements(pattern, tags):
                if (note.tag, note.get("id")) not in self._hidden_notes:
                    self._read_blocks([note])
        self._read_headers_or_footers(r"word/footer\d*\.xml")
        return self._builder.get_text()

    def _read_headers_or_footers(self, pattern: str) -> None:
        """Read each header or footer once: sections, and odd and even pages, repeat them."""
        seen_texts = set()
        for element in self._package.iter_elements(pattern, {"hdr", "ftr"} | _BLOCK_TAGS):
            if (text := "".join(element.itertext())) not in seen_texts:
                seen_texts.add(text)
                self._read_blocks([element])

    def _read_blocks(self, elements: Iterable[Element], table_style: str | None = None) -> None:
        for element in elements:
            if element.tag in _IGNORED_TAGS or element.find("trPr/del") is not None:
                self._hide_notes(element)
            elif element.tag == "p":
                self._read_paragraph(element, table_style)
            elif element.tag == "tbl":
                self._read_blocks(element, _get_value(element, "tblPr/tblStyle"))
            elif element.tag == "tr":
                self._builder.start_row()
                if skipped_count := parse_integer(_get_value(element, "trPr/gridBefore"), 0):
                    self._builder.end_cell(skipped_count)
                self._read_blocks(element, table_style)
                self._builder.end_row()
            elif element.tag == "tc":
                if element.find("tcPr/cellDel") is None:
                    self._read_blocks(element, table_style)
                self._builder.end_cell(parse_integer(_get_value(element, "tcPr/gridSpan"), 1))
            else:
                self._read_blocks(element, table_style)

    def _read_paragraph(self, paragraph: Element, table_style: str | None) -> None:
        style = _get_value(paragraph, "pPr/pStyle") or self._styles.default_paragraph_style
        styles = (style, table_style)
        text_boxes: list[Element] = []
        text = "".join(self._iter_text(paragraph, styles, text_boxes))
        paragraph_mark = paragraph.find("pPr")
        is_removed = paragraph_mark is not None and (
            any(paragraph_mark.find(f"rPr/{tag}") is not None for tag in _DELETION_TAGS)
            or self._styles.is_hidden(paragraph_mark, styles)
        )
        if text.strip() or not is_removed:
            marker = self._numbering.create_marker(
                [paragraph, *self._styles.get_inheritance_chain(style)]
            )
            self._builder.add_paragraph(text, marker)
        self._read_blocks(text_boxes)

    def _iter_text(
        self, parent: Element, styles: tuple[str | None, ...], text_boxes: list[Element]
    ) -> Iterator[str]:
        for element in parent:
            tag = element.tag
            if tag in _IGNORED_TAGS or (tag == "r" and self._styles.is_hidden(element, styles)):
                self._hide_notes(element)
            elif tag in _BLOCK_TAGS:
                text_boxes.append(element)
            elif tag == "t":
                yield element.text or ""
            elif tag == "sym":
                yield decode_symbol(element.get("font", ""), int(element.get("char", "0"), 16))
            elif tag in _CHARACTERS_BY_TAG:
                yield _CHARACTERS_BY_TAG[tag]
            else:
                yield from self._iter_text(element, styles, text_boxes)

    def _hide_notes(self, element: Element) -> None:
        for reference in element.iter():
            if reference.tag in _NOTE_REFERENCES:
                self._hidden_notes.add((_NOTE_REFERENCES[reference.tag], reference.get("id")))


class _Styles:
    def __init__(self, package: OfficePackage) -> None:
        self.default_paragraph_style: str | None = None
        self._styles: dict[str | None, Element] = {}
        self._is_hidden_by_default = False
        for element in package.iter_elements(r"word/styles\d*\.xml", {"style", "rPrDefault"}):
            if element.tag == "rPrDefault":
                self._is_hidden_by_default = bool(_get_vanish([element]))
            elif style_id := element.get("styleId"):
                self._styles[style_id] = element
                if element.get("type") == "paragraph" and _parse_boolean(
                    element.get("default", "0")
                ):
                    self.default_paragraph_style = style_id
        self._vanish_by_style = {
            style_id: _get_vanish(self.get_inheritance_chain(style_id)) for style_id in self._styles
        }

    def get_inheritance_chain(self, style_id: str | None) -> list[Element]:
        """Return the style and those that it is based on, nearest first."""
        chain: list[Element] = []
        while style_id in self._styles and len(chain) < MAX_STYLE_DEPTH:
            chain.append(self._styles[style_id])
            style_id = _get_value(chain[-1], "basedOn")
        return chain

    def is_hidden(self, run: Element, outer_styles: tuple[str | None, ...]) -> bool:
        """Whether direct formatting hides `run` or, if that is unset, any of its styles does."""
        if (is_hidden := _get_vanish([run])) is not None:
            return is_hidden
        style_ids = (_get_value(run, "rPr/rStyle"), *outer_styles)
        values = [self._vanish_by_style.get(style_id) for style_id in style_ids]
        return True in values or (self._is_hidden_by_default and False not in values)


class _Numbering:
    def __init__(self, package: OfficePackage) -> None:
        self._counter = ListCounter()
        self._started_levels: set[tuple[str | None, int]] = set()
        self._definitions: dict[str | None, Element] = {}
        self._instances: dict[str | None, Element] = {}
        for element in package.iter_elements(r"word/numbering\d*\.xml", {"abstractNum", "num"}):
            if element.tag == "num":
                self._instances[element.get("numId")] = element
            else:
                self._definitions[element.get("abstractNumId")] = element
        definitions_by_style = {
            _get_value(element, "styleLink"): element for element in self._definitions.values()
        }
        for definition_id, definition in self._definitions.items():
            if style_id := _get_value(definition, "numStyleLink"):
                self._definitions[definition_id] = definitions_by_style.get(style_id, definition)

    def create_marker(self, sources: list[Element]) -> str:
        """Return a paragraph's list marker, or "" outside a list.

        `sources` is the paragraph and its styles, nearest first.
        """
        instance_id = _get_inherited_value(sources, "pPr/numPr/numId")
        if instance_id in (None, "0"):
            return ""
        level = parse_integer(_get_inherited_value(sources, "pPr/numPr/ilvl"), 0)
        instance = self._instances.get(instance_id, Element("num"))
        # The instances of one definition continue each other, unless one overrides the start.
        list_id = _get_value(instance, "abstractNumId") or instance_id
        definition = self._definitions.get(list_id, Element("abstractNum"))
        override = f"lvlOverride[@ilvl='{level}']"
        formats = instance.findall(f"{override}/lvl") + definition.findall(f"lvl[@ilvl='{level}']")
        start = _get_value(instance, f"{override}/startOverride")
        if start and (instance_id, level) not in self._started_levels:
            self._started_levels.add((instance_id, level))
            self._counter.restart_level(list_id, level)
        number_format = _get_inherited_value(formats, "numFmt")
        if number_format == "none":
            return ""
        first_number = parse_integer(start or _get_inherited_value(formats, "start"), 1)
        label_template = _get_inherited_value(formats, "lvlText") or ""
        depth = label_template.count("%")  # "%1.%2" shows two levels
        return self._counter.create_marker(
            list_id, level, None if number_format == "bullet" else first_number, depth
        )


def _get_value(element: Element, path: str) -> str | None:
    """Return `w:val` of the descendant at `path`: "" if it has none, None if it is absent."""
    descendant = element.find(path)
    return None if descendant is None else descendant.get("val", "")


def _get_inherited_value(elements: Iterable[Element], path: str) -> str | None:
    values = (_get_value(element, path) for element in elements)
    return next((value for value in values if value is not None), None)


def _get_vanish(elements: Iterable[Element]) -> bool | None:
    """Return the first `w:vanish` (hidden text) property in `elements`, or None if unset."""
    value = _get_inherited_value(elements, "rPr/vanish")
    return None if value is None else _parse_boolean(value)


def _parse_boolean(value: str) -> bool:
    return value not in ("0", "false", "off")
