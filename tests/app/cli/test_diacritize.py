import pytest

from ishara.app.cli import main


@pytest.mark.parametrize(
    ("options", "encoding", "text", "expected"),
    [
        ([], "cp1256", "ذهب الولد إلى المدرسة.", "ذَهَبَ الْوَلَدُ إِلَى الْمَدْرَسَةِ.\n"),
        (["--remove"], "utf-8-sig", "ذَهَبَ\n\nالْوَلَدُ\n", "ذهب\n\nالولد\n"),
    ],
)
def test_diacritics_are_added_and_removed(tmp_path, capsys, options, encoding, text, expected):
    file = tmp_path / "نص.txt"
    file.write_text(text, encoding=encoding)
    assert main(["diacritize", *options, str(file)]) == 0
    assert capsys.readouterr().out == expected


@pytest.mark.parametrize(("data", "message"), [(b"", "is empty"), (b"\0\1", "not a text file")])
def test_invalid_input_exits_2(tmp_path, capsys, data, message):
    file = tmp_path / "bad.txt"
    file.write_bytes(data)
    assert main(["diacritize", str(file)]) == 2
    assert message in capsys.readouterr().err
