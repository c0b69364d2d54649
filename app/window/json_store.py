"""A dataclass that is persisted as JSON and shared between processes."""

import json
from contextlib import suppress
from dataclasses import asdict, fields, is_dataclass, replace
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QFileSystemWatcher, QLockFile, QObject, Signal

from ishara.app.json_record import FAIL_SAFE_VALUE, FORMAT_VERSION, read_json_record
from ishara.app.window.atomic_write import write_atomically
from ishara.engine import IsharaError
from ishara.engine.storage.paths import get_data_directory

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

_LOCK_TIMEOUT_MS = 2000


class JsonStore[Record: DataclassInstance](QObject):
    """A record that is written to `<name>.json` in the data directory whenever it changes.

    `Record` is a frozen dataclass whose fields all have defaults. Several processes share the
    file: each one watches it, and merges only its own changes into it.

    An unreadable file is never overwritten. `read_error` then holds the cause, fields take their
    fail-safe values, and updates apply only to this process.
    """

    changed = Signal()
    failed = Signal(IsharaError)

    def __init__(self, name: str, initial_value: Record) -> None:
        super().__init__()
        self.path = get_data_directory() / f"{name}.json"
        self.value = initial_value
        self.read_error: IsharaError | None = None
        self._merge_base = initial_value  # the file's record when it was last read or written
        self._is_file_missing = True
        with suppress(OSError):  # `update` reports the failure
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._watcher = QFileSystemWatcher([str(self.path.parent)], self)
        self._watcher.directoryChanged.connect(self.reload)
        self._watcher.fileChanged.connect(self.reload)
        self.reload()

    def reload(self) -> None:
        """Apply the changes that other processes have written."""
        was_file_missing = self._is_file_missing
        self._set_value(self._read_merged_value())
        if self._is_file_missing and not was_file_missing and _has_fail_safe_value(self.value):
            self._write_file(self.value)  # otherwise the next process would use the default

    def update(self, **changes: object) -> bool:
        """Set fields. Return False if the write failed; `changes` still apply to this process."""
        updated = replace(self.value, **changes)
        return updated == self.value or self._write_file(updated)

    def _write_file(self, updated: Record) -> bool:
        lock = QLockFile(f"{self.path}.lock")
        lock.tryLock(_LOCK_TIMEOUT_MS)  # if no lock file can be created, write without one
        try:
            updated = _merge_records(self.value, self._read_merged_value(), updated)
            if not self.read_error:
                text = json.dumps({"format": FORMAT_VERSION, **asdict(updated)}, indent=1)
                write_atomically(self.path, text.encode())
                self._merge_base, self._is_file_missing = updated, False
        except IsharaError as error:
            self.failed.emit(error)
            return False
        finally:
            lock.unlock()
            self._set_value(updated)
        return True

    def _set_value(self, value: Record) -> None:
        if value != self.value:
            self.value = value
            self.changed.emit()

    def _read_merged_value(self) -> Record:
        """Read the file, and return `value` with the fields that have changed in the file."""
        base, previous_error = self._merge_base, self.read_error
        self._is_file_missing = False
        if str(self.path) not in self._watcher.files():  # replacing a file ends its watch
            self._watcher.addPath(str(self.path))
        try:
            stored = read_json_record(self.path, type(self.value))
        except IsharaError as error:
            self.read_error = error
            if previous_error:
                return self.value
            self.failed.emit(error)
            return replace(self.value, **_get_fail_safe_values(self.value))
        self.read_error = None
        if stored is None:  # deleting the file does not reset a running process
            self._is_file_missing = True
            return self.value
        self._merge_base = stored
        return stored if previous_error else _merge_records(base, self.value, stored)


def _merge_records[Record: DataclassInstance](
    base: Record, target: Record, source: Record
) -> Record:
    """Three-way merge: return `target` with every field in which `source` differs from `base`."""
    changes = {}
    for name, base_value in vars(base).items():
        value = getattr(source, name)
        if value == base_value:
            continue
        if is_dataclass(base_value) and not isinstance(base_value, type):
            value = _merge_records(base_value, getattr(target, name), value)
        changes[name] = value
    return replace(target, **changes)


def _get_fail_safe_values(record: DataclassInstance) -> dict[str, Any]:
    return {
        field.name: field.metadata[FAIL_SAFE_VALUE]
        for field in fields(record)
        if FAIL_SAFE_VALUE in field.metadata
    }


def _has_fail_safe_value(record: DataclassInstance) -> bool:
    values = _get_fail_safe_values(record)
    return any(getattr(record, name) == value for name, value in values.items())
