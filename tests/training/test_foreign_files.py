"""Commands never overwrite or delete a file that Ishara did not write."""

import shutil
import sys

import numpy as np
import pytest
import safetensors.numpy

from ishara.app.cli import main
from ishara.engine import Engine
from ishara.engine.installation.installer import install_pack

FOREIGN_BYTES = safetensors.numpy.save({"weights": np.ones(3)})
FOREIGN_NAMES = ["notes.txt", "my_model.safetensors", "roots.safetensors/a.txt", "._drafts/a.txt"]


def create_foreign_file(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(FOREIGN_BYTES)
    return path


@pytest.mark.parametrize("name", FOREIGN_NAMES)
def test_build_keeps_file_inside_old_pack(name, pack, run_build, corpus_path, tmp_path):
    path = create_foreign_file(shutil.copytree(pack.directory, tmp_path / "out") / name)
    status, stderr = run_build("--lang", "fi", corpus_path)
    assert status == 2 and "was not modified" in stderr
    assert path.read_bytes() == FOREIGN_BYTES


@pytest.mark.parametrize("name", ["new/a.txt", "old/a.txt", "saved/a.txt", "input/a.txt"])
def test_build_keeps_directory_named_like_its_staging_directory(
    name, run_build, corpus_path, tmp_path
):
    path = create_foreign_file(tmp_path / ".out.unfinished" / name)
    status, stderr = run_build("--lang", "fi", corpus_path)
    assert status == 2 and "did not write" in stderr
    assert path.read_bytes() == FOREIGN_BYTES


@pytest.mark.parametrize("name", FOREIGN_NAMES)
def test_install_keeps_file_inside_installed_pack(name, pack, capsys):
    path = create_foreign_file(install_pack(pack.directory).directory / name)
    assert main(["install", str(pack.directory)]) == 2
    assert "was not modified" in capsys.readouterr().err
    assert path.read_bytes() == FOREIGN_BYTES


@pytest.mark.skipif(sys.platform == "win32", reason="needs a symbolic link")
def test_install_keeps_target_of_symbolic_link(pack, trained_pack, home, tmp_path):
    target = shutil.copytree(pack.directory, tmp_path / "original")
    (home / "packs").mkdir()
    (home / "packs" / "fi").symlink_to(target)
    assert main(["install", str(trained_pack.directory)]) == 2
    assert Engine(target).card.identity == pack.card.identity


@pytest.mark.parametrize("name", ["card.json", "ngram.safetensors"])
def test_install_replaces_damaged_pack(name, pack):
    (install_pack(pack.directory).directory / name).write_text("damaged")
    assert main(["install", str(pack.directory)]) == 0
    assert Engine("fi").suggest("Hyvää h")


def test_train_keeps_file_named_like_profile(tmp_path):
    path = create_foreign_file(tmp_path / "documents" / "profile.sqlite")
    (tmp_path / "letter.txt").write_text("Thank you for the letter that you sent last week.")
    assert main(["train", str(tmp_path / "letter.txt"), "--profile", str(path.parent)]) == 2
    assert path.read_bytes() == FOREIGN_BYTES
