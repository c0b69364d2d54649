"""Fix all, when checking continues in the background after the menu action returns."""

import pytest
from PySide6.QtWidgets import QMenu

from ishara.app.editor.controllers import spelling
from ishara.app.editor.controllers.scheduling import SchedulingConfig

TEXT = "".join(f"😀 {index} teh tehran\n" for index in range(50))


@pytest.fixture(autouse=True)
def run_in_background(monkeypatch):
    monkeypatch.setattr(spelling, "SCHEDULING", SchedulingConfig(fix_all_foreground_seconds=0))


def start_fix_all(editor, word):
    menu = QMenu(editor)
    mistake = editor.spelling.find_mistake_at(editor.document().find(word).position())
    editor.context_menu.add_spelling_actions(menu, mistake)
    next(action for action in menu.actions() if action.text().startswith("Fix all")).trigger()


def wait_until_done(driver):
    driver.qtbot.waitUntil(lambda: not driver.editor.spelling.is_busy)


def test_fix_all_returns_before_checking_finishes(driver, editor, assistant):
    driver.load_text("|" + TEXT)
    start_fix_all(editor, "teh")
    assert editor.text() == TEXT and len(assistant.checked_texts) < 5
    wait_until_done(driver)
    assert editor.text() == TEXT.replace("teh ", "the ")
    editor.undo()
    assert editor.text() == TEXT


@pytest.mark.parametrize(
    ("initial", "keys", "expected"),
    [("|teh ", "a teh ", "a teh |the "), ("teh| ", "ran", "tehran| "), ("teh| ", ",", "the,| ")],
)
def test_fix_all_skips_text_typed_during_job(driver, editor, initial, keys, expected):
    driver.load_text(initial + TEXT)
    start_fix_all(editor, "teh")
    text_after_typing = driver.type_keys(keys).editor.text()
    wait_until_done(driver)
    assert driver.marked_text == expected + TEXT.replace("teh ", "the ")
    editor.undo()
    assert editor.text() == text_after_typing


def test_undo_cancels_fix_all_and_keeps_redo_history(driver, editor):
    driver.load_text(TEXT + "|").type_keys("abc")
    start_fix_all(editor, "teh")
    editor.undo()
    wait_until_done(driver)
    editor.redo()
    assert editor.text() == TEXT + "abc"


def test_fix_all_jobs_can_overlap(driver, editor):
    driver.load_text("|" + "المدرسه বাংলদেশ\n" * 20)
    start_fix_all(editor, "المدرسه")
    start_fix_all(editor, "বাংলদেশ")
    wait_until_done(driver)
    assert editor.text() == "المدرسة বাংলাদেশ\n" * 20
