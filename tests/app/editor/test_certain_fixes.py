"""The command that previews and applies every certain fix."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from ishara.app.editor.controllers import fix_job, spelling
from ishara.app.editor.controllers.scheduling import SchedulingConfig

TEXT = "😀 teh rnd a egg\n```\nteh\n```\nفي المدرسه teh"


@pytest.fixture(autouse=True)
def run_in_background(monkeypatch):
    config = SchedulingConfig(fix_all_foreground_seconds=0, fix_all_restart_delay_ms=0)
    for module in (spelling, fix_job):
        monkeypatch.setattr(module, "SCHEDULING", config)


def open_preview(driver, text):
    driver.load_text("|" + text).type_keys("<Ctrl+Shift+F>")
    return QApplication.activeModalWidget()


def test_certain_fixes_are_one_undo_step(driver, editor, assistant):
    dialog = open_preview(driver, TEXT)
    assert (dialog.table.topLevelItemCount(), editor.text()) == (4, TEXT)
    QTest.keyClick(dialog.table, Qt.Key_Return)
    assert editor.text() == "😀 the rnd an egg\n```\nteh\n```\nفي المدرسة the"
    assert [call[1:] for call in assistant.learned_corrections] == [
        ("teh", "the", 3),
        ("المدرسه", "المدرسة", 33),
    ]
    editor.undo()
    assert editor.text() == TEXT


def test_unticked_fixes_are_not_applied(driver, editor):
    dialog = open_preview(driver, "teh a egg teh")
    table = dialog.table
    rect = table.visualItemRect(table.topLevelItem(0))
    QTest.mouseClick(table.viewport(), Qt.LeftButton, pos=QPoint(rect.x() + 10, rect.center().y()))
    rect = table.visualItemRect(table.topLevelItem(2))
    QTest.mouseClick(table.viewport(), Qt.LeftButton, pos=rect.center())
    QTest.keyClick(table, Qt.Key_Space)
    assert dialog.apply_button.text() == "Make the fixes (1)"
    QTest.mouseClick(dialog.apply_button, Qt.LeftButton)
    assert editor.text() == "teh an egg teh"


def test_nothing_is_applied_after_untick_all_or_escape(driver, editor):
    dialog = open_preview(driver, TEXT)
    buttons = {button.text(): button for button in dialog.findChildren(QPushButton)}
    QTest.mouseClick(buttons["Untick all"], Qt.LeftButton)
    assert not dialog.apply_button.isEnabled()
    QTest.mouseClick(buttons["Tick all"], Qt.LeftButton)
    assert dialog.apply_button.text() == "Make the fixes (4)"
    QTest.keyClick(dialog, Qt.Key_Escape)
    assert editor.text() == TEXT and not editor.spelling.is_busy


def test_fix_in_a_secret_starts_unticked(driver, editor):
    QTest.keyClick(open_preview(driver, "Ask teh cook. My password is teh."), Qt.Key_Return)
    assert editor.text() == "Ask the cook. My password is teh."


def test_edit_during_the_preview_refreshes_it_and_keeps_the_choices(driver, editor, qtbot):
    dialog = open_preview(driver, "one teh\ntwo teh")
    QTest.keyClick(dialog.table, Qt.Key_Space)
    QTextCursor(editor.document()).insertText("new teh\n")
    QTest.keyClick(dialog.table, Qt.Key_Return)
    assert editor.text() == "new teh\none teh\ntwo teh"
    qtbot.waitUntil(dialog.apply_button.isEnabled)
    QTest.keyClick(dialog.table, Qt.Key_Return)
    assert editor.text() == "new the\none teh\ntwo the"


def test_preview_opens_before_a_long_document_is_checked(driver, editor, assistant, qtbot):
    driver.load_text("|" + "".join(f"{index} teh\n" for index in range(200)))
    QTest.keyClick(editor, Qt.Key_F, Qt.ControlModifier | Qt.ShiftModifier)
    dialog = QApplication.activeModalWidget()
    assert len(assistant.checked_texts) < 5 and not dialog.apply_button.isEnabled()
    qtbot.waitUntil(dialog.apply_button.isEnabled)
    QTest.keyClick(dialog.table, Qt.Key_Return)
    assert editor.text().count("the") == 200


def test_short_document_without_certain_fixes_needs_no_dialog(driver, editor, qtbot, monkeypatch):
    monkeypatch.setattr(spelling, "SCHEDULING", SchedulingConfig(fix_all_foreground_seconds=60))
    with qtbot.waitSignal(editor.message_posted) as blocker:
        assert open_preview(driver, "rnd xqz") is None
    assert blocker.args == ["There are no fixes that Ishara is sure of."]
