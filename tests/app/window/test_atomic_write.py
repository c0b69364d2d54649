import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from ishara.app.window.atomic_write import write_atomically
from ishara.engine import IsharaError

requires_posix = pytest.mark.skipif(
    sys.platform == "win32", reason="needs POSIX permissions and limits"
)

# RLIMIT_FSIZE causes a short write, as a full disk does.
WRITE_TO_FULL_DISK = """
import pathlib, resource, sys
from ishara.app.window.atomic_write import write_atomically
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
write_atomically(pathlib.Path(sys.argv[1]), b"n" * int(sys.argv[2]))
"""
WRITE_WITHOUT_PRIVILEGES = """
import os, pathlib, sys
from ishara.app.window.atomic_write import write_atomically
if os.getuid() == 0:
    os.setuid(65534)  # root ignores a directory's permissions
write_atomically(pathlib.Path(sys.argv[1]), b"new")
"""


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "ملف.txt"
    path.write_bytes(b"old text")
    return path


@requires_posix
@pytest.mark.parametrize("create_link", [os.link, os.symlink])
@pytest.mark.parametrize("data", [b"new", b"a longer new text"])
def test_links_and_permissions_are_preserved(path, create_link, data):
    path.chmod(0o640)
    create_link(path, link_path := path.with_name("link"))
    write_atomically(link_path, data)
    assert path.read_bytes() == data
    assert link_path.samefile(path)
    assert path.stat().st_mode & 0o777 == 0o640


def test_extended_attributes_are_preserved(path):
    try:
        os.setxattr(path, "user.label", b"red")
    except AttributeError, OSError:
        pytest.skip("needs a file system with extended attributes")
    write_atomically(path, b"new")
    assert os.getxattr(path, "user.label") == b"red"


@requires_posix
@pytest.mark.parametrize(("size", "has_hard_link"), [(200, False), (200_000, False), (200, True)])
def test_full_disk_leaves_old_file_intact(path, size, has_hard_link):
    if has_hard_link:
        os.link(path, path.with_name("link"))
    command = [sys.executable, "-B", "-c", WRITE_TO_FULL_DISK, path, str(size)]
    stderr = subprocess.run(command, capture_output=True, text=True).stderr
    assert "could not be saved: File too large" in stderr
    assert path.read_bytes() == b"old text"
    assert len(list(path.parent.iterdir())) == 1 + has_hard_link


def test_missing_directory_is_named_in_error(tmp_path):
    with pytest.raises(IsharaError, match=r"missing.*could not be saved"):
        write_atomically(tmp_path / "missing" / "a.txt", b"")


@requires_posix
@pytest.mark.parametrize("directory_mode", [0o555, 0o1777], ids=["read-only", "sticky"])
def test_irreplaceable_file_is_overwritten_in_place(directory_mode):
    with tempfile.TemporaryDirectory() as directory:  # `tmp_path` is inaccessible to other users
        path = Path(directory, "note.txt")
        path.write_bytes(b"old text")
        path.chmod(0o666)
        path.parent.chmod(directory_mode)
        subprocess.run([sys.executable, "-B", "-c", WRITE_WITHOUT_PRIVILEGES, path], check=True)
        assert path.read_bytes() == b"new"
        assert list(path.parent.iterdir()) == [path]


@requires_posix
def test_fifo_is_not_replaced(tmp_path):
    os.mkfifo(fifo_path := tmp_path / "pipe")
    with pytest.raises(IsharaError, match="not a text file"):
        write_atomically(fifo_path, b"new")
