"""The ranges that Backspace and Delete remove.

Backspace removes the output of one keystroke, so `কি` becomes `ক`. Delete removes the whole
grapheme cluster that an arrow key skips. When either joins two paragraphs, it does not leave a
direction mark in the middle of the result.
"""

import unicodedata

import regex
from PySide6.QtGui import QTextCursor

from ishara.app.editor.text.direction import get_text_start
from ishara.app.editor.text.positions import get_paragraph_prefix, get_utf16_length, select_range
from ishara.app.editor.view.caret_movement import get_logical_neighbor

_MAX_CLUSTER_LENGTH = 32  # code points
_GRAPHEME_CLUSTER = regex.compile(r"\X")
_EMOJI_CHARACTER = regex.compile(
    r"[\p{Extended_Pictographic}\p{Regional_Indicator}\N{COMBINING ENCLOSING KEYCAP}]"
)
_INSEPARABLE_MARK = regex.compile(r"[\p{Canonical_Combining_Class=Nukta}\p{Variation_Selector}]")


def get_backspace_range(caret: QTextCursor) -> QTextCursor:
    block, end = caret.block(), caret.position()
    if end <= get_text_start(block):
        follows_empty_line = block.position() > 0 and block.previous().length() == 1
        end = block.position() if follows_empty_line else get_text_start(block)
        return select_range(caret.document(), max(block.position() - 1, 0), end)
    length = get_utf16_length(_get_last_character(get_paragraph_prefix(caret)))
    return select_range(caret.document(), end - length, end)


def get_delete_range(caret: QTextCursor) -> QTextCursor:
    block, end = caret.block(), get_logical_neighbor(caret, forward=True)
    if block.length() == 1 and block.next().isValid():
        end = block.next().position()  # remove the empty line, but not the next one's mark
    return select_range(caret.document(), caret.position(), end)


def _get_last_character(text: str) -> str:
    """Return the last letter, mark or emoji of `text`, which may be several code points."""
    cluster: str = _GRAPHEME_CLUSTER.findall(text[-_MAX_CLUSTER_LENGTH:])[-1]
    if _EMOJI_CHARACTER.search(cluster):
        return cluster
    if _INSEPARABLE_MARK.match(cluster[-1]):
        return cluster[-2:]
    for suffix in (cluster[-3:], cluster[-2:]):
        if len(unicodedata.normalize("NFC", suffix)) == 1:  # a decomposed letter: أ, ো, ế
            return suffix
    return cluster[-1]
