"""Spelling and grammar commands: navigating to mistakes, and fixing or ignoring them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QTextCursor

from ishara.app.editor.controllers.background_checker import BackgroundChecker
from ishara.app.editor.controllers.certain_fixes import CertainFixJob
from ishara.app.editor.controllers.completion import CompletionController
from ishara.app.editor.controllers.composition import CompositionController
from ishara.app.editor.controllers.fix_all import FixAllJob
from ishara.app.editor.controllers.fix_job import FixJob, FixJobContext
from ishara.app.editor.controllers.mistakes import MistakeRange
from ishara.app.editor.controllers.scheduling import SCHEDULING
from ishara.app.editor.controllers.status_reporter import StatusReporter
from ishara.app.editor.controllers.suggestion_item import SuggestionItem
from ishara.app.editor.controllers.text_input import TextInputController
from ishara.app.editor.text.positions import (
    get_text_before,
    iterate_blocks,
    select_range,
)
from ishara.app.editor.view.text_view import TextView
from ishara.app.i18n import tr, translate
from ishara.app.widgets.incremental_job import IncrementalJob
from ishara.engine import Assistant, is_word_boundary
from ishara.engine.errors import Message

MAX_FIX_COUNT = 5


class SpellingController(QObject):
    mistake_selected = Signal(object)  # a MistakeRange
    preview_requested = Signal(object)  # a CertainFixJob

    def __init__(
        self,
        view: TextView,
        assistant: Assistant,
        *,
        text_input: TextInputController,
        composition: CompositionController,
        completion: CompletionController,
        checker: BackgroundChecker,
        reporter: StatusReporter,
    ) -> None:
        super().__init__(view)
        self._view = view
        self._assistant = assistant
        self._text_input = text_input
        self._composition = composition
        self._completion = completion
        self._checker = checker
        self._reporter = reporter
        self._job_context = FixJobContext(view, text_input, checker, reporter)
        self._selected_mistake: MistakeRange | None = None
        self._return_cursor: QTextCursor | None = None  # restored once the selection is fixed
        self._search_job = IncrementalJob(self)
        self._search_job.failed.connect(reporter.report_error)

    @property
    def is_busy(self) -> bool:
        return any(job.is_running for job in (self._search_job, *self.findChildren(FixJob)))

    def find_mistake_at(self, position: int) -> MistakeRange | None:
        """Return the mistake that contains or touches `position`, checking synchronously."""
        mistakes = self._find_mistakes_near(position)
        matches = [mistake for mistake in mistakes if mistake.start <= position <= mistake.end]
        return matches[-1] if matches else None

    def find_typed_mistakes(self) -> list[MistakeRange]:
        """Return the mistakes that the last keystroke has revealed, by ending a word."""
        caret_position = self._view.textCursor().position()
        word_end = caret_position - 1
        if word_end <= 0 or not is_word_boundary(self._view.document().characterAt(word_end)):
            return []
        return [
            mistake
            for mistake in self._find_mistakes_near(word_end)
            if mistake.end == word_end
            or (mistake.is_grammar and self._checker.is_at_last_word(mistake, word_end))
        ]

    def select_next_mistake(self, forward: bool) -> None:
        """Select the next or previous mistake, wrapping around, and show its fixes."""
        self._start_search(forward, return_cursor=None)

    def select_recent_mistake(self) -> None:
        """Select the last mistake before the caret. Fixing it restores the caret's position."""
        return_cursor = self._return_cursor or self._view.textCursor()
        self._start_search(forward=False, return_cursor=return_cursor)

    def cancel_search(self) -> None:
        self._search_job.stop()
        self._return_cursor = None

    def fix_selection(self, fix: str) -> None:
        return_cursor = self._return_cursor  # the edit clears it, through `cancel_search`
        cursor = self._view.textCursor()
        if self._selected_mistake:
            self.fix_occurrence(cursor, self._selected_mistake, fix)
        cursor.setPosition(cursor.selectionEnd())
        self._view.setTextCursor(return_cursor or cursor)

    def fix_occurrence(self, cursor: QTextCursor, mistake: MistakeRange, fix: str) -> None:
        """Replace the selection of `cursor` with `fix`, if it still holds `mistake`."""
        if cursor.selectedText() == mistake.word:
            mistake = replace(mistake, start=cursor.selectionStart(), end=cursor.selectionEnd())
            self._text_input.apply_fixes([(mistake, fix)])

    def fix_all_occurrences(self, word: str, fix: str) -> None:
        self._composition.commit_preedit()
        job = FixAllJob(word, fix, self._job_context, parent=self)
        job.run_slice(SCHEDULING.fix_all_foreground_seconds)

    def preview_certain_fixes(self) -> None:
        """Request a preview of all certain fixes, unless the document clearly has none."""
        if self._view.isReadOnly():
            return
        self._composition.commit_preedit()
        job = CertainFixJob(self._job_context, parent=self)
        job.run_slice(SCHEDULING.fix_all_foreground_seconds)
        if job.is_running or (job.is_complete and job.fixes):
            self.preview_requested.emit(job)
            return
        if job.is_complete:
            self._reporter.post_message(tr("There are no fixes that Ishara is sure of."))
        job.close_job()

    def ignore_word(self, word: str) -> None:
        self._checker.filter.ignore_word(word)
        self._text_input.session.autocorrector.exclude_text(word)
        self._refresh_overlays()

    def ignore_occurrence(self, cursor: QTextCursor) -> None:
        """Ignore the grammar mistake that `cursor` selects."""
        self._checker.filter.ignore_occurrence(cursor.selectionStart(), cursor.selectedText())
        self._refresh_overlays()

    def ignore_rule(self, reason: Message) -> None:
        self._checker.filter.ignore_rule(reason)
        self._text_input.session.autocorrector.exclude_rule(reason)
        self._refresh_overlays()

    def add_to_dictionary(self, word: str) -> None:
        with self._reporter.catch_errors():
            self._assistant.profile.add_word(word)
        self._refresh_overlays()

    def _find_mistakes_near(self, position: int) -> list[MistakeRange]:
        mistakes: list[MistakeRange] = []
        if self._view.options.spelling:
            with self._reporter.catch_errors():
                block = self._view.document().findBlock(position)
                for passage in self._checker.get_passages(block, position - 1, position + 1):
                    mistakes += self._checker.find_mistakes(passage)
        return mistakes

    def _refresh_overlays(self) -> None:
        self._completion.schedule_update()
        self._view.viewport().update()

    def _start_search(self, forward: bool, return_cursor: QTextCursor | None) -> None:
        self._composition.commit_preedit()
        self._search_job.start(self._search_document(forward, return_cursor))
        self._search_job.run_slice(SCHEDULING.mistake_search_foreground_seconds)

    def _search_document(self, forward: bool, return_cursor: QTextCursor | None) -> Iterator[None]:
        document, cursor = self._view.document(), self._view.textCursor()
        wrap_block = document.firstBlock() if forward else document.lastBlock()
        blocks = chain(iterate_blocks(cursor.block(), forward), iterate_blocks(wrap_block, forward))
        step = 1 if forward else -1
        # The caret's block is visited twice: first beyond the selection, and last in full.
        for visit_index, block in enumerate(islice(blocks, document.blockCount() + 1)):
            for passage in self._checker.get_passages(block)[::step]:
                yield from self._checker.check_passage(passage)
                for mistake in self._checker.find_mistakes(passage)[::step]:
                    if visit_index > 0 or _is_beyond_selection(mistake, cursor, forward):
                        self._select_mistake(mistake)
                        self._return_cursor = return_cursor
                        return
        self._reporter.post_message(tr("No mistakes found."))

    def _select_mistake(self, mistake: MistakeRange) -> None:
        view = self._view
        view.setTextCursor(select_range(view.document(), mistake.start, mistake.end))
        text_before = get_text_before(view.textCursor()) + mistake.word
        language_code = self._assistant.detect_current_language(text_before).code
        fixes = () if view.isReadOnly() else mistake.fixes[:MAX_FIX_COUNT]
        self._completion.show_fixes(
            [SuggestionItem(fix, mistake.start, language_code, is_fix=True) for fix in fixes]
        )
        self._selected_mistake = mistake
        # The announcer sends the reason to the screen reader. An empty message clears the last.
        self._reporter.post_progress(translate(mistake.reason) if mistake.reason else "")
        self.mistake_selected.emit(mistake)


def _is_beyond_selection(mistake: MistakeRange, cursor: QTextCursor, forward: bool) -> bool:
    if forward:
        return mistake.end > cursor.selectionEnd()
    return mistake.start < cursor.selectionStart()
