import io
import subprocess
import sys

import pytest

from ishara.app.cli import main
from ishara.engine.profile.profile import Profile
from ishara.engine.profile.records import Ngram, TrainingRecord

NOTE = "We met Zorblaxian at the gate.\nزارنا الخنفشاري أمس.\n"


@pytest.fixture
def run_ishara(capsys, monkeypatch):
    def run(*arguments, stdin_bytes=b"", expected_status=0):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin_bytes)))
        assert main([str(argument) for argument in arguments]) == expected_status
        return "".join(capsys.readouterr())

    return run


def test_train_forget_and_train_again(run_ishara, tmp_path):
    (tmp_path / "note.txt").write_text(NOTE, encoding="utf-8-sig")
    (tmp_path / "picture.png").write_bytes(b"\x89PNG")
    output = run_ishara("train", tmp_path)
    assert "note.txt: 6 words in English, 3 words in العربية" in output
    assert "picture.png is not in a supported document format" in output
    assert "Zorblaxian" in run_ishara("suggest", "Ask Zorb")
    run_ishara("forget", "-", stdin_bytes=b"zorblaxian\r\n")
    (tmp_path / "more.txt").write_text("Zorblaxian knows Plinthorne.")
    run_ishara("train")
    words = run_ishara("profile", "words").split()
    assert {"Plinthorne", "الخنفشاري"} < set(words)
    assert "Zorblaxian" not in words
    run_ishara("profile", "restore")
    assert "Plinthorne" not in run_ishara("profile", "words")


def test_profiles_are_exported_imported_used_and_erased(run_ishara, tmp_path):
    run_ishara("train", "-", "--profile", tmp_path / "own", stdin_bytes=b"We met Zorblaxian.")
    run_ishara("profile", "export", tmp_path / "work.ishara-profile", "--profile", tmp_path / "own")
    run_ishara("profile", "import", tmp_path / "work.ishara-profile")
    assert not run_ishara("profile", "words")
    run_ishara("profile", "use", "work")
    run_ishara("profile", "add", "Quorvex")
    run_ishara("profile", "abbreviate", "brb", "be right back")
    assert run_ishara("profile") == "  default\n* work\n"
    assert run_ishara("profile", "words").split() == ["Quorvex", "met", "we", "Zorblaxian"]
    assert run_ishara("suggest", "brb").startswith("be right back\n")
    run_ishara("profile", "erase", "work")
    assert not run_ishara("profile", "words")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["train"], "Name the files"),
        (["train", "missing.txt"], "missing.txt does not exist"),
        (["train", "-"], "no words to learn"),
        (["forget", "123"], "no word to forget"),
        (["forget", "-"], "input is empty"),
        (["profile", "erase"], "Name the profile"),
        (["profile", "erase", "nobody"], "no profile named nobody"),
        (["profile", "use", "../up"], "cannot be a profile's name"),
        (["profile", "import", "missing"], "missing does not exist"),
        (["profile", "export", "missing/file"], "could not be saved"),
    ],
)
def test_error_names_the_cause(run_ishara, arguments, cause):
    assert cause in run_ishara(*arguments, expected_status=2)


@pytest.mark.parametrize("content", [b"Dear Amira", b"", b"SQLite format 3\0" + bytes(100)])
def test_export_does_not_overwrite_another_file(run_ishara, tmp_path, content):
    (path := tmp_path / "letter.txt").write_bytes(content)
    assert "not an exported profile" in run_ishara("profile", "export", path, expected_status=2)
    assert path.read_bytes() == content


def test_export_overwrites_an_earlier_export_but_not_a_profile(run_ishara, tmp_path):
    run_ishara("profile", "export", tmp_path / "export")
    run_ishara("profile", "add", "Quorvex")
    run_ishara("profile", "export", tmp_path / "export")
    assert b"Quorvex" in (tmp_path / "export").read_bytes()
    run_ishara("profile", "add", "Plinthorne", "--profile", tmp_path / "other")
    run_ishara("profile", "export", tmp_path / "other" / "profile.sqlite", expected_status=2)


def test_an_export_has_no_paths_or_times_and_its_training_can_be_undone(run_ishara, tmp_path):
    (directory := tmp_path / "clinic-letters").mkdir()
    for name in ("Zorblaxian", "Plinthorne"):
        (directory / f"{name}.txt").write_text(f"We met {name} at the gate.")
        run_ishara("train", directory)
    run_ishara("profile", "export", tmp_path / "export")
    assert b"clinic-letters" not in (tmp_path / "export").read_bytes()
    run_ishara("profile", "import", tmp_path / "export", "--profile", tmp_path / "new")
    assert Profile(tmp_path / "new").training_metadata["en"].timestamp == 2
    run_ishara("profile", "restore", "--profile", tmp_path / "new")
    assert "Plinthorne" not in run_ishara("profile", "words", "--profile", tmp_path / "new")


def test_words_prints_no_control_code(run_ishara, tmp_path):
    ngrams = {Ngram("", "a\x1b[2Jb\x9b\r"): 2}
    Profile(tmp_path).install_trainings([TrainingRecord("en", ngram_counts=ngrams)])
    assert run_ishara("profile", "words", "--profile", tmp_path).removesuffix("\n").isprintable()


def test_suggest_and_check_work_with_a_damaged_profile_and_warn_once(tmp_path):
    (tmp_path / "profile.sqlite").write_bytes(b"not a database" * 100)
    for arguments, expected_status, expected_output in [
        (["suggest", "Thank you ver"], 0, "very"),
        (["check", "-"], 1, "receive"),
    ]:
        command = [sys.executable, "-m", "ishara.app.cli", *arguments, "--profile", tmp_path]
        result = subprocess.run(
            command, input="I recieve it.", capture_output=True, encoding="utf-8", check=False
        )
        assert result.returncode == expected_status
        assert expected_output in result.stdout
        assert result.stderr.count("is damaged") == len(result.stderr.splitlines()) == 1
