"""Adding or removing the diacritics of the selection, or of the whole text, as one undo step.

A long text is processed in the background, and the document changes only when all of it is done.
"""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING

import regex
from PySide6.QtCore import QObject
from PySide6.QtGui import QTextCursor

from ishara.app.editor.controllers.composition import CompositionController
from ishara.app.editor.controllers.scheduling import SCHEDULING
from ishara.app.editor.controllers.status_reporter import StatusReporter
from ishara.app.editor.text.line_endings import insert_unformatted_text
from ishara.app.editor.text.passages import Passage, get_passages
from ishara.app.editor.text.positions import (
    get_utf16_length,
    group_edits,
    iterate_selected_blocks,
    select_range,
)
from ishara.app.editor.view.text_view import TextView
from ishara.app.i18n import tr
from ishara.app.widgets.incremental_job import IncrementalJob

if TYPE_CHECKING:
    from ishara.engine.morphology import Morphology

# The three Quranic signs are letters (Lm), but `remove_diacritics` removes them too.
_MARKS = r"\p{Mn}\N{ARABIC SMALL WAW}\N{ARABIC SMALL YEH}\N{ARABIC SMALL FARSI YEH}"
# A base character with its combining marks. The first match has no base, and is usually empty.
_CLUSTER = regex.compile(rf"(?:^|[^{_MARKS}])[{_MARKS}]*")

type _AlignedCluster = tuple[int, str, str]  # document position, old text, new text


class DiacriticsController(QObject):
    def __init__(
        self, view: TextView, composition: CompositionController, reporter: StatusReporter
    ) -> None:
        super().__init__(view)
        self._view = view
        self._composition = composition
        self._reporter = reporter
        self._job = IncrementalJob(self)
        self._job.failed.connect(reporter.report_error)
        view.document().contentsChange.connect(self._cancel_job)

    @property
    def is_busy(self) -> bool:
        return self._job.is_running

    def add_diacritics(self) -> None:
        self._start_job(lambda text: _load_morphology().diacritize(text))

    def remove_diacritics(self) -> None:
        from ishara.engine.morphology import remove_diacritics

        self._start_job(remove_diacritics)

    def _start_job(self, transform_text: Callable[[str], str]) -> None:
        if not self._view.isReadOnly():
            self._composition.commit_preedit()
            self._reporter.clear_last_error()
            self._job.start(self._transform_selection(transform_text))
            self._job.run_slice(SCHEDULING.diacritics_foreground_seconds)

    def _cancel_job(self) -> None:
        if self._job.is_running:
            self._job.stop()
            self._reporter.post_message(tr("The text changed, so its diacritics were left alone."))

    def _transform_selection(self, transform_text: Callable[[str], str]) -> Iterator[None]:
        cursor = self._view.textCursor()
        if not cursor.hasSelection():
            cursor.select(QTextCursor.SelectionType.Document)
        selection = range(cursor.selectionStart(), cursor.selectionEnd())
        changes = []
        for block in iterate_selected_blocks(cursor):
            # Whole passages are transformed, because a word's diacritics depend on its context.
            for passage in get_passages(block, selection.start, selection.stop):
                if (new_text := transform_text(passage.text)) != passage.text:
                    changes.append((passage, new_text))
                progress = max(passage.start - selection.start, 0) / len(selection)
                self._reporter.post_progress(tr("Diacritics: {done:.0%}", done=progress))
                yield None
        self._job.stop()  # otherwise the edits below would be reported as a cancellation
        self._apply_changes(changes, selection)
        self._reporter.post_message(
            tr("The diacritics are done.") if changes else tr("Nothing to change.")
        )

    def _apply_changes(self, changes: list[tuple[Passage, str]], selection: range) -> None:
        """Apply the parts of `changes` in `selection`, keeping the cursor on the same letters."""
        document, cursor = self._view.document(), self._view.textCursor()
        anchor, position = cursor.anchor(), cursor.position()
        with group_edits(cursor):
            for passage, new_text in reversed(changes):
                clusters = _align_clusters(passage, new_text, selection)
                target = select_range(document, passage.start, passage.end)
                insert_unformatted_text(target, "".join(new for _, _, new in clusters))
                anchor += _get_position_shift(clusters, anchor)
                position += _get_position_shift(clusters, position)
        self._view.setTextCursor(select_range(document, anchor, position))


def _align_clusters(passage: Passage, new_text: str, selection: range) -> list[_AlignedCluster]:
    """Pair the old and new clusters of `passage`. Those outside `selection` keep their text."""
    old_clusters, new_clusters = _CLUSTER.findall(passage.text), _CLUSTER.findall(new_text)
    starts = accumulate(map(get_utf16_length, old_clusters), initial=passage.start)
    return [
        (start, old, new if start in selection else old)
        for start, old, new in zip(starts, old_clusters, new_clusters, strict=False)
    ]


def _get_position_shift(clusters: list[_AlignedCluster], position: int) -> int:
    return sum(len(new) - len(old) for start, old, new in clusters if start < position)


@cache
def _load_morphology() -> Morphology:
    from ishara.engine.morphology import Morphology

    return Morphology("ar")
