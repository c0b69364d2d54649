"""The current suggestions: completions at the caret, or fixes for a selected mistake."""

from collections.abc import Iterator
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from ishara.app.editor.controllers.composition import CompositionController
from ishara.app.editor.controllers.scheduling import SCHEDULING
from ishara.app.editor.controllers.status_reporter import StatusReporter
from ishara.app.editor.controllers.suggestion_item import SuggestionItem
from ishara.app.editor.controllers.text_input import TextInputController
from ishara.app.editor.text.positions import get_suffix_utf16_length, get_utf16_length
from ishara.app.editor.view.text_view import TextView
from ishara.app.editor_options import MAX_SUGGESTION_COUNT
from ishara.app.widgets.incremental_job import IncrementalJob
from ishara.engine import Assistant, IsharaError, PackCard, get_partial_word, is_word_boundary

_LITERAL_CANDIDATE_COUNT = 2  # what transliteration may return in addition to the requested limit


class CompletionController(QObject):
    suggestions_changed = Signal()
    language_changed = Signal(object)  # the new value of `language`
    fix_accepted = Signal(str)  # the text that should replace the selected mistake

    def __init__(
        self,
        view: TextView,
        assistant: Assistant,
        text_input: TextInputController,
        composition: CompositionController,
        reporter: StatusReporter,
    ) -> None:
        super().__init__(view)
        self.suggestions: list[SuggestionItem] = []  # best first
        self.is_between_words = False
        self.language: PackCard | None = None  # at the caret
        self._view = view
        self._assistant = assistant
        self._text_input = text_input
        self._session = text_input.session
        self._composition = composition
        self._reporter = reporter
        self._is_dismissed = False
        self._job = IncrementalJob(self)
        self._job.failed.connect(self._handle_failure)

    @property
    def is_busy(self) -> bool:
        return self._job.is_running

    @property
    def max_suggestion_count(self) -> int:
        count = self._view.options.suggestions
        if self._session.transliteration_language:
            count = max(count, 1) + _LITERAL_CANDIDATE_COUNT
        return min(count, MAX_SUGGESTION_COUNT)

    def detect_language(self, text_before: str) -> PackCard:
        """Return the transliteration target if there is one, else the language of `text_before`."""
        for card in self._assistant.languages:
            if card.code == self._session.transliteration_language:
                return card
        return self._assistant.detect_current_language(text_before)

    def update_suggestions(self) -> None:
        """Compute suggestions after a keystroke, in the background if the engine is slow."""
        self._job.start(self._compute_suggestions(allow_inside_word=True))
        self._job.run_slice(SCHEDULING.completion_foreground_seconds)
        if self._job.is_running:
            self._set_suggestions([])

    def schedule_update(self, *, immediately: bool = False) -> None:
        """Clear the suggestions after a caret move, and compute new ones in the background."""
        self._is_dismissed = False
        self._set_suggestions([])
        delay_ms = 0 if immediately else SCHEDULING.completion_move_delay_ms
        self._job.start(self._compute_suggestions(allow_inside_word=False), delay_ms)

    def request_suggestions(self) -> None:
        """Show suggestions even if they were dismissed or the caret is inside a word."""
        self._is_dismissed = False
        self.update_suggestions()

    def dismiss_suggestions(self) -> None:
        """Hide the suggestions until the next word."""
        self._is_dismissed = True
        self.hide_suggestions()

    def hide_suggestions(self) -> None:
        """Hide the suggestions until the next keystroke or caret move."""
        self.show_fixes([])

    def show_fixes(self, fixes: list[SuggestionItem]) -> None:
        """Cancel completion, and show `fixes` instead."""
        self._job.stop()
        self.is_between_words = False
        self._set_suggestions(fixes)

    def accept_suggestion(self, suggestion: SuggestionItem, append_space: bool = True) -> None:
        if suggestion.is_fix:
            self.fix_accepted.emit(suggestion.text)
        else:
            self._composition.commit_preedit()
            self._text_input.accept_suggestion(suggestion, append_space)

    def accept_first_word(self) -> None:
        """Accept the first word of the best suggestion. A fix is accepted whole."""
        if self.suggestions:
            best = self.suggestions[0]
            text = best.text if best.is_fix else best.text.split(maxsplit=1)[0]
            self.accept_suggestion(replace(best, text=text))

    def _compute_suggestions(self, allow_inside_word: bool) -> Iterator[None]:
        view, cursor = self._view, self._view.textCursor()
        preedit_text = self._composition.preedit_text
        context = self._text_input.get_context()
        text_before = context.text_before + preedit_text
        context = replace(context, text_before=text_before)
        if (language := self.detect_language(text_before)) != self.language:
            self.language = language
            self.language_changed.emit(language)
        self.is_between_words = not get_partial_word(text_before)
        if self.is_between_words:
            self._is_dismissed = False

        max_count = self.max_suggestion_count
        can_insert = view.isVisible() and not view.isReadOnly() and not cursor.hasSelection()
        if not max_count or self._is_dismissed or not can_insert:
            self._set_suggestions([])
            return
        yield from self._session.prepare_suggestions(context)
        limit = max_count
        if self._session.transliteration_language:
            limit -= _LITERAL_CANDIDATE_COUNT
        end = cursor.position() + get_utf16_length(preedit_text)
        items = []
        for suggestion in self._session.get_suggestions(context, limit)[:max_count]:
            start = end - get_suffix_utf16_length(text_before, suggestion.replace_length)
            items.append(SuggestionItem(suggestion.text, start, suggestion.language))
        # After a click inside a word they are hidden, but the engine is ready for the next key.
        is_position_valid = allow_inside_word or is_word_boundary(context.text_after[:1])
        self._set_suggestions(items if is_position_valid else [])

    def _set_suggestions(self, suggestions: list[SuggestionItem]) -> None:
        if suggestions or self.suggestions:
            self.suggestions = suggestions
            self.suggestions_changed.emit()

    def _handle_failure(self, error: IsharaError) -> None:
        self._reporter.report_error(error)
        self._set_suggestions([])
