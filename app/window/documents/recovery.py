"""The directory of recovery journals.

A journal is named `<timestamp>-<random>.<owner>.journal`, and every running process holds the lock
`<owner>.lock`. A journal whose lock is free is orphaned: its process ended with unsaved changes.
"""

import time
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile

from ishara.app.window.documents.journal import TEMPORARY_SUFFIX
from ishara.app.window.documents.journal_format import JournalContents, parse_journal
from ishara.app.window.process_lock import try_acquire_lock
from ishara.engine import IsharaError
from ishara.engine.storage.paths import get_data_directory


class RecoveryDirectory:
    """One process's handle on the directory, which holds that process's lock."""

    def __init__(self) -> None:
        self._path = get_data_directory() / "recovery"
        with suppress(OSError):  # a journal reports the failure on its first write
            self._path.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._owner_id = uuid.uuid4().hex
        self._lock = try_acquire_lock(self._path / f"{self._owner_id}.lock")

    def create_journal_path(self) -> Path:
        return self._path / f"{time.time_ns()}-{uuid.uuid4().hex[:8]}.{self._owner_id}.journal"

    def find_orphaned_journals(self) -> Iterator[Path]:
        """Yield the orphaned journals, oldest first, then delete stale temporary and lock files.

        A journal stays locked until the next one is requested, so no other process recovers it.
        """
        for journal_path in sorted(self._path.glob("*.*.journal")):
            if lock := self._try_acquire_owner_lock(journal_path):
                if journal_path.exists():
                    yield journal_path
                lock.unlock()
        self._delete_stale_files()

    def release_lock(self) -> None:
        if self._lock:
            self._lock.unlock()

    def _delete_stale_files(self) -> None:
        for temporary_path in self._path.glob(f"*.*{TEMPORARY_SUFFIX}"):
            if lock := self._try_acquire_owner_lock(temporary_path):
                with suppress(OSError):
                    temporary_path.unlink()
                lock.unlock()
        for lock_path in self._path.glob("*.lock"):
            if lock := try_acquire_lock(lock_path):
                lock.unlock()  # deletes the file

    def _try_acquire_owner_lock(self, path: Path) -> QLockFile | None:
        owner_id = path.name.split(".")[1]
        return try_acquire_lock(self._path / f"{owner_id}.lock")


def read_journal(path: Path) -> JournalContents:
    try:
        return parse_journal(path.read_bytes(), path)
    except OSError as error:
        raise IsharaError(
            "{file} cannot be read: {reason}.", file=path, reason=error.strerror
        ) from None


def quarantine_journal(path: Path, fragments: str) -> tuple[Path, Path | None]:
    """Move a damaged journal to `damaged/`, which recovery ignores, and save `fragments` there.

    Return the paths of both files. If either step fails, the journal stays at `path`.
    """
    destination = path.parent / "damaged" / path.name
    fragments_path = destination.with_suffix(".txt") if fragments else None
    try:
        destination.parent.mkdir(exist_ok=True)
        if fragments_path:
            fragments_path.write_text(fragments, encoding="utf-8")
        return path.rename(destination), fragments_path
    except OSError:
        return path, None
