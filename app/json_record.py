"""Reading and validating the versioned JSON files of the data directory, without Qt."""

import json
from pathlib import Path
from typing import Any

import msgspec

from ishara.engine import IsharaError
from ishara.engine.storage.decoding import read_text
from ishara.engine.storage.paths import get_data_directory

FORMAT_VERSION = 1
FAIL_SAFE_VALUE = "fail_safe"  # field metadata key: the field's value while its file is unreadable


class _Header(msgspec.Struct):
    format: int


def read_json_record[Record](path: Path, schema: type[Record]) -> Record | None:
    """Read `path` as an instance of `schema`, or return None if `path` is known not to exist.

    Unknown keys are ignored, and missing keys take the defaults of `schema`. Any other failure,
    including one value of the wrong type, raises `IsharaError`.
    """
    try:
        path.lstat()
    except FileNotFoundError:
        return None
    except OSError:
        pass  # `read_text` reports the cause
    try:
        # `msgspec.json` would reject the lone surrogates that represent undecodable file names.
        fields = json.loads(read_text(path))
        if msgspec.convert(fields, _Header).format > FORMAT_VERSION:
            raise IsharaError("{file} was written by a newer version of Ishara.", file=path)
        return msgspec.convert(fields, schema)
    except (msgspec.ValidationError, ValueError, RecursionError) as error:
        raise IsharaError(
            "{file} is damaged: {reason}. Delete it to restore the defaults.",
            file=path,
            reason=str(error),
        ) from None


def read_private_mode(current: bool = False) -> bool:
    """Return the stored `private` setting: `current` without a file, True if it is unreadable."""
    try:
        fields = read_json_record(get_data_directory() / "settings.json", dict[str, Any])
    except IsharaError:
        return True
    return current if fields is None else fields.get("private", False) is not False
