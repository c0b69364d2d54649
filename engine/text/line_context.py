"""Check one line of a document without mistaking a hard wrap for the start of a sentence.

A line that starts in lowercase is checked after the last word of the line above. Any other line
depends only on its own text, which keeps cached results valid.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from ishara.engine.results import Mistake
from ishara.engine.text.boundaries import MAX_WORD_LENGTH
from ishara.engine.text.code_masking import MASK

_FIRST_LETTER = re.compile(r"[\W_]{0,16}+(\w)")
_CODE_OPENER = re.compile("[`<~]")


def needs_line_context(line: str) -> bool:
    match = _FIRST_LETTER.match(line)
    return bool(match and match[1].islower())


def get_line_context(previous_line: str) -> str:
    """Return the end of `previous_line` with its line break, or "" if it is blank."""
    runs = previous_line[-MAX_WORD_LENGTH:].split()
    return _CODE_OPENER.sub(MASK, runs[-1]) + "\n" if runs else ""


def check_line(
    checking: Callable[[str], Iterator[Mistake | None]], context: str, line: str
) -> Iterator[Mistake | None]:
    """Run `checking` on `context + line`, and yield only the mistakes of `line`."""
    length = len(context)
    for mistake in checking(context + line):
        if mistake and mistake.start >= length:
            yield replace(mistake, start=mistake.start - length, end=mistake.end - length)
        else:
            yield None
