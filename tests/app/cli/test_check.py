import io
import json

import pytest

from ishara.app.cli import main

TEXT = "A clean line.\r\n😀 ذهبت الى the libary\r\n"


@pytest.fixture
def run_check(capsys):
    return lambda *arguments: (main(["check", *map(str, arguments)]), *capsys.readouterr())


@pytest.fixture
def letter_path(tmp_path):
    path = tmp_path / "رسالة.txt"
    path.write_bytes(TEXT.encode("utf-16"))
    return path


def test_each_mistake_has_its_file_line_and_column(run_check, letter_path):
    status, stdout, _ = run_check(letter_path)
    assert status == 1
    first, second = stdout.splitlines()
    assert first.startswith(f"{letter_path}:2:8: الى → إلى")
    assert second.startswith(f"{letter_path}:2:16: libary → library")


def test_json_from_standard_input(run_check, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"\nSee teh dog.")))
    status, stdout, _ = run_check("--json", "-")
    (finding,) = json.loads(stdout)
    assert (status, finding.pop("fixes")[0]) == (1, "the")
    assert isinstance(finding.pop("is_certain"), bool)
    assert finding == {
        "file": "-",
        "line": 2,
        "column": 5,
        "word": "teh",
        "kind": "spelling",
        "reason": None,
    }


def test_grammar_mistake_has_its_kind_and_reason(run_check, tmp_path):
    (path := tmp_path / "letter.txt").write_text("I saw the the dog.\n")
    (finding,) = json.loads(run_check("--json", path)[1])
    assert (finding["kind"], finding["word"], finding["fixes"]) == ("grammar", "the the", ["the"])
    assert run_check(path)[:2] == (1, f"{path}:1:7: the the → the (grammar: {finding['reason']})\n")
    assert run_check("--no-grammar", path) == (0, "", "")


def test_wrapped_line_is_not_a_new_sentence(run_check, tmp_path):
    (path := tmp_path / "letter.txt").write_text("We left and\nthen it rained.\nthen it was dry.\n")
    findings = json.loads(run_check("--json", path)[1])
    assert [(finding["line"], finding["column"]) for finding in findings] == [(3, 1)]


def test_code_is_skipped_across_lines(run_check, tmp_path):
    (path := tmp_path / "notes.md").write_text(
        "```sh\nlibary\n\nlibary\n```\n<style>\nlibary\n</style>\nSee the [libar](a/b.md)ry.\n"
    )
    (finding,) = json.loads(run_check("--json", path)[1])
    assert (finding["line"], finding["column"], finding["word"]) == (9, 10, "libar](a/b.md)ry")
    assert finding["fixes"][0].replace("](a/b.md)", "") == "library"


@pytest.mark.parametrize("text", ["", "12 + 30 = 42\n", "Nothing is wrong here.\n"])
def test_a_file_with_no_mistake_exits_0(run_check, tmp_path, text):
    (tmp_path / "clean.txt").write_text(text)
    assert run_check("--json", tmp_path / "clean.txt") == (0, "[]\n", "")


def test_unreadable_file_exits_2_and_other_files_are_checked(run_check, letter_path, tmp_path):
    (tmp_path / "program").write_bytes(b"\x7fELF\x02\x01\0\0\0\x03\xff\0")
    status, stdout, error = run_check(tmp_path / "missing.txt", tmp_path / "program", letter_path)
    assert (status, len(stdout.splitlines())) == (2, 2)
    assert "missing.txt does not exist" in error
    assert "not a text file" in error


def test_workers_keep_the_order_and_warn_once_of_a_damaged_profile(
    tmp_path, capfd, caplog, monkeypatch
):
    (tmp_path / "profile.sqlite").write_bytes(b"not a database" * 100)
    (path := tmp_path / "long.txt").write_text(f"I recieve it. {'= ' * 450}\n" * 60)
    outputs = []
    for cpu_count in (1, 2):
        caplog.clear()
        monkeypatch.setattr("os.process_cpu_count", lambda count=cpu_count: count)
        assert main(["check", "--profile", str(tmp_path), str(path)]) == 1
        stdout, stderr = capfd.readouterr()
        assert (stderr + caplog.text).count("is damaged") == 1
        outputs.append(stdout)
    assert outputs[0] == outputs[1]
    assert [int(line.split(":")[-3]) for line in outputs[1].splitlines()] == list(range(1, 61))
