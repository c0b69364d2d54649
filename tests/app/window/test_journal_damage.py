"""Damaged journals, and the removal of deleted text from intact ones."""

import hashlib
import json
from pathlib import Path

import pytest

from ishara.app.window.documents import journal
from ishara.app.window.documents.journal_format import (
    RecoverySnapshot,
    encode_record,
    encode_snapshot,
    parse_journal,
)
from ishara.app.window.documents.text_file import TextFile

TEXT = 'Dear "ليلى",\r\nআমি 😀 \\'
EDITS = [(0, 0, "x"), (1, 0, "ب"), (2, 0, "B"), (1, 1, "😀"), (4, 0, "কি")]
JOURNAL = encode_snapshot(RecoverySnapshot(TEXT, "", None)) + b"".join(
    encode_record(edit, index) for index, edit in enumerate(EDITS, 1)
)
JOURNAL_WITHOUT_CHECKSUMS = (
    b'\n{"format": 1, "text": "xDear", "name": "", "file": null}'
    b'\n[1, 0, "A"]\n[2, 0, "B"]\n[3, 0, "C"]\n[4, 0, "D"]'
)


def parse_bytes(data):
    return parse_journal(data, Path("a.journal"))


def write_journal(home, data):
    (home / "recovery").mkdir(exist_ok=True)
    (home / "recovery" / "1.dead.journal").write_bytes(data)


def read_recovery_files(home):
    """Read only the journals, because a temporary file can be renamed at any moment."""
    return b"".join(path.read_bytes() for path in home.glob("recovery/*.journal"))


@pytest.fixture
def fast_compaction(monkeypatch):
    monkeypatch.setattr(journal, "_COMPACTION_IDLE_MS", 10)


@pytest.mark.parametrize("byte", [b"#", b"7", b"\0", b"\n", b'"', b"\\", b"\xff", b""])
def test_single_byte_damage_is_reported_or_harmless_and_text_is_salvaged(byte):
    for offset in range(len(JOURNAL) - 3):  # damage after that is the same as a truncation
        contents = parse_bytes(JOURNAL[:offset] + byte + JOURNAL[offset + 1 :])
        snapshot = contents.snapshot
        assert snapshot.edits == EDITS[: len(snapshot.edits)], offset
        assert sum(word in snapshot.text for word in ("Dear", "ليلى", "আমি")) >= 2, offset
        if not contents.is_damaged:
            assert snapshot.text == TEXT and len(snapshot.edits) >= len(EDITS) - 1, offset


def test_missing_edit_stops_replay():
    contents = parse_bytes(JOURNAL.replace(encode_record(EDITS[1], 2), b""))
    assert (contents.snapshot.edits, contents.is_damaged) == (EDITS[:1], True)


def test_truncation_after_snapshot_is_not_damage():
    for length in range(len(encode_snapshot(RecoverySnapshot(TEXT, "", None))), len(JOURNAL)):
        contents = parse_bytes(JOURNAL[:length])
        assert (contents.snapshot.text, contents.is_damaged) == (TEXT, False), length


def test_snapshot_with_lone_surrogates_round_trips():
    file = TextFile(Path("caf\udce9.txt"), "utf-16-le", b"\xff\xfe", "digest", 3)
    snapshot = RecoverySnapshot("a\ud83d", "\udce9.docx", file)
    contents = parse_bytes(encode_snapshot(snapshot))
    assert (contents.snapshot, contents.is_damaged) == (snapshot, False)


@pytest.mark.parametrize(
    "file", [[], {"path": "a"}, {"path": "a", "bom": "z"}, {"path": "a", "bom": "", "encoding": 8}]
)
def test_snapshot_with_invalid_file_metadata_is_salvaged(file):
    contents = parse_bytes(JOURNAL_WITHOUT_CHECKSUMS.replace(b"null", json.dumps(file).encode()))
    assert contents.is_damaged
    assert (contents.snapshot.text, contents.snapshot.file) == ("xDear", None)


def test_journal_without_checksums_is_recovered(driver, home):
    write_journal(home, JOURNAL_WITHOUT_CHECKSUMS)
    driver.start_window()
    assert driver.texts == ["xABCDDear"]


def test_journal_without_checksums_keeps_file_metadata(driver, home, note_path):
    digest = hashlib.sha256(note_path.read_bytes()).hexdigest()
    file = json.dumps(
        {"path": str(note_path), "encoding": "utf-16-le", "bom": "fffe", "digest": digest}
    )
    write_journal(home, JOURNAL_WITHOUT_CHECKSUMS.replace(b"null", file.encode()))
    driver.start_window()
    driver.press_keys("Ctrl+S")
    assert note_path.read_text("utf-16") == "xABCDDear"


@pytest.mark.parametrize(
    ("old", "new", "expected", "fragments"),
    [
        (b"{", b"#", "xABCDDear", []),
        (b"[2", b"#2", "xADear", ["CD"]),
        (b"[2", b"[99", "xADear", ["B\nCD"]),
        (b'[4, 0, "D"]', b"\0" * 11, "xABCDear", []),
        (b'"xDear', b'"xD\xffar', "xD\N{REPLACEMENT CHARACTER}ar", ["ABCD"]),
        (JOURNAL_WITHOUT_CHECKSUMS.split(b"\n")[1], b"?", "ABCD", []),
    ],
)
def test_damaged_journal_is_salvaged_reported_once_and_quarantined(
    driver, home, old, new, expected, fragments
):
    write_journal(home, damaged_data := JOURNAL_WITHOUT_CHECKSUMS.replace(old, new))
    driver.expect_message_box("OK")
    driver.start_window()
    quarantined_path = home / "recovery" / "damaged" / "1.dead.journal"
    assert str(quarantined_path) in driver.dialog_texts[0]
    assert [path.read_text("utf-8") for path in quarantined_path.parent.glob("*.txt")] == fragments
    driver.kill_window()
    driver.start_window()
    assert (driver.texts, quarantined_path.read_bytes()) == ([expected], damaged_data)


def test_salvaged_text_is_detached_from_original_file(driver, home, note_path):
    driver.start_window(note_path)
    driver.type_text("7")
    driver.kill_window()
    (journal_path,) = home.glob("recovery/*.journal")
    journal_path.write_bytes(journal_path.read_bytes().replace(b"one", b"o\0\0"))
    driver.expect_message_box("OK")
    driver.start_window()
    assert driver.texts[0] == "one\n"
    assert driver.editor.text().startswith("7o")
    assert driver.document.file is None


@pytest.mark.parametrize("word", ["QZX", "ظضغ", "ঝঞঢ"])
@pytest.mark.parametrize("keys", [["Ctrl+Z"], ["Backspace"] * 3, ["Ctrl+Shift+Left", "Ctrl+X"]])
def test_compaction_removes_deleted_text_from_journal(
    driver, qtbot, home, fast_compaction, word, keys
):
    def is_on_disk():
        return any(letter.encode() in read_recovery_files(home) for letter in word)

    driver.start_window()
    driver.type_text("hello ")
    qtbot.wait(1)
    driver.type_text(word)
    assert is_on_disk()
    if word.startswith("ظ"):  # arrow keys move visually in right-to-left text
        keys = [key.replace("Ctrl+Shift+Left", "Ctrl+Backspace") for key in keys]
    driver.press_keys(*keys)
    qtbot.waitUntil(lambda: not is_on_disk())
    driver.type_text("again")
    driver.kill_window()
    driver.start_window()
    assert (driver.texts, driver.document.caret_position) == (["hello again"], 11)


def test_compaction_runs_during_continuous_typing_without_loss(driver, qtbot, home, monkeypatch):
    monkeypatch.setattr(journal, "_COMPACTION_IDLE_MS", 60_000)
    monkeypatch.setattr(journal, "_COMPACTION_DEADLINE_MS", 10)
    driver.start_window()
    driver.type_text("a")
    qtbot.wait(1)
    driver.type_text("Q")
    driver.press_keys("Backspace")

    def type_and_check_compaction():
        driver.type_text("b")
        return b"Q" not in read_recovery_files(home)

    qtbot.waitUntil(type_and_check_compaction)
    expected = driver.texts
    driver.kill_window()
    driver.start_window()
    assert driver.texts == expected


def test_interrupted_compaction_leaves_no_temporary_file(driver, home):
    write_journal(home, JOURNAL_WITHOUT_CHECKSUMS)
    (home / "recovery" / "1.dead.partial").write_bytes(JOURNAL[:40])
    driver.start_window()
    assert driver.texts == ["xABCDDear"]
    assert not list(home.glob("recovery/1.*"))
