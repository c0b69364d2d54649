"""Input method composition. Preedit text is drawn at the caret but is not in the document."""

from PySide6.QtGui import QGuiApplication, QInputMethodEvent
from PySide6.QtWidgets import QPlainTextEdit

from ishara.app.editor.controllers.text_input import TextInputController
from ishara.app.editor.text.positions import get_utf16_length
from ishara.app.editor.view.text_view import TextView


class CompositionController:
    def __init__(self, view: TextView, text_input: TextInputController) -> None:
        self._view = view
        self._text_input = text_input

    @property
    def preedit_text(self) -> str:
        return self._view.textCursor().block().layout().preeditAreaText()

    def handle_event(self, event: QInputMethodEvent) -> None:
        """Type the commit string like a keystroke, and forward the rest of `event` to Qt."""
        commit_text = event.commitString()
        if commit_text and not event.replacementLength() and not event.replacementStart():
            with self._view.track_keystroke():
                self._forward_event(QInputMethodEvent())
                self._text_input.type_text(commit_text)
                self._forward_event(QInputMethodEvent(event.preeditString(), event.attributes()))
        elif commit_text or event.replacementLength():  # it rewrites previously committed text
            self._text_input.reset_state()
            self._forward_event(event)
        elif self.preedit_text or event.preeditString():
            self._forward_event(event)
        else:
            QPlainTextEdit.inputMethodEvent(self._view, event)

    def commit_preedit(self) -> None:
        """Insert the preedit text into the document exactly once, and reset the input method."""
        input_method = QGuiApplication.inputMethod()
        # Some input methods commit on `commit`, others on `reset`, and some on neither.
        for send_request in (input_method.commit, input_method.reset):
            if self.preedit_text and self._view.hasFocus():
                send_request()
        if preedit_text := self.preedit_text:
            event = QInputMethodEvent()
            event.setCommitString(preedit_text)
            self.handle_event(event)

    def _forward_event(self, event: QInputMethodEvent) -> None:
        """Let Qt apply `event` as a keystroke, and report the resulting edit to the session."""
        document = self._view.document()
        start = self._view.textCursor().selectionStart() + event.replacementStart()
        old_length = document.characterCount()
        with self._view.track_keystroke():
            QPlainTextEdit.inputMethodEvent(self._view, event)
            inserted_count = get_utf16_length(event.commitString())
            removed_count = old_length + inserted_count - document.characterCount()
            self._text_input.session.record_edit(start, removed_count, inserted_count)
