"""Map key events to `TypingSession` calls. A word stays in the preedit until it ends."""

from collections.abc import Iterator
from contextlib import contextmanager

from ishara.app.i18n import translate
from ishara.app.ibus import keys
from ishara.app.ibus.keys import KeyEvent
from ishara.app.ibus.lookup_table import LookupTable
from ishara.app.ibus.panel import Panel
from ishara.app.ibus.preedit import PreeditBuffer, SurroundingText
from ishara.engine import Assistant, IsharaError, is_word_boundary
from ishara.engine.session import PrivacyMode, TextEdit, TypingSession

_PHONETIC_LANGUAGE_CODE = "bn"


class KeyHandler:
    def __init__(self, assistant: Assistant, panel: Panel, is_phonetic: bool) -> None:
        self._panel = panel
        self._buffer = PreeditBuffer(
            panel,
            record_edit=lambda *edit: self._session.record_edit(*edit),
            has_source_word=lambda text: self._session.has_source_word(text),
        )
        self._session: TypingSession = TypingSession(assistant, self._buffer, self.show_error)
        self.lookup_table = LookupTable(panel, self._session, self.report_errors)
        self._is_list_dismissed = False  # by Escape, until the word ends
        self._is_after_dead_key = False  # the application composes the rest of this word
        self._expects_edit = False  # the last key went to the application, which may have edited
        self._error_message = ""  # shown until the next key
        self._set_transliteration(is_phonetic)

    @property
    def is_phonetic(self) -> bool:
        return self._session.transliteration_language is not None

    @property
    def privacy_mode(self) -> PrivacyMode:
        return self._session.privacy_mode

    def set_privacy_mode(self, mode: PrivacyMode) -> None:
        if mode is not self.privacy_mode:
            self._commit_word()
            self.leave_field()
            self._session.privacy_mode = mode

    def set_phonetic(self, is_enabled: bool) -> None:
        self._commit_word()
        self._set_transliteration(is_enabled)
        self._panel.update_input_mode(is_enabled)
        self.lookup_table.prepare_suggestions(self._buffer.get_context())

    def handle_key(self, event: KeyEvent) -> bool:
        """Return False if the application should process `event` itself."""
        if not event.is_keystroke or self.privacy_mode is PrivacyMode.DISABLED:
            return False
        self._error_message, self._expects_edit = "", False
        if self._handle_shortcut(event):
            return True
        if self._is_after_dead_key and event.text.strip():
            return False
        self._is_after_dead_key = False
        if event.text:
            return self._insert_text(event.text)
        if event.keysym == keys.BACKSPACE and not event.modifiers & ~keys.SHIFT_MASK:
            return self._delete_backward()
        self._prepare_for_unhandled_key(event)
        return False

    def accept_suggestion(self, index: int, *, append_space: bool = True) -> None:
        suggestion = self.lookup_table.suggestions[index]
        self._session.accept_suggestion(suggestion, append_space=append_space)
        # Punctuation may replace the space, so it stays in the preedit if it could not be deleted.
        can_delete = self._buffer.get_context().max_delete_count is None
        retains_space = self._session.has_provisional_space and not can_delete
        self._buffer.commit_preedit(-1 if retains_space else None)
        self._is_list_dismissed = False
        self._update_panel()

    def reset_caret(self) -> None:
        """Handle a possible caret move. IBus or the application has committed the preedit."""
        if self._buffer.preedit_text:
            self._session.commit_conversion()
        self._buffer.mark_committed(len(self._buffer.preedit_text))
        self._reset_state()
        self._drop_unconfirmed_text()

    def leave_field(self) -> None:
        """Discard the state of the focused field, and keep what was learned in it."""
        self._session.finish()
        self._buffer.clear_text()
        self._reset_state()

    def update_surrounding_text(self, surrounding_text: SurroundingText) -> None:
        if self.privacy_mode is PrivacyMode.DISABLED:
            return
        buffer, previous_context = self._buffer, self._buffer.get_context()
        has_moved = not buffer.matches_caret(surrounding_text)
        # Text that disappears without a key was not deleted: it was sent, or the update is stale.
        if has_moved and not self._expects_edit and buffer.is_ahead_of(surrounding_text):
            self._session.finish()
        if not buffer.synchronize_text(surrounding_text):
            self._session.finish()
        is_panel_visible = bool(buffer.preedit_text or self.lookup_table.suggestions)
        if has_moved and not buffer.preedit_text:
            self._reset_state()
            self.lookup_table.prepare_suggestions(buffer.get_context())
        elif is_panel_visible and buffer.get_context() != previous_context:
            self._update_panel()

    @contextmanager
    def report_errors(self) -> Iterator[None]:
        """Show an `IsharaError` above the list instead of interrupting the user's typing."""
        try:
            yield
        except IsharaError as error:
            self.show_error(error)

    def show_error(self, error: IsharaError | None) -> None:
        self._error_message = translate(error.message) if error else ""
        self._panel.update_auxiliary_text(self._error_message)

    def _set_transliteration(self, is_enabled: bool) -> None:
        self._session.set_transliteration(_PHONETIC_LANGUAGE_CODE if is_enabled else None)

    def _handle_shortcut(self, event: KeyEvent) -> bool:
        """Toggle phonetic mode or operate the list. Return False if `event` does neither."""
        table, digit = self.lookup_table, event.digit
        if event.keysym == keys.F12 and not event.modifiers:
            self.set_phonetic(not self.is_phonetic)
        elif event.modifiers == keys.ALT_MASK and digit and digit <= len(table.suggestions):
            self.accept_suggestion(digit - 1)
        elif event.modifiers or not table.suggestions:
            return False
        elif event.keysym == keys.TAB or (event.text == " " and table.selected_index is not None):
            self.accept_suggestion(table.selected_index or 0)
        elif event.keysym in keys.ENTER_KEYSYMS and table.selected_index is not None:
            self.accept_suggestion(table.selected_index, append_space=False)
        elif event.keysym in (keys.UP, keys.DOWN) and self._buffer.preedit_text.strip():
            table.move_selection(1 if event.keysym == keys.DOWN else -1)
        elif event.keysym == keys.ESCAPE:
            self._is_list_dismissed = True
            table.hide_suggestions()
        else:
            return False
        return True

    def _insert_text(self, text: str) -> bool:
        """Return False if `text` is neither composed nor changed, so the application inserts it."""
        buffer, session = self._buffer, self._session
        was_composing = bool(buffer.preedit_text)
        is_handled = session.insert_text(text) != TextEdit(text) or was_composing
        is_boundary = is_word_boundary(text)
        if self.is_phonetic:  # a later key may change the text since the last space, as in `3.5`
            is_composing = not is_boundary or (is_handled and not text.isspace())
        else:
            is_composing = not is_boundary and self.privacy_mode is PrivacyMode.NORMAL
        if session.has_provisional_space:
            is_composing = True
        elif is_composing and buffer.preedit_text.startswith(" "):
            buffer.commit_preedit(1)
        elif is_handled and not is_composing:
            buffer.commit_preedit()
        elif not is_composing:
            buffer.mark_committed(len(text))
        self._is_list_dismissed &= is_composing
        self._update_panel()
        return is_handled or is_composing

    def _delete_backward(self) -> bool:
        """Return False if the character to delete is committed, so the application deletes it."""
        buffer = self._buffer
        buffer.cancel_skip()
        if not self._session.delete_backward():
            if not buffer.preedit_text:
                buffer.record_deletion(1)
                self._expects_edit = True
                self._clear_panel()
                return False
            buffer.apply_edit(TextEdit(delete_before=1))
        self._update_panel()
        return True

    def _prepare_for_unhandled_key(self, event: KeyEvent) -> None:
        """Commit the preedit, and record the edit that the application is expected to make."""
        self._commit_word()
        if event.keysym in keys.ENTER_KEYSYMS:
            self._session.insert_text("\n")
            self._buffer.mark_committed(1)
            self._session.finish()  # in a chat, Enter sends the text and clears the field
            return
        if event.is_word_deletion and not self._buffer.has_surrounding_text:
            text = self._buffer.committed_text
            self._buffer.record_deletion(len(text) - text.rstrip().rfind(" ") - 1)
        self._drop_unconfirmed_text()
        self._expects_edit, self._is_after_dead_key = True, event.is_dead_key

    def _commit_word(self) -> None:
        if self._buffer.preedit_text:
            self._session.commit_conversion()
        self._buffer.commit_preedit()
        self._reset_state()

    def _drop_unconfirmed_text(self) -> None:
        """An application without surrounding text will not report the caret's new position."""
        if not self._buffer.has_surrounding_text:
            self.leave_field()

    def _reset_state(self) -> None:
        self._session.reset_state()
        self._buffer.cancel_skip()
        self._clear_panel()

    def _clear_panel(self) -> None:
        self._is_list_dismissed = self._is_after_dead_key = False
        self.lookup_table.hide_suggestions()
        self._panel.update_preedit("")
        self._panel.update_auxiliary_text(self._error_message)

    def _update_panel(self) -> None:
        """Show the preedit as it would be converted, with its source word above the list."""
        preedit_text = self._buffer.preedit_text
        preview = self._session.preview_conversion() if preedit_text else TextEdit()
        source_start = len(preedit_text) - preview.delete_before
        self._panel.update_preedit(preedit_text[:source_start] + preview.text)
        self._panel.update_auxiliary_text(self._error_message or preedit_text[source_start:])
        if not self._is_list_dismissed:
            self.lookup_table.update_suggestions(self._buffer.get_context())
