"""Commands escape control characters, and report a failing standard output in one sentence."""

import json
import os
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest

from ishara.app.cli import main

CONTROLS = "\x1b[2J\x07\x7f\x9b\N{RIGHT-TO-LEFT OVERRIDE}\N{LEFT-TO-RIGHT ISOLATE}"
FILTERS = [
    (["diacritize", "--remove"], f"ذهب {CONTROLS} الولد\n"),
    (["transliterate"], f"ami {CONTROLS} tumi\n"),
    (["rescore"], f"1\t0\tI read {CONTROLS} it\n"),
]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full or any file name")


def find_controls(text):
    return {char for char in text if unicodedata.category(char) in ("Cc", "Cf")} - {"\n", "\t"}


def run_process(arguments, **options):
    command = [sys.executable, "-m", "ishara.app.cli", *arguments]
    return subprocess.run(command, **{"stderr": subprocess.PIPE, "text": True, **options})


@pytest.fixture
def hostile_file(tmp_path):
    path = tmp_path / f"a{CONTROLS}\r\nb.txt"
    path.write_text("I recieve it.")
    return path


@linux_only
def test_check_prints_one_escaped_line_per_mistake(hostile_file, capsys):
    assert main(["check", str(hostile_file)]) == 1
    output = capsys.readouterr().out
    assert not find_controls(output) and output.count("\n") == 1
    assert "a\\u001b[2J" in output


@linux_only
def test_escaped_json_still_decodes_to_the_file_name(hostile_file, capsys):
    main(["check", "--json", str(hostile_file)])
    output = capsys.readouterr().out
    assert not find_controls(output)
    assert json.loads(output)[0]["file"] == str(hostile_file)


@pytest.mark.parametrize("command", ["check", "eval", "install", "train", "diacritize", "rescore"])
def test_errors_escape_the_file_name(command, capsys):
    assert main([command, f"missing{CONTROLS}\nname"]) == 2
    error = capsys.readouterr().err
    assert not find_controls(error) and "\\u000aname" in error


def test_usage_errors_escape_the_argument_and_have_no_color_codes(capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    with pytest.raises(SystemExit):
        main(["profile", "list", CONTROLS])
    error = capsys.readouterr().err
    assert not find_controls(error) and error.count("\\u001b") == 1


@pytest.mark.parametrize(("arguments", "text"), FILTERS)
@pytest.mark.parametrize("is_terminal", [False, True])
def test_filters_escape_only_on_a_terminal(
    arguments, text, is_terminal, tmp_path, capsys, monkeypatch
):
    text = text.replace("[2J", "")  # transliterate would convert the digit and the letter
    (tmp_path / "input.txt").write_text(text, encoding="utf-8")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: is_terminal)
    assert main([*arguments, str(tmp_path / "input.txt")]) == 0
    expected = set() if is_terminal else find_controls(text)
    assert find_controls(capsys.readouterr().out) == expected


@linux_only
@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        (["check", "-"], "recieve\n"),
        (["check", "-"], "recieve\n" * 900),
        (["arpa", "--lang", "en"], ""),
        (["diacritize", "--remove", "-"], "ذهب"),
        (["--help"], ""),
    ],
    ids=["final flush", "write", "bytes", "filter", "help"],
)
def test_full_standard_output_is_one_sentence(arguments, text):
    with Path("/dev/full").open("w") as full_device:
        result = run_process(arguments, input=text, stdout=full_device)
    assert result.stderr == "Standard output cannot be written: No space left on device.\n"
    assert result.returncode == 2


@linux_only
def test_closed_pipe_is_one_sentence():
    read_descriptor, write_descriptor = os.pipe()
    os.close(read_descriptor)
    result = run_process(["--version"], stdout=write_descriptor)
    os.close(write_descriptor)
    assert result.stderr == "Standard output cannot be written: Broken pipe.\n"
    assert result.returncode == 2


@linux_only
def test_full_standard_error_keeps_the_exit_status():
    with Path("/dev/full").open("w") as full_device:
        assert run_process(["check", "missing.txt"], stderr=full_device).returncode == 2


@pytest.mark.parametrize(
    ("stream", "arguments"), [("stdout", ["--version"]), ("stdin", ["check", "-"])]
)
def test_closed_descriptor_is_one_sentence(stream, arguments, capsys, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, stream, None)
        assert main(arguments) == 2
    assert capsys.readouterr().err.endswith(": Bad file descriptor.\n")


@pytest.mark.parametrize("text", ["It’s a café", "ذهب الولد إلى المدرسة", "আমি বাংলায় গান গাই"])
def test_invalid_byte_is_replaced_and_reported(text, tmp_path, capsys):
    path = tmp_path / "input.txt"
    path.write_bytes(text.encode() + b"\xff")
    assert main(["diacritize", "--remove", str(path)]) == 0
    output, error = capsys.readouterr()
    assert output == f"{text}\N{REPLACEMENT CHARACTER}\n"
    assert error == f"{path} is damaged: byte {len(text.encode()) + 1} is not UTF-8 text.\n"
