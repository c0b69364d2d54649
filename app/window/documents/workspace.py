"""The state that persists between sessions: open files, unsaved documents and recent files."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from PySide6.QtCore import QByteArray, QObject, QTimer

from ishara.app.i18n import tr
from ishara.app.widgets.dialogs import report_errors, show_message
from ishara.app.window.documents.file_controller import FileController
from ishara.app.window.documents.journal_format import RecoverySnapshot
from ishara.app.window.documents.recovery import quarantine_journal, read_journal
from ishara.app.window.documents.tabs import DocumentTabs
from ishara.app.window.json_store import JsonStore
from ishara.engine import IsharaError

_MAX_RECENT_FILE_COUNT = 10


@dataclass(frozen=True)
class WorkspaceState:
    """The schema of `session.json`. Field names are stored keys."""

    carets: Mapping[str, int] = field(default_factory=dict)  # position by open path, in tab order
    current: str = ""  # the path of the current tab
    recent: list[str] = field(default_factory=list)  # paths, most recent first
    geometry: str = ""  # `QWidget.saveGeometry`, in hexadecimal
    language: str = ""  # the code of the language that was typed last


class Workspace(QObject):
    def __init__(self, tabs: DocumentTabs, file_controller: FileController) -> None:
        super().__init__(tabs)
        self.state = JsonStore("session", WorkspaceState())
        self.state.setParent(self)
        self._tabs = tabs
        self._file_controller = file_controller
        self._open_paths: list[Path] = []
        self._save_timer = QTimer(self, singleShot=True, interval=0)
        self._save_timer.timeout.connect(self._save_state_if_paths_changed)
        file_controller.file_accessed.connect(self._add_recent_file)
        tabs.window().restoreGeometry(QByteArray.fromHex(self.state.value.geometry.encode()))

    def restore_documents(self, *, reopen_files: bool) -> None:
        """Reopen the previous session's files if `reopen_files`, then recover orphaned journals."""
        state = self.state.value
        if reopen_files:
            self._reopen_files(state.carets)
        if state.current and (document := self._tabs.find_tab(Path(state.current))):
            self._tabs.activate_tab(document)
        for journal_path in self._tabs.recovery_directory.find_orphaned_journals():
            with report_errors(self._tabs):
                self._recover_journal(journal_path)
        self._tabs.changed.connect(self._save_timer.start)

    def save_state(self) -> None:
        current_file = self._tabs.current_document.file
        language = self._tabs.current_document.editor.completion.language
        self.state.reload()
        self.state.update(
            carets={
                str(document.file.path): document.caret_position
                for document in self._tabs.documents
                if document.file
            },
            current=str(current_file.path) if current_file else "",
            geometry=bytes(self._tabs.window().saveGeometry().data()).hex(),
            language=language.code if language else self.state.value.language,
        )

    def _save_state_if_paths_changed(self) -> None:
        open_paths = [document.file.path for document in self._tabs.documents if document.file]
        if open_paths != self._open_paths:
            self._open_paths = open_paths
            self.save_state()

    def _reopen_files(self, caret_positions: Mapping[str, int]) -> None:
        for path, caret_position in caret_positions.items():
            try:
                self._file_controller.open_file(Path(path)).set_caret_position(caret_position)
            except IsharaError as error:
                self._tabs.report_error(error)

    def _recover_journal(self, journal_path: Path) -> None:
        contents = read_journal(journal_path)
        is_redundant = contents.snapshot is None or self._restore_snapshot(contents.snapshot)
        if contents.is_damaged:
            self._report_damage(*quarantine_journal(journal_path, contents.fragments))
        elif is_redundant:  # otherwise the old journal is still the only copy on disk
            with suppress(OSError):
                journal_path.unlink()

    def _restore_snapshot(self, snapshot: RecoverySnapshot) -> bool:
        """Open `snapshot` in a tab. Return False if the tab's new journal could not be written."""
        document = self._tabs.find_tab(snapshot.file.path) if snapshot.file else None
        if document is None or document.is_modified:
            document = self._tabs.get_empty_tab()
        document.restore_snapshot(snapshot)
        self._tabs.activate_tab(document)
        if document.is_modified:
            self._tabs.notice_posted.emit(tr("Your unsaved writing was brought back."))
        return document.journal.ensure_snapshot()

    def _report_damage(self, journal_path: Path, fragments_path: Path | None) -> None:
        message = tr(
            "A recovery copy of your unsaved writing is damaged. What could be read has been"
            " brought back, but some of it may be missing or wrong. The copy is kept as {file}.",
            file=journal_path,
        )
        if fragments_path:
            message += "\n\n" + tr(
                "What you wrote after the damage could not be put in its place. It is in {file}.",
                file=fragments_path,
            )
        show_message(self._tabs, message)

    def _add_recent_file(self, path: Path) -> None:
        self.state.reload()
        unique_paths = list(dict.fromkeys([str(path), *self.state.value.recent]))
        self.state.update(recent=unique_paths[:_MAX_RECENT_FILE_COUNT])
