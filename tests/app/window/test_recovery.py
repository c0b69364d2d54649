import random
import shutil
import sys

import pytest
from PySide6.QtWidgets import QApplication

from ishara.app.window.documents.recovery import RecoveryDirectory


def list_journals(home):
    return sorted(home.glob("recovery/*.journal"))


def test_termination_loses_nothing_in_named_and_untitled_documents(driver, note_path):
    note_path.write_bytes("one\r\ntwo\n".encode("utf-16"))
    driver.start_window(note_path)
    driver.type_text("7")
    driver.press_keys("Ctrl+N")
    driver.type_text("سلام\nআমি")
    for _ in range(2):  # the second termination immediately follows the recovery
        driver.kill_window()
        driver.start_window()
        assert driver.texts == ["7one\r\ntwo\n", "سلام\nআমি"]
        assert all(document.is_modified for document in driver.window.tabs.documents)
    driver.press_keys("Ctrl+Tab", "Ctrl+S")
    assert note_path.read_bytes() == "7one\r\ntwo\n".encode("utf-16")


@pytest.mark.parametrize("seed", range(4))
def test_random_edits_are_replayed_and_word_count_matches(driver, qtbot, seed):
    rng = random.Random(seed)
    keys = ["Backspace", "Delete", "Ctrl+Z", "Ctrl+Z", "Ctrl+Shift+Z", "Ctrl+V", "Ctrl+V", "Ctrl+X"]
    keys += ["Left", "Up", "Shift+Up", "Shift+Left", "Ctrl+Home", "Ctrl+End", "Ctrl+A", "Tab"]
    driver.start_window()
    QApplication.clipboard().setText("a😀 b\n\nكَتَبَ c\n")
    for _ in range(120):
        driver.press_keys(rng.choice(keys))
        driver.type_text(rng.choice(["", "", "ab ", "\n", "কি"]))
        qtbot.wait(1)
    driver.type_text(" end")
    expected_text = driver.editor.text()
    word_count = sum(any(map(str.isalpha, word)) for word in expected_text.split())
    qtbot.waitUntil(
        lambda: driver.window.status_bar.word_count_label.text() == f"Words: {word_count}"
    )
    driver.kill_window()
    driver.start_window()
    assert driver.texts == [expected_text]


def test_truncated_record_loses_only_its_edit(driver, qtbot, home):
    driver.start_window()
    driver.type_text("أ")
    qtbot.wait(1)
    driver.type_text("بت")
    driver.kill_window()
    (journal_path,) = list_journals(home)
    journal_path.write_bytes(journal_path.read_bytes()[:-3])
    driver.start_window()
    assert driver.texts == ["أب"]


def test_recovered_document_does_not_overwrite_newer_file(driver, note_path):
    driver.start_window(note_path)
    driver.type_text("7")
    driver.kill_window()
    note_path.write_bytes(b"newer")
    driver.start_window()
    driver.expect_message_box("Cancel")
    driver.press_keys("Ctrl+S")
    assert (driver.texts, note_path.read_bytes()) == (["7one\n"], b"newer")


def test_save_undo_and_discard_delete_journal(driver, qtbot, home, note_path):
    driver.start_window(note_path)
    for keys in ("Ctrl+S", "Ctrl+Z", "Ctrl+Q"):
        driver.type_text("7")
        qtbot.waitUntil(lambda: len(list_journals(home)) == 1)
        if keys == "Ctrl+Q":
            driver.expect_message_box("Discard")
        driver.press_keys(keys)
        assert not list_journals(home)


def test_canceling_quit_keeps_every_journal(driver):
    driver.start_window()
    driver.type_text("1")
    driver.press_keys("Ctrl+N")
    driver.type_text("2")
    driver.expect_message_box("Discard")
    driver.expect_message_box("Cancel")
    driver.press_keys("Ctrl+Q")
    driver.kill_window()
    driver.start_window()
    assert driver.texts == ["1", "2"]


def test_journals_of_running_window_are_not_orphaned(driver, qtbot, home):
    driver.start_window()
    driver.type_text("1")
    qtbot.wait(20)
    assert len(list_journals(home)) == 1
    assert not list(RecoveryDirectory().find_orphaned_journals())
    assert sys.platform == "win32" or (home / "recovery").stat().st_mode & 0o077 == 0


def test_journal_in_newer_format_is_reported_and_kept(driver, home):
    (home / "recovery").mkdir()
    (home / "recovery" / "1.dead.journal").write_text('{"format": 2}')
    driver.expect_message_box("OK")
    driver.start_window()
    assert "newer version" in driver.dialog_texts[0]
    assert len(list_journals(home)) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="the directory's lock file cannot be removed")
def test_journal_reports_write_failure_and_then_recovers(driver, qtbot, home):
    driver.start_window()
    driver.type_text("1")
    qtbot.wait(1)
    shutil.move(home / "recovery", home / "moved")
    driver.type_text("2")
    assert "No recovery copy" in driver.status_message
    shutil.move(home / "moved", home / "recovery")
    driver.type_text("3")
    driver.kill_window()
    driver.start_window()
    assert driver.texts == ["123"]
