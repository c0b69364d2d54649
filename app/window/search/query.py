"""Text search that is insensitive to Unicode normalization and, optionally, to diacritics.

The text is never normalized, so match offsets need no mapping back. Instead, `SearchQuery`
compiles every letter of the query to an alternation of its equivalent encodings. A loose search
(`ignore_diacritics`) also allows diacritics after every letter, and lets a hamza change or lose
its seat: `مسؤول` becomes `م◌*س◌*(ؤ|ئ|أ|ء|و…)◌*و◌*ل◌*`, which matches `مَسْئُول`.
"""

import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import chain

import regex

from ishara.app.editor.text.positions import Utf16OffsetMap

# Accents, Arabic diacritics, tatweel and joiners. Bengali vowel signs are never ignored.
_IGNORABLE_CHARACTER = (
    r"[\u0300-\u036f\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed\u200c\u200d]"
)
# Accents, madda, hamza and nukta turn the preceding letter into a different one.
_COMPOSING_MARK = r"[\u0300-\u036f\u0653-\u0655\u09bc]"
_WORD_CHARACTER = r"[\p{L}\p{M}\p{N}_]"
# The positions inside a word: "do|n't", "don|'t", "don'|t", "3|.14". A possessive is not one,
# so "Omar" is a whole word in "Omar's". Punctuation at a query's edge needs no boundary.
_WORD_INTERIOR = "|".join(
    rf"(?<={lookbehind})(?={lookahead})"
    for lookbehind, lookahead in (
        (rf"{_WORD_CHARACTER}[\u200c\u200d]*", rf"[\u200c\u200d]*{_WORD_CHARACTER}"),
        (r"\p{L}", r"['’](?![sS]\b)\p{Latin}"),
        (r"\p{Latin}['’]", r"\p{L}"),
        (r"\d", r"[.,٫٬]\d"),
        (r"\d[.,٫٬]", r"\d"),
    )
)
_HAMZAS = "ءأإآؤئ"


@dataclass(frozen=True)
class SearchQuery:
    text: str
    ignore_diacritics: bool = True  # also ignores tatweel and hamza seats
    match_case: bool = False
    whole_words: bool = False

    def find_matches(self, text: str) -> list[tuple[int, int]]:
        """Return the `(start, end)` of every match in `text`, in UTF-16 units."""
        if self.ignore_diacritics and _strip_diacritics(self.text):
            pattern = _build_loose_pattern(self.text)
        else:
            pattern = _build_exact_pattern(self.text)
        if not pattern:
            return []
        if self.whole_words:
            pattern = _build_boundary(self.text[0]) + pattern + _build_boundary(self.text[-1])
        flags = 0 if self.match_case else regex.IGNORECASE
        offsets, matches = Utf16OffsetMap(text), regex.finditer(pattern, text, flags)
        return [(offsets[match.start()], offsets[match.end()]) for match in matches]


def _build_boundary(edge_character: str) -> str:
    return f"(?!{_WORD_INTERIOR})" if regex.match(_WORD_CHARACTER, edge_character) else ""


def _build_exact_pattern(query: str) -> str:
    pattern = "".join(
        _build_alternation(_get_canonical_equivalents(letter)) for letter in _split_letters(query)
    )
    return pattern and f"{pattern}(?!{_COMPOSING_MARK})"


def _build_loose_pattern(query: str) -> str:
    letter_patterns = []
    for letter in filter(_strip_diacritics, _split_letters(query)):
        base_letter = _strip_diacritics(letter)
        variants = {letter, base_letter, *_get_composed_letters().get(base_letter, ())}
        if letter in _HAMZAS:
            variants.update(_HAMZAS)
        letter_patterns.append(f"{_build_alternation(variants)}{_IGNORABLE_CHARACTER}*+")
    return "".join(letter_patterns) + f"(?!{_COMPOSING_MARK})"


def _build_alternation(variants: set[str]) -> str:
    return "(?:" + "|".join(map(regex.escape, sorted(variants, key=len, reverse=True))) + ")"


def _split_letters(query: str) -> list[str]:
    """Split `query` into NFC characters, attaching a nukta, which NFC does not compose."""
    return regex.findall(r".\u09bc?", unicodedata.normalize("NFC", query), regex.DOTALL)


def _get_canonical_equivalents(letter: str) -> set[str]:
    decomposed = unicodedata.normalize("NFD", letter)
    candidates = _get_composed_letters().get(_strip_diacritics(letter), ())
    composed = {other for other in candidates if unicodedata.normalize("NFD", other) == decomposed}
    return {letter, decomposed, *composed}


def _strip_diacritics(text: str) -> str:
    decomposed = unicodedata.normalize("NFD", text)
    return regex.sub(_IGNORABLE_CHARACTER, "", decomposed).replace("ٱ", "ا")


@cache
def _get_composed_letters() -> dict[str, set[str]]:
    """Map every base letter to the precomposed characters built on it: ا to أ إ آ ٱ."""
    letters_by_base = defaultdict(set)
    # Latin-1 through the Indic scripts, then Latin Extended Additional and Greek Extended.
    for letter in map(chr, chain(range(0xC0, 0xE00), range(0x1E00, 0x2000))):
        if unicodedata.decomposition(letter) or letter == "ٱ":
            letters_by_base[_strip_diacritics(letter)].add(letter)
    return dict(letters_by_base)
