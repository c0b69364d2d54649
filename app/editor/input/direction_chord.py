"""Ctrl+Shift, pressed and released alone, sets the direction to the side of the Shift key."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from ishara.app.editor.controllers.document_commands import DocumentCommands
from ishara.app.editor.input.physical_keys import is_right_shift

CHORD_MODIFIERS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
_MODIFIERS_BY_KEY: dict[int, Qt.KeyboardModifier] = {
    Qt.Key.Key_Shift: Qt.KeyboardModifier.ShiftModifier,
    Qt.Key.Key_Control: Qt.KeyboardModifier.ControlModifier,
}


class DirectionChord:
    def __init__(self, commands: DocumentCommands) -> None:
        self._commands = commands
        self._is_right_shift: bool | None = None  # None if the side is unknown
        self._is_held = False

    def handle_press(self, event: QKeyEvent) -> None:
        modifier = _MODIFIERS_BY_KEY.get(event.key())
        if modifier is None:
            self.cancel_chord()
        elif not event.isAutoRepeat():
            if event.key() == Qt.Key.Key_Shift:
                self._is_right_shift = is_right_shift(event)
            self._is_held = event.modifiers() | modifier == CHORD_MODIFIERS

    def handle_shortcut_override(self, event: QKeyEvent) -> None:
        """Cancel the chord on another key, which sends no key press if it triggers a shortcut."""
        if event.key() not in _MODIFIERS_BY_KEY:
            self.cancel_chord()

    def handle_release(self, event: QKeyEvent) -> None:
        if self._is_held and event.key() in _MODIFIERS_BY_KEY and self._is_right_shift is not None:
            self._commands.set_direction(right_to_left=self._is_right_shift)
        self.cancel_chord()

    def cancel_chord(self) -> None:
        self._is_held = False
