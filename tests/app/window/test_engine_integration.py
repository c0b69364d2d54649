"""The window with the real engine and packs."""

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from ishara.app.editor.controllers import diacritics
from ishara.app.editor.controllers.scheduling import SchedulingConfig
from ishara.engine import Assistant
from ishara.engine.morphology import remove_diacritics
from ishara.engine.profile.profile import Profile

UNVOCALIZED_TEXT = "ذهب الولد إلى المدرسة 😀 abc\r\nثم عاد إلى البيت\nوكتب الدرس\r\n"


def select_text(driver, start, end):
    driver.document.set_caret_position(start)
    cursor = driver.editor.textCursor()
    cursor.setPosition(end, cursor.MoveMode.KeepAnchor)
    driver.editor.setTextCursor(cursor)


def run_diacritics_action(driver, shortcut):
    driver.press_keys(shortcut)
    driver.qtbot.waitUntil(lambda: not driver.editor.diacritics.is_busy, timeout=60_000)
    return driver.editor.text()


def test_language_follows_script_and_persists(driver):
    driver.assistant_class = Assistant
    window = driver.start_window()
    for typed_text, word, language_name in [
        ("Thank you very mu", "much", "English"),
        ("\nআমি বাংলাদে", "বাংলাদেশের", "বাংলা"),
        ("\nفي الولايات المت", "المتحدة", "العربية"),
    ]:
        driver.type_text(typed_text)
        driver.press_keys(f"F{driver.wait_for_suggestions().index(word) + 1}")
        assert driver.editor.text().endswith(f" {word} ")
        assert window.status_bar.language_button.text() == language_name
    assert window.status_bar.keystroke_savings_label.text().startswith("Keys saved: 8 ")
    driver.expect_message_box("Discard")
    driver.press_keys("Ctrl+Q")
    driver.kill_window()
    window = driver.start_window()
    assert driver.wait_for_suggestions()
    assert window.status_bar.language_button.text() == "العربية"
    assert driver.editor.is_right_to_left(driver.editor.document().firstBlock())


def test_word_added_by_another_process_is_loaded_on_activation(driver, qtbot):
    driver.start_window()
    profile = driver.editor.assistant.profile
    qtbot.addWidget(other_window := QWidget())
    with qtbot.waitActive(other_window):
        other_window.show()
        other_window.activateWindow()
    Profile(profile.directory).add_word("Zubaida")
    driver.activate_window()
    assert profile.is_added("Zubaida")


def test_f12_toggles_phonetic_bengali_in_every_tab(driver):
    driver.assistant_class = Assistant
    window = driver.start_window()
    driver.press_keys("F12", "Ctrl+N")
    assert window.status_bar.phonetic_badge.isVisible()
    driver.type_text("ami ")
    assert driver.editor.text() == "আমি "
    driver.press_keys("Backspace")
    assert driver.editor.text() == "ami"
    suggestions = driver.wait_for_suggestions()
    assert (suggestions[0], suggestions[-1], window.status_bar.language_button.text()) == (
        "আমি",
        "ami",
        "বাংলা",
    )
    driver.press_keys("Tab")
    driver.type_text(".\n2024 ")
    driver.press_keys("F12")
    driver.type_text("ami ")
    assert driver.editor.text() == "আমি।\n২০২৪ ami "
    assert not window.status_bar.phonetic_badge.isVisible()


def test_adding_and_removing_diacritics_are_single_undo_steps(driver, note_path):
    note_path.write_bytes(UNVOCALIZED_TEXT.encode())
    driver.start_window(note_path)
    select_text(driver, 35, 35)
    vocalized = run_diacritics_action(driver, "Ctrl+D")
    assert len(vocalized) > len(UNVOCALIZED_TEXT) + 20
    assert remove_diacritics(vocalized) == UNVOCALIZED_TEXT
    assert run_diacritics_action(driver, "Ctrl+Shift+D") == UNVOCALIZED_TEXT
    assert driver.document.caret_position == 35
    for text in (vocalized, UNVOCALIZED_TEXT):
        driver.press_keys("Ctrl+Z")
        assert driver.editor.text() == text


@pytest.mark.parametrize(
    ("start", "end", "word"), [(4, 9, "الولد"), (18, 35, "رسة 😀 abc\r\nثم عاد")]
)
def test_diacritics_apply_only_to_selection_and_preserve_it(driver, note_path, start, end, word):
    note_path.write_bytes(UNVOCALIZED_TEXT.encode())
    driver.start_window(note_path)
    select_text(driver, start, end)
    text = run_diacritics_action(driver, "Ctrl+D")
    selected = driver.editor.textCursor().selectedText().replace("\N{PARAGRAPH SEPARATOR}", "\r\n")
    assert selected != word == remove_diacritics(selected)
    assert text == UNVOCALIZED_TEXT.replace(word, selected)


def test_typing_cancels_pending_diacritics(driver, note_path, monkeypatch):
    monkeypatch.setattr(diacritics, "SCHEDULING", SchedulingConfig(diacritics_foreground_seconds=0))
    note_path.write_bytes("كَتَبَ\nكَتَبَ".encode())
    driver.start_window(note_path)
    driver.trigger_action("remove_diacritics")
    driver.type_text("7")
    driver.qtbot.wait(20)
    assert driver.texts == ["7كَتَبَ\nكَتَبَ"]
    assert "left alone" in driver.status_message


def test_idle_window_has_no_repeating_timer(driver, note_path):
    window = driver.start_window(note_path)
    driver.type_text("some words ")
    driver.wait_for_suggestions()
    timers = window.findChildren(QTimer)
    assert timers
    assert [timer for timer in timers if timer.isActive() and not timer.isSingleShot()] == []
