"""Find the HTML elements that are hidden or struck out, by markup, inline style or style sheet.

There is no cascade: an element that any rule hides is hidden, even if another rule shows it.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

_HIDDEN_SELECTOR = "[hidden], del, s, strike, datalist, dialog:not([open]), iframe, noembed, title"
_HIDING_VALUES = {
    "display": re.compile("none"),
    "visibility": re.compile("hidden|collapse"),
    "content-visibility": re.compile("hidden"),
    "opacity": re.compile(r"[0.]+%?"),
    "color": re.compile("transparent"),
    "mso-hide": re.compile("all|screen"),
    "text-decoration": re.compile(".*line-through.*"),
    "text-decoration-line": re.compile(".*line-through.*"),
}
ZERO_LENGTH = re.compile(r"[0.]+[a-z%]*")
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_UNCONDITIONAL_GROUP = re.compile(r"@media\s+(?:only\s+)?(?:screen|all)|@layer.*", re.IGNORECASE)


def find_hidden_nodes(page: LexborHTMLParser) -> list[LexborNode]:
    nodes = page.css(_HIDDEN_SELECTOR)
    nodes += [
        node
        for node in page.css("[style]")
        if _has_hiding_declaration(node.attributes["style"] or "")
    ]
    for sheet in page.css("style:not([media=print])"):
        for selector, declarations in _parse_rules(sheet.text()):
            if _has_hiding_declaration(declarations):
                with suppress(SelectolaxError):  # a browser also ignores an invalid selector
                    nodes += page.css(selector)
    # A page that hides itself does so only until its script has run.
    return [node for node in nodes if node.tag not in ("html", "body")]


def parse_declarations(source: str) -> dict[str, str]:
    """Return the properties in `source` and their values, in lower case."""
    pairs = (declaration.partition(":") for declaration in _COMMENT.sub("", source).split(";"))
    return {name.strip().lower(): value.split("!")[0].strip().lower() for name, _, value in pairs}


def _has_hiding_declaration(declarations: str) -> bool:
    style = parse_declarations(declarations)
    if style.get("overflow") == "hidden" and any(
        ZERO_LENGTH.fullmatch(style.get(name, "")) for name in ("height", "max-height", "width")
    ):
        return True
    return any(pattern.fullmatch(style.get(name, "")) for name, pattern in _HIDING_VALUES.items())


def _parse_rules(sheet: str) -> Iterator[tuple[str, str]]:
    """Yield each selector and its declarations, except those of conditional at-rules."""
    preludes: list[str] = []
    segments = re.split("([{}])", _COMMENT.sub("", sheet))
    for text, brace in zip(segments[::2], segments[1::2], strict=False):
        if brace == "{":
            preludes.append(text.rpartition(";")[2].strip())
        elif preludes:
            selector = preludes.pop()
            if all(map(_UNCONDITIONAL_GROUP.fullmatch, preludes)):
                yield selector, text
