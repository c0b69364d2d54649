"""Detection of external changes to the open files, without polling."""

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer

from ishara.app.window.documents.tabs import DocumentTabs

_DEBOUNCE_MS = 200  # many programs save in steps: they delete or truncate the file, then write it


class FileWatcher(QObject):
    def __init__(self, tabs: DocumentTabs) -> None:
        super().__init__(tabs)
        self._tabs = tabs
        self._watcher = QFileSystemWatcher(self)
        self._debounce_timer = QTimer(self, singleShot=True, interval=_DEBOUNCE_MS)
        self._debounce_timer.timeout.connect(self._check_files)
        self._watcher.fileChanged.connect(self.schedule_check)
        self._watcher.directoryChanged.connect(self.schedule_check)
        tabs.changed.connect(self.schedule_check)

    def schedule_check(self) -> None:
        self._debounce_timer.start()

    def _check_files(self) -> None:
        """Sync every document, and renew the watches, which end when a file is replaced."""
        if watched_paths := self._watcher.files() + self._watcher.directories():
            self._watcher.removePaths(watched_paths)
        for document in self._tabs.documents:
            if file := document.file:
                is_missing = file.get_stat_signature() is None
                self._watcher.addPath(str(file.path.parent if is_missing else file.path))
            if message := document.sync_with_disk():
                self._tabs.notice_posted.emit(message)
