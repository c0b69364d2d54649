"""An incremental word count that rescans only the edited paragraphs."""

import re
from collections.abc import Iterator

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QTextDocument

from ishara.app.widgets.incremental_job import IncrementalJob

_WORD_PATTERN = re.compile(r"\w\S*")  # as in word processors, "3.14" and "well-known" count once
_DEBOUNCE_MS = 200
_STALE = -1  # the count of a block that must be rescanned


class WordCounter(QObject):
    changed = Signal()

    def __init__(self, document: QTextDocument) -> None:
        super().__init__(document)
        self.word_count: int | None = None  # None until the first scan completes
        self._document = document
        self._block_counts = [_STALE] * document.blockCount()
        self._job = IncrementalJob(self)
        self._job.start(self._count_stale_blocks())
        document.contentsChange.connect(self._invalidate_blocks)

    def _invalidate_blocks(self, position: int, _removed_length: int, added_length: int) -> None:
        text_length = self._document.characterCount() - 1
        start = self._document.findBlock(min(position, text_length)).blockNumber()
        end = self._document.findBlock(min(position + added_length, text_length)).blockNumber() + 1
        added_block_count = self._document.blockCount() - len(self._block_counts)
        self._block_counts[start : end - added_block_count] = [_STALE] * (end - start)
        self._job.start(self._count_stale_blocks(), _DEBOUNCE_MS)

    def _count_stale_blocks(self) -> Iterator[None]:
        block_index = 0
        for _ in range(self._block_counts.count(_STALE)):
            block_index = self._block_counts.index(_STALE, block_index)
            text = self._document.findBlockByNumber(block_index).text()
            self._block_counts[block_index] = len(_WORD_PATTERN.findall(text))
            yield
        self.word_count = sum(self._block_counts)
        self.changed.emit()
