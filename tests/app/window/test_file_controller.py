import codecs

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from ishara.app.window.documents.text_file import MAX_FILE_BYTES, MAX_PARAGRAPH_LENGTH
from ishara.engine.documents.docx_writer import render_docx

ARABIC = "ذهبت إلى المدرسة في الصباح الباكر، ثم عدت إلى البيت."
SPECIAL_TEXT = (
    "a\N{NO-BREAK SPACE}b\tc\N{ZERO WIDTH NON-JOINER} 😀\r\nd\ne\rf\N{PARAGRAPH SEPARATOR}g\r\n"
)


@pytest.mark.parametrize(
    ("text", "encoding", "bom"),
    [
        (SPECIAL_TEXT, "utf-8", b""),
        (SPECIAL_TEXT, "utf-8", codecs.BOM_UTF8),
        (SPECIAL_TEXT, "utf-16-le", codecs.BOM_UTF16_LE),
        ("আমি বাংলায় গান গাই\n\n", "utf-16-be", codecs.BOM_UTF16_BE),
        (f"{ARABIC}\r\n{ARABIC}", "cp1256", b""),
        ("", "utf-8", b""),
    ],
    ids=["mixed line endings", "bom", "utf-16", "big-endian", "windows-1256", "empty"],
)
def test_save_changes_only_edited_bytes(driver, note_path, text, encoding, bom):
    note_path.write_bytes(bom + text.encode(encoding))
    driver.start_window(note_path)
    assert driver.texts == [text]
    driver.type_text("7")
    driver.press_keys("Ctrl+S")
    assert note_path.read_bytes() == bom + ("7" + text).encode(encoding)
    driver.press_keys("Backspace", "Ctrl+S")
    assert note_path.read_bytes() == bom + text.encode(encoding)


def test_save_offers_utf8_for_unencodable_character(driver, note_path):
    note_path.write_bytes(ARABIC.encode("cp1256"))
    driver.start_window(note_path)
    driver.type_text("ক")
    driver.expect_message_box("Cancel")
    driver.press_keys("Ctrl+S")
    assert "“ক”" in driver.dialog_texts[0]
    assert note_path.read_bytes() == ARABIC.encode("cp1256")
    driver.expect_message_box("Save as UTF-8")
    driver.press_keys("Ctrl+S")
    assert note_path.read_bytes() == ("ক" + ARABIC).encode()
    assert driver.window.status_bar.encoding_label.text() == "UTF-8"


def test_save_prompts_for_path_of_untitled_document(driver, tmp_path):
    window = driver.start_window()
    driver.type_text("سلام")
    assert window.isWindowModified()
    driver.expect_file_dialog(tmp_path / "رسالة")
    driver.press_keys("Ctrl+S")
    assert (tmp_path / "رسالة.txt").read_bytes() == "سلام".encode()
    assert not window.isWindowModified()
    assert "رسالة.txt" in window.windowTitle()


def test_failed_save_keeps_document_open_and_modified(driver, note_path):
    note_path.chmod(0o444)
    window = driver.start_window(note_path)
    driver.type_text("7")
    driver.expect_message_box("Save")
    driver.expect_message_box("OK")
    driver.press_keys("Ctrl+Q")
    assert "read-only" in driver.dialog_texts[1]
    assert window.isVisible() and window.isWindowModified()
    assert note_path.read_bytes() == b"one\n"


@pytest.mark.parametrize(
    ("answer", "expected_text", "expected_file_text"),
    [("Save", "", "7one\n"), ("Discard", "", "one\n"), ("Cancel", "7one\n", "one\n")],
)
def test_close_prompts_for_unsaved_changes(
    driver, note_path, answer, expected_text, expected_file_text
):
    driver.start_window(note_path)
    driver.type_text("7")
    driver.expect_message_box(answer)
    driver.press_keys("Ctrl+W")
    assert (driver.texts, note_path.read_text()) == ([expected_text], expected_file_text)


def test_external_change_reloads_unmodified_document(driver, qtbot, note_path):
    driver.start_window(note_path)
    for text in ("first", "second", "third"):
        note_path.with_name("new").write_text(text)
        note_path.with_name("new").replace(note_path)
        qtbot.waitUntil(lambda text=text: driver.texts == [text])
    note_path.unlink()
    qtbot.waitUntil(lambda: "deleted" in driver.status_message)
    note_path.write_text("back")
    qtbot.waitUntil(lambda: driver.texts == ["back"])
    note_path.write_text("in place")
    qtbot.waitUntil(lambda: driver.texts == ["in place"])
    assert not driver.window.isWindowModified()


@pytest.mark.parametrize(
    ("answer", "expected_text", "expected_file_text"),
    [
        ("Cancel", "7one\n", "two\n"),
        ("Overwrite", "7one\n", "7one\n"),
        ("Discard", "two\n", "two\n"),
    ],
)
def test_external_change_is_not_overwritten_without_confirmation(
    driver, note_path, answer, expected_text, expected_file_text
):
    driver.start_window(note_path)
    driver.type_text("7")
    note_path.write_bytes(b"two\n")
    driver.qtbot.waitUntil(lambda: "note.txt" in driver.status_message)
    driver.expect_message_box(answer)
    driver.press_keys("Ctrl+S")
    assert (driver.texts, note_path.read_text()) == ([expected_text], expected_file_text)


def test_deleted_file_marks_document_modified(driver, note_path):
    driver.start_window(note_path)
    note_path.unlink()
    driver.qtbot.waitUntil(lambda: "note.txt" in driver.status_message)
    assert driver.window.isWindowModified()
    driver.press_keys("Ctrl+S")
    assert note_path.read_bytes() == b"one\n"


def test_rich_text_file_opens_as_copy_that_cannot_overwrite_it(driver, tmp_path):
    original_path = tmp_path / "Letter.DOCX"
    original_path.write_bytes(content := render_docx([(ARABIC, True)], 12))
    driver.start_window(original_path)
    assert driver.editor.text().strip() == ARABIC
    assert driver.document.name == "Untitled copy of Letter.DOCX"
    driver.expect_file_dialog(tmp_path / "other.docx")
    driver.expect_message_box("OK")
    driver.press_keys("Ctrl+S")
    assert "plain text" in driver.dialog_texts[0]
    driver.expect_file_dialog(tmp_path / "Letter")
    driver.press_keys("Ctrl+S")
    assert original_path.read_bytes() == content
    assert ARABIC in (tmp_path / "Letter.txt").read_text(encoding="utf-8")


def test_invalid_files_are_reported_by_name_and_valid_files_open(driver, tmp_path, note_path):
    (tmp_path / "picture.png").write_bytes(bytes(range(256)) * 4)
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    (tmp_path / "line.txt").write_text("a " * MAX_PARAGRAPH_LENGTH)
    causes = {"picture.png": "not a text", "huge.txt": "larger than", "missing.txt": "not exist"}
    causes["line.txt"] = "paragraph longer than"
    for _ in causes:
        driver.expect_message_box("OK")
    driver.start_window(*(tmp_path / name for name in causes), note_path)
    for dialog_text, (name, cause) in zip(driver.dialog_texts, causes.items(), strict=True):
        assert name in dialog_text and cause in dialog_text
    assert driver.texts == ["one\n"]


def test_equivalent_paths_share_one_tab(driver, tmp_path, note_path):
    (tmp_path / "directory").mkdir()
    driver.start_window(note_path, tmp_path / "directory" / ".." / note_path.name)
    assert driver.texts == ["one\n"]


def test_dropped_files_open(driver, qtbot, note_path):
    window = driver.start_window()
    mime_data = QMimeData()
    mime_data.setUrls([QUrl.fromLocalFile(note_path)])
    position = QPointF(driver.editor.mapTo(window, driver.editor.rect().center()))
    event_arguments = (Qt.CopyAction | Qt.MoveAction, mime_data, Qt.LeftButton, Qt.NoModifier)
    QApplication.sendEvent(window.windowHandle(), QDragEnterEvent(position, *event_arguments))
    QApplication.sendEvent(window.windowHandle(), QDropEvent(position, *event_arguments))
    qtbot.waitUntil(lambda: driver.texts == ["one\n"])


def test_restart_restores_documents_and_caret(driver, tmp_path, note_path):
    other_path = tmp_path / "other.txt"
    other_path.write_bytes(b"two")
    driver.start_window(note_path, other_path)
    driver.press_keys("Ctrl+Tab", "End", "Ctrl+Q")
    driver.kill_window()
    driver.start_window()
    assert driver.texts == ["one\n", "two"]
    assert (driver.editor.text(), driver.document.caret_position) == ("one\n", 3)


def test_recent_files_menu_opens_file(driver, tmp_path):
    path = tmp_path / "R&D.txt"
    path.write_bytes(b"plan")
    window = driver.start_window(path)
    assert "R&&D" in window.tabs.tabText(0)
    driver.press_keys("Ctrl+W")
    file_menu = window.menuBar().actions()[0].menu()
    recent_menu = next(action.menu() for action in file_menu.actions() if action.menu())
    recent_menu.aboutToShow.emit()
    assert recent_menu.actions()[0].text().startswith("R&&D.txt")
    recent_menu.actions()[0].trigger()
    assert driver.texts == ["plan"]
