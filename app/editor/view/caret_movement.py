"""Caret movement for the Left and Right keys, in visual or logical order.

In `كتب abc هنا` the logical order runs leftward, then rightward, then leftward again. To move as
the arrow points, `get_visual_neighbor` sorts the line's caret positions by x coordinate and steps
to the next. Each position has one coordinate, so each is visited once and the caret cannot cycle.
"""

from PySide6.QtGui import QTextBlock, QTextCursor, QTextLine

from ishara.app.editor.text.direction import get_text_start
from ishara.app.editor.view.layout import ParagraphLayout

MoveOperation = QTextCursor.MoveOperation


def get_visual_neighbor(layout: ParagraphLayout, caret: QTextCursor, rightward: bool) -> int:
    """Return the position drawn next to `caret`, wrapping to the adjacent line at either end."""
    block = caret.block()
    forward = rightward != layout.is_right_to_left(block)
    line = block.layout().lineForTextPosition(caret.positionInBlock())
    positions = _get_visual_positions(layout, block, line)
    if caret.position() not in positions:  # code has set the caret inside a grapheme cluster
        return get_logical_neighbor(caret, forward)
    index = positions.index(caret.position()) + (1 if forward else -1)
    if 0 <= index < len(positions):
        return positions[index]

    line_start = block.position() + line.textStart()
    if not forward:
        adjacent_position = line_start - 1
    elif line.lineNumber() + 1 < block.layout().lineCount():
        adjacent_position = line_start + line.textLength()
    else:
        adjacent_position = max(positions) + 1
    block = caret.document().findBlock(adjacent_position)
    if not block.isValid():
        return caret.position()
    layout.blockBoundingRect(block)  # lays the block out
    line = block.layout().lineForTextPosition(adjacent_position - block.position())
    positions = _get_visual_positions(layout, block, line)
    return positions[0 if forward else -1] if positions else adjacent_position


def get_logical_neighbor(caret: QTextCursor, forward: bool, by_word: bool = False) -> int:
    """Return the adjacent cluster or word boundary in logical order, skipping direction marks."""
    cursor = QTextCursor(caret)
    cursor.clearSelection()
    if forward:
        operation = MoveOperation.NextWord if by_word else MoveOperation.NextCharacter
    else:
        operation = MoveOperation.PreviousWord if by_word else MoveOperation.PreviousCharacter
        if cursor.position() == get_text_start(cursor.block()):
            cursor.movePosition(MoveOperation.StartOfBlock)
    cursor.movePosition(operation)
    return max(cursor.position(), get_text_start(cursor.block()))


def _get_visual_positions(layout: ParagraphLayout, block: QTextBlock, line: QTextLine) -> list[int]:
    """Return the caret positions of `line`, from the leading edge to the trailing edge."""
    text_layout, block_start = block.layout(), block.position()
    first_offset = max(line.textStart(), get_text_start(block) - block_start)
    is_last_line = line.lineNumber() == text_layout.lineCount() - 1
    offsets = range(first_offset, line.textStart() + line.textLength() + is_last_line)
    sign = -1 if layout.is_right_to_left(block) else 1
    valid_offsets = filter(text_layout.isValidCursorPosition, offsets)
    sorted_offsets = sorted(valid_offsets, key=lambda offset: sign * _get_caret_x(line, offset))
    return [block_start + offset for offset in sorted_offsets]


def _get_caret_x(line: QTextLine, offset: int) -> float:
    x: float = line.cursorToX(offset)[0]  # type: ignore[index]
    return x
