"""Detect Bengali in the legacy Bijoy encoding, which maps its letters to Latin code points.

`আমি বাংলায় গান গাই` is stored as `Avwg evsjvq Mvb MvB`. The most frequent vowel signs identify
it: `া` is `v`, which rarely precedes a consonant in a Latin-script language, `ি` is a `w` that
may begin a word, and `ে` is `†` or `‡`. Capitals also occur in the middle of words.
"""

from typing import NamedTuple

import regex

_LATIN_WORD = regex.compile(r"\S*[A-Za-z]\S*")
_BIJOY_PATTERN = regex.compile(
    r"[†‡ˆ‰©¨ª¯¤¶¦][A-Za-z`_]|[A-Za-z][†‡ˆ‰¨ª¯¤¶¦]"
    r"|[B-DF-HJ-NP-TV-Zbcfghjkmpqw`_]v|v[A-Zbcfghjmpqw`_]|^Av[^aeiouy]"
    r"|^w[A-Zbcfgjkmnpqv`]|[A-Zbcfgjmpq]w[A-Zbcfgjkmnpq`]"
)
_LINK_OR_IDENTIFIER = regex.compile(r"[/=@]|[a-z]{3}[A-Z_][a-z]{3}|\w\.\w\w")

# Untuned thresholds.
_MIN_MATCH_FRACTION = 0.3  # of a line's Latin words
_MIN_MATCH_COUNT = 2
_MAX_HEADING_WORD_COUNT = 3


class _Line(NamedTuple):
    text: str
    word_count: int  # of words with a Latin letter
    match_count: int  # of words that look like Bijoy

    @property
    def is_bijoy(self) -> bool:
        return self.match_count >= max(_MIN_MATCH_COUNT, _MIN_MATCH_FRACTION * self.word_count)

    @property
    def can_be_bijoy(self) -> bool:
        return self.match_count > 0 or 0 < self.word_count <= _MAX_HEADING_WORD_COUNT


def remove_bijoy_lines(text: str) -> tuple[str, int]:
    """Return `text` without its Bijoy lines, and the number of words removed."""
    lines = list(map(_analyze_line, text.split("\n")))
    bijoy_word_count = sum(line.word_count for line in lines if line.is_bijoy)
    if not bijoy_word_count:
        return text, 0
    # In a document that is mostly Bijoy, a heading or a short line needs less evidence.
    is_mostly_bijoy = bijoy_word_count > sum(line.word_count for line in lines) / 2
    kept_lines, removed_count = [], 0
    for line in lines:
        if line.is_bijoy or (is_mostly_bijoy and line.can_be_bijoy):
            removed_count += line.word_count
        else:
            kept_lines.append(line.text)
    return "\n".join(kept_lines), removed_count


def _analyze_line(text: str) -> _Line:
    words = [word for word in text.split() if _LATIN_WORD.match(word)]
    match_count = sum(
        1 for word in words if _BIJOY_PATTERN.search(word) and not _LINK_OR_IDENTIFIER.search(word)
    )
    return _Line(text, len(words), match_count)
