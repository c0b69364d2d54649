"""Export of plain text to docx.

Word does not infer text direction, so every paragraph and every run declares its own. The
right-to-left paragraph `مرحبا Google Docs.` has three runs: `مرحبا `, `Google Docs` and `.`.

python-docx is imported inside the functions, because the window imports this module at startup.
"""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from io import BytesIO
from typing import TYPE_CHECKING, cast

import regex

if TYPE_CHECKING:
    from docx.document import Document
    from docx.oxml.text.paragraph import CT_P
    from docx.oxml.text.run import CT_R

_INVALID_XML_CHARACTER = regex.compile(r"[\x00-\x08\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CONTROL_CHARACTER = regex.compile("([\t\f\v\N{LINE SEPARATOR}])")
_STRONG_RTL, _STRONG_LTR = r"\p{Bidi_Class=R}\p{Bidi_Class=AL}", r"\p{Bidi_Class=L}"
# A run extends from its first strong character to its last one, or to a mark or digit after it.
_LTR_RUN = regex.compile(rf"([{_STRONG_LTR}](?:[^{_STRONG_RTL}]*[{_STRONG_LTR}\p{{M}}\d])?)")
_RTL_RUN = regex.compile(rf"([{_STRONG_RTL}](?:[^{_STRONG_LTR}]*[{_STRONG_RTL}\p{{M}}\d])?)")


def render_docx(paragraphs: Iterable[tuple[str, bool]], font_size_points: float) -> bytes:
    """Return a docx file of `paragraphs`, which are (text, is_right_to_left) pairs."""
    document = _create_empty_document()
    # Copying a prototype is several times faster than formatting each element with python-docx.
    paragraph_prototypes = {is_rtl: _create_paragraph(is_rtl) for is_rtl in (False, True)}
    run_prototypes = {is_rtl: _create_run(is_rtl, font_size_points) for is_rtl in (False, True)}
    body = document.element.body
    for text, is_paragraph_rtl in paragraphs:
        paragraph = deepcopy(paragraph_prototypes[is_paragraph_rtl])
        for run_text, is_run_rtl in _split_directional_runs(text, is_paragraph_rtl):
            run = deepcopy(run_prototypes[is_run_rtl])
            _append_text(run, run_text)
            paragraph.append(run)
        body.append(paragraph)
    stream = BytesIO()
    document.save(stream)
    return stream.getvalue()


def _split_directional_runs(text: str, is_paragraph_rtl: bool) -> Iterator[tuple[str, bool]]:
    """Yield the text of each run and whether it is right-to-left."""
    opposite_run = _LTR_RUN if is_paragraph_rtl else _RTL_RUN
    for index, run_text in enumerate(opposite_run.split(_INVALID_XML_CHARACTER.sub("", text))):
        is_opposite = index % 2 == 1  # `split` returns the matches at odd indices
        if run_text:
            yield run_text, is_paragraph_rtl != is_opposite


def _create_empty_document() -> Document:
    """Return a document that consists of an empty body.

    `docx.Document()` would load a template, with its author, dates, thumbnail and page size.
    """
    from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
    from docx.opc.packuri import PackURI
    from docx.oxml.parser import OxmlElement
    from docx.package import Package
    from docx.parts.document import DocumentPart

    root = OxmlElement("w:document")
    root.append(OxmlElement("w:body"))
    package = Package()
    part = DocumentPart(
        PackURI("/word/document.xml"), CONTENT_TYPE.WML_DOCUMENT_MAIN, root, package
    )
    package.relate_to(part, RELATIONSHIP_TYPE.OFFICE_DOCUMENT)
    return cast("Document", part.document)


def _create_paragraph(is_rtl: bool) -> CT_P:
    from docx.oxml.parser import OxmlElement

    paragraph = cast("CT_P", OxmlElement("w:p"))
    if is_rtl:
        paragraph.get_or_add_pPr().append(OxmlElement("w:bidi"))
    return paragraph


def _create_run(is_rtl: bool, font_size_points: float) -> CT_R:
    from docx.oxml.ns import qn
    from docx.oxml.parser import OxmlElement

    run = cast("CT_R", OxmlElement("w:r"))
    properties = run.get_or_add_rPr()
    for tag in ("w:sz", "w:szCs"):  # in half points; the second applies to complex scripts
        properties.append(OxmlElement(tag, {qn("w:val"): f"{2 * font_size_points:.0f}"}))
    if is_rtl:
        properties.append(OxmlElement("w:rtl"))
    return run


def _append_text(run: CT_R, text: str) -> None:
    for segment in filter(None, _CONTROL_CHARACTER.split(text)):
        match segment:
            case "\t":
                run.add_tab()
            case "\f":
                run.add_br().type = "page"
            case "\v" | "\N{LINE SEPARATOR}":
                run.add_br()
            case _:
                run.add_t(segment)
