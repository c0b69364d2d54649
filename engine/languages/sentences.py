"""Periods that do not end a sentence: `Dr. Smith`, `e.g. apples`, `د. أحمد`, `ডা. করিম`.

Such a period keeps its token, since the models were trained on it. The lists of all languages apply
everywhere, because one text may mix languages.
"""

import regex

from ishara.engine.languages.registry import ABBREVIATIONS, TITLES

_MAX_SUFFIX_LENGTH = 24
_LAST_ABBREVIATION = regex.compile(
    r"(?<![\p{L}\p{M}'’.])(?:(?P<dotted>(?:(?:\p{L}\p{M}*){1,2}\.)+\p{L}\p{M}*)|(?P<word>[\p{L}\p{M}]+))"
    r"\.[\p{Zs}\t\p{Ps}\p{Pi}\"'*]*\Z"
)


def ends_with_abbreviation(text: str) -> bool:
    """Return whether `text` ends with an abbreviation, ignoring spaces and opening quotes."""
    match = _match_last_abbreviation(text)
    return bool(match and (match["dotted"] or match["word"].lower() in ABBREVIATIONS))


def ends_with_title(text: str) -> bool:
    """Return whether `text` ends with an abbreviated title, so that a name follows."""
    match = _match_last_abbreviation(text)
    return bool(match and match["word"] and match["word"].lower() in TITLES)


def _match_last_abbreviation(text: str) -> regex.Match[str] | None:
    return _LAST_ABBREVIATION.search(text, max(len(text) - _MAX_SUFFIX_LENGTH, 0))
