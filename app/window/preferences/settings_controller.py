"""The handlers of the actions that change settings."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject

from ishara.app.i18n import tr
from ishara.app.settings import Settings
from ishara.app.widgets.dialogs import show_message
from ishara.app.window.documents.tabs import DocumentTabs
from ishara.app.window.json_store import JsonStore
from ishara.app.window.preferences.shortcut_source import ShortcutSource

_ZOOM_STEP = 0.1
_MIN_ZOOM = 0.5
_MAX_ZOOM = 5.0


class SettingsController(QObject):
    def __init__(self, settings: JsonStore[Settings], tabs: DocumentTabs) -> None:
        super().__init__(tabs)
        self._settings = settings
        self._tabs = tabs

    @property
    def value(self) -> Settings:
        return self._settings.value

    def show_dialog(self, shortcut_source: ShortcutSource, *, show_shortcuts: bool = False) -> None:
        from ishara.app.window.preferences.settings_dialog import SettingsDialog  # not at start-up

        dialog = SettingsDialog(self._settings, shortcut_source, self._tabs.window())
        if show_shortcuts:
            dialog.show_shortcuts_page()
        dialog.exec()
        dialog.deleteLater()

    def change_zoom(self, step_count: int) -> None:
        """Zoom in by `step_count` steps, or out if it is negative. Zero resets the zoom."""
        zoom = round(self.value.editor.zoom + step_count * _ZOOM_STEP, 1) if step_count else 1
        self.set_editor_options(zoom=min(max(zoom, _MIN_ZOOM), _MAX_ZOOM))
        self._tabs.notice_posted.emit(tr("Zoom: {zoom:.0%}", zoom=self.value.editor.zoom))

    def set_editor_options(self, **changes: Any) -> None:
        self._settings.update(editor=replace(self.value.editor, **changes))

    def set_theme(self, name: str) -> None:
        self._settings.update(theme=name)

    def set_phonetic_mode(self, is_enabled: bool) -> None:
        self._settings.update(phonetic=is_enabled)

    def set_private_mode(self, is_enabled: bool) -> None:
        """Warn if private mode cannot be stored, because other processes then keep learning."""
        is_stored = self._settings.update(private=is_enabled)
        if is_enabled and not is_stored:
            message = tr(
                "Private mode is on in this window only, because {file} could not be saved.",
                file=self._settings.path,
            )
            show_message(self._tabs.window(), message)
