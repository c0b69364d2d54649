"""The recovery journal of one document, which preserves unsaved changes if the process ends.

The journal holds a snapshot of the text, then one record per edit, appended synchronously (see
`journal_format`). The cost of a keystroke is therefore independent of the document's length. Soon
after text is deleted or undone, compaction writes a new snapshot, which removes that text from the
disk. Saving or discarding the document deletes the journal.
"""

import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QTextDocument

from ishara.app.editor.text.positions import select_range
from ishara.app.window.documents.journal_format import (
    Edit,
    RecoverySnapshot,
    encode_record,
    encode_snapshot,
)
from ishara.engine import IsharaError

TEMPORARY_SUFFIX = ".partial"
_FSYNC_DELAY_MS = 1000  # only power loss requires an fsync; process termination does not
_COMPACTION_IDLE_MS = 1000  # since the last edit
_COMPACTION_DEADLINE_MS = 10_000  # since the deletion, for continuous typing
_COMPACTION_POLL_MS = 20
_io_executor = ThreadPoolExecutor(max_workers=1)


class Journal(QObject):
    failed = Signal(IsharaError)

    def __init__(
        self, path: Path, document: QTextDocument, create_snapshot: Callable[[], RecoverySnapshot]
    ) -> None:
        super().__init__(document)
        self._path = path
        self._temporary_path = path.with_suffix(TEMPORARY_SUFFIX)
        self._document = document
        self._create_snapshot = create_snapshot
        self._journaled_length: int | None = None  # UTF-16 units; None without a valid snapshot
        self._edit_count = 0  # since the snapshot
        self._last_edit_end = 0
        self._fsync_futures: list[Future[None]] = []
        self._compaction_future: Future[None] | None = None  # writes to `_temporary_path`
        self._pending_edits: list[Edit] = []  # since the compaction's snapshot
        self._snapshot_timer = self._create_timer(0, self.ensure_snapshot)
        self._fsync_timer = self._create_timer(_FSYNC_DELAY_MS, self._start_fsync)
        self._idle_timer = self._create_timer(_COMPACTION_IDLE_MS, self._start_compaction)
        self._deadline_timer = self._create_timer(_COMPACTION_DEADLINE_MS, self._start_compaction)
        self._poll_timer = self._create_timer(_COMPACTION_POLL_MS, self._finish_compaction)
        document.contentsChange.connect(self._record_edit)
        document.modificationChanged.connect(self._handle_modification_change)

    def ensure_snapshot(self) -> bool:
        """Write a snapshot if the text is modified and has none. Return False if that fails."""
        if self._journaled_length is not None or not self._document.isModified():
            return True
        self._cancel_compaction()
        try:
            self._temporary_path.write_bytes(encode_snapshot(self._create_snapshot()))
            self._temporary_path.replace(self._path)
        except OSError as error:
            self._report_failure(error)
            return False
        self._edit_count = 0
        self._finish_write()
        return True

    def delete_file(self) -> None:
        self._journaled_length = None
        for timer in self.findChildren(QTimer):
            timer.stop()
        self._cancel_compaction()
        with suppress(OSError):
            self._path.unlink()

    def _create_timer(self, interval_ms: int, callback: Callable[[], object]) -> QTimer:
        timer = QTimer(self, singleShot=True, interval=interval_ms)
        timer.timeout.connect(callback)
        return timer

    def _handle_modification_change(self, is_modified: bool) -> None:
        if is_modified:
            self._snapshot_timer.start()
        else:
            self.delete_file()

    def _record_edit(self, position: int, _removed_length: int, added_length: int) -> None:
        if self._journaled_length is None:
            self._snapshot_timer.start()
            return
        # Qt overstates both lengths at the document's end, so derive them from the total length.
        length = self._document.characterCount() - 1
        start, end = min(position, length), min(position + added_length, length)
        removed_length = self._journaled_length + (end - start) - length
        edit = start, removed_length, select_range(self._document, start, end).selectedText()
        self._last_edit_end = end
        if self._compaction_future:
            self._pending_edits.append(edit)
        if removed_length and not self._deadline_timer.isActive():
            self._deadline_timer.start()
        if self._deadline_timer.isActive():
            self._idle_timer.start()
        try:
            _append_edits(self._path, [edit], self._edit_count + 1)
        except OSError as error:
            self._report_failure(error)
            return
        self._edit_count += 1
        self._finish_write()

    def _report_failure(self, error: OSError) -> None:
        self._journaled_length = None  # an edit is missing, so the next write is a snapshot
        self._cancel_compaction()
        self.failed.emit(
            IsharaError("No recovery copy can be kept: {reason}.", reason=error.strerror)
        )

    def _finish_write(self) -> None:
        """Record that the journal matches the document, and schedule an fsync."""
        self._journaled_length = self._document.characterCount() - 1
        if not self._fsync_timer.isActive():
            self._fsync_timer.start()

    def _start_fsync(self) -> None:
        self._fsync_futures = [_io_executor.submit(_fsync_file, self._path)]

    def _start_compaction(self) -> None:
        """Write a new snapshot in the background.

        Edits go to the old journal until the new one is synced, so one is always complete.
        """
        if self._compaction_future:
            self._idle_timer.start()
            return
        self._idle_timer.stop()
        self._deadline_timer.stop()
        if self._journaled_length is None:
            self.ensure_snapshot()
            return
        # An empty edit preserves the caret position, which recovery takes from the last edit.
        self._pending_edits = [(min(self._last_edit_end, self._journaled_length), 0, "")]
        self._compaction_future = _io_executor.submit(
            _write_snapshot, self._temporary_path, self._create_snapshot()
        )
        self._poll_timer.start()

    def _finish_compaction(self) -> None:
        if self._compaction_future is None:
            return
        if not all(future.done() for future in (self._compaction_future, *self._fsync_futures)):
            self._poll_timer.start()
            return
        try:
            self._compaction_future.result()
            _append_edits(self._temporary_path, self._pending_edits, 1)
            self._temporary_path.replace(self._path)
        except OSError:  # the old journal is still complete; retry later
            self._cancel_compaction()
            self._deadline_timer.start()
            return
        self._edit_count = len(self._pending_edits)
        self._compaction_future, self._pending_edits = None, []
        self._finish_write()

    def _cancel_compaction(self) -> None:
        # Windows can neither delete nor replace a file that is open.
        wait(filter(None, (self._compaction_future, *self._fsync_futures)))
        self._compaction_future, self._pending_edits = None, []
        with suppress(OSError):
            self._temporary_path.unlink()


def _append_edits(path: Path, edits: list[Edit], first_index: int) -> None:
    """Raise `OSError` if `path` is missing, because edits are invalid without their snapshot."""
    with path.open("r+b") as file:
        file.seek(0, os.SEEK_END)
        file.writelines(encode_record(edit, index) for index, edit in enumerate(edits, first_index))


def _write_snapshot(path: Path, snapshot: RecoverySnapshot) -> None:
    path.write_bytes(encode_snapshot(snapshot))
    _fsync_file(path)


def _fsync_file(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())
