"""Which paragraphs start inside code, such as a fenced block, so that each can be masked alone.

The index is extended on demand, and an edit truncates it. A keystroke therefore rescans only the
text from its own paragraph to the end of the view.
"""

from bisect import bisect_right
from functools import lru_cache
from itertools import pairwise

from PySide6.QtGui import QTextBlock, QTextDocument

from ishara.app.editor.text.positions import PARAGRAPH_SEPARATOR, get_utf16_length, select_range
from ishara.engine.text.code_masking import MASK, Terminator, detect_block, has_code_sign, mask_line

_LOOKAHEAD_LENGTH = 2048  # UTF-16 units; one scan then serves the next few paragraphs too
_MAX_SEPARATOR_LENGTH = 200  # UTF-16 units; a longer paragraph is neither blank nor a fence

_mask_paragraph = lru_cache(maxsize=128)(mask_line)  # every paint requests the same paragraphs


class CodeIndex:
    def __init__(self, document: QTextDocument) -> None:
        self._document = document
        self._positions = [0]  # the paragraph starts at which the terminator changes
        self._terminators: list[Terminator] = [None]
        self._scanned_position = 0  # the start of the last paragraph whose terminator is known

    def mask_block(self, block: QTextBlock, text: str) -> str:
        """Return `text`, which is that of `block`, with its code masked."""
        terminator = self._get_terminator(block) or detect_block(_get_previous_text(block), text)
        return _mask_paragraph(text, terminator).text

    def starts_in_code(self, block: QTextBlock) -> bool:
        """A pending terminator is not enough: the first unindented line ends an indented block."""
        terminator = self._get_terminator(block)
        return bool(terminator) and self.mask_block(block, block.text())[:1] in ("", MASK)

    def _get_terminator(self, block: QTextBlock) -> Terminator:
        """Return the terminator of the code in which `block` starts, or None."""
        position = block.position()
        if position > self._scanned_position:
            self._scan_paragraphs(position + _LOOKAHEAD_LENGTH)
        return self._terminators[bisect_right(self._positions, position) - 1]

    def invalidate_from(self, position: int) -> None:
        """Call after each edit that starts at `position`."""
        if position < self._scanned_position:
            self._scanned_position = max(self._document.findBlock(position).position(), 0)
            count = bisect_right(self._positions, self._scanned_position)
            del self._positions[count:], self._terminators[count:]

    def _scan_paragraphs(self, position: int) -> None:
        """Extend the index to the paragraph that contains `position`."""
        document, start = self._document, self._scanned_position
        end = document.findBlock(min(position, document.characterCount() - 1)).position()
        text = select_range(document, start, end).selectedText()
        self._scanned_position = end
        text = _get_previous_text(document.findBlock(start)) + PARAGRAPH_SEPARATOR + text
        if not (self._terminators[-1] or has_code_sign(text)):
            return
        for previous_paragraph, paragraph in pairwise(text.split(PARAGRAPH_SEPARATOR)[:-1]):
            terminator = self._terminators[-1] or detect_block(previous_paragraph, paragraph)
            terminator = mask_line(paragraph, terminator).terminator
            start += get_utf16_length(paragraph) + 1
            if terminator != self._terminators[-1]:
                self._positions.append(start)
                self._terminators.append(terminator)


def _get_previous_text(block: QTextBlock) -> str:
    """Return a placeholder for a long paragraph, to avoid copying it at every paint."""
    previous_block = block.previous()
    return previous_block.text() if previous_block.length() <= _MAX_SEPARATOR_LENGTH else MASK
