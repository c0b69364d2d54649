"""Screen reader announcements and speech for suggestions, mistakes and status messages."""

from bisect import bisect_right
from itertools import accumulate

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QWidget

from ishara.app.editor.accessibility.speech import SpeechSynthesizer
from ishara.app.editor.controllers.completion import CompletionController
from ishara.app.editor.controllers.mistakes import MistakeRange
from ishara.app.editor.controllers.spelling import SpellingController
from ishara.app.editor.controllers.status_reporter import StatusReporter
from ishara.app.editor.overlays.suggestion_presenter import SuggestionPresenter
from ishara.app.editor.text.passages import split_sentences
from ishara.app.editor.text.positions import get_text_before, get_utf16_length
from ishara.app.editor.view.text_view import TextView
from ishara.app.i18n import tr
from ishara.engine import Assistant

_DEBOUNCE_MS = 500  # suggestions that the next keystroke replaces are not announced


def announce_text(source: QWidget, text: str) -> None:
    """Send `text` to the screen reader, if one is active."""
    if text and QAccessible.isActive():
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(source, text))


class Announcer(QObject):
    """The `announce_` methods use the screen reader; the `read_` methods use the synthesizer."""

    def __init__(
        self,
        view: TextView,
        assistant: Assistant,
        *,
        completion: CompletionController,
        spelling: SpellingController,
        presenter: SuggestionPresenter,
        reporter: StatusReporter,
    ) -> None:
        super().__init__(view)
        self.synthesizer = SpeechSynthesizer(self)
        self._view = view
        self._assistant = assistant
        self._completion = completion
        self._spelling = spelling
        self._presenter = presenter
        self._reporter = reporter
        self._last_typed_mistakes: list[tuple[int, str]] = []  # start, word
        self._debounce_timer = QTimer(self, singleShot=True, interval=_DEBOUNCE_MS)
        self._debounce_timer.timeout.connect(self._announce_changes)

    def announce_message(self, message: str) -> None:
        announce_text(self._view, message)

    def announce_mistake(self, mistake: MistakeRange) -> None:
        word = mistake.word
        if mistake.is_grammar:
            self.announce_message(tr("Grammar: {word}. {reason}", word=word, reason=mistake.reason))
        else:
            self.announce_message(tr("Misspelled: {word}", word=word))

    def schedule_announcement(self) -> None:
        """Announce the suggestions, and a mistake just typed, once typing pauses."""
        if QAccessible.isActive() or self._view.options.speak:
            self._debounce_timer.start()

    def read_suggestions(self) -> None:
        if suggestions := self._completion.suggestions:
            self._read_text(self._format_suggestions(), suggestions[0].language)

    def read_sentence(self) -> None:
        """Read the selection, or else the sentence that contains or ends at the caret."""
        cursor = self._view.textCursor()
        text = cursor.selectedText()
        if not text and (sentences := split_sentences(cursor.block().text())):
            boundaries = list(accumulate(map(get_utf16_length, sentences[:-1])))
            text = sentences[bisect_right(boundaries, cursor.positionInBlock())]
        if text.strip():
            with self._reporter.catch_errors():
                card = self._assistant.detect_current_language(get_text_before(cursor) + text)
                self._read_text(text.strip(), card.code)

    def _announce_changes(self) -> None:
        if self._view.is_typing and QAccessible.isActive():
            self._announce_typed_mistakes()
        if suggestions := self._completion.suggestions:
            words = self._format_suggestions()
            if suggestions[0].is_fix:
                self.announce_message(tr("Fixes: {words}", words=words))
            else:
                self.announce_message(tr("Suggestions: {words}", words=words))
            if self._view.options.speak:
                self.read_suggestions()

    def _announce_typed_mistakes(self) -> None:
        """Announce each new mistake in the word that the last keystroke ended, or before it."""
        if mistakes := self._spelling.find_typed_mistakes():
            for mistake in mistakes:
                if (mistake.start, mistake.word) not in self._last_typed_mistakes:
                    self.announce_mistake(mistake)
            self._last_typed_mistakes = [(mistake.start, mistake.word) for mistake in mistakes]

    def _format_suggestions(self) -> str:
        """Return the suggestions with their numbers: `1 hello, 2 help`."""
        buttons = self._presenter.buttons
        return ", ".join(button.accessibleName() for button in buttons if button.suggestion)

    def _read_text(self, text: str, language_code: str) -> None:
        if not self.synthesizer.speak_text(text, language_code):
            names_by_code = {card.code: card.name for card in self._assistant.languages}
            name = names_by_code.get(language_code, language_code)
            self._reporter.post_message(tr("No voice for {language} is installed.", language=name))
