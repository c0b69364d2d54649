"""The dialog that selects, creates, exports, imports and erases profiles."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QFileDialog,
    QHBoxLayout,
    QInputDialog,
    QListWidget,
    QVBoxLayout,
    QWidget,
)

from ishara.app.i18n import tr
from ishara.app.widgets.controls import ImmediateDialog, create_button, create_plain_label
from ishara.app.widgets.dialogs import (
    ask_question,
    choose_save_path,
    report_errors,
    show_wait_cursor,
)
from ishara.engine import Assistant
from ishara.engine.profile.directories import (
    get_new_profile_directory,
    get_profile_directory,
    list_profile_names,
)
from ishara.engine.profile.import_export import (
    EXPORT_SUFFIX,
    erase_profile,
    export_profile,
    import_profile,
)
from ishara.engine.profile.profile import Profile


class ProfilesDialog(ImmediateDialog):
    profile_selected = Signal(str)

    def __init__(self, assistant: Assistant, parent: QWidget | None = None) -> None:
        super().__init__(tr("Profiles"), parent)
        self._assistant = assistant
        self._directories: list[Path] = []
        self.profile_list = QListWidget()
        self.profile_list.setAccessibleName(tr("Profiles"))
        self.profile_list.itemActivated.connect(self._activate_profile)
        self._status_label = create_plain_label()
        button_layout = QVBoxLayout()
        for label, on_click in (
            (tr("&Use"), self._activate_profile),
            (tr("&New…"), self._create_profile),
            (tr("E&xport…"), self._export_profile),
            (tr("&Import…"), self._import_profile),
            (tr("Undo the last &training"), self._restore_training),
            (tr("&Erase…"), self._erase_profile),
        ):
            button_layout.addWidget(create_button(label, on_click))
        button_layout.addStretch()
        list_layout = QHBoxLayout()
        list_layout.addWidget(self.profile_list, 1)
        list_layout.addLayout(button_layout)
        layout = QVBoxLayout(self)
        description = tr(
            "Each profile has its own words: one for each person, or each kind of writing."
        )
        layout.addWidget(create_plain_label(description))
        layout.addLayout(list_layout, 1)
        layout.addWidget(self._status_label)
        layout.addWidget(self.button_box)
        self.resize(560, 380)
        self._load_profiles()

    @property
    def _selected_directory(self) -> Path:
        return self._directories[max(self.profile_list.currentRow(), 0)]

    def _load_profiles(self, status_text: str = "") -> None:
        current_directory = self._assistant.profile.directory
        names = {get_profile_directory(name): name for name in list_profile_names()}
        if current_directory and current_directory not in names:
            names[current_directory] = str(current_directory)
        self._directories = list(names)
        self.profile_list.clear()
        for directory, name in names.items():
            is_current = directory == current_directory
            self.profile_list.addItem(tr("{name} (in use)", name=name) if is_current else name)
        current_row = self._directories.index(current_directory) if current_directory else 0
        self.profile_list.setCurrentRow(current_row)
        self._status_label.setText(status_text)

    def _open_selected_profile(self) -> Profile:
        self._assistant.finish_learning()
        return Profile(self._selected_directory)

    def _activate_profile(self) -> None:
        if self._selected_directory != self._assistant.profile.directory:
            self.profile_selected.emit(self._selected_directory.name)
            self._load_profiles()

    def _prompt_for_directory(self, default_name: str) -> Path | None:
        """Ask for an unused profile name. Return its directory, or None if the user cancels."""
        question = tr("The new profile's name:")
        name, is_accepted = QInputDialog.getText(self, tr("Profiles"), question, text=default_name)
        return get_new_profile_directory(name.strip()) if is_accepted else None

    def _create_profile(self) -> None:
        with report_errors(self):
            if directory := self._prompt_for_directory(""):
                self.profile_selected.emit(directory.name)
                self._load_profiles()

    def _export_profile(self) -> None:
        default_path = Path.home() / f"{self._selected_directory.name}{EXPORT_SUFFIX}"
        if file := choose_save_path(
            self, tr("Export the profile"), default_path, _get_name_filter()
        ):
            with report_errors(self), show_wait_cursor():
                export_profile(self._open_selected_profile(), file)
                self._status_label.setText(tr("Exported to {file}.", file=file))

    def _import_profile(self) -> None:
        file, _ = QFileDialog.getOpenFileName(self, tr("Import a profile"), "", _get_name_filter())
        with report_errors(self):
            if file and (directory := self._prompt_for_directory(Path(file).stem)):
                with show_wait_cursor():
                    import_profile(Path(file), directory)
                self._load_profiles()
                self.profile_list.setCurrentRow(self._directories.index(directory))

    def _restore_training(self) -> None:
        with report_errors(self), show_wait_cursor():
            self._open_selected_profile().restore_previous_training()
            self._assistant.profile.refresh()
            self._status_label.setText(
                tr("The model from before is in use. Undo again to change back.")
            )

    def _erase_profile(self) -> None:
        directory = self._selected_directory
        question = tr(
            "Erase all that {name} has learned? This cannot be undone.", name=directory.name
        )
        if ask_question(self, question, {"keep": tr("Keep"), "erase": tr("Erase")}) == "erase":
            with report_errors(self):
                if directory == self._assistant.profile.directory:
                    self._assistant.erase_profile()
                else:
                    erase_profile(directory)
                self._load_profiles(tr("{name} has been erased.", name=directory.name))


def _get_name_filter() -> str:
    return f"{tr('Profiles')} (*{EXPORT_SUFFIX})"
