"""Installation of freshly built packs."""

import json
import shutil
from pathlib import Path

import pytest

from ishara.app.cli import main
from ishara.engine import Assistant, Engine, IsharaError
from ishara.engine.installation.installer import install_pack
from ishara.engine.packs.pack import get_model_path


def test_installed_pack_loads_by_code_after_source_is_deleted(pack, tmp_path, capsys):
    source_directory = shutil.copytree(pack.directory, tmp_path / "my pack")
    (source_directory / "notes.txt").write_text("user data")
    assert main(["install", str(source_directory)]) == 0
    assert "suomi (fi)" in capsys.readouterr().out
    shutil.rmtree(source_directory)
    assert "suomi" in [card.name for card in Assistant().languages]
    assert Engine("fi").suggest("Hyvää huomenta H")[0].text == "Helsinki"
    assert not (Engine("fi").scorer.pack.directory / "notes.txt").exists()


def test_reinstalling_replaces_pack(pack, trained_pack, home):
    install_pack(pack.directory)
    install_pack(install_pack(trained_pack.directory).directory)
    assert Engine("fi").card.identity == trained_pack.card.identity
    assert [path.name for path in (home / "packs").iterdir()] == ["fi"]


def test_build_detects_installed_language(pack, corpus_path, run_build, tmp_path):
    install_pack(pack.directory)
    assert run_build(corpus_path)[0] == 0
    assert Engine(tmp_path / "out").card.code == "fi"


# Each of these returns a function of (the directory to corrupt, another pack's directory).


def delete_file(name):
    return lambda directory, _: (directory / name).unlink()


def overwrite_model(model_name, data):
    return lambda directory, _: get_model_path(directory, model_name).write_bytes(data)


def edit_card(**changes):
    def apply_changes(directory, _):
        path = directory / "card.json"
        path.write_text(json.dumps({**json.loads(path.read_bytes()), **changes}))

    return apply_changes


def copy_foreign_model(model_name):
    def copy_model(directory, other_directory):
        shutil.copy(get_model_path(other_directory, model_name), directory)

    return copy_model


@pytest.mark.parametrize(
    ("corrupt_pack", "expected_message"),
    [
        (delete_file("card.json"), "not a language pack"),
        (delete_file("layers.safetensors"), "layers.safetensors is missing"),
        (overwrite_model("ngram", b"x"), "is damaged"),
        (overwrite_model("x", bytes(2**24 + 1)), "16 MiB"),
        (edit_card(format=99), "needs a newer Ishara"),
        (edit_card(code="../fi"), "card.json is damaged"),
        (copy_foreign_model("vectors"), "are incompatible"),
        (copy_foreign_model("ngram"), "are incompatible"),
    ],
)
def test_invalid_pack_is_rejected_and_installed_pack_is_kept(
    corrupt_pack, expected_message, pack, trained_pack, tmp_path
):
    install_pack(pack.directory)
    invalid_directory = shutil.copytree(trained_pack.directory, tmp_path / "invalid")
    corrupt_pack(invalid_directory, pack.directory)
    with pytest.raises(IsharaError, match=expected_message):
        install_pack(invalid_directory)
    assert Engine("fi").card.identity == pack.card.identity


def test_failed_final_rename_restores_previous_pack(pack, trained_pack, monkeypatch):
    install_pack(pack.directory)
    original_rename = Path.rename

    def rename_unless_draft(source, target):
        if source.name == "new":
            raise PermissionError(13, "Access is denied")
        return original_rename(source, target)

    monkeypatch.setattr(Path, "rename", rename_unless_draft)
    with pytest.raises(IsharaError, match="cannot be written: Access is denied"):
        install_pack(trained_pack.directory)
    assert Engine("fi").card.identity == pack.card.identity
