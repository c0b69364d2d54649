import random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

RLM = "\N{RIGHT-TO-LEFT MARK}"
ZWJ = "\N{ZERO WIDTH JOINER}"
NUKTA = "\N{BENGALI SIGN NUKTA}"
YYA = "\N{BENGALI LETTER YYA}"
FAMILY = f"👨{ZWJ}👩{ZWJ}👧"


@pytest.mark.parametrize(
    ("initial", "keys", "expected"),
    [
        ("a|b", "<Right>", "ab|"),
        ("ك|تب", "<Left>", "كت|ب"),
        ("ك|تب", "<Right>", "|كتب"),
        ("في ab|cd هنا", "<Left>", "في a|bcd هنا"),
        ("in كت|اب here", "<Left>", "in كتا|ب here"),
        ("كتب|\nهنا", "<Left>", "كتب\n|هنا"),
        ("كتب\n|هنا", "<Right>", "كتب|\nهنا"),
        ("|كتب", "<Right>", "|كتب"),
        ("كتب|", "<Left>", "كتب|"),
        ("كتب\n|\nهنا", "<Left>", "كتب\n\n|هنا"),
        ("|كتب هنا", "<Ctrl+Left>", "كتب |هنا"),
        ("|كتب", "<Shift+Left><Shift+Left>", "^كت|ب"),
        ("^كت|ب", "<Right>", "|كتب"),
        ("في ^ab|cd", "<Right>", "في ab|cd"),
        # Arrow keys and Delete act on whole grapheme clusters
        ("|كَتَبَ", "<Left>", "كَ|تَبَ"),
        ("|কিছু", "<Right>", "কি|ছু"),
        ("|ক্ষমা", "<Right>", "ক্ষ|মা"),
        (f"|{FAMILY}a", "<Right>", f"{FAMILY}|a"),
        ("|কিছু", "<Delete>", "|ছু"),
        ("|স্ত্রীর", "<Delete>", "|র"),
        ("|كَتَبَ", "<Delete>", "|تَبَ"),
        (f"|{FAMILY}a", "<Delete>", "|a"),
        # Backspace removes one letter or combining mark
        ("কি|", "<Backspace>", "ক|"),
        ("ক্ষ|", "<Backspace>", "ক্|"),
        (f"হ{YYA}|", "<Backspace>", "হ|"),
        (f"হয{NUKTA}|", "<Backspace>", "হ|"),
        (f"হয{NUKTA}া|", "<Backspace>", f"হয{NUKTA}|"),
        ("ক\N{BENGALI VOWEL SIGN E}\N{BENGALI VOWEL SIGN AA}|", "<Backspace>", "ক|"),
        ("كَ|", "<Backspace>", "ك|"),
        ("لا|", "<Backspace>", "ل|"),
        ("سا\N{ARABIC HAMZA ABOVE}|", "<Backspace>", "س|"),
        (f"a{FAMILY}|", "<Backspace>", "a|"),
        ("a🇧🇩🇪🇬|", "<Backspace>", "a🇧🇩|"),
        ("a\n|b", "<Backspace>", "a|b"),
        ("a^bc|", "<Backspace>", "a|"),
        ("|a", "<Backspace>", "|a"),
        ("a|", "<Delete>", "a|"),
        # A paragraph's direction mark is skipped, and always stays at its start
        (f"{RLM}a|b", "<Home>x", f"{RLM}x|ab"),
        (f"a\n{RLM}|b", "<Backspace>", "a|b"),
        (f"a|\n{RLM}b", "<Delete>", "a|b"),
        (f"|\n{RLM}b", "<Delete>", f"{RLM}|b"),
        (f"\n{RLM}|b", "<Backspace>", f"{RLM}|b"),
        (f"ب\n{RLM}|ت", "<Right>", f"ب|\n{RLM}ت"),
    ],
)
def test_movement_and_deletion_keys_produce_expected_text(driver, initial, keys, expected):
    assert driver.load_text(initial).type_keys(keys).marked_text == expected


@pytest.mark.parametrize(
    ("initial", "keys", "expected"),
    [
        ("في ab|cd هنا", "<Left>", "في abc|d هنا"),
        ("in كت|اب here", "<Right>", "in كتا|ب here"),
        (f"ب\n{RLM}|ت", "<Right>", f"ب|\n{RLM}ت"),
    ],
)
def test_arrow_keys_follow_logical_order_if_configured(driver, initial, keys, expected):
    driver.set_options(visual_arrows=False)
    assert driver.load_text(initial).type_keys(keys).marked_text == expected


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(["كتب", "abc", "12", "(", "،", "😀", " ", " ", "লি"]), max_size=60))
@pytest.mark.parametrize(
    ("first_letter", "key", "sign"), [("a", "<Right>", 1), ("ب", "<Left>", -1)]
)
def test_arrow_key_visits_every_position_in_visual_order(
    driver, editor, first_letter, key, sign, words
):
    driver.load_text("|" + first_letter + "".join(words))
    layout = editor.document().firstBlock().layout()
    coordinates = {}
    while (position := editor.textCursor().position()) not in coordinates:
        coordinates[position] = (editor.cursorRect().y(), sign * editor.cursorRect().x())
        driver.type_keys(key)
    assert list(coordinates.values()) == sorted(coordinates.values())
    all_positions = range(editor.document().characterCount())
    assert set(coordinates) == set(filter(layout.isValidCursorPosition, all_positions))


def test_down_key_keeps_column_after_typing(driver):
    driver.load_text("|\n0000000")
    assert driver.type_keys("<Down><Up>000<Down>").marked_text == "000\n000|0000"


def test_click_between_lines_snaps_to_nearest_line(driver, editor):
    driver.set_options(line_spacing=2)
    driver.load_text("word " * 60 + "|")
    y_offset = editor.cursorRect().height() // 2 + 4
    QTest.mouseClick(
        editor.viewport(), Qt.LeftButton, pos=driver.get_point(7) + QPoint(0, y_offset)
    )
    assert editor.textCursor().position() == 7


@pytest.mark.parametrize(
    "words", ["كَتَبَ الولد درسه، abc 12", "আমি বাংলায় গান গাই। 😀 ক্ষমা", "a few fine words"]
)
@pytest.mark.parametrize("caret_fraction", [0.5, 1])
def test_partial_layout_renders_like_full_layout(driver, editor, words, caret_fraction):
    def grab_viewport():
        editor.viewport().repaint()
        return editor.viewport().grab().toImage()

    rng = random.Random(0)
    text = " ".join(rng.choices(words.split(), k=700))
    caret_index = int(caret_fraction * len(text))
    driver.set_options(suggestions=0, spelling=False, font_size=24)
    editor.window().resize(400, 300)
    driver.load_text(f"{text[:caret_index]}|{text[caret_index:]}")
    editor.setCursorWidth(0)
    for keys in (words * 2, "<Backspace>" * 40, "x<PgUp>", "x<Ctrl+End>", "x<Ctrl+Home>", "x"):
        driver.type_keys(keys)
        image_after_typing = grab_viewport()
        assert editor.viewport().rect().contains(editor.cursorRect().center())
        was_partial = editor.paragraph_layout.complete_partial_layout()
        assert grab_viewport() == image_after_typing
    assert was_partial


def test_navigation_keeps_caret_visible_in_long_document(driver, editor):
    driver.load_text("|" + ("كلمة " * 100 + "\n") * 300 + "نهاية")
    for keys in ("<Ctrl+End>", "<Return><Return>", "<PgUp>", "<Ctrl+Home>", "<PgDown>"):
        driver.type_keys(keys)
        assert editor.viewport().rect().contains(editor.cursorRect())
