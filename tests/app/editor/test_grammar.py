"""Grammar mistakes in the editor. The fake assistant flags `a` before `eg`."""

import pytest
from PySide6.QtGui import QColor, QPalette

REASON = "Use “an” before this word."


def get_underline_starts(driver):
    return [mistake.start for mistake, _ in driver.editor.underlines.get_segments()]


@pytest.mark.parametrize("base_color", ["white", "black"])
def test_grammar_underline_differs_from_spelling_in_shape(driver, editor, base_color):
    palette = editor.palette()
    palette.setColor(QPalette.Base, QColor(base_color))
    editor.setPalette(palette)
    driver.load_text("a egg teh|").wait_until_idle()
    image, stroke_counts = editor.viewport().grab().toImage(), []
    for _, segment in editor.underlines.get_segments():
        x, y = segment.center().toPoint().toTuple()
        colors = [image.pixelColor(x, y + dy) for dy in range(-3, 5)]
        column = "".join(
            "x" if color.hsvSaturation() > 80 < color.value() else " " for color in colors
        )
        stroke_counts.append(len(column.split()))
    assert stroke_counts == [2, 1]


def test_word_being_typed_raises_no_grammar_mistake(driver):
    assert driver.type_keys("a eg").wait_until_idle().underlined_words == []
    assert driver.type_keys("g ").wait_until_idle().underlined_words == ["a"]
    assert driver.type_keys("<Backspace>s").wait_until_idle().underlined_words == ["a"]


def test_underline_stays_on_its_occurrence_until_the_next_check(driver):
    driver.load_text("a cat, a egg, a dog|").wait_until_idle().type_keys(", a hen")
    assert get_underline_starts(driver) == [7]


def test_menu_has_the_reason_and_the_fix(driver, announcements):
    menu = driver.load_text("a egg|").open_menu(0)
    labels = [action.text() for action in menu.actions() if action.text()]
    assert labels[:5] == [REASON, "an", "Ignore once", "Ignore this rule", "Fix the sure mistakes…"]
    assert announcements == [REASON]
    menu.close()
    assert driver.click_menu_item(0, "an").marked_text == "an egg|"


@pytest.mark.parametrize(("label", "expected"), [("Ignore once", [10]), ("Ignore this rule", [])])
def test_ignored_mistake_stays_ignored_when_it_moves(driver, label, expected):
    driver.load_text("|a egg, a egg").wait_until_idle().click_menu_item(0, label)
    assert get_underline_starts(driver.type_keys("so ").wait_until_idle()) == expected


def test_setting_hides_only_grammar(driver):
    driver.set_options(grammar=False)
    assert driver.load_text("|a egg teh").wait_until_idle().underlined_words == ["teh"]
    assert driver.type_keys("<F7>").marked_text == "a egg ^teh|"


def test_next_mistake_shows_and_announces_the_reason(driver, editor, announcements):
    messages = []
    editor.message_posted.connect(messages.append)
    assert driver.load_text("|a egg teh").type_keys("<F7>").suggestions == ["an"]
    assert (messages, announcements) == ([REASON], [f"Grammar: a. {REASON}"])
    assert driver.type_keys("<Tab><F7><Tab>").marked_text == "an egg the|"


def test_typed_mistake_is_announced_when_the_next_word_ends(driver, qtbot, announcements):
    driver.type_keys("a egg ")
    qtbot.waitUntil(lambda: f"Grammar: a. {REASON}" in announcements)


def test_lowercase_line_is_checked_after_the_end_of_the_previous_one(driver, editor, assistant):
    driver.load_text("We saw teh\nbig teh\nSo|").wait_until_idle()
    assert sorted(assistant.checked_texts) == ["So", "We saw teh", "teh\nbig teh"]
    assert get_underline_starts(driver) == [7, 15]
