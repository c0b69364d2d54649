"""The main window, which constructs and connects its components and handles window events."""

from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtCore import QEvent, QMimeData, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QVBoxLayout, QWidget

from ishara.app.editor import trigger_physical_shortcut
from ishara.app.i18n import tr, translate
from ishara.app.settings import Settings
from ishara.app.widgets.dialogs import show_message
from ishara.app.window.actions.controllers import WindowControllers
from ishara.app.window.actions.definitions import register_actions
from ishara.app.window.actions.menus import MenuController
from ishara.app.window.actions.registry import ActionRegistry
from ishara.app.window.documents.document import Document
from ishara.app.window.documents.export import ExportController
from ishara.app.window.documents.file_controller import FileController
from ishara.app.window.documents.file_watcher import FileWatcher
from ishara.app.window.documents.tabs import DocumentTabs
from ishara.app.window.documents.workspace import Workspace
from ishara.app.window.json_store import JsonStore
from ishara.app.window.pack_controller import PackController
from ishara.app.window.preferences.settings_controller import SettingsController
from ishara.app.window.profile_controller import ProfileController
from ishara.app.window.search.find_bar import FindBar
from ishara.app.window.status_bar import StatusBar
from ishara.app.window.themes import apply_theme
from ishara.engine import Assistant

_MODAL_RETRY_MS = 200


class MainWindow(QMainWindow):
    def __init__(self, assistant: Assistant, settings: JsonStore[Settings]) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.resize(920, 640)
        self.settings = settings
        settings.setParent(self)  # its file watcher must not outlive the widgets that it updates
        self.tabs = DocumentTabs(assistant, settings, self)
        self.file_controller = FileController(self.tabs)
        self.workspace = Workspace(self.tabs, self.file_controller)
        self._file_watcher = FileWatcher(self.tabs)
        self.find_bar = FindBar(self.tabs)
        self.pack_controller = PackController(assistant, settings, self.tabs)
        self.profile_controller = ProfileController(assistant, settings, self.tabs)
        self.settings_controller = SettingsController(settings, self.tabs)

        controllers = WindowControllers(
            tabs=self.tabs,
            files=self.file_controller,
            export=ExportController(self.tabs, self.file_controller),
            workspace=self.workspace,
            find_bar=self.find_bar,
            packs=self.pack_controller,
            profiles=self.profile_controller,
            settings=self.settings_controller,
        )
        self.action_registry = ActionRegistry(self, self.tabs, settings)
        register_actions(self.action_registry, controllers, self.menuBar())
        self.menu_controller = MenuController(self.menuBar(), self.action_registry, controllers)
        self.status_bar = StatusBar(self.tabs, settings, self.menu_controller.language_menu)
        self._arrange_widgets()
        self._connect_signals()

        self._applied_theme = "system"
        self._update_theme()
        self.tabs.create_tab()

    def restore_session(
        self, files: list[Path], profile: Path | None = None, language: str | None = None
    ) -> None:
        """Run the start-up steps that may open a dialog. Call it after the window is shown."""
        if error := self.settings.read_error:
            notice = tr(
                "Your settings are not known, so private mode is on: nothing is learned until you"
                " turn it off."
            )
            show_message(self, f"{translate(error.message)}\n\n{notice}")
        if error := self.workspace.state.read_error:
            show_message(self, translate(error.message))
        self.pack_controller.restore_preferences(
            self.workspace.state.value.language, has_explicit_language=language is not None
        )
        self.profile_controller.load_profile(profile)
        self.workspace.restore_documents(reopen_files=self.settings.value.reopen_documents)
        self.file_controller.open_files(files)

    def open_external_files(self, paths: list[Path]) -> None:
        """Raise the window and open `paths`, which come from a second instance or the desktop."""
        if QApplication.activeModalWidget():  # the tabs must not change under an open question
            QTimer.singleShot(_MODAL_RETRY_MS, self, partial(self.open_external_files, paths))
            return
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.raise_()
        self.activateWindow()
        self.file_controller.open_files(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        # Delete journals only after every document is confirmed, so that Cancel loses nothing.
        if not all(map(self.file_controller.confirm_close, self.tabs.documents)):
            event.ignore()
            return
        self.profile_controller.stop_training()
        self.workspace.save_state()
        for document in self.tabs.documents:
            document.journal.delete_file()
        self.tabs.recovery_directory.release_lock()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self._file_watcher.schedule_check()  # network drives send no change notifications
            self.settings.reload()
            self.profile_controller.sync_profile()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.find_bar.hide_bar()
        elif not trigger_physical_shortcut(self, event):
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _get_local_paths(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # after a move, the source deletes them
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        # Deferred, because a dialog inside this handler would block the drag's source application.
        paths = _get_local_paths(event.mimeData())
        QTimer.singleShot(0, self, partial(self.open_external_files, paths))

    def _arrange_widgets(self) -> None:
        self.status_bar.insertPermanentWidget(0, self.profile_controller.retrain_button)
        self.setStatusBar(self.status_bar)
        central_widget = QWidget()
        self.setCentralWidget(central_widget)
        layout = QVBoxLayout(central_widget)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.tabs, stretch=1)
        layout.addWidget(self.find_bar)

    def _connect_signals(self) -> None:
        self.tabs.close_requested.connect(self.file_controller.close_document)
        self.tabs.document_added.connect(self._connect_document)
        self.tabs.changed.connect(self._update_title)
        self.profile_controller.profile_switched.connect(self.status_bar.show_profile)
        self.settings.failed.connect(self.tabs.report_error)
        self.settings.changed.connect(self._update_theme)

    def _connect_document(self, document: Document) -> None:
        document.editor.zoom_requested.connect(self.settings_controller.change_zoom)

    def _update_theme(self) -> None:
        if self._applied_theme != self.settings.value.theme:
            self._applied_theme = self.settings.value.theme
            apply_theme(cast(QApplication, QApplication.instance()), self._applied_theme)

    def _update_title(self) -> None:
        document = self.tabs.current_document
        name = document.name.replace("[*]", "[*][*]") + "[*]"  # Qt's modification placeholder
        self.setWindowTitle(tr("{file} — Ishara", file=name))
        self.setWindowModified(document.is_modified)


def _get_local_paths(mime_data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in mime_data.urls() if url.isLocalFile()]
