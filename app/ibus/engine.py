"""The D-Bus methods of an IBus engine. One engine serves whichever input field has the focus."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from dbus_fast import Variant

from ishara.app.ibus.key_handler import KeyHandler
from ishara.app.ibus.keys import KeyEvent
from ishara.app.ibus.panel import ENGINE_INTERFACE, INPUT_MODE_PROPERTY, Panel
from ishara.app.ibus.preedit import SurroundingText
from ishara.app.profile_sync import ProfileSynchronizer
from ishara.engine import IsharaError
from ishara.engine.session import PrivacyMode

# By IBusInputPurpose. Every other purpose, such as a number, a date or a password, is DISABLED.
_PRIVACY_MODES = {
    0: PrivacyMode.NORMAL,  # FREE_FORM
    1: PrivacyMode.NORMAL,  # ALPHA
    5: PrivacyMode.CONVERT_ONLY,  # URL
    7: PrivacyMode.NORMAL,  # NAME
    10: PrivacyMode.CONVERT_ONLY,  # TERMINAL, which does not report password prompts
}
_PRIVATE_HINT, _HIDDEN_TEXT_HINT = 1 << 11, 1 << 12  # IBusInputHints
_TEXT_FIELD_INDEX = 2  # in a serialized IBusText
_MAX_SAVED_CONTEXT_COUNT = 64


@dataclass
class FocusState:
    """The state that all engines share, because it outlives a change of field or of engine."""

    surrounding_texts: dict[str, SurroundingText] = field(default_factory=dict)
    """By the path of each unfocused input context. An application resends text only on a change."""
    pending_error: IsharaError | None = None
    """Shown in each field that gets the focus, until a key is pressed."""


class InputEngine:
    def __init__(
        self,
        synchronizer: ProfileSynchronizer,
        panel: Panel,
        is_phonetic: bool,
        focus_state: FocusState,
    ) -> None:
        self._synchronizer, self._panel, self._focus_state = synchronizer, panel, focus_state
        self._key_handler = KeyHandler(synchronizer.assistant, panel, is_phonetic)
        self._lookup_table = self._key_handler.lookup_table
        self._has_received_keys = False
        self._surrounding_text: SurroundingText | None = None
        self.methods: dict[str, Callable[..., bool | None]] = {
            "ProcessKeyEvent": self._process_key_event,
            "SetSurroundingText": self._set_surrounding_text,
            "FocusIn": self._handle_focus_in,
            "FocusInId": self._handle_focus_in,
            "Enable": panel.request_surrounding_text,
            "FocusOut": self._handle_focus_out,
            "FocusOutId": self._handle_focus_out,
            "Disable": self._handle_focus_out,
            "Reset": self._key_handler.reset_caret,
            "Set": self._set_property,
            "PropertyActivate": self._activate_property,
            "CandidateClicked": self._handle_candidate_click,
            "CursorUp": lambda: self._lookup_table.move_selection(-1),
            "CursorDown": lambda: self._lookup_table.move_selection(1),
        }
        """Handlers by D-Bus member name. The other members need only an empty reply."""

    def _handle_focus_in(self, context_path: str = "", _client_name: str = "") -> None:
        self._key_handler.leave_field()
        self._panel.request_surrounding_text()
        with self._defer_errors():
            self._synchronizer.reload_if_changed()
        saved_texts = self._focus_state.surrounding_texts
        self._surrounding_text = saved_texts.pop(context_path, self._surrounding_text)
        self._apply_surrounding_text()
        self._key_handler.set_phonetic(self._key_handler.is_phonetic)
        with self._defer_errors():  # preparing the suggestions has read the profile
            self._synchronizer.raise_warning()
        if self._focus_state.pending_error:
            self._key_handler.show_error(self._focus_state.pending_error)

    def _handle_focus_out(self, context_path: str = "") -> None:
        self._key_handler.leave_field()
        self._key_handler.show_error(None)
        if context_path and self._surrounding_text:
            saved_texts = self._focus_state.surrounding_texts
            saved_texts[context_path] = self._surrounding_text
            if len(saved_texts) > _MAX_SAVED_CONTEXT_COUNT:
                del saved_texts[next(iter(saved_texts))]
        self._surrounding_text = None
        if self._has_received_keys:
            self._synchronizer.save_profile()
        self._has_received_keys = False

    def _process_key_event(self, keysym: int, keycode: int, state: int) -> bool:
        event = KeyEvent(keysym, keycode, state)
        self._has_received_keys = True
        self._hide_stale_suggestions()
        is_handled = self._key_handler.handle_key(event)
        if event.is_keystroke:
            self._focus_state.pending_error = None
            with self._key_handler.report_errors():
                self._synchronizer.raise_warning()
        return is_handled

    def _set_surrounding_text(self, text_object: Variant, caret: int, anchor: int) -> None:
        if self._key_handler.privacy_mode is not PrivacyMode.DISABLED:
            text = text_object.value[_TEXT_FIELD_INDEX]
            start, end = sorted((caret, anchor))
            self._surrounding_text = SurroundingText(text[:start], text[start:end], text[end:])
            self._apply_surrounding_text()

    def _set_property(self, interface: str, name: str, value: Variant) -> None:
        if (interface, name) != (ENGINE_INTERFACE, "ContentType"):
            return
        mode = _get_privacy_mode(*value.value)
        if mode is not self._key_handler.privacy_mode:
            self._key_handler.set_privacy_mode(mode)
            if mode is PrivacyMode.DISABLED:
                self._surrounding_text = None
            self._apply_surrounding_text()

    def _activate_property(self, name: str, state: int) -> None:
        if name == INPUT_MODE_PROPERTY:
            self._key_handler.set_phonetic(bool(state))

    def _handle_candidate_click(self, index: int, *_: int) -> None:
        self._hide_stale_suggestions()
        if index < len(self._lookup_table.suggestions):
            self._key_handler.accept_suggestion(index)

    def _apply_surrounding_text(self) -> None:
        if self._surrounding_text:
            self._key_handler.update_surrounding_text(self._surrounding_text)

    def _hide_stale_suggestions(self) -> None:
        """Another process may have erased the profile that the suggestions came from."""
        if self._synchronizer.poll_changes():
            self._lookup_table.hide_suggestions()

    @contextmanager
    def _defer_errors(self) -> Iterator[None]:
        try:
            yield
        except IsharaError as error:
            self._focus_state.pending_error = error


def _get_privacy_mode(purpose: int, hints: int) -> PrivacyMode:
    mode = _PRIVACY_MODES.get(purpose, PrivacyMode.DISABLED)
    if mode is PrivacyMode.DISABLED or hints & _HIDDEN_TEXT_HINT:
        return PrivacyMode.DISABLED
    return PrivacyMode.CONVERT_ONLY if hints & _PRIVATE_HINT else mode
