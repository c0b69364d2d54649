import io

import pytest

from ishara.app.cli import main


def test_files_and_standard_input_keep_their_lines(tmp_path, capsys, monkeypatch):
    file = tmp_path / "চিঠি.txt"
    file.write_bytes("ami banglay gan gai\r\n\r\n\tpora poRa ca^d 2024.\r\n".encode("utf-16"))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"valo")))
    assert main(["transliterate", str(file), "-"]) == 0
    assert capsys.readouterr().out == "আমি বাংলায় গান গাই\n\n\tপরা পড়া চাঁদ ২০২৪।\nভালো\n"


def test_output_is_the_same_with_worker_processes(tmp_path, capsys, monkeypatch):
    file = tmp_path / "a.txt"
    lines = [f"{index} ami boi pora {'=' * 900}\n" for index in range(25)]
    file.write_text("".join(lines), encoding="utf-8")
    outputs = []
    for cpu_count in (1, 2):
        monkeypatch.setattr("os.process_cpu_count", lambda count=cpu_count: count)
        assert main(["transliterate", str(file)]) == 0
        outputs.append(capsys.readouterr().out)
    assert outputs[0] == outputs[1]
    assert [int(line.split()[0]) for line in outputs[1].splitlines()] == list(range(25))


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (b"", [], "is empty"),
        (b"\0\1\2\0\0\xff", [], "not a text"),
        (b"a", ["--lang", "en"], "Bengali"),
    ],
)
def test_error_names_the_cause(tmp_path, capsys, data, options, cause):
    (tmp_path / "a.txt").write_bytes(data)
    assert main(["transliterate", *options, str(tmp_path / "a.txt")]) == 2
    output = capsys.readouterr()
    assert not output.out
    assert cause in output.err
