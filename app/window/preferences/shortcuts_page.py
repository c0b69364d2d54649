"""The shortcut editor. A shortcut is bound to at most one action, and is never a typing key."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QHBoxLayout,
    QHeaderView,
    QKeySequenceEdit,
    QLabel,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from ishara.app.editor import announce_text
from ishara.app.i18n import tr
from ishara.app.window.preferences.shortcut_source import ShortcutSource

_SHORTCUT_MODIFIERS = (
    Qt.KeyboardModifier.ControlModifier
    | Qt.KeyboardModifier.AltModifier
    | Qt.KeyboardModifier.MetaModifier
)


class ShortcutsPage(QWidget):
    """A list of all actions that edits `overrides`, a copy of `Settings.shortcuts`."""

    def __init__(self, shortcut_source: ShortcutSource, overrides: Mapping[str, str]) -> None:
        super().__init__()
        self.overrides = dict(overrides)
        self._source = shortcut_source
        self.action_list = QTreeWidget()
        self.action_list.setRootIsDecorated(False)
        self.action_list.setAccessibleName(tr("Shortcuts"))
        self.action_list.setHeaderLabels([tr("Command"), tr("Keys")])
        self.action_list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self.items_by_id = {
            action_id: QTreeWidgetItem(self.action_list, [action.iconText()])
            for action_id, action in shortcut_source.actions.items()
        }
        self.action_list.setCurrentItem(next(iter(self.items_by_id.values())))

        self.key_sequence_edit = QKeySequenceEdit(maximumSequenceLength=1)
        self.key_sequence_edit.setAccessibleName(tr("New keys"))
        self.key_sequence_edit.editingFinished.connect(self._apply_recorded_shortcut)
        prompt_label = QLabel(tr("New keys"))
        prompt_label.setBuddy(self.key_sequence_edit)
        remove_button = QPushButton(tr("Remove its keys"), autoDefault=False)
        remove_button.clicked.connect(lambda: self._assign_shortcut(QKeySequence()))
        reset_button = QPushButton(tr("Reset all"), autoDefault=False)
        reset_button.clicked.connect(self._reset_shortcuts)
        self.message_label = QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.message_label.setText(tr("Tab takes the first suggestion, and Esc hides the list."))

        controls_layout = QHBoxLayout()
        for control in (prompt_label, self.key_sequence_edit, remove_button, reset_button):
            controls_layout.addWidget(control)
        layout = QVBoxLayout(self)
        layout.addWidget(self.action_list)
        layout.addLayout(controls_layout)
        layout.addWidget(self.message_label)
        self._update_shortcut_column()

    def _apply_recorded_shortcut(self) -> None:
        shortcut = self.key_sequence_edit.keySequence()
        self.key_sequence_edit.clear()
        if shortcut.isEmpty():
            return
        combination = shortcut[0]  # type: ignore[index]
        is_function_key = Qt.Key.Key_F1 <= combination.key() <= Qt.Key.Key_F35
        if is_function_key or combination.keyboardModifiers() & _SHORTCUT_MODIFIERS:
            self._assign_shortcut(shortcut)
        else:
            self._announce_message(
                tr("That key is for typing. Add Ctrl or Alt, or use a function key.")
            )

    def _assign_shortcut(self, shortcut: QKeySequence) -> None:
        """Bind `shortcut` to the selected action, and unbind it from any other action."""
        selected_id = list(self.items_by_id)[self.action_list.currentIndex().row()]
        self.message_label.clear()
        for action_id, item in self.items_by_id.items():
            bound_shortcuts = self._source.get_shortcuts(action_id, self.overrides)
            if action_id != selected_id and shortcut in bound_shortcuts:
                remaining = (other.toString() for other in bound_shortcuts if other != shortcut)
                self.overrides[action_id] = next(remaining, "")
                self._announce_message(
                    tr("These keys were taken from “{command}”.", command=item.text(0))
                )
        self.overrides[selected_id] = shortcut.toString()
        self._update_shortcut_column()

    def _reset_shortcuts(self) -> None:
        self.overrides.clear()
        self._update_shortcut_column()

    def _announce_message(self, message: str) -> None:
        self.message_label.setText(message)
        announce_text(self, message)

    def _update_shortcut_column(self) -> None:
        for action_id, item in self.items_by_id.items():
            shortcuts = self._source.get_shortcuts(action_id, self.overrides)
            text = QKeySequence.listToString(shortcuts, QKeySequence.SequenceFormat.NativeText)
            # Without the mark, a right-to-left layout reorders "Ctrl+=" to "=+Ctrl".
            item.setText(1, f"{text}\N{LEFT-TO-RIGHT MARK}")
