import io
import json

import pytest

from ishara.app.cli import COMMANDS, main

STORY = "The old man went to the market. He bought some bread, and then he went back home.\n"


@pytest.fixture
def run_ishara(capsys, monkeypatch):
    def command(*arguments, stdin_bytes=b""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin_bytes)))
        return main([str(argument) for argument in arguments]), *capsys.readouterr()

    return command


def test_suggest_takes_the_language_from_the_text(run_ishara):
    status, stdout, _ = run_ishara("suggest", "ذهبت إلى المد", "--limit", 4)
    assert (status, len(stdout.splitlines())) == (0, 4)
    assert "المدرسة" in stdout.splitlines()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_suggest_reads_standard_input(run_ishara, encoding):
    assert (
        "much\n"
        in run_ishara("suggest", "-", stdin_bytes="Thank you very \r\n".encode(encoding))[1]
    )


@pytest.mark.parametrize(
    ("arguments", "stdin_bytes", "cause"),
    [
        (["suggest", ""], b"", "empty"),
        (["suggest", "-"], b"", "empty"),
        (["suggest", "-"], b"\x7fELF\x02\x01\0\0\0\x03\xff\0", "not a text file"),
        (["suggest", "--lang", "xx", "a"], b"", "no pack for the language xx"),
        (["eval", "-"], b" \n", "has no words"),
        (["eval", "--lang", "ar", "-"], b"hello", "has no words in"),
        (["eval", "no such file"], b"", "does not exist"),
    ],
)
def test_error_is_one_line_with_exit_status_2(run_ishara, arguments, stdin_bytes, cause):
    status, stdout, stderr = run_ishara(*arguments, stdin_bytes=stdin_bytes)
    assert (status, stdout, stderr.count("\n")) == (2, "", 1)
    assert cause in stderr


def test_eval_reports_metrics_and_ablations(run_ishara, tmp_path):
    (tmp_path / "story.txt").write_text(STORY)
    metrics = json.loads(run_ishara("eval", "--json", tmp_path / "story.txt")[1])
    assert 30 < metrics["keys_saved_without_lstm"] < 80
    assert 40 < metrics["keys_saved_percent"] < 80
    assert 5 < metrics["perplexity_of_known_words"] < 500
    assert metrics["unknown_words_percent"] == 0


def test_suggesting_stores_nothing(run_ishara, home):
    run_ishara("suggest", "Thank you very ")
    assert not list(home.iterdir())


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit) as exit_info:
        main([command, "--help"])
    assert exit_info.value.code == 0
    assert capsys.readouterr().out.startswith(f"usage: ishara {command}")
