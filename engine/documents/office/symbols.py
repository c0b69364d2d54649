"""Characters of the symbol fonts, which Word stores by glyph index."""

from playa.encodingdb import cid2unicode_from_encoding
from playa.encodings import SYMBOL_BUILTIN_ENCODING

from ishara.engine.documents.structure import REPLACEMENT_CHARACTER

_PRIVATE_USE_PAGE = 0xF0  # Word adds 0xF000 to the glyph index
_FONT_ENCODINGS = {
    # Adobe's glyph list maps these three Greek letters to technical signs.
    "symbol": cid2unicode_from_encoding(SYMBOL_BUILTIN_ENCODING)
    | {0x44: "Δ", 0x57: "Ω", 0x6D: "μ"},
    "wingdings": dict(
        zip(
            b"(*JKLlno\x9f\xa7\xa8\xd8\xdf\xe0\xe1\xe2\xe7\xe8\xfb\xfc\xfd\xfe",
            "☎✉☺😐☹●■□•▪☐➢←→↑↓⬅➔✗✓☒☑",
            strict=True,
        )
    ),
}


def decode_symbol(font: str, code: int) -> str:
    """Return the character at `code` in `font`, or U+FFFD if it has no known equivalent."""
    page, glyph_index = divmod(code, 256)
    if font.lower() in _FONT_ENCODINGS and page in (0, _PRIVATE_USE_PAGE):
        return _FONT_ENCODINGS[font.lower()].get(glyph_index, REPLACEMENT_CHARACTER)
    return REPLACEMENT_CHARACTER if page == _PRIVATE_USE_PAGE else chr(code)
