"""Keep a long-running front end in sync with a profile that other processes also change."""

from contextlib import suppress
from pathlib import Path

from ishara.app.json_record import read_private_mode
from ishara.engine import Assistant, IsharaError
from ishara.engine.profile.database import DATABASE_FILE_NAME
from ishara.engine.profile.directories import get_current_profile_name, get_profile_directory
from ishara.engine.profile.profile import Profile


class ProfileSynchronizer:
    def __init__(self, assistant: Assistant, profile_directory: Path | None) -> None:
        """If `profile_directory` is None, follow the profile that is selected in the editor."""
        self.assistant, self._profile_directory = assistant, profile_directory
        self._modification_time_ns = self._read_modification_time()
        self._polled_revision = self._get_revision()
        self._warning: IsharaError | None = None
        self._update_private_mode()

    def save_profile(self) -> None:
        self.assistant.finish_learning()
        self._modification_time_ns = self._read_modification_time()

    def reload_if_changed(self) -> None:
        """Reloading is slow, so do it only if another process switched or wrote the profile."""
        self._update_private_mode()
        directory = self._profile_directory or get_profile_directory(get_current_profile_name())
        is_modified = self._read_modification_time() != self._modification_time_ns
        if is_modified or directory != self.assistant.profile.directory:
            self.assistant.switch_profile(directory)
            self._modification_time_ns = self._read_modification_time()
        self.assistant.profile.refresh_if_changed()
        self._polled_revision = self._get_revision()

    def poll_changes(self) -> bool:
        """Call at each key. Return whether the suggestions of the previous key are stale."""
        self._warning = None
        self.assistant.profile.refresh_if_changed()
        previous_revision, self._polled_revision = self._polled_revision, self._get_revision()
        return previous_revision != self._polled_revision

    def raise_warning(self) -> None:
        """Raise the error that made the profile unreadable, on every call until `poll_changes`.

        IBus moves the focus through an internal context, where a single report would be lost.
        """
        self._warning = self.assistant.profile.pop_warning() or self._warning
        if self._warning:
            raise self._warning

    def _get_revision(self) -> tuple[Profile, int]:
        return self.assistant.profile, self.assistant.profile.revision

    def _update_private_mode(self) -> None:
        self.assistant.profile.is_private = read_private_mode(self.assistant.profile.is_private)

    def _read_modification_time(self) -> int | None:
        if directory := self.assistant.profile.directory:
            with suppress(OSError):
                return (directory / DATABASE_FILE_NAME).stat().st_mtime_ns
        return None
