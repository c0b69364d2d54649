"""Word boundaries, in any script.

Marks and joiners belong to the word, so `বাংলায়` and `كَتَبَ` stay whole. Punctuation never does.
A change between Latin and another script ends a word: `وGoogle` is two. So does a visarga that
stands for a colon: `নামঃরহিম`.
"""

import regex

from ishara.engine.text.visarga import LETTER_VISARGA_PATTERN, VISARGA

_JOINERS = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}\N{SOFT HYPHEN}"


def _build_word_pattern(letter: str, *connectors: str) -> str:
    """Match runs of `letter` and marks, joined by an apostrophe or one of the `connectors`."""
    run = rf"[{letter}\p{{M}}{_JOINERS}--{VISARGA}]*"
    connector = "|".join([f"['’]{letter}", *connectors])
    return f"{letter}{run}(?:(?:{connector}){run})*"


WORD = regex.compile(
    _build_word_pattern(r"[\p{L}&&\p{Latin}]")
    + "|"
    + _build_word_pattern(r"[\p{L}--\p{Latin}]", LETTER_VISARGA_PATTERN),
    regex.V1,
)
LINK = regex.compile(
    r"(?:(?:[a-z]{2,10}://|www\.)\S*[\w/]"
    r"|[a-z0-9][\w.+-]{0,63}@\w[\w.-]*\w"
    r"|\B@\w+"
    r"|[a-z0-9][a-z0-9.-]{0,63}\.(?:com|org|net|edu|gov|info|io)\b(?:[/.]\S*[\w/])?)",
    regex.IGNORECASE,
)
NUMBER = regex.compile(r"\d+(?:[.,:/٫٬]\d+)*")

MAX_WORD_LENGTH = 48  # code points, marks included; the models treat anything longer as foreign

_WORD_CHARACTER = regex.compile(rf"[\p{{L}}\p{{M}}'’{_JOINERS}]")
_PARTIAL_LINK = regex.compile(r"://|^www\.|@")
_OPENING_PUNCTUATION = regex.compile(r"(?:[\p{Ps}\p{Pi}\p{Pd}/]|^[\p{Ps}\p{Bidi_Control}]*[\"']?)$")
_CLOSING_PUNCTUATION = regex.compile(rf"[\p{{Pe}}\p{{Pf}}\p{{Terminal_Punctuation}}…{VISARGA}]")


def get_partial_word(text_before: str) -> str:
    """Return the word at the end of `text_before`, as typed, or the empty string.

    It includes a trailing apostrophe or visarga, since the word may continue: `don'`, `শিরঃ`.
    """
    suffix = text_before[-2 * MAX_WORD_LENGTH :].rpartition(" ")[2]
    matches = list(WORD.finditer(suffix))
    if matches and suffix[matches[-1].end() :] in ("", "'", "’", VISARGA):
        return suffix[matches[-1].start() :]
    return ""


def can_suggest_word(text_before: str, partial_word: str) -> bool:
    """Whether a word can follow `text_before`: not inside a link, nor directly after a period."""
    if not text_before or text_before[-1].isspace():
        return True
    suffix = text_before[-2 * MAX_WORD_LENGTH :].split()[-1]
    return not _PARTIAL_LINK.search(suffix) and bool(
        partial_word or _OPENING_PUNCTUATION.search(suffix)
    )


def is_word_boundary(character: str) -> bool:
    return not _WORD_CHARACTER.match(character)


def is_closing_punctuation(text: str) -> bool:
    """Whether `text` starts with punctuation that takes no space before it: `،` `؟` `।` `)`."""
    return bool(_CLOSING_PUNCTUATION.match(text))
