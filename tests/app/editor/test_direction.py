import sys

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QApplication

from ishara.app.editor import resolve_paragraph_directions

RLM = "\N{RIGHT-TO-LEFT MARK}"
LRM = "\N{LEFT-TO-RIGHT MARK}"
CTRL, SHIFT, ALT = Qt.ControlModifier, Qt.ShiftModifier, Qt.AltModifier
X11_KEYCODES = {"left shift": 50, "right shift": 62, "ctrl": 37, "2": 11, "s": 39, "z": 52}
requires_x11 = pytest.mark.skipif(sys.platform != "linux", reason="the scan codes are X11's")


@pytest.mark.parametrize(
    ("text", "directions"),
    [
        ("كتب\nabc\nআমি", "RLL"),
        ("12. كتب abc\n(abc) كتب", "RL"),
        ("كتب\n\n123\n১২৩\nabc\n\n١٢٣", "RRRRLLL"),
        (f"{RLM}abc\n\n{LRM}كتب", "RRL"),
        ("שלום", "R"),
    ],
)
def test_paragraphs_have_independent_direction_and_alignment(driver, editor, text, directions):
    assert driver.load_text("|" + text).directions == directions
    resolved = resolve_paragraph_directions(text.split("\n"))
    assert "".join("R" if is_right_to_left else "L" for is_right_to_left in resolved) == directions
    for index, direction in enumerate(directions):
        x = driver.get_point(editor.document().findBlockByNumber(index).position()).x()
        assert (x > editor.viewport().width() / 2) == (direction == "R")


@pytest.mark.parametrize(
    ("initial", "keys", "directions"),
    [
        ("|\n\n1\na", "ب", "RRRL"),
        ("ب|\n\n1\na", "<Backspace>", "LLLL"),
        ("a\nب|\n1", "<Shift+Home><Shift+Up><Delete>", "LL"),
        ("|", "ب<Return><Return>", "RRR"),
        ("^a|\n1", "ب<Ctrl+Z><Ctrl+Shift+Z>", "RR"),
    ],
)
def test_directions_follow_edits(driver, initial, keys, directions):
    assert driver.load_text(initial).directions != directions
    assert driver.type_keys(keys).directions == directions


def test_empty_document_uses_preferred_language_direction(driver, editor, assistant):
    assistant.preferred_language = assistant.languages[1]
    editor.refresh_assistant()
    assert driver.directions == "R"


def test_interface_direction_does_not_affect_paragraphs(driver, editor):
    editor.window().setLayoutDirection(Qt.RightToLeft)
    driver.load_text("|abc\nكتب")
    assert driver.get_point(0).x() < 50 < 500 < driver.get_point(4).x()


@pytest.mark.parametrize(
    ("initial", "action_id", "expected"),
    [
        ("a|bc", "right_to_left", f"{RLM}abc"),
        ("كتب|", "left_to_right", f"{LRM}كتب"),
        ("كتب|", "right_to_left", "كتب"),
        ("|", "right_to_left", RLM),
        (f"{RLM}abc|", "left_to_right", "abc"),
        (f"{RLM}12|", "left_to_right", f"{LRM}12"),
        (f"{RLM}abc|", "automatic_direction", "abc"),
        ("^a\nb\n|c", "right_to_left", f"{RLM}a\n{RLM}b\nc"),
    ],
)
def test_direction_override_is_stored_as_mark(driver, editor, initial, action_id, expected):
    original_text = driver.load_text(initial).editor.text()
    editor.actions_by_id[action_id].trigger()
    assert editor.text() == expected
    editor.undo()
    assert editor.text() == original_text


@requires_x11
@pytest.mark.parametrize(
    ("text", "shift", "interrupting_event", "direction"),
    [
        ("abc|", "right shift", None, "R"),
        ("كتب|", "left shift", None, "L"),
        ("abc|", "right shift", QEvent.KeyPress, "L"),
        ("abc|", "right shift", QEvent.ShortcutOverride, "L"),
    ],
)
def test_ctrl_shift_sets_direction_unless_interrupted(
    driver, editor, text, shift, interrupting_event, direction
):
    driver.load_text(text)
    driver.press_key(Qt.Key_Control, CTRL, scan_code=X11_KEYCODES["ctrl"], release=False)
    driver.press_key(Qt.Key_Shift, CTRL | SHIFT, scan_code=X11_KEYCODES[shift], release=False)
    if interrupting_event:
        QApplication.sendEvent(editor, QKeyEvent(interrupting_event, Qt.Key_J, CTRL | SHIFT))
    QApplication.sendEvent(editor, QKeyEvent(QEvent.KeyRelease, Qt.Key_Shift, CTRL))
    assert driver.directions == direction


@requires_x11
@pytest.mark.parametrize(("s_text", "z_text", "digit_text"), ["سئ٢", "ু্২"])
def test_shortcuts_work_under_non_latin_layouts(driver, editor, qtbot, s_text, z_text, digit_text):
    save_action = QAction(editor.window(), shortcut="Ctrl+S")
    editor.window().addAction(save_action)
    driver.type_keys("hel")
    driver.press_key(ord(digit_text), ALT, digit_text, X11_KEYCODES["2"])
    assert driver.marked_text == "help |"
    driver.press_key(ord(z_text), CTRL, z_text, X11_KEYCODES["z"])
    with qtbot.waitSignal(save_action.triggered, timeout=0):
        driver.press_key(ord(s_text), CTRL, s_text, X11_KEYCODES["s"])
    assert driver.marked_text == "hel|"


@requires_x11
def test_altgr_and_joiner_keys_insert_text(driver):
    driver.type_keys("hel").press_key(ord("@"), CTRL | ALT, "@", X11_KEYCODES["2"])
    driver.press_key(0x200C, CTRL | SHIFT, "\N{ZERO WIDTH NON-JOINER}", X11_KEYCODES["2"])
    assert driver.marked_text == "hel@\N{ZERO WIDTH NON-JOINER}|"
