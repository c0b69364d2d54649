"""Extract the lines of a PDF, remove running headers, join paragraphs and repair the text."""

import re
from bisect import bisect_left
from collections import Counter
from contextlib import closing
from io import BytesIO
from pathlib import Path

import playa
import pypdfium2 as pdfium

from ishara.engine.documents.errors import create_corrupt_error, create_encrypted_error
from ishara.engine.documents.limits import MAX_PAGE_COUNT
from ishara.engine.documents.paragraphs import unwrap_lines
from ishara.engine.documents.pdf.glyphs import (
    INVISIBLE_RENDER_MODE,
    MIN_CELL_GAP_EMS,
    extract_lines_by_position,
)
from ishara.engine.documents.pdf.text_repair import repair_text
from ishara.engine.documents.structure import BULLET
from ishara.engine.errors import IsharaError

_MIN_COLUMN_WIDTH = 35  # characters; shorter lines are a list or a poem
_LINE_END_HYPHEN = re.compile("[\x02\ufffe]")  # PDFium's mark for a hyphen at the end of a line
_COMPLEX_SCRIPT = re.compile(r"[\u0590-\u0dff\ufb1d-\ufefc]")  # from Hebrew to Sinhala
_LINE_HEIGHT_EMS = 1.15  # of a character's loose box, in ems
_GAP = re.compile(r"(?<=\S) +(?=\S)")
_LIST_MARKER = re.compile(r"^(?:[•◦▪‣●○■\uf0a7\uf0b7]\s*|(\d{1,3})[.)](?:\t|(?=[^\W\d])))")
_EDGE_LINE_COUNT = 2  # at the top and at the bottom of a page, where running headers occur
_DIGITS = re.compile(r"\d+")
_MASKED_PAGE_NUMBER = re.compile(r"\W*0\W*")


def read_pdf(data: bytes, path: Path) -> str:
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise create_encrypted_error(path) from error
        raise create_corrupt_error(path) from error
    with closing(document):
        if len(document) > MAX_PAGE_COUNT:
            raise IsharaError(
                "{file} has more than the limit of {pages} pages.", file=path, pages=MAX_PAGE_COUNT
            )
        pages = [_split_lines(text) for text in _extract_page_texts(document)]
    lines = [line for page in _remove_running_headers(pages) for line in page]
    if not lines:
        raise IsharaError("{file} has no text, only pictures. It may be a scan.", file=path)
    lengths = sorted(map(len, lines))
    width = max(lengths[len(lengths) * 4 // 5], _MIN_COLUMN_WIDTH)  # the 80th percentile
    return repair_text(unwrap_lines(lines, width), path)


def _extract_page_texts(document: pdfium.PdfDocument) -> list[str]:
    """Read every page with PDFium, which is fast, and pages in complex scripts again with playa."""
    texts = []
    scan_flags = []
    for page in document:
        with closing(page):
            scan_flags.append(_is_scan(page))
            if not scan_flags[-1]:
                _deactivate_invisible_text(page)
            with closing(page.get_textpage()) as text_page:
                texts.append(_separate_cells(text_page))
    complex_page_indices = [
        index for index, text in enumerate(texts) if _COMPLEX_SCRIPT.search(text)
    ]
    if complex_page_indices:
        # Saving repairs the file structure and removes encryption that only restricts permissions.
        repaired_file = BytesIO()
        document.save(repaired_file, flags=pdfium.raw.FPDF_REMOVE_SECURITY)
        with playa.parse(repaired_file.getvalue()) as playa_document:
            pages = playa_document.pages
            for index in complex_page_indices:
                lines = extract_lines_by_position(pages[index], is_scan=scan_flags[index])
                texts[index] = "\n".join(lines)
    return texts


def _is_scan(page: pdfium.PdfPage) -> bool:
    """Whether images cover half of `page`. The OCR text of a scan is drawn invisibly."""
    width, height = page.get_size()
    bounds = (image.get_bounds() for image in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(area >= width * height / 2)


def _deactivate_invisible_text(page: pdfium.PdfPage) -> None:
    for run in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_TEXT]):
        if pdfium.raw.FPDFTextObj_GetTextRenderMode(run) == INVISIBLE_RENDER_MODE:
            pdfium.raw.FPDFPageObj_SetIsActive(run, False)


def _separate_cells(text_page: pdfium.PdfTextPage) -> str:
    """Return the text of a page, with a tab for each gap that is too wide for a space."""
    text: str = text_page.get_text_range()
    astral_offsets = [offset for offset, character in enumerate(text) if ord(character) > 0xFFFF]

    def get_box(offset: int) -> tuple[float, ...]:
        utf16_offset = offset + bisect_left(astral_offsets, offset)
        index = pdfium.raw.FPDFText_GetCharIndexFromTextIndex(text_page, utf16_offset)
        return tuple(text_page.get_charbox(max(index, 0), loose=True))

    def classify_gap(gap: re.Match[str]) -> str:
        _, bottom, start, top = get_box(gap.start() - 1)
        em_size = (top - bottom) / _LINE_HEIGHT_EMS
        return "\t" if get_box(gap.end())[0] - start > MIN_CELL_GAP_EMS * em_size else gap[0]

    return _GAP.sub(classify_gap, text)


def _split_lines(text: str) -> list[str]:
    lines = _LINE_END_HYPHEN.sub("", text).replace("\r", "\n").split("\n")
    return [_normalize_marker(line.strip()) for line in lines if line.strip()]


def _normalize_marker(line: str) -> str:
    return _LIST_MARKER.sub(lambda match: f"{match[1]}. " if match[1] else BULLET, line)


def _remove_running_headers(pages: list[list[str]]) -> list[list[str]]:
    """Remove page numbers, and headers and footers that recur on a third of the `pages`."""
    page_counts = Counter(
        template
        for lines in pages
        for template in set(
            map(_mask_numbers, lines[:_EDGE_LINE_COUNT] + lines[-_EDGE_LINE_COUNT:])
        )
    )
    min_page_count = max(3, len(pages) / 3)

    def is_running_header(lines: list[str], index: int) -> bool:
        if _EDGE_LINE_COUNT <= index < len(lines) - _EDGE_LINE_COUNT:
            return False
        template = _mask_numbers(lines[index])
        return (
            bool(_MASKED_PAGE_NUMBER.fullmatch(template)) or page_counts[template] >= min_page_count
        )

    return [
        [line for index, line in enumerate(lines) if not is_running_header(lines, index)]
        for lines in pages
    ]


def _mask_numbers(line: str) -> str:
    return _DIGITS.sub("0", line)
