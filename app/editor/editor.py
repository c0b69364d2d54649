"""The `Editor` widget, which constructs and connects its collaborators and forwards Qt events.

A collaborator receives the editor only as a `TextView`, together with the controllers that it
calls. Calls in the opposite direction are signals, all connected in `_connect_signals`.
"""

from typing import cast

from PySide6.QtCore import QEvent, QMimeData, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QHideEvent,
    QInputMethodEvent,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QWidget

from ishara.app.editor.accessibility.announcer import Announcer
from ishara.app.editor.controllers.background_checker import BackgroundChecker
from ishara.app.editor.controllers.certain_fixes import CertainFixJob
from ishara.app.editor.controllers.completion import CompletionController
from ishara.app.editor.controllers.composition import CompositionController
from ishara.app.editor.controllers.diacritics import DiacriticsController
from ishara.app.editor.controllers.document_commands import DocumentCommands
from ishara.app.editor.controllers.spelling import SpellingController
from ishara.app.editor.controllers.status_reporter import StatusReporter
from ishara.app.editor.controllers.text_input import TextInputController
from ishara.app.editor.input.actions import create_actions
from ishara.app.editor.input.context_menu import ContextMenu
from ishara.app.editor.input.direction_chord import DirectionChord
from ishara.app.editor.input.keyboard import KeyboardHandler
from ishara.app.editor.input.pointer import PointerHandler
from ishara.app.editor.overlays.button_bar import ButtonBar
from ishara.app.editor.overlays.fix_preview import FixPreviewDialog
from ishara.app.editor.overlays.inline_suggestion import InlineSuggestion
from ishara.app.editor.overlays.suggestion_list import SuggestionList
from ishara.app.editor.overlays.suggestion_presenter import SuggestionPresenter
from ishara.app.editor.overlays.underlines import MistakeUnderlines
from ishara.app.editor.view.fonts import BASE_SCRIPT, create_script_font
from ishara.app.editor.view.text_view import TextView
from ishara.app.editor_options import EditorOptions
from ishara.app.i18n import tr
from ishara.engine import Assistant


class Editor(TextView):
    """A `QPlainTextEdit` with word completion, spelling and grammar checks, and transliteration.

    Colors come from the palette. The editor does not use `setExtraSelections`, so callers may.
    """

    language_changed = Signal(object)  # the PackCard of the language at the caret
    keystroke_savings_changed = Signal(int, int)  # saved keystrokes, written characters
    message_posted = Signal(str)  # a translated message for the status bar
    zoom_requested = Signal(int)  # wheel steps with Ctrl held; positive zooms in

    def __init__(
        self,
        assistant: Assistant,
        options: EditorOptions | None = None,
        parent: QWidget | None = None,
    ) -> None:
        super().__init__(options or EditorOptions(), parent)
        self.assistant = assistant
        self.setAccessibleName(tr("Text"))
        self.setAccessibleDescription(tr("Tab takes a suggestion. Shift+Tab leaves the text."))

        self._reporter = StatusReporter(self)
        self.text_input = TextInputController(self, assistant, self._reporter)
        self.session = self.text_input.session
        self.composition = CompositionController(self, self.text_input)
        self.completion = CompletionController(
            self, assistant, self.text_input, self.composition, self._reporter
        )
        self.checker = BackgroundChecker(self, assistant, self._reporter)
        self.session.autocorrector.is_in_code_block = self.checker.is_caret_in_code_block
        self.spelling = SpellingController(
            self,
            assistant,
            text_input=self.text_input,
            composition=self.composition,
            completion=self.completion,
            checker=self.checker,
            reporter=self._reporter,
        )
        self.diacritics = DiacriticsController(self, self.composition, self._reporter)
        commands = DocumentCommands(self, self.composition, self._reporter)

        self.underlines = MistakeUnderlines(self, self.checker)
        self.inline_suggestion = InlineSuggestion(self, self.completion, self.composition)
        self.suggestion_list = SuggestionList(self, self.completion)
        self.button_bar = ButtonBar(self, self.completion, self.spelling, commands)
        self.presenter = SuggestionPresenter(
            self, self.completion, self.suggestion_list, self.button_bar
        )
        self.announcer = Announcer(
            self,
            assistant,
            completion=self.completion,
            spelling=self.spelling,
            presenter=self.presenter,
            reporter=self._reporter,
        )

        self.actions_by_id = create_actions(
            self,
            commands=commands,
            completion=self.completion,
            spelling=self.spelling,
            diacritics=self.diacritics,
            presenter=self.presenter,
            announcer=self.announcer,
        )
        self.context_menu = ContextMenu(
            self,
            self.actions_by_id,
            composition=self.composition,
            completion=self.completion,
            spelling=self.spelling,
        )
        self.keyboard = KeyboardHandler(
            self,
            text_input=self.text_input,
            composition=self.composition,
            completion=self.completion,
            commands=commands,
        )
        self.direction_chord = DirectionChord(commands)
        self._pointer = PointerHandler(self)

        self._connect_signals()
        self.set_options(self.options)

    def _connect_signals(self) -> None:
        """Connect the collaborators. The slots of one signal run in the order of connection."""
        self.keystroke_finished.connect(self.spelling.cancel_search)
        self.keystroke_finished.connect(self.completion.update_suggestions)
        self.typing_interrupted.connect(self.text_input.reset_state)
        self.typing_interrupted.connect(self.spelling.cancel_search)
        self.typing_interrupted.connect(self.completion.schedule_update)

        self.completion.suggestions_changed.connect(self.presenter.show_suggestions)
        self.completion.suggestions_changed.connect(self.announcer.schedule_announcement)
        self.completion.fix_accepted.connect(self.spelling.fix_selection)
        self.spelling.mistake_selected.connect(self.announcer.announce_mistake)
        self.spelling.preview_requested.connect(self._open_fix_preview)
        self._pointer.pointer_used.connect(self.direction_chord.cancel_chord)

        self._reporter.progress_posted.connect(self.message_posted)
        self._reporter.message_posted.connect(self.message_posted)
        self._reporter.message_posted.connect(self.announcer.announce_message)
        self.completion.language_changed.connect(self.language_changed)
        self.text_input.savings_changed.connect(self.keystroke_savings_changed)
        self._pointer.zoom_requested.connect(self.zoom_requested)

    def set_text(self, text: str) -> None:
        self.composition.commit_preedit()
        self.text_input.finish_document()
        super().set_text(text)
        self.completion.schedule_update(immediately=True)

    def set_options(self, options: EditorOptions) -> None:
        self.options = options
        kinds = ("spelling", "grammar") if options.grammar else ("spelling",)
        self.session.autocorrector.kinds = kinds if options.autocorrect else ()
        self.text_input.prepare_autocorrect()
        self.setFont(create_script_font(options, BASE_SCRIPT))
        self._apply_configuration()
        self.checker.resume_checking()

    def set_transliteration(self, language_code: str | None) -> None:
        """Convert Latin letters to the script of `language_code` ("bn"). None disables that."""
        if language_code != self.session.transliteration_language:
            self.composition.commit_preedit()
            self.session.set_transliteration(language_code)
            self._apply_configuration()

    def refresh_assistant(self) -> None:
        """Call when the assistant's profile, packs or preferred language have changed."""
        self._reporter.clear_last_error()
        self._apply_configuration()
        self.checker.restart_checking()

    def event(self, event: QEvent) -> bool:
        event_type = event.type()
        if event_type in (QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress):
            self.paragraph_layout.discard_format_changes()
        if event_type == QEvent.Type.ShortcutOverride:
            key_event = cast(QKeyEvent, event)
            self.direction_chord.handle_shortcut_override(key_event)
            if self.keyboard.can_override_shortcut(key_event):
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.direction_chord.handle_press(event)
        if not self.keyboard.handle_press(event):
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        self.direction_chord.handle_release(event)
        super().keyReleaseEvent(event)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        if not self.isReadOnly():
            self.composition.handle_event(event)

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.composition.commit_preedit()
        super().insertFromMimeData(source)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.context_menu.open_menu(event)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.checker.resume_checking()
        self.completion.schedule_update(immediately=True)

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self.checker.resume_checking()  # stops the check, because the view is now hidden

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._handle_focus_change()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._handle_focus_change()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.button_bar.update_position()
        self._handle_viewport_change()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self.viewport().update()
        self._handle_viewport_change()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            self.underlines.paint_segments(painter)
            self.inline_suggestion.paint_text(painter)

    def _apply_configuration(self) -> None:
        """Update the layout and suggestions for the current options, language and input mode."""
        starts_right_to_left = False
        with self._reporter.catch_errors():
            starts_right_to_left = self.completion.detect_language("").is_right_to_left
        row_count = 0 if self.options.large_buttons else self.completion.max_suggestion_count
        self.paragraph_layout.apply_options(self.options, starts_right_to_left, row_count)
        self.presenter.apply_options()
        self.completion.schedule_update(immediately=True)

    def _open_fix_preview(self, job: CertainFixJob) -> None:
        FixPreviewDialog(self, job).open()

    def _handle_focus_change(self) -> None:
        self.direction_chord.cancel_chord()
        self.presenter.show_suggestions()

    def _handle_viewport_change(self) -> None:
        self.paragraph_layout.complete_partial_layout()
        self.suggestion_list.update_position()
        self.checker.resume_checking()
