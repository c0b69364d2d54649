"""The visible text of an RTF file: headers, body, notes and footers, in that order.

striprtf decodes the characters, but ignores formatting. So the source is filtered first: hidden
and deleted text is removed, and control characters mark the tables, list labels and notes.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from striprtf.striprtf import remove_pict_groups, rtf_to_text, specialchars

from ishara.engine.documents.errors import create_corrupt_error
from ishara.engine.documents.marked_text import (
    CELL_END,
    CELL_PARAGRAPH_END,
    PARAGRAPH_END,
    ROW_END,
    combine_surrogate_pairs,
    format_marked_text,
)
from ishara.engine.documents.structure import BULLET
from ishara.engine.storage.decoding import decode_text

_TOKEN = re.compile(
    r"(?:\\\*\s*)?\\(?P<word>[a-zA-Z]{1,32})(?P<argument>-?\d{1,10})? ?"
    r"|\\'[0-9a-fA-F]{2}|\\.|[{}]|[^\\{}]+",
    re.DOTALL,
)
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0a-\x1f]")
_MAX_GROUP_DEPTH = 1000

# A group that is moved or rewritten after decoding lies between one of these and `_GROUP_END`.
_HEADER, _NOTE, _FOOTER, _LABEL, _GROUP_END = "\x01\x02\x03\x04\x05"
_PARAGRAPH_END = "\x0f"  # striprtf drops the "\r" of `PARAGRAPH_END`
_GROUP_STARTS = {
    **dict.fromkeys(("header", "headerl", "headerr", "headerf"), _HEADER),
    **dict.fromkeys(("footer", "footerl", "footerr", "footerf"), _FOOTER),
    **dict.fromkeys(("footnote", "shptxt", "dptxbxtext"), _NOTE),
    **dict.fromkeys(("listtext", "pntext"), _LABEL),
}
_SKIPPED_GROUPS = frozenset({"fldinst", "pict", "objdata", "nonesttables", "shprslt"})
_REPLACEMENTS = {
    "cell": CELL_END,
    "nestcell": CELL_END,
    "row": ROW_END,
    "nesttableprops": ROW_END + r"\*\skipped ",
    "zwnj": "\N{ZERO WIDTH NON-JOINER}",
    "zwj": "\N{ZERO WIDTH JOINER}",
    **dict.fromkeys(("pmartabql", "pmartabqc", "pmartabqr"), "\t"),
    **dict.fromkeys(("pindtabql", "pindtabqc", "pindtabqr"), "\t"),
}


@dataclass(frozen=True)
class _GroupState:
    is_hidden: bool = False
    is_deleted: bool = False
    is_skipped: bool = False  # with all its subgroups, whatever their formatting
    is_in_table: bool = False
    suffix: str = ""  # written where the group ends

    @property
    def is_visible(self) -> bool:
        return not (self.is_hidden or self.is_deleted or self.is_skipped)


def read_rtf(data: bytes, path: Path) -> str:
    if b"}" not in data.rstrip(b"\0 \r\n")[-1:]:
        raise create_corrupt_error(path)
    # RTF is specified as ASCII, except for the binary data of images.
    if rb"\bin" in data:
        source = remove_pict_groups(data.decode("latin-1"))  # type: ignore[no-untyped-call]
    else:
        source = decode_text(data.rstrip(b"\0"), path, replace_invalid=True).text
    text: str = rtf_to_text("".join(_filter_tokens(source)), errors="replace")
    text = combine_surrogate_pairs(text)
    return format_marked_text(_arrange_groups(text.replace(_PARAGRAPH_END, PARAGRAPH_END)))


def _filter_tokens(source: str) -> Iterator[str]:
    stack: list[_GroupState] = []
    state = _GroupState()
    for match in _TOKEN.finditer(source):
        token, word = match[0], match["word"]
        if token in ("\\\n", "\\\r"):
            word = "par"
        if token == "{":
            stack.append(state)
            state = replace(state, suffix="")
            if len(stack) > _MAX_GROUP_DEPTH:
                raise RecursionError
            yield token
        elif token == "}":
            yield state.suffix + token
            state = stack.pop() if stack else state
        elif state.is_skipped:
            continue
        elif word:
            state = _apply_control_word(state, word, match["argument"])
            yield _rewrite_control_word(state, word, token)
        elif state.is_visible or token == r"\*":
            yield _CONTROL_CHARACTERS.sub("", token)


def _apply_control_word(state: _GroupState, word: str, argument: str | None) -> _GroupState:
    match word:
        case "v":
            return replace(state, is_hidden=argument != "0")
        case "deleted":
            return replace(state, is_deleted=argument != "0")
        case "plain":
            return replace(state, is_hidden=False, is_deleted=False)
        case "intbl" | "pard":
            return replace(state, is_in_table=word == "intbl")
    if word in _GROUP_STARTS and state.is_visible:
        return replace(state, suffix=_GROUP_END, is_in_table=False)
    if word in _GROUP_STARTS or word in _SKIPPED_GROUPS:
        return replace(state, is_skipped=True)
    return state


def _rewrite_control_word(state: _GroupState, word: str, token: str) -> str:
    if state.is_skipped:
        return ""
    if word in ("par", "sect", "page"):
        return CELL_PARAGRAPH_END if state.is_in_table else _PARAGRAPH_END
    if word in _REPLACEMENTS or word in _GROUP_STARTS:
        return _REPLACEMENTS.get(word) or _GROUP_STARTS[word]
    if not state.is_visible and (word == "u" or word in specialchars):
        return ""
    return token.rstrip(" ") + " "  # its delimiter may be a token that is removed


def _arrange_groups(text: str) -> str:
    """Turn list labels into markers, and move headers, notes and footers out of the body."""
    stories: dict[str, list[str]] = {_HEADER: [], _NOTE: [], _FOOTER: []}
    stack: list[list[str]] = [[]]  # each open group's start character and text
    for segment in re.split(f"([{_HEADER}-{_GROUP_END}])", text):
        if segment in (*stories, _LABEL):
            stack.append([segment])
        elif segment == _GROUP_END and len(stack) > 1:
            start, *segments = stack.pop()
            if start == _LABEL:
                stack[-1].append(_format_label("".join(segments)))
            else:
                stories[start].append("".join(segments).removesuffix(PARAGRAPH_END))
        else:
            stack[-1].append(segment)
    body = "".join(segment for group in stack for segment in group).removesuffix(PARAGRAPH_END)
    headers, footers = dict.fromkeys(stories[_HEADER]), dict.fromkeys(stories[_FOOTER])
    return PARAGRAPH_END.join([*headers, body, *stories[_NOTE], *footers])


def _format_label(label: str) -> str:
    """Return "2. " for "2)", "1.2. " for "1.2", and a bullet for a label without digits."""
    if numbers := re.findall(r"\d+", label):
        return ".".join(numbers) + ". "
    return BULLET if label.strip() else ""
