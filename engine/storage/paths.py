"""The location of the user's data."""

import os
from pathlib import Path

import platformdirs


def get_data_directory() -> Path:
    """Return the directory of profiles, installed packs, settings and recovery files.

    The environment variable `ISHARA_HOME` overrides the platform's default.
    """
    override = os.environ.get("ISHARA_HOME")
    return Path(override or platformdirs.user_data_dir("ishara", appauthor=False))
