"""The suffixes of ordinals, dates and counts: `2nd` is ২য়, and `21she` is ২১শে."""

import unicodedata
from collections.abc import Container

import regex

_TRAILING_NUMBER = regex.compile(r"(?r)(?<!\d)\d{1,9}$")
_ANY_NUMBER = range(10**9)
_ENGLISH = "(?i:st|nd|rd|th)"
_SUFFIX_RULES: tuple[tuple[Container[int], str, str], ...] = (
    ((1, 5, 7, 8, 9, 10), f"{_ENGLISH}|o?mo?", "ম"),
    ((2, 3), f"{_ENGLISH}|[yY]o?", "য়"),
    ((4,), f"{_ENGLISH}|r+tho?", "র্থ"),
    ((6,), f"{_ENGLISH}|(?i:s+h?th?o?)", "ষ্ঠ"),
    (_ANY_NUMBER, f"{_ENGLISH}|(?i:to?mo?)", "তম"),
    ((1,), "(?i:la)", "লা"),
    ((2, 3), "(?i:ra)", "রা"),
    ((4,), "(?i:tha)", "ঠা"),
    (range(5, 19), "(?i:o?i)", "ই"),
    (range(19, 32), "(?i:s+h?e)", "শে"),
    (_ANY_NUMBER, "(?i:ta)", "টা"),
    (_ANY_NUMBER, "(?i:ti)", "টি"),
)
"""The numbers, the typed suffix and the written one. The first matching rule applies."""


def find_number_suffix(text_before: str, typed: str) -> str:
    """Return the suffix that `typed` stands for directly after a number, or ""."""
    if not text_before[-1:].isdecimal() or not (number := _TRAILING_NUMBER.search(text_before)):
        return ""
    for numbers, pattern, suffix in _SUFFIX_RULES:
        if int(number[0]) in numbers and regex.fullmatch(pattern, typed):
            return unicodedata.normalize("NFC", suffix)
    return ""
