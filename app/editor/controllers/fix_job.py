"""The base of the commands that check a document between keystrokes, then fix it in one step."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QObject

from ishara.app.editor.controllers.background_checker import BackgroundChecker, MaskedPassage
from ishara.app.editor.controllers.mistakes import MistakeRange
from ishara.app.editor.controllers.scheduling import SCHEDULING
from ishara.app.editor.controllers.status_reporter import StatusReporter
from ishara.app.editor.controllers.text_input import TextInputController
from ishara.app.editor.view.text_view import TextView
from ishara.app.i18n import tr
from ishara.app.widgets.incremental_job import IncrementalJob


@dataclass(frozen=True)
class FixJobContext:
    view: TextView
    text_input: TextInputController
    checker: BackgroundChecker
    reporter: StatusReporter


class FixJob(IncrementalJob):
    """An edit restarts the job, which is cheap because `BackgroundChecker` caches by text."""

    def __init__(self, context: FixJobContext, parent: QObject) -> None:
        super().__init__(parent)
        self._context = context
        self._document = context.view.document()
        self._is_closed = False
        self.failed.connect(context.reporter.report_error)
        self._document.contentsChange.connect(self._handle_edit)

    def close_job(self) -> None:
        """Stop, ignore later edits, and delete the job."""
        self._is_closed = True
        IncrementalJob.stop(self)
        self._context.checker.resume_checking()
        self.deleteLater()

    def _restart_search(self) -> Iterator[None]:
        """Discard what was found before an edit, and return the steps of a new search."""
        raise NotImplementedError

    def _handle_edit(self) -> None:
        if not self._is_closed:
            self.start(self._restart_search(), SCHEDULING.fix_all_restart_delay_ms)

    def _find_mistakes(self, passage: MaskedPassage) -> Generator[None, None, list[MistakeRange]]:
        checker = self._context.checker
        checker.pause_checking()  # its sweep would check the same passages again
        yield from checker.check_passage(passage)
        return checker.find_mistakes(passage)

    def _apply_fixes(self, fixes: Sequence[tuple[MistakeRange, str]]) -> None:
        """Close the job, and replace each mistake with its fix."""
        self.close_job()
        if not self._context.view.isReadOnly():
            self._context.text_input.apply_fixes(fixes)
            self._context.reporter.post_message(tr("Replaced: {count:,}", count=len(fixes)))
