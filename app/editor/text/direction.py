"""The base direction of paragraphs. A direction is a bool: True means right to left.

The first letter decides, and a paragraph without letters inherits the previous one's direction. A
manual override is a leading direction mark, so it survives in plain text and in other programs.
"""

from collections.abc import Iterable, Iterator
from itertools import islice

import regex
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextBlock, QTextCursor

from ishara.app.editor.text.positions import (
    group_edits,
    iterate_blocks,
    iterate_selected_blocks,
    select_range,
)

_LEFT_TO_RIGHT_MARK = "\N{LEFT-TO-RIGHT MARK}"
_RIGHT_TO_LEFT_MARK = "\N{RIGHT-TO-LEFT MARK}"
_DIRECTION_MARKS = (_LEFT_TO_RIGHT_MARK, _RIGHT_TO_LEFT_MARK)

_MAX_INHERITANCE_DISTANCE = 5000  # consecutive paragraphs without letters
# Not every strong character: Bengali digits are strong, but numbers should inherit the direction.
_DIRECTIONAL_CHARACTER = regex.compile(
    rf"[\p{{L}}{_LEFT_TO_RIGHT_MARK}{_RIGHT_TO_LEFT_MARK}\N{{ARABIC LETTER MARK}}]"
)
_RIGHT_TO_LEFT_CHARACTER = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")


def detect_direction(text: str) -> bool | None:
    """Return the direction of the first letter or direction mark, or None if there is neither."""
    match = _DIRECTIONAL_CHARACTER.search(text)
    return bool(_RIGHT_TO_LEFT_CHARACTER.match(match[0])) if match else None


def resolve_paragraph_directions(
    paragraphs: Iterable[str], starts_right_to_left: bool = False
) -> Iterator[bool]:
    """Yield each paragraph's direction. `starts_right_to_left` applies before the first letter."""
    is_right_to_left = starts_right_to_left
    for paragraph in paragraphs:
        if (direction := detect_direction(paragraph)) is not None:
            is_right_to_left = direction
        yield is_right_to_left


def resolve_block_direction(block: QTextBlock, text: str, starts_right_to_left: bool) -> bool:
    """Return the direction in which to lay out `block`, whose content is `text`."""
    if (direction := detect_direction(text)) is not None:
        return direction
    previous_blocks = iterate_blocks(block.previous(), forward=False)
    for previous_block in islice(previous_blocks, _MAX_INHERITANCE_DISTANCE):
        direction = get_layout_direction(previous_block)
        if direction is None:
            direction = detect_direction(previous_block.text())
        if direction is not None:
            return direction
    return starts_right_to_left


def get_layout_direction(block: QTextBlock) -> bool | None:
    """Return the direction of the block's current layout, or None if it is not laid out."""
    layout = block.layout()
    if not layout.lineCount():
        return None
    return layout.textOption().textDirection() == Qt.LayoutDirection.RightToLeft


def invalidate_dependent_layouts(block: QTextBlock) -> None:
    """Clear the layouts of the paragraphs that inherit their direction from `block`."""
    for next_block in islice(iterate_blocks(block.next()), _MAX_INHERITANCE_DISTANCE):
        if detect_direction(next_block.text()) is not None:
            break
        next_block.clearLayout()


def get_text_start(block: QTextBlock) -> int:
    """Return the block's first valid caret position, which is after its direction mark if any."""
    start = block.position()
    return start + (block.document().characterAt(start) in _DIRECTION_MARKS)


def override_direction(selection: QTextCursor, direction: bool | None) -> None:
    """Set the direction of the selected paragraphs, or remove the override if it is None.

    No mark is inserted in a paragraph whose first letter already has `direction`.
    """
    mark = _RIGHT_TO_LEFT_MARK if direction else _LEFT_TO_RIGHT_MARK
    with group_edits(QTextCursor(selection)):
        for block in iterate_selected_blocks(selection):
            old_mark = select_range(block.document(), block.position(), get_text_start(block))
            natural_direction = detect_direction(block.text().removeprefix(old_mark.selectedText()))
            if direction in (None, natural_direction):
                old_mark.removeSelectedText()
            elif old_mark.selectedText() != mark:
                old_mark.insertText(mark)
