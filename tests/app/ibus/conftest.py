import shutil
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

if not sys.platform.startswith("linux"):
    collect_ignore_glob = ["*"]


@contextmanager
def create_desktop():
    from .desktop import Desktop

    if not shutil.which("ibus-daemon"):
        pytest.skip("IBus is not installed")
    with tempfile.TemporaryDirectory() as home_directory:  # a socket's path must be short
        desktop = Desktop(Path(home_directory))
        try:
            yield desktop
        finally:
            desktop.close()


@pytest.fixture
def empty_desktop():
    """A desktop with no component installed and no daemon running."""
    with create_desktop() as desktop:
        yield desktop


@pytest.fixture(scope="module")
def desktop():
    """A desktop whose daemon starts the installed component on demand."""
    with create_desktop() as desktop:
        assert desktop.run_ishara("ibus", "install").returncode == 0
        desktop.start_daemon()
        yield desktop
