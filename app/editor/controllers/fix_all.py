"""Fix all: checks every occurrence of a misspelled word, then fixes them as one undo step.

Only occurrences that exist at the start are candidates, so a word being typed is never changed.
"""

import re
from collections.abc import Iterator
from typing import override

from PySide6.QtCore import QObject
from PySide6.QtGui import QTextCursor

from ishara.app.editor.controllers.fix_job import FixJob, FixJobContext
from ishara.app.editor.text.positions import Utf16OffsetMap, group_edits, select_range
from ishara.app.i18n import tr


class FixAllJob(FixJob):
    """A job that starts when constructed, and deletes itself when it ends."""

    def __init__(self, word: str, fix: str, context: FixJobContext, parent: QObject) -> None:
        super().__init__(context, parent)
        self._word = word
        self._fix = fix
        self._anchors = self._create_anchors()
        self.start(self._fix_occurrences())

    @override
    def stop(self) -> None:
        self._anchors = []  # Qt updates every live cursor at every edit
        self.close_job()

    def _create_anchors(self) -> list[QTextCursor]:
        """Return a cursor at the start of each occurrence, which tracks it through edits."""
        text = self._document.toRawText()
        offsets = Utf16OffsetMap(text)
        starts = [offsets[match.start()] for match in re.finditer(re.escape(self._word), text)]
        with group_edits(QTextCursor(self._document)):  # here, positioning a cursor needs no layout
            return [select_range(self._document, start, start) for start in starts]

    @override
    def _restart_search(self) -> Iterator[None]:
        if self._document.isRedoAvailable():  # an edit now would discard the redo history
            self._context.reporter.post_message(tr("Fix all was cancelled."))
        else:
            yield from self._fix_occurrences()

    def _fix_occurrences(self) -> Iterator[None]:
        """Fix only the occurrences that are mistakes: the word may be correct in other contexts."""
        candidate_starts = {anchor.position() for anchor in self._anchors}
        fixes, checked_end = [], 0
        for index, position in enumerate(sorted(candidate_starts)):
            if position < checked_end:
                continue
            progress = index / len(candidate_starts)
            self._context.reporter.post_progress(tr("Fix all: {done:.0%}", done=progress))
            block = self._document.findBlock(position)
            for passage in self._context.checker.get_passages(block, position, position + 1):
                for mistake in (yield from self._find_mistakes(passage)):
                    is_candidate = mistake.word == self._word and mistake.start in candidate_starts
                    if is_candidate and not mistake.is_grammar:
                        fixes.append((mistake, self._fix))
                checked_end = passage.end
        self._anchors = []
        self._apply_fixes(fixes)
