"""The editor's actions: every command that belongs in a menu or has a configurable shortcut."""

import sys
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence

from ishara.app.editor.accessibility.announcer import Announcer
from ishara.app.editor.controllers.completion import CompletionController
from ishara.app.editor.controllers.diacritics import DiacriticsController
from ishara.app.editor.controllers.document_commands import DocumentCommands
from ishara.app.editor.controllers.spelling import SpellingController
from ishara.app.editor.overlays.suggestion_presenter import SuggestionPresenter
from ishara.app.editor.view.text_view import TextView
from ishara.app.editor_options import MAX_SUGGESTION_COUNT
from ishara.app.i18n import tr

StandardKey = QKeySequence.StandardKey

# On macOS, Option with a digit types a symbol.
_DIGIT_MODIFIER = "Ctrl" if sys.platform == "darwin" else "Alt"
_AUTO_REPEAT_IDS = {"undo", "redo", "paste"}


def create_actions(
    view: TextView,
    *,
    commands: DocumentCommands,
    completion: CompletionController,
    spelling: SpellingController,
    diacritics: DiacriticsController,
    presenter: SuggestionPresenter,
    announcer: Announcer,
) -> dict[str, QAction]:
    """Add the actions to `view`, and return them by id. Their shortcuts need its focus.

    An id is the action's `objectName`, and its key under `shortcuts` in `settings.json`.
    """
    actions = {}

    def add_action(
        action_id: str, label: str, on_trigger: Callable[[], None], *shortcuts: str | StandardKey
    ) -> None:
        actions[action_id] = action = QAction(label, view)
        action.setObjectName(action_id)
        action.setShortcuts([keys for shortcut in shortcuts for keys in _get_bindings(shortcut)])
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.setAutoRepeat(action_id in _AUTO_REPEAT_IDS)
        action.triggered.connect(lambda: on_trigger())  # drops the signal's `checked` argument
        view.addAction(action)

    add_action("undo", tr("Undo"), view.undo, StandardKey.Undo)
    add_action("redo", tr("Redo"), view.redo, StandardKey.Redo)
    add_action("cut", tr("Cut"), view.cut, StandardKey.Cut)
    add_action("copy", tr("Copy"), view.copy, StandardKey.Copy)
    add_action("paste", tr("Paste"), view.paste, StandardKey.Paste)
    add_action("select_all", tr("Select all"), view.selectAll, StandardKey.SelectAll)
    add_action("copy_all", tr("Copy the whole text"), commands.copy_document, "Ctrl+Shift+C")

    for action_id, label, right_to_left in (
        ("right_to_left", tr("Right to left"), True),
        ("left_to_right", tr("Left to right"), False),
        ("automatic_direction", tr("Automatic direction"), None),
    ):
        add_action(action_id, label, partial(commands.set_direction, right_to_left))
    add_action("add_diacritics", tr("Add diacritics"), diacritics.add_diacritics, "Ctrl+D")
    add_action(
        "remove_diacritics", tr("Remove diacritics"), diacritics.remove_diacritics, "Ctrl+Shift+D"
    )

    for number in range(1, MAX_SUGGESTION_COUNT + 1):
        add_action(
            f"take_{number}",
            tr("Take suggestion {number}", number=number),
            partial(presenter.accept_suggestion, number),
            f"F{number}",
            f"{_DIGIT_MODIFIER}+{number}",
        )
    for number in range(1, MAX_SUGGESTION_COUNT + 1):
        add_action(
            f"take_bare_{number}",
            tr("Take suggestion {number} without its space", number=number),
            partial(presenter.accept_suggestion, number, append_space=False),
            f"Shift+F{number}",
        )
    add_action("take_word", tr("Take one word of the phrase"), completion.accept_first_word, "F8")
    add_action("suggest", tr("Show suggestions"), completion.request_suggestions, "F9")

    for action_id, label, forward, shortcut in (
        ("next_mistake", tr("Next mistake"), True, "F7"),
        ("previous_mistake", tr("Previous mistake"), False, "Shift+F7"),
    ):
        add_action(action_id, label, partial(spelling.select_next_mistake, forward), shortcut)
    add_action(
        "fix_certain", tr("Fix the sure mistakes…"), spelling.preview_certain_fixes, "Ctrl+Shift+F"
    )
    add_action("read_sentence", tr("Read the sentence aloud"), announcer.read_sentence, "Ctrl+R")
    add_action(
        "read_suggestions",
        tr("Read the suggestions aloud"),
        announcer.read_suggestions,
        "Ctrl+Shift+R",
    )

    for action_id, availability_changed in (
        ("undo", view.undoAvailable),
        ("redo", view.redoAvailable),
        ("cut", view.copyAvailable),
        ("copy", view.copyAvailable),
    ):
        actions[action_id].setEnabled(False)
        availability_changed.connect(actions[action_id].setEnabled)
    return actions


def _get_bindings(shortcut: str | StandardKey) -> list[QKeySequence]:
    if isinstance(shortcut, str):
        return [QKeySequence(shortcut)]
    return QKeySequence.keyBindings(shortcut)
