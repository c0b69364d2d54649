"""install.sh, in a stub of the unpacked archive. packaging/smoke tests the real one."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGING = Path(__file__).parents[2] / "packaging"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the archive is for Linux")


def create_bundle_stub(directory):
    icon = directory / "_internal/ishara/resources/icon.svg"
    icon.parent.mkdir(parents=True)
    icon.touch()
    for name in ("install.sh", "ishara.desktop"):
        shutil.copy(PACKAGING / name, directory)
    return directory


def run_install_script(directory, home, *arguments):
    environment = {"HOME": home, "PATH": "/usr/bin:/bin"}
    subprocess.run([directory / "install.sh", *arguments], env=environment, check=True)


@pytest.mark.parametrize(
    ("name", "quoted"),
    [("إشارة ইশারা", "إشارة ইশারা"), ('100% "$x"', r'100%% \\"\\$x\\"')],
)
def test_desktop_entry_quotes_the_directory(tmp_path, home, name, quoted):
    run_install_script(create_bundle_stub(tmp_path / name), home)
    entry = (home / ".local/share/applications/ishara.desktop").read_text("utf-8").splitlines()
    assert [line for line in entry if line.startswith("Exec=")] == [
        f'Exec="{tmp_path}/{quoted}/ishara" %F'
    ]
    assert (home / ".local/bin/ishara").readlink() == tmp_path / name / "ishara"


def test_remove_deletes_every_installed_file(tmp_path, home):
    run_install_script(create_bundle_stub(tmp_path), home)
    run_install_script(tmp_path, home, "--remove")
    assert not list(home.rglob("ishara*"))


def test_command_installed_by_pip_is_preserved(tmp_path, home):
    command = home / ".local/bin/ishara"
    command.parent.mkdir(parents=True)
    command.write_text("from pip")
    run_install_script(create_bundle_stub(tmp_path), home)
    run_install_script(tmp_path, home, "--remove")
    assert command.read_text() == "from pip"
