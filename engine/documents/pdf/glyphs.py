"""Reconstruct the lines of a PDF page from the positions of its glyphs.

PDFium's text extraction is often wrong for complex scripts: it reverses the ligature in `السلام`
to give `السالم`, and splits words at vowel signs. Positions are reliable. So the glyphs of a line
are sorted from left to right, Arabic diacritics are attached to their base letters, and `bidi`
restores the logical order. The entry point is `extract_lines_by_position`.
"""

import cmath
import logging
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise
from typing import Any

import regex
from playa import Page
from playa.font import Font
from playa.pdftypes import str_value
from playa.utils import decode_text

from ishara.engine.documents.pdf.bidi import convert_to_logical_order
from ishara.engine.documents.structure import REPLACEMENT_CHARACTER

logging.getLogger("playa").addHandler(logging.NullHandler())  # it logs every malformed object

INVISIBLE_RENDER_MODE = 3
MIN_CELL_GAP_EMS = 1.5
_MIN_WORD_GAP_EMS = 0.15
_MAX_OVERPRINT_OFFSET_EMS = 0.06  # some producers simulate bold by drawing each glyph twice
_MAX_BASELINE_OFFSET_EMS = 0.6  # of a glyph from its line
_DIACRITIC_CENTER_EMS = 0.2  # from its origin; a diacritic usually has no advance width

_PRESENTATION_FORM = regex.compile(r"[\ufb00-\ufd3d\ufd50-\ufdf2\ufe70-\ufefc]")
_DIACRITICS = regex.compile(r"[\p{Mn}&&[\u0591-\u08ff]]+", regex.V1)

type _MarkedContent = dict[str, Any]


@dataclass(slots=True)
class _Glyph:
    """A glyph's text, and its geometry in page units."""

    text: str
    left: float
    right: float
    baseline: float
    font_size: float

    @property
    def width(self) -> float:
        return round(self.right - self.left, 2)


def extract_lines_by_position(page: Page, *, is_scan: bool) -> list[str]:
    """Return the lines of `page` in drawing order, which keeps columns separate.

    Invisible glyphs are omitted unless `is_scan` is set: they are then the OCR text layer.
    """
    glyphs = list(_iter_glyph_clusters(page, is_scan))
    _clear_kashidas(glyphs)
    lines: list[list[_Glyph]] = []
    diacritics: list[tuple[_Glyph, int]] = []  # with the number of lines started before each
    for glyph in glyphs:
        if _DIACRITICS.fullmatch(glyph.text):
            diacritics.append((glyph, len(lines)))
        elif lines and _is_on_line(glyph, lines[-1]):
            lines[-1].append(glyph)
        else:
            lines.append([glyph])
    if lines:
        for diacritic, line_count in diacritics:
            _attach_diacritic(diacritic, lines[max(line_count - 1, 0) : line_count + 1])
    return convert_to_logical_order([_get_spaced_texts(line) for line in lines])


def _is_on_line(glyph: _Glyph, line: list[_Glyph]) -> bool:
    return abs(line[0].baseline - glyph.baseline) <= _MAX_BASELINE_OFFSET_EMS * glyph.font_size


def _attach_diacritic(diacritic: _Glyph, adjacent_lines: list[list[_Glyph]]) -> None:
    """Append `diacritic` to the text of the nearest letter in the nearest of `adjacent_lines`."""
    center = diacritic.left + _DIACRITIC_CENTER_EMS * diacritic.font_size

    def get_distance(letter: _Glyph) -> float:
        if letter.text.isspace():
            return float("inf")
        return max(letter.left - center, center - letter.right)

    nearest_line = min(adjacent_lines, key=lambda line: abs(line[0].baseline - diacritic.baseline))
    min(nearest_line, key=get_distance).text += diacritic.text


def _clear_kashidas(glyphs: list[_Glyph]) -> None:
    """Clear the text of the unmapped glyphs that stretch justified Arabic words.

    They are recognized by their width, which is that of unmapped glyphs that overlap each other.
    """
    kashida_widths = {
        glyph.width
        for previous, glyph in pairwise(glyphs)
        if previous.text == glyph.text == REPLACEMENT_CHARACTER
        and 0 < abs(glyph.left - previous.left) <= glyph.width == previous.width
    }
    for glyph in glyphs:
        if glyph.text == REPLACEMENT_CHARACTER and glyph.width in kashida_widths:
            glyph.text = ""


def _iter_glyph_clusters(page: Page, is_scan: bool) -> Iterator[_Glyph]:
    """Yield the glyphs, merging those that share an ActualText, such as a Bengali syllable."""
    for _, group in groupby(_iter_glyphs(page, is_scan), key=lambda pair: id(pair[0])):
        (marked_content, *_), glyphs = zip(*group, strict=True)
        if marked_content is None:
            yield from glyphs
            continue
        base_glyphs = [glyph for glyph in glyphs if glyph.width] or glyphs
        yield _Glyph(
            _normalize_presentation_forms(decode_text(str_value(marked_content["ActualText"]))),
            left=min(glyph.left for glyph in base_glyphs),
            right=max(glyph.right for glyph in base_glyphs),
            baseline=base_glyphs[0].baseline,
            font_size=base_glyphs[0].font_size,
        )


def _iter_glyphs(page: Page, is_scan: bool) -> Iterator[tuple[_MarkedContent | None, _Glyph]]:
    """Yield each glyph after the marked-content properties that hold its ActualText, if any."""
    mapped_texts_by_font: dict[Font, set[str] | None] = {}  # None: the font has no ToUnicode map
    for run in page.texts:
        if run.gstate.render_mode == INVISIBLE_RENDER_MODE and not is_scan:
            continue
        if run.font not in mapped_texts_by_font:
            cmap = getattr(run.font, "tounicode", None)
            mapped_texts_by_font[run.font] = set(cmap.bytes2unicode.values()) if cmap else None
        mapped_texts = mapped_texts_by_font[run.font]
        marked_content = next(
            (section.props for section in run.mcstack if "ActualText" in section.props), None
        )
        font_size = run.size
        # Points are complex numbers, so that one multiplication undoes the rotation of the text.
        inverse_rotation = cmath.rect(1, -cmath.phase(complex(*run.matrix[:2])))
        for glyph in run:
            start = complex(*glyph.origin) * inverse_rotation
            end = start + complex(*glyph.displacement) * inverse_rotation
            is_mapped = glyph.text and (mapped_texts is None or glyph.text in mapped_texts)
            text = (
                _normalize_presentation_forms(glyph.chars) if is_mapped else REPLACEMENT_CHARACTER
            )
            yield marked_content, _Glyph(text, start.real, end.real, start.imag, font_size)


@lru_cache(4096)
def _normalize_presentation_forms(text: str) -> str:
    """Replace presentation forms with letters, without the carrier that NFKC gives a diacritic."""
    return _PRESENTATION_FORM.sub(
        lambda form: unicodedata.normalize("NFKC", form[0]).lstrip(" \N{ARABIC TATWEEL}"), text
    )


def _get_spaced_texts(line: list[_Glyph]) -> list[str]:
    """Return the text of each glyph from left to right, with a space or a tab for each gap."""
    line = sorted(line, key=lambda glyph: glyph.left + glyph.right)
    texts = [line[0].text]
    right_edge = nonspace_right_edge = line[0].right
    for previous, glyph in pairwise(line):
        if not glyph.text.isspace():
            if glyph.left - nonspace_right_edge > MIN_CELL_GAP_EMS * glyph.font_size:
                texts.append("\t")
            nonspace_right_edge = max(nonspace_right_edge, glyph.right)
        if glyph.left - right_edge > _MIN_WORD_GAP_EMS * glyph.font_size:
            texts.append(" ")
        is_overprinted = (
            glyph.text == previous.text
            and glyph.left - previous.left < _MAX_OVERPRINT_OFFSET_EMS * glyph.font_size
        )
        if not is_overprinted and (glyph.width or not glyph.text.isspace()):
            texts.append(glyph.text)
        right_edge = max(right_edge, glyph.right)
    return texts
