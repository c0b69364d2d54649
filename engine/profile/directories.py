"""The directories of the named profiles, and the name of the current one."""

from pathlib import Path

import regex

from ishara.engine.errors import IsharaError
from ishara.engine.storage.paths import get_data_directory

DEFAULT_PROFILE_NAME = "default"
_MAX_NAME_LENGTH = 60
# A profile name must be a valid directory name on every operating system.
_NAME_PATTERN = regex.compile(
    r"(?!(?i:con|prn|aux|nul|com\d|lpt\d)$)\w(?:[\w '’()&+,-]*[\w)])?",
)


def get_profile_directory(name: str) -> Path:
    if not _is_valid_name(name):
        raise IsharaError(
            "“{name}” cannot be a profile's name: use up to {count} letters, digits and spaces.",
            name=name[:100],
            count=_MAX_NAME_LENGTH,
        )
    return _get_profiles_directory() / name


def get_new_profile_directory(name: str) -> Path:
    """Return the directory for an unused `name`. Case is ignored, as on Windows and macOS."""
    if name.casefold() in map(str.casefold, list_profile_names()):
        raise IsharaError("There is already a profile named {name}.", name=name)
    return get_profile_directory(name)


def list_profile_names() -> list[str]:
    """Return the profile names. The default and the current one are listed even if empty."""
    paths = _get_profiles_directory().glob("*")
    names = {path.name for path in paths if path.is_dir() and _is_valid_name(path.name)}
    names.add(get_current_profile_name())
    return [DEFAULT_PROFILE_NAME, *sorted(names - {DEFAULT_PROFILE_NAME}, key=str.casefold)]


def get_current_profile_name() -> str:
    try:
        name = _get_current_name_path().read_text(encoding="utf-8")
    except OSError, ValueError:
        return DEFAULT_PROFILE_NAME
    return name if _is_valid_name(name) else DEFAULT_PROFILE_NAME


def set_current_profile_name(name: str) -> None:
    """Select the profile `name`, creating its directory if necessary."""
    profile_directory, path = get_profile_directory(name), _get_current_name_path()
    temporary_path = path.with_suffix(".partial")
    try:
        profile_directory.mkdir(0o700, parents=True, exist_ok=True)
        temporary_path.touch(0o600)
        temporary_path.write_text(name, encoding="utf-8")
        temporary_path.replace(path)
    except OSError as error:
        raise IsharaError(
            "{file} could not be saved: {reason}.", file=path, reason=error.strerror
        ) from None


def _is_valid_name(name: str) -> bool:
    return len(name) <= _MAX_NAME_LENGTH and bool(_NAME_PATTERN.fullmatch(name))


def _get_profiles_directory() -> Path:
    return get_data_directory() / "profiles"


def _get_current_name_path() -> Path:
    return _get_profiles_directory() / "current.txt"
