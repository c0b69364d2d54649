"""Convert the glyphs of a line from visual order, left to right, to logical order.

A right-to-left line is reversed, except for the numbers and Latin words in it. Runs are found by
regular expressions over a class string, which has one character per glyph: `R` right-to-left
letter, `L` left-to-right letter, `D` digit, `.` number separator, `T` tab between two cells (it
ends every run), and a space for anything else.
"""

from functools import lru_cache

import regex

_BIDI_CLASS = regex.compile(
    r"(?P<R>[\p{Bidi_Class=R}\p{Bidi_Class=AL}])|(?P<D>\d)|(?P<L>[\p{L}\p{M}])"
    r"|(?P<S>[-.,:/٫٬])|(?P<T>\t)"
)
_LTR_RUN = regex.compile(r"L(?:[^RT]*L)?(?:[ .]?D+(?:\.D+)*)?|D+(?:\.D+)*(?:L[^RT]*L|L)?")
_RTL_RUN = regex.compile(r"R(?:[^LT]*R)?")
_MIRRORED_OPENING_BRACKET = regex.compile(r"(?<!\S)[)\]»](?=\w)")
_MIRRORED_CLOSING_BRACKET = regex.compile(r"(?<=\S)[(\[«](?!\w)")
_MIRROR_TABLE = str.maketrans("()[]«»", ")(][»«")


def convert_to_logical_order(lines: list[list[str]]) -> list[str]:
    """Return the text of each of a page's `lines`, which list the texts of their glyphs.

    The letters within a ligature glyph are already in logical order.
    """
    line_classes = ["".join(map(_get_bidi_class, line)) for line in lines]
    is_page_rtl = sum(classes.count("R") - classes.count("L") for classes in line_classes) > 0
    return [
        _reorder_line(line, classes, is_page_rtl)
        for line, classes in zip(lines, line_classes, strict=True)
    ]


@lru_cache(4096)
def _get_bidi_class(glyph_text: str) -> str:
    match = _BIDI_CLASS.match(glyph_text)
    return (match.lastgroup or " ").replace("S", ".") if match else " "


def _reorder_line(glyph_texts: list[str], classes: str, is_page_rtl: bool) -> str:
    letter_classes = classes.strip(" .DT")
    has_rtl = "R" in classes
    if has_rtl and (is_page_rtl or letter_classes[0] == letter_classes[-1] == "R"):
        reordered = _reverse_rtl_run(glyph_texts, classes)
    else:
        reordered = glyph_texts.copy()
        for run in _RTL_RUN.finditer(classes):
            span = slice(*run.span())
            reordered[span] = _reverse_rtl_run(glyph_texts[span], run[0])
    line = "".join(reordered)
    if has_rtl:  # some producers store the shape of a mirrored bracket, others its code point
        for pattern in (_MIRRORED_OPENING_BRACKET, _MIRRORED_CLOSING_BRACKET):
            line = pattern.sub(lambda bracket: bracket[0].translate(_MIRROR_TABLE), line)
    return "\t".join(" ".join(cell.split()) for cell in line.strip().split("\t"))


def _reverse_rtl_run(glyph_texts: list[str], classes: str) -> list[str]:
    """Reverse `glyph_texts`, preserving the order within embedded left-to-right runs."""
    reordered = glyph_texts.copy()
    for run in _LTR_RUN.finditer(classes):
        span = slice(*run.span())
        reordered[span] = reversed(glyph_texts[span])
    return reordered[::-1]
