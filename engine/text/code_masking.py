"""Mask the code in Markdown and HTML, line by line and without changing any offset.

    Run `mkdir`, see [this](a/b.md).   →   Run ■■■■■■■, see [this](■■■■■■).

Code is a fenced or indented block, front matter, a code span, a comment, a script, style or code
element, a tag's attributes, or a link's target. A line depends only on the previous line and the
`Terminator` that it left pending, so an editor can mask one paragraph. Masking is idempotent.
`Prose` removes the remaining markup.
"""

import re
from itertools import pairwise
from operator import add
from typing import NamedTuple

from ishara.engine.results import Mistake

MASK = "\N{OBJECT REPLACEMENT CHARACTER}"
TAG_NAME_PATTERN = r"[A-Za-z][\w:-]{0,40}+"

type Terminator = re.Pattern[str] | None
"""The pattern that ends the code in which a line starts. None outside code."""

_BLANK_LINE = r"^\s*$"
_CONTAINER_PREFIX = r"^[\s>]*+(?:[-*+]\s++|\d+[.)]\s++)?"  # of a block quote or a list item
_ATTRIBUTE = r"""\s++[A-Za-z_:@][\w:.-]*+(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s"'<>]++))?"""
_LINK_TITLE = r"""(?:\s++(?:"[^"]*+"|'[^']*+'))?"""
_TAG_END = re.compile(rf">|{_BLANK_LINE}")
_CODE_START = re.compile("[`<(]")
_MAX_LEADING_LENGTH = 400  # code points
_LEADING_TAGS = re.compile(r"\s*+(?:<[^<>]*+>\s*+)*+")
_UNFINISHED_CODE = re.compile(  # in a masked line; 4 spaces indent a Markdown code block
    rf"^ {{4}}|(?<![A-Za-z])`|<{TAG_NAME_PATTERN}[^<>]*$|\]\(\S*$|{MASK}$"
)

_FRONT_MATTER_FENCE = re.compile(r"\N{BYTE ORDER MARK}?(?:---|\+\+\+)\s*")
_FRONT_MATTER_KEY = re.compile(r"[a-z_][\w.-]*+(?::| *=)")
_FRONT_MATTER_END = re.compile(r"^(?![\w.-]++(?::| *=)|- |\[[\w.]++\]\s*$|\s|$)")
_NESTED_MARKUP = r"\s*+(?:[<>]|[-*+]\s|\d+[.)]\s)"  # a tag, a block quote or a list item
# Plain text is indented too, so code must be short, and neither start nor end like a sentence.
_INDENTED_CODE = re.compile(
    rf"(?!{_NESTED_MARKUP}|.*{MASK}|.{{120}}|.*\w[.?!][\"')*_]*\s*$) {{4}}\s*+"
    r"""(?!["'(\[*_]*+(?:[^!-~]|[A-Z][a-z']*+[ ,])(?!.*(?: = |[;{]\s*$)))\S"""
)
_INDENTED_CODE_END = re.compile(rf"^(?= {{0,3}}\S|\s*$|{_NESTED_MARKUP})")

# The name of a group says how its end is found. A longer row of tildes is a rule in plain text.
_CODE = re.compile(
    rf"(?P<fence>{_CONTAINER_PREFIX}(?P<marker>```++(?!.*`)|~{{3,4}}+(?!.*~)))"
    r"|(?P<complete>"
    r"(?<![`\\])(?<![A-Za-z](?=`(?:[a-z]|ll|re|ve)\b))(?P<ticks>`++).+?(?<!`)(?P=ticks)(?!`)"
    rf"|^\s*+\[[^\]^]++\]:\s*+[^\s/.#]*+[/.#]\S*+{_LINK_TITLE}\s*$"  # a link reference definition
    rf"|(?<=\]\()(?:<[^<>]*+>|(?:[^\s()]|\([^\s()]*+\))++){_LINK_TITLE}(?=\))"
    r"|<[?!][A-Za-z][^<>]*+>)"
    r"|(?P<comment><!--)"
    r"|(?P<element><(?P<name>(?i:script|style|pre|code|kbd|samp|tt|var|math))(?=[\s>]|$))"
    rf"|<{TAG_NAME_PATTERN}(?P<attributes>(?:{_ATTRIBUTE})++)\s*+/?>"
    rf"|(?P<open_tag>(?:^\s*+<{TAG_NAME_PATTERN}|<{TAG_NAME_PATTERN}(?=[^<>]*=))"
    rf"""(?:{_ATTRIBUTE})*+(?:="[^"]*+)?\s*$)"""
)


class MaskedLine(NamedTuple):
    text: str
    terminator: Terminator
    """The argument for the next line."""


def has_code_sign(text: str) -> bool:
    """A fast test. If it is False, no code starts in `text`."""
    return any(sign in text for sign in ("`", "<", "]", "~", "    ", "---", "+++"))


def mask_code(text: str) -> str:
    """Return `text` with `MASK` in place of each character of code."""
    if not has_code_sign(text):
        return text
    lines, terminator = [], None
    for previous_line, line in pairwise(["", *text.split("\n")]):
        line, terminator = mask_line(line, terminator or detect_block(previous_line, line))
        lines.append(line)
    return "\n".join(lines)


def detect_block(previous_line: str, line: str) -> Terminator:
    """Return the terminator of the indented code or the front matter that `line` starts, if any."""
    if not previous_line or previous_line.isspace():
        return _INDENTED_CODE_END if line[:4] == "    " and _INDENTED_CODE.match(line) else None
    is_front_matter = _FRONT_MATTER_FENCE.fullmatch(previous_line) and _FRONT_MATTER_KEY.match(line)
    return _FRONT_MATTER_END if is_front_matter else None


def mask_line(line: str, terminator: Terminator = None) -> MaskedLine:
    """Mask one line. `terminator` is from the previous line's result, or from `detect_block`."""
    if terminator is None and not has_code_sign(line):
        return MaskedLine(line, None)
    masked_parts: list[str] = []
    offset = 0
    while True:
        start = end = offset
        if terminator is None:
            if not (match := _search_code(line, offset)):
                return MaskedLine("".join(masked_parts) + line[offset:], None)
            start, end = match.span(match.lastgroup or 0)
            terminator = _create_terminator(match)
        if terminator:
            if not (match := terminator.search(line, end)):
                masked_parts += line[offset:start], MASK * (len(line) - start)
                return MaskedLine("".join(masked_parts), terminator)
            end, terminator = match.end(), None
        masked_parts += line[offset:start], MASK * (end - start)
        offset = end


def ends_in_code(text: str) -> bool:
    """Whether the end of `text` is code, or will be once the user has closed a span or a tag."""
    return bool(_UNFINISHED_CODE.search(mask_code(text).rpartition("\n")[2]))


def unmask_fixes(mistake: Mistake, masked_text: str, text: str) -> tuple[str, ...]:
    """Return the fixes of a `mistake` in `masked_text`, with the code that they span restored."""
    start, end = mistake.start, mistake.end
    if MASK not in masked_text[start:end]:
        return mistake.fixes
    code = [text[offset] for offset in range(start, end) if masked_text[offset] == MASK]
    return tuple(
        "".join(map(add, fix.split(MASK), [*code, ""], strict=True))
        for fix in mistake.fixes
        if fix.count(MASK) == len(code)
    )


def _search_code(line: str, offset: int) -> re.Match[str] | None:
    """Like `_CODE.search`, which is 20 times slower because it tries every offset."""
    if not offset and (match := _CODE.match(line)):
        return match
    for sign in _CODE_START.finditer(line, offset):
        if match := _CODE.match(line, sign.end() if sign[0] == "(" else sign.start()):
            return match
    return None


def _create_terminator(opening: re.Match[str]) -> Terminator:
    if opening["fence"]:
        return re.compile(rf"^[\s>]*{opening['marker']}+\s*$")
    if opening["open_tag"]:
        return _TAG_END
    if not (opening["comment"] or opening["element"]):
        return None
    pattern = "-->" if opening["comment"] else rf"(?i:</{opening['name']}\s*>)"
    # Inside a sentence, the tag may be only mentioned. It must not hide the rest of the document.
    start = opening.start()
    starts_block = start <= _MAX_LEADING_LENGTH and _LEADING_TAGS.fullmatch(
        opening.string, 0, start
    )
    return re.compile(pattern if starts_block else f"{pattern}|{_BLANK_LINE}")
