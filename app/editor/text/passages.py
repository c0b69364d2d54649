"""Passages, the units of spell checking.

A short paragraph is one passage. A long one is split into sentences, so that a keystroke
invalidates the cached result of only one sentence.
"""

import re
import sys
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise

from PySide6.QtGui import QTextBlock

from ishara.app.editor.text.positions import get_utf16_length

_MAX_PASSAGE_LENGTH = 1000  # code points
_SENTENCE_END = re.compile(r"[.!?؟।]\s+")
_WORD_ALIGNED_CHUNK = re.compile(rf".{{1,{_MAX_PASSAGE_LENGTH}}}(?:\s|$)|\S+", re.DOTALL)


@dataclass(frozen=True)
class Passage:
    text: str
    start: int  # document positions
    end: int


def split_sentences(paragraph: str) -> list[str]:
    boundaries = [0, *(match.end() for match in _SENTENCE_END.finditer(paragraph)), len(paragraph)]
    return [paragraph[start:end] for start, end in pairwise(boundaries) if end > start]


def get_passages(block: QTextBlock, start: int = 0, end: int = sys.maxsize) -> list[Passage]:
    """Return the passages of `block` that overlap the document positions `start` to `end`."""
    return find_passages(block.text(), block.position(), start, end)


def find_passages(paragraph: str, block_start: int, start: int, end: int) -> list[Passage]:
    """Run `get_passages` for a block whose text has already been read."""
    texts, boundaries = _split_paragraph(paragraph)
    start_index = max(bisect_right(boundaries, start - block_start) - 1, 0)
    end_index = min(bisect_left(boundaries, end - block_start), len(texts))
    return [
        Passage(texts[index], block_start + boundaries[index], block_start + boundaries[index + 1])
        for index in range(start_index, end_index)
    ]


@lru_cache(maxsize=64)  # every paint requests the same few paragraphs
def _split_paragraph(paragraph: str) -> tuple[list[str], list[int]]:
    """Return the passage texts, and their boundaries as UTF-16 offsets in `paragraph`."""
    texts = [paragraph] if paragraph else []
    if len(paragraph) > _MAX_PASSAGE_LENGTH:
        texts = []
        for sentence in split_sentences(paragraph):
            is_too_long = len(sentence) > _MAX_PASSAGE_LENGTH
            texts += _WORD_ALIGNED_CHUNK.findall(sentence) if is_too_long else [sentence]
    get_length = len if get_utf16_length(paragraph) == len(paragraph) else get_utf16_length
    return texts, list(accumulate(map(get_length, texts), initial=0))
