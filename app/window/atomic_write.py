"""File writes that leave the old or the new contents after process termination or a full disk."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QSaveFile

from ishara.engine import IsharaError

_WRITE_PERMISSIONS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


class _ReplacementError(OSError):
    """The temporary file could not be created or renamed, as in a read-only or sticky directory."""


def write_atomically(path: Path, data: bytes) -> None:
    """Write `data` to `path`, preserving the file's permissions, its owner and the links to it.

    A file that has hard links, or that cannot be replaced, is overwritten in place instead.
    """
    try:
        old_stat = path.stat() if path.exists() else None
        if old_stat and not (old_stat.st_mode & _WRITE_PERMISSIONS and os.access(path, os.W_OK)):
            raise IsharaError("{file} is read-only.", file=path)
        if old_stat and not stat.S_ISREG(old_stat.st_mode):
            raise IsharaError("{file} is not a text file.", file=path)
        if old_stat and old_stat.st_nlink > 1:  # a rename would detach it from its hard links
            _overwrite_in_place(path, data, old_stat.st_size)
            return
        try:
            _replace_file(path, data, old_stat)
        except _ReplacementError:
            if not old_stat:
                raise
            _overwrite_in_place(path, data, old_stat.st_size)
    except OSError as error:
        raise IsharaError(
            "{file} could not be saved: {reason}.", file=path, reason=error.strerror
        ) from None


def _replace_file(path: Path, data: bytes, old_stat: os.stat_result | None) -> None:
    file = QSaveFile(str(path))  # follows symbolic links and copies the permissions
    if not file.open(QSaveFile.OpenModeFlag.WriteOnly | QSaveFile.OpenModeFlag.Unbuffered):
        raise _ReplacementError(0, file.errorString())
    if old_stat:
        _copy_metadata(path, old_stat, file.handle())
    # Qt does not treat a short write as an error, and would commit the truncated file.
    while data and (written_count := file.write(data)) > 0:
        data = data[written_count:]
    if data or not file.commit():
        is_rename_error = file.error() == QSaveFile.FileError.RenameError
        raise (_ReplacementError if is_rename_error else OSError)(0, file.errorString())


def _copy_metadata(path: Path, old_stat: os.stat_result, descriptor: int) -> None:
    """Copy the ownership and extended attributes (on Linux, also ACLs) where that is permitted."""
    if hasattr(os, "fchown"):
        for user_id in (-1, old_stat.st_uid):  # a member can set the group; only root, the owner
            with suppress(OSError):
                os.fchown(descriptor, user_id, old_stat.st_gid)
    if hasattr(os, "listxattr"):
        with suppress(OSError):
            for name in os.listxattr(path):
                os.setxattr(descriptor, name, os.getxattr(path, name))


def _overwrite_in_place(path: Path, data: bytes, old_size: int) -> None:
    """Extend the file first, so that a full disk fails the write before any old byte changes."""
    try:
        with path.open("ab") as file:
            file.write(data[old_size:])
    except OSError:
        os.truncate(path, old_size)
        raise
    with path.open("r+b") as file:
        file.write(data)
        file.truncate()
        os.fsync(file.fileno())
