"""The fixed key bindings. Configurable shortcuts are in `actions`, and Qt handles the rest."""

import unicodedata
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QTextCursor
from PySide6.QtWidgets import QWidget

from ishara.app.editor.controllers.completion import CompletionController
from ishara.app.editor.controllers.composition import CompositionController
from ishara.app.editor.controllers.document_commands import DocumentCommands
from ishara.app.editor.controllers.text_input import TextInputController
from ishara.app.editor.input.direction_chord import CHORD_MODIFIERS
from ishara.app.editor.input.physical_keys import trigger_physical_shortcut
from ishara.app.editor.text.direction import detect_direction, get_text_start
from ishara.app.editor.text.positions import group_edits, iterate_selected_blocks, select_range
from ishara.app.editor.view.caret_movement import get_logical_neighbor, get_visual_neighbor
from ishara.app.editor.view.text_view import TextView

Key = Qt.Key
Modifier = Qt.KeyboardModifier
MoveMode = QTextCursor.MoveMode
StandardKey = QKeySequence.StandardKey


class _CaretMove(NamedTuple):
    rightward: bool
    extends_selection: bool = False
    by_word: bool = False


_CARET_MOVES = {
    StandardKey.MoveToNextChar: _CaretMove(rightward=True),
    StandardKey.MoveToPreviousChar: _CaretMove(rightward=False),
    StandardKey.SelectNextChar: _CaretMove(rightward=True, extends_selection=True),
    StandardKey.SelectPreviousChar: _CaretMove(rightward=False, extends_selection=True),
    StandardKey.MoveToNextWord: _CaretMove(rightward=True, by_word=True),
    StandardKey.MoveToPreviousWord: _CaretMove(rightward=False, by_word=True),
    StandardKey.SelectNextWord: _CaretMove(rightward=True, extends_selection=True, by_word=True),
    StandardKey.SelectPreviousWord: _CaretMove(
        rightward=False, extends_selection=True, by_word=True
    ),
}


class KeyboardHandler:
    def __init__(
        self,
        view: TextView,
        *,
        text_input: TextInputController,
        composition: CompositionController,
        completion: CompletionController,
        commands: DocumentCommands,
    ) -> None:
        self._view = view
        self._text_input = text_input
        self._composition = composition
        self._completion = completion
        self._commands = commands
        self._has_tab_accepted = False  # the current press of Tab accepted a suggestion

    def can_override_shortcut(self, event: QKeyEvent) -> bool:
        """Return whether the editor takes this key even if it is a shortcut of the window."""
        return event.key() == Key.Key_Escape and bool(self._completion.suggestions)

    def handle_press(self, event: QKeyEvent) -> bool:
        """Return whether the key was handled. If not, the caller passes it to Qt."""
        if trigger_physical_shortcut(self._view, event):
            return True
        if move := _match_caret_move(event):
            self._move_caret(move)
            return True
        if self._view.isReadOnly():
            return False
        key = event.key()
        modifiers = event.modifiers() & ~(Modifier.KeypadModifier | Modifier.GroupSwitchModifier)
        is_plain_or_shifted = not modifiers & ~Modifier.ShiftModifier
        if key == Key.Key_Backtab or (key == Key.Key_Tab and modifiers == Modifier.ShiftModifier):
            QWidget.focusNextPrevChild(self._view, False)
        elif key == Key.Key_Tab and not modifiers:
            self._handle_tab(event.isAutoRepeat())
        elif key == Key.Key_Escape and self._completion.suggestions:
            self._completion.dismiss_suggestions()
        elif key in (Key.Key_Return, Key.Key_Enter) and is_plain_or_shifted:
            self._text_input.type_text("\n")
        elif key == Key.Key_Backspace and is_plain_or_shifted:
            self._text_input.delete_text(forward=False)
        elif event.matches(StandardKey.Delete):
            self._text_input.delete_text(forward=True)
        elif key in (Key.Key_Direction_L, Key.Key_Direction_R):  # Ctrl+Shift on Windows
            self._commands.set_direction(right_to_left=key == Key.Key_Direction_R)
        elif _is_text_input(event.text(), modifiers):
            self._text_input.type_text(event.text())
        else:
            return False
        return True

    def _handle_tab(self, is_auto_repeat: bool) -> None:
        """Accept the best suggestion, once per press, or indent if there is none."""
        if not is_auto_repeat:
            suggestions = self._completion.suggestions
            self._has_tab_accepted = bool(suggestions)
            if suggestions:
                self._completion.accept_suggestion(suggestions[0])
        if not self._has_tab_accepted:
            self._indent_selection()

    def _indent_selection(self) -> None:
        cursor = self._view.textCursor()
        blocks = list(iterate_selected_blocks(cursor))
        if len(blocks) == 1:
            self._text_input.type_text("\t")
            self._completion.hide_suggestions()  # so that the next Tab indents too
            return
        with group_edits(cursor):
            for start in map(get_text_start, blocks):
                select_range(cursor.document(), start, start).insertText("\t")

    def _move_caret(self, move: _CaretMove) -> None:
        self._composition.commit_preedit()
        view, cursor = self._view, self._view.textCursor()
        forward = move.rightward != view.is_right_to_left(cursor.block())
        if cursor.hasSelection() and not move.extends_selection and not move.by_word:
            selection_direction = detect_direction(cursor.selectedText())
            if view.options.visual_arrows and selection_direction is not None:
                forward = move.rightward != selection_direction
            position = cursor.selectionEnd() if forward else cursor.selectionStart()
        elif view.options.visual_arrows and not move.by_word:
            position = get_visual_neighbor(view.paragraph_layout, cursor, move.rightward)
        else:
            position = get_logical_neighbor(cursor, forward, move.by_word)
        mode = MoveMode.KeepAnchor if move.extends_selection else MoveMode.MoveAnchor
        cursor.setPosition(position, mode)
        view.setTextCursor(cursor)


def _match_caret_move(event: QKeyEvent) -> _CaretMove | None:
    if event.key() not in (Key.Key_Left, Key.Key_Right):
        return None
    return next((move for key, move in _CARET_MOVES.items() if event.matches(key)), None)


def _is_text_input(text: str, modifiers: Qt.KeyboardModifier) -> bool:
    categories = {unicodedata.category(character) for character in text}
    if categories == {"Cf"}:  # Windows layouts type the zero-width joiners with Ctrl+Shift
        return True
    is_shortcut = modifiers in (Modifier.ControlModifier, CHORD_MODIFIERS)
    return bool(text) and "Cc" not in categories and not is_shortcut
