"""Lock files that the operating system releases when their process terminates."""

from pathlib import Path

from PySide6.QtCore import QLockFile


def try_acquire_lock(path: Path) -> QLockFile | None:
    """Acquire the lock at `path`, or return None if a running process holds it."""
    lock = QLockFile(str(path))
    # With a stale time of 1 ms, Qt tests the native file lock instead of trusting the stored
    # process id, which another process may have reused.
    lock.setStaleLockTime(1)
    return lock if lock.tryLock(0) else None
