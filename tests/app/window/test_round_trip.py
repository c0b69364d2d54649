"""Reloading, saving and reopening lose no text, and overwrite no file without confirmation."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from PySide6.QtWidgets import QApplication

from ishara.app.window.documents import text_file
from ishara.app.window.documents.text_file import (
    MAX_PARAGRAPH_LENGTH,
    AmbiguousEncodingError,
    TextFile,
    has_long_paragraph,
    split_long_paragraphs,
)

INVALID_UTF8 = "It’s a café".encode() + b"\xff"
BOM = "\N{ZERO WIDTH NO-BREAK SPACE}"


@pytest.mark.parametrize(
    ("old_text", "new_text"),
    [("my essay", "oops"), ("مقال\r\n😀\r\n", "مقال\n😁\n"), ("ক\nখ\r\nগ\n", "")],
)
def test_reload_is_one_undo_step(driver, qtbot, note_path, old_text, new_text):
    note_path.write_bytes(old_text.encode())
    window = driver.start_window(note_path)
    note_path.write_bytes(new_text.encode())
    qtbot.waitUntil(lambda: driver.texts == [new_text])
    assert not window.isWindowModified()
    driver.press_keys("Ctrl+Z")
    assert driver.texts == [old_text] and window.isWindowModified()
    driver.kill_window()
    driver.start_window()
    driver.press_keys("Ctrl+S")
    assert note_path.read_bytes() == old_text.encode()


def test_reload_that_discards_edits_can_be_undone(driver, note_path):
    driver.start_window(note_path)
    driver.type_text("7")
    note_path.write_bytes(b"two\n")
    driver.expect_message_box("Discard")
    driver.press_keys("Ctrl+S", "End")
    driver.type_text("8")
    driver.press_keys("Ctrl+Z")
    assert driver.texts == ["two\n"]
    driver.press_keys("Ctrl+Z")
    assert driver.texts == ["7one\n"]


@pytest.mark.parametrize(
    "text", ["one\0two", "h\0e\0l\0l\0o\0", "\0", "a\x1b[2J\x7f\x85", BOM + "a"]
)
def test_pasted_control_characters_are_saved_and_reopened(driver, note_path, text):
    note_path.write_bytes(b"")
    driver.start_window(note_path)
    QApplication.clipboard().setText(text)
    driver.press_keys("Ctrl+V", "Ctrl+S")
    expected = driver.texts
    assert expected[0].endswith(text[-1])
    driver.press_keys("Ctrl+W")
    driver.window.file_controller.open_files([note_path])
    assert driver.texts == expected


@given(
    text=st.text(f"ab é\0\x01\x1b\r\nبকি😀{BOM}\ufffe", max_size=8),
    encoding=st.sampled_from(["utf-8", "utf-16-le", "utf-16-be", "cp1256", "cp1252"]),
)
@example(text="\0a", encoding="utf-16-le")  # with a BOM, its first bytes are UTF-32's BOM
def test_text_file_round_trips_any_text(tmp_path_factory, text, encoding):
    file = TextFile(tmp_path_factory.getbasetemp() / "round-trip.txt", encoding)
    try:
        file.write_text(text)
    except UnicodeEncodeError, AmbiguousEncodingError:
        file.to_utf8().write_text(text)
    assert TextFile.read_file(file.path)[1] == text


def test_save_offers_utf8_for_ambiguous_encoding(driver, note_path):
    note_path.write_bytes("Le café de la forêt est fermé à Noël, déjà.".encode("cp1252"))
    driver.start_window(note_path)
    driver.press_keys("Ctrl+A")
    driver.type_text("Ã©")  # in Windows-1252, the bytes of "é" in UTF-8
    driver.expect_message_box("Save as UTF-8")
    driver.press_keys("Ctrl+S")
    assert note_path.read_bytes() == "Ã©".encode()


@pytest.mark.parametrize("unit", ["word ", "ب"])
def test_split_long_paragraphs_only_adds_line_endings(unit):
    text = "first\r\n" + unit * (MAX_PARAGRAPH_LENGTH // len(unit)) + "x"
    result = split_long_paragraphs(text)
    assert has_long_paragraph(text) and not has_long_paragraph(text[:-1])
    assert not has_long_paragraph(result)
    assert result.replace("\r\n", "") == text.replace("\r\n", "")


def test_paragraph_over_length_limit_is_split_or_not_saved(driver, note_path):
    note_path.write_bytes(original := b"\n" * 100 + b"word " * (MAX_PARAGRAPH_LENGTH // 5))
    document = driver.start_window(note_path).tabs.current_document
    document.editor.replace_text(document.editor.text() + "x")
    driver.expect_message_box("Cancel")
    driver.press_keys("Ctrl+S")
    assert note_path.read_bytes() == original and document.is_modified
    driver.expect_message_box("Split")
    driver.press_keys("Ctrl+S")
    assert TextFile.read_file(note_path)[1].split() == [*original.decode().split(), "x"]


def test_text_over_size_limit_is_not_saved(driver, note_path, monkeypatch):
    monkeypatch.setattr(text_file, "MAX_FILE_BYTES", 4)
    window = driver.start_window(note_path)
    driver.type_text("7")
    driver.expect_message_box("OK")
    driver.press_keys("Ctrl+S")
    assert "could not be opened again" in driver.dialog_texts[0]
    assert note_path.read_bytes() == b"one\n" and window.isWindowModified()


def test_invalid_bytes_are_reported_and_not_replaced_without_confirmation(driver, note_path):
    note_path.write_bytes(INVALID_UTF8)
    driver.expect_message_box("OK")
    driver.start_window(note_path)
    assert "byte 15" in driver.dialog_texts[0]
    driver.type_text("7")
    driver.kill_window()
    driver.start_window()
    driver.expect_message_box("Cancel")
    driver.press_keys("Ctrl+S")
    assert note_path.read_bytes() == INVALID_UTF8
    driver.expect_message_box("Overwrite")
    driver.press_keys("Ctrl+S", "End")
    driver.type_text("8")
    driver.press_keys("Ctrl+S")
    assert note_path.read_text("utf-8") == "7It’s a café\N{REPLACEMENT CHARACTER}8"


@pytest.mark.parametrize(
    ("action_id", "suffix"), [("save_as", ".txt"), ("export_docx", ".docx"), ("export_pdf", ".pdf")]
)
def test_appended_suffix_does_not_overwrite_without_confirmation(
    driver, tmp_path, action_id, suffix
):
    existing_path = tmp_path / f"letter{suffix}"
    existing_path.write_bytes(b"original")
    driver.start_window()
    driver.type_text("new")
    for answer in ("Cancel", "Overwrite"):
        assert existing_path.read_bytes() == b"original"
        driver.expect_file_dialog(tmp_path / "letter")
        driver.expect_message_box(answer)
        driver.trigger_action(action_id)
    assert existing_path.read_bytes() != b"original"
