"""Replace a pack by renaming directories, so that a reader never finds a mix of two packs."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ishara.engine.errors import IsharaError
from ishara.engine.packs.pack import CARD_FILE_NAME, MAX_MODEL_BYTES, LanguagePack
from ishara.engine.packs.schema import MODEL_NAMES
from ishara.engine.storage.tensors import read_arrays

_FILE_MANAGER_FILES = (".DS_Store", "Thumbs.db", "desktop.ini")
# Every path that a build or an installation creates in its staging directory.
_STAGING_PATH = re.compile(
    r"lock|new|old|saved|input(/\d+(/[^/]+)?)?|saved/[0-9a-f]{16}"
    r"|(new|old|saved/[0-9a-f]{16})/(card\.json|[^/]+\.(safetensors|partial))"
)


class PackStagingArea:
    """A hidden sibling of `pack_directory`, in which the next version of the pack is written.

    `staging_directory` survives process termination, so that a build can resume from it.
    """

    def __init__(self, pack_directory: Path) -> None:
        self.pack_directory = pack_directory = pack_directory.resolve()
        self.staging_directory = pack_directory.parent / f".{pack_directory.name}.unfinished"
        self.draft_directory = self.staging_directory / "new"
        self._backup_directory = self.staging_directory / "old"

    @contextmanager
    def acquire_lock(self) -> Iterator[None]:
        """Exclude other writers, and convert each `OSError` in the block to an `IsharaError`."""
        is_empty = False
        try:
            self._validate_staging_directory()
            self.staging_directory.mkdir(parents=True, exist_ok=True)
            with FileLock(self.staging_directory / "lock", timeout=0):
                if self._backup_directory.exists() and not self.pack_directory.exists():
                    # A process was terminated between the two renames of `publish_draft`.
                    self._backup_directory.rename(self.pack_directory)
                self._remove_temporary_directories()
                try:
                    yield
                finally:
                    self._remove_temporary_directories()
                    is_empty = all(path.name == "lock" for path in self.staging_directory.iterdir())
        except Timeout:
            raise IsharaError(
                "Another Ishara is already writing {directory}.", directory=self.pack_directory
            ) from None
        except OSError as error:
            raise IsharaError(
                "{directory} cannot be written: {reason}.",
                directory=self.pack_directory,
                reason=error.strerror or error,
            ) from None
        finally:
            if is_empty:
                shutil.rmtree(self.staging_directory, ignore_errors=True)

    def validate_destination(self, code: str, *, allow_damaged: bool = False) -> None:
        """Raise unless `pack_directory` is absent, empty, or a pack for the language `code`.

        With `allow_damaged`, the files of a pack are replaced even if its card cannot be read.
        """
        if not self.pack_directory.exists():
            return
        if self.pack_directory == Path.cwd():
            raise IsharaError("A pack needs its own directory, not the current one.")
        if not (self.pack_directory.is_dir() and self._is_replaceable(code, allow_damaged)):
            raise IsharaError(
                "{directory} contains something other than a pack for {code}, "
                "so it was not modified.",
                directory=self.pack_directory,
                code=code,
            )

    def publish_draft(self) -> None:
        """Rename `draft_directory` to `pack_directory`. On failure, restore the previous pack."""
        if self.pack_directory.exists():
            self.pack_directory.rename(self._backup_directory)
        try:
            self.draft_directory.rename(self.pack_directory)
        except OSError:
            if self._backup_directory.exists():
                self._backup_directory.rename(self.pack_directory)
            raise

    def _is_replaceable(self, code: str, allow_damaged: bool) -> bool:
        paths = [
            path for path in self.pack_directory.iterdir() if not _is_file_manager_metadata(path)
        ]
        if not all(map(_is_pack_file, paths)):
            return False
        try:
            return not paths or LanguagePack(self.pack_directory).card.code == code
        except IsharaError:
            return allow_damaged

    def _validate_staging_directory(self) -> None:
        """Refuse to use, and later delete, a directory that contains any of the user's files."""
        directory = self.staging_directory
        if directory.is_symlink() or not all(
            _is_file_manager_metadata(path)
            or _STAGING_PATH.fullmatch(path.relative_to(directory).as_posix())
            for path in directory.rglob("*")
        ):
            raise make_foreign_files_error(directory)

    def _remove_temporary_directories(self) -> None:
        shutil.rmtree(self.draft_directory, ignore_errors=True)
        if self.pack_directory.exists():  # otherwise the backup is the only copy
            shutil.rmtree(self._backup_directory, ignore_errors=True)


def make_foreign_files_error(directory: Path) -> IsharaError:
    return IsharaError(
        "{directory} contains files that Ishara did not write, so it was not modified.",
        directory=directory,
    )


def _is_pack_file(path: Path) -> bool:
    """Whether `path` is a card, a known model, or any other tensor file with a valid checksum."""
    if not path.is_file():
        return False
    if path.suffix != ".safetensors":
        return path.name == CARD_FILE_NAME
    if path.stem in MODEL_NAMES:
        return True
    try:
        return path.stat().st_size <= MAX_MODEL_BYTES and bool(read_arrays(path))
    except IsharaError:
        return False


def _is_file_manager_metadata(path: Path) -> bool:
    is_apple_double = path.name.startswith("._")  # written by macOS on non-Apple file systems
    return path.is_file() and (path.name in _FILE_MANAGER_FILES or is_apple_double)
