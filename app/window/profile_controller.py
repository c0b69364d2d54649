"""The active profile: loading it, watching it for changes, and opening the dialogs that edit it.

The dialogs are imported on first use, to keep them out of the start-up time.
"""

from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, Qt, Signal
from PySide6.QtWidgets import QDialog, QPushButton

from ishara.app.i18n import tr
from ishara.app.settings import Settings
from ishara.app.widgets.dialogs import report_errors
from ishara.app.window.documents.tabs import DocumentTabs
from ishara.app.window.json_store import JsonStore
from ishara.engine import Assistant
from ishara.engine.profile.database import DATABASE_FILE_NAME
from ishara.engine.profile.directories import (
    get_current_profile_name,
    get_profile_directory,
    set_current_profile_name,
)
from ishara.training.dependencies import explain_missing_extras


class ProfileController(QObject):
    profile_switched = Signal(str)  # the profile's name
    _warning_logged = Signal()

    def __init__(
        self, assistant: Assistant, settings: JsonStore[Settings], tabs: DocumentTabs
    ) -> None:
        super().__init__(tabs)
        self._assistant = assistant
        self._settings = settings
        self._tabs = tabs
        self._profile_name = ""
        self._profile_state = self._get_profile_state()
        self._wizard: QDialog | None = None
        # Shown in the status bar while the profile's training predates an installed pack.
        self.retrain_button = QPushButton(tr("Fine-tune again…"), tabs)
        self.retrain_button.setToolTip(tr("A language pack has been replaced since you trained."))
        self.retrain_button.hide()
        self.retrain_button.clicked.connect(self.show_training_wizard)
        settings.changed.connect(self._apply_settings)
        self._watcher = QFileSystemWatcher(self)
        self._watcher.directoryChanged.connect(self.sync_profile)
        self._watcher.fileChanged.connect(self.sync_profile)
        self._warning_logged.connect(self.sync_profile, Qt.ConnectionType.QueuedConnection)

    def load_profile(self, directory: Path | None = None) -> None:
        """Load the profile in `directory`, by default the current one.

        A damaged profile is reported in a dialog, and typing continues.
        """
        with report_errors(self._tabs):
            name = directory.name if directory else get_current_profile_name()
            self._assistant.switch_profile(directory or get_profile_directory(name))
            self._profile_name = name
            if warning := self._assistant.profile.pop_warning():
                raise warning
        self._handle_profile_change()
        self.profile_switched.emit(self._profile_name)

    def sync_profile(self) -> None:
        """Apply the changes that the command line or the input method has made to the profile."""
        self._watch_profile()
        self._assistant.profile.refresh_if_changed()
        if self._profile_state != self._get_profile_state():
            self._handle_profile_change()
        if warning := self._assistant.profile.pop_warning():
            self._tabs.report_error(warning)

    def show_training_wizard(self) -> None:
        with report_errors(self._tabs), explain_missing_extras():
            from ishara.app.wizard import TrainingWizard

            if self._wizard is None:  # modeless, so that the user can type during training
                self._wizard = TrainingWizard(self._assistant, self._tabs.window())
                self._wizard.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
                self._wizard.finished.connect(self._handle_wizard_finished)
            self._wizard.show()
            self._wizard.raise_()
            self._wizard.activateWindow()

    def stop_training(self) -> None:
        """Cancel the wizard, and flush what has been learned from typing."""
        if self._wizard:
            self._wizard.reject()
        self._assistant.finish_learning()

    def show_words_dialog(self) -> None:
        from ishara.app.profiles import WordsDialog

        with report_errors(self._tabs):
            self._run_dialog(WordsDialog(self._assistant, self._tabs.window()))

    def show_profiles_dialog(self) -> None:
        from ishara.app.profiles import ProfilesDialog

        with report_errors(self._tabs):
            dialog = ProfilesDialog(self._assistant, self._tabs.window())
            dialog.profile_selected.connect(self._switch_profile)
            self._run_dialog(dialog)

    def _switch_profile(self, name: str) -> None:
        with report_errors(self._tabs):
            set_current_profile_name(name)
            self.load_profile()

    def _run_dialog(self, dialog: QDialog) -> None:
        dialog.exec()
        dialog.deleteLater()
        self._handle_profile_change()

    def _handle_wizard_finished(self) -> None:
        self._wizard = None
        self._handle_profile_change()

    def _handle_profile_change(self) -> None:
        self._watch_profile()
        self._profile_state = self._get_profile_state()
        self._apply_settings()
        self._tabs.refresh_editors()

    def _get_profile_state(self) -> object:
        """Return what the displayed suggestions and underlines depend on, except typed words."""
        profile = self._assistant.profile
        return profile.revision, profile.dictionary.words, profile.dictionary.abbreviations

    def _watch_profile(self) -> None:
        """Watch the database and its nearest existing directory. Deleting a path ends its watch."""
        profile = self._assistant.profile
        profile.on_warning = self._warning_logged.emit
        if not profile.directory:
            return
        database_path = profile.directory.absolute() / DATABASE_FILE_NAME
        nearest_directory = [path for path in database_path.parents if path.exists()][:1]
        paths = {str(path) for path in (database_path, *nearest_directory) if path.exists()}
        watched_paths = {*self._watcher.files(), *self._watcher.directories()}
        for stale_path in watched_paths - paths:
            self._watcher.removePath(stale_path)
        for new_path in paths - watched_paths:
            self._watcher.addPath(new_path)

    def _apply_settings(self) -> None:
        self._assistant.profile.is_private = self._settings.value.private
        self.retrain_button.setVisible(self._assistant.is_training_stale)
