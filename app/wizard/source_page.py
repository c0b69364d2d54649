"""The first page: the files and directories to train on."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtWidgets import QFileDialog, QListWidget, QVBoxLayout, QWizardPage

from ishara.app.i18n import tr
from ishara.app.widgets.controls import create_button, create_plain_label, create_row_layout
from ishara.engine import Assistant
from ishara.engine.documents.registry import SUPPORTED_SUFFIXES


class SourcePage(QWizardPage):
    def __init__(self, assistant: Assistant) -> None:
        super().__init__()
        self.setTitle(tr("Choose your documents"))
        self.setAcceptDrops(True)
        self._path_list = QListWidget()
        self._path_list.setAccessibleName(tr("Chosen files and folders"))
        self._path_list.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        remove_button = create_button(tr("&Remove"), self._remove_selected)
        remove_button.setEnabled(False)
        self._path_list.itemSelectionChanged.connect(
            lambda: remove_button.setEnabled(bool(self._path_list.selectedItems()))
        )
        layout = QVBoxLayout(self)
        description = tr(
            "Add things that you wrote yourself, or drop them here: text, Markdown, web pages, "
            "Word, RTF, OpenDocument, PDF and mail. Nothing leaves this computer."
        )
        layout.addWidget(create_plain_label(description))
        if assistant.is_training_stale:
            notice = tr(
                "A language pack has been replaced. Your words and phrases have been kept. "
                "Train again to fine-tune the new pack."
            )
            layout.addWidget(create_plain_label(notice))
        layout.addWidget(self._path_list)
        files = create_button(tr("Add &files…"), self._choose_files)
        layout.addLayout(
            create_row_layout(
                files, create_button(tr("Add a f&older…"), self._choose_directory), remove_button
            )
        )
        self.add_paths(assistant.profile.source_paths)

    @property
    def paths(self) -> list[Path]:
        return [
            Path(self._path_list.item(index).text()) for index in range(self._path_list.count())
        ]

    def add_paths(self, paths: Iterable[Path | str]) -> None:
        existing = set(self.paths)
        self._path_list.addItems(
            [str(path) for path in dict.fromkeys(map(Path, paths)) if path not in existing]
        )
        self.completeChanged.emit()

    def isComplete(self) -> bool:
        return self._path_list.count() > 0

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        _accept_files(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        _accept_files(event)

    def dropEvent(self, event: QDropEvent) -> None:
        self.add_paths(_accept_files(event))

    def _choose_files(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in sorted(SUPPORTED_SUFFIXES))
        name_filters = f"{tr('Documents')} ({patterns});;{tr('All files')} (*)"
        self.add_paths(
            QFileDialog.getOpenFileNames(self, tr("Choose your documents"), "", name_filters)[0]
        )

    def _choose_directory(self) -> None:
        if directory := QFileDialog.getExistingDirectory(self, tr("Choose your documents")):
            self.add_paths([directory])

    def _remove_selected(self) -> None:
        for item in self._path_list.selectedItems():
            self._path_list.takeItem(self._path_list.row(item))
        self.completeChanged.emit()


def _accept_files(event: QDropEvent) -> list[str]:
    """Accept local files as a copy. After a move, the file manager would delete the originals."""
    files = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
    event.setDropAction(Qt.DropAction.CopyAction)
    event.setAccepted(bool(files))
    return files
