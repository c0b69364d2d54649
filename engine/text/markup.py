"""Find the inline markup of Markdown and HTML, and the text that a reader sees in its place.

No file type is needed, because a sign counts only in a complete construct: the underscores of
`_very_` are emphasis, and those of `_private` and `snake_case` are not.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ishara.engine.text.boundaries import is_word_boundary
from ishara.engine.text.code_masking import MASK, TAG_NAME_PATTERN

_INLINE_TAGS = re.compile(
    r"(?i)a|abbr|b|bd[io]|big|cite|del|dfn|em|font|i|ins|mark|q|s|small|span|strike|strong|su[bp]"
    r"|time|u|wbr"
)
_PYTHON_SPECIAL_NAMES = frozenset(dir(type) + dir(int) + dir(list))  # `__init__` is not bold

_MARKUP_SIGN = re.compile(rf"[{MASK}<>&\[*_~]")
_MARKUP = re.compile(
    rf"(?P<tag></?(?P<name>{TAG_NAME_PATTERN}){MASK}*+\s*+/?>)"
    rf"|(?P<code>{MASK}++)"
    r"|(?P<entity>&(?:[A-Za-z][A-Za-z\d]{1,31}|#[0-9]{1,7}|#[Xx][0-9A-Fa-f]{1,6});)"
    r"|(?P<escape>\\[*_~\[\]<>`&])"
    r"|(?P<hidden>^[ \t]*+>++(?=\w)"  # a block quote
    r"|\[\^[^\s\]]{1,40}\]:?"  # a footnote
    rf"|!?\[(?=[^\[\]\n]*+\](?:\({MASK}*+\)|\[[\w -]*+\]))"  # the start of a link, and its end
    rf"|\](?:\({MASK}*+\)|\[[\w -]*+\]))"
    r"|(?P<delimiter>\*++|_++|~~++)"
    r"|(?P<paragraph_end>\n\s*\n)",
    re.MULTILINE,
)


class Markup(NamedTuple):
    start: int
    end: int
    replacement: str
    """One character, or the empty string."""


def find_markup(masked_text: str) -> list[Markup]:
    """Return the markup in the result of `mask_code`, in order and without overlaps."""
    if not _MARKUP_SIGN.search(masked_text):
        return []
    markup: list[Markup] = []
    openers: dict[str, list[range]] = {}  # a stack of unclosed delimiter runs for each sign
    for match in _MARKUP.finditer(masked_text):
        if match.lastgroup == "paragraph_end":
            openers.clear()
        elif match.lastgroup == "delimiter":
            stack = openers.setdefault(match[0][0], [])
            markup += _pair_delimiters(masked_text, range(*match.span()), stack)
        else:
            markup.append(Markup(*match.span(), _get_replacement(match)))
    return sorted(markup)


def _get_replacement(match: re.Match[str]) -> str:
    match match.lastgroup:
        case "tag" if not _INLINE_TAGS.fullmatch(match["name"]):
            previous, following = _get_neighbors(match.string, *match.span())
            is_placeholder = previous == " " and not following.isalnum()  # `Open <file> now.`
            return MASK if is_placeholder else "\n"
        case "code":
            return MASK
        case "entity":
            from html import unescape  # imported on first use, because its table is large

            character = unescape(match[0])
            return character if len(character) == 1 else MASK
        case "escape":
            return match[0][1]
    return ""


def _pair_delimiters(text: str, run: range, openers: list[range]) -> Iterator[Markup]:
    """Yield the delimiters that `run` closes and those that close them. Push any that it opens."""
    previous, following = _get_neighbors(text, run.start, run.stop)
    can_open, can_close = not following.isspace(), not previous.isspace()
    if text[run.start] == "_":  # never inside a word
        can_open = can_open and not _is_word_character(previous)
        can_close = can_close and not _is_word_character(following)
    while can_close and run and openers and _is_emphasis(text, openers[-1], run):
        opener = openers.pop()
        length = min(len(opener), len(run))
        yield Markup(opener.stop - length, opener.stop, "")
        yield Markup(run.start, run.start + length, "")
        run = run[length:]
        if len(opener) > length:
            openers.append(opener[:-length])
    if can_open and run:
        openers.append(run)


def _is_emphasis(text: str, opener: range, closer: range) -> bool:
    """Exclude Python's special names, products such as `x*y*z`, and masked letters: `f*ck`."""
    if text[opener.start : closer.stop] in _PYTHON_SPECIAL_NAMES:
        return False
    neighbors = _get_neighbors(text, opener.start, closer.stop)
    if len(opener) == 1 and all(map(_is_word_character, neighbors)):
        return closer.start - opener.stop > 1 and text.find(" ", opener.stop, closer.start) < 0
    return True


def _get_neighbors(text: str, start: int, end: int) -> tuple[str, str]:
    """Return the characters on either side of the range, or a newline at an end of `text`."""
    return text[start - 1] if start else "\n", text[end : end + 1] or "\n"


def _is_word_character(character: str) -> bool:
    return character.isdigit() or not (character in "'’" or is_word_boundary(character))
