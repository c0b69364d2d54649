"""Detect changes to a profile's file with `stat`, which is cheap enough for every keystroke."""

import time
from pathlib import Path

from ishara.engine.profile.database import DATABASE_FILE_NAME, JOURNAL_FILE_NAME

_TIMESTAMP_RESOLUTION_NS = 20_000_000  # two writes this close can have the same modification time


class FileMonitor:
    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._path, self._journal_path = (
            directory / DATABASE_FILE_NAME,
            directory / JOURNAL_FILE_NAME,
        )
        self._signature: tuple[int, ...] = ()
        self._is_signature_reliable = False

    def has_changed(self) -> bool:
        """Return whether the file may have changed since `record_state`.

        The result is False while another process writes, because reading would block.
        """
        if self._is_signature_reliable and self._get_signature() == self._signature:
            return False
        return not self._journal_path.exists()

    def record_state(self) -> bool:
        """Record the file's state before it is read. Return whether the state is new."""
        previous_signature, self._signature = self._signature, self._get_signature()
        self._is_signature_reliable = (
            abs(time.time_ns() - self._signature[0]) > _TIMESTAMP_RESOLUTION_NS
        )
        return self._signature != previous_signature

    def _get_signature(self) -> tuple[int, ...]:
        """Return `stat` fields. The first is the modification time, or 0 if there is no file."""
        try:
            status = self._path.stat()
        except OSError:
            return 0, self._directory.exists()
        return status.st_mtime_ns, status.st_ctime_ns, status.st_ino, status.st_size
