"""All actions by id, bound to their default shortcuts or to the user's overrides."""

from collections.abc import Callable, Mapping

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from ishara.app.editor import announce_text
from ishara.app.i18n import tr
from ishara.app.settings import Settings
from ishara.app.window.documents.document import Document
from ishara.app.window.documents.tabs import DocumentTabs
from ishara.app.window.json_store import JsonStore


class ActionRegistry:
    """The actions of the window, and those of the current tab's editor."""

    def __init__(self, window: QWidget, tabs: DocumentTabs, settings: JsonStore[Settings]) -> None:
        self._window = window
        self._tabs = tabs
        self._settings = settings
        self._window_actions: dict[str, QAction] = {}
        self._default_shortcuts: dict[str, list[QKeySequence]] = {}
        tabs.document_added.connect(self._register_editor_actions)
        settings.changed.connect(self._bind_all_shortcuts)

    @property
    def actions(self) -> dict[str, QAction]:
        return self._window_actions | self._tabs.current_document.editor.actions_by_id

    def add_action(
        self, action_id: str, label: str, handler: Callable[[], object], *shortcuts: str
    ) -> QAction:
        action = self._window_actions[action_id] = QAction(label, self._window)
        action.setShortcuts([QKeySequence(shortcut) for shortcut in shortcuts])
        action.setAutoRepeat(False)  # holding Ctrl+W closes only one tab
        action.triggered.connect(lambda: handler())  # drops Qt's `checked` argument
        self._window.addAction(action)
        self._default_shortcuts[action_id] = action.shortcuts()
        self._bind_shortcuts({action_id: action})
        return action

    def add_toggle_action(
        self,
        action_id: str,
        label: str,
        is_enabled: Callable[[], bool],
        set_enabled: Callable[[bool], object],
        *shortcuts: str,
    ) -> None:
        """Add a checkable action that mirrors a setting and announces its state when toggled."""

        def toggle_setting() -> None:
            set_enabled(not is_enabled())
            state = tr("On") if is_enabled() else tr("Off")
            announce_text(self._window, f"{label}: {state}")

        action = self.add_action(action_id, label, toggle_setting, *shortcuts)
        action.setCheckable(True)
        action.setChecked(is_enabled())
        self._settings.changed.connect(lambda: action.setChecked(is_enabled()))

    def get_shortcuts(self, action_id: str, overrides: Mapping[str, str]) -> list[QKeySequence]:
        """Return the action's shortcuts under `overrides`, a value of `Settings.shortcuts`."""
        if action_id not in overrides:
            return self._default_shortcuts[action_id]
        shortcut = overrides[action_id]
        return (
            [QKeySequence(shortcut, QKeySequence.SequenceFormat.PortableText)] if shortcut else []
        )

    def _register_editor_actions(self, document: Document) -> None:
        for action_id, action in document.editor.actions_by_id.items():
            self._default_shortcuts.setdefault(action_id, action.shortcuts())
        self._bind_shortcuts(document.editor.actions_by_id)

    def _bind_all_shortcuts(self) -> None:
        self._bind_shortcuts(self._window_actions)
        for document in self._tabs.documents:
            self._bind_shortcuts(document.editor.actions_by_id)

    def _bind_shortcuts(self, actions: Mapping[str, QAction]) -> None:
        for action_id, action in actions.items():
            action.setShortcuts(self.get_shortcuts(action_id, self._settings.value.shortcuts))
