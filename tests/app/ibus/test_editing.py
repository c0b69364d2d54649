"""Suggestions inside existing text, focus changes and content types, through a real daemon."""

import pytest

from .desktop import CONTROL_KEYSYMS, CONTROL_MASK, PHONETIC_ENGINE, TERMINAL
from .test_typing import read_learned_words, with_and_without_surrounding_text


def type_and_get_text(field, keys):
    """Type `keys`, waiting for suggestions before each Tab. Return the visible text."""
    for key in keys:
        if key == "\t":
            field.wait_for_suggestions()
        field.type_keys(key)
    return field.text + field.preedit + field.text_after


@pytest.mark.parametrize(
    ("initial_text", "keys", "expected"),
    [
        ("It is impo|tant", "r\t", "It is important"),
        ("It is very impo|tant now", "r\t", "It is very important now"),
        ("It is impo| to go", "r\t ", "It is important to go"),
        ("It is impo| to go", "r\t,", "It is important, to go"),
        ("It is impo| to go", "r\tnow ", "It is important now to go"),
        ("It is the gover| plan", "n\t's", "It is the government's plan"),
        ('He said "very impo|"', "r\t", 'He said "very important"'),
        ("ذهبت إلى المد|سة", "ر\t", "ذهبت إلى المدرسة"),
    ],
)
def test_suggestion_merges_with_existing_text(desktop, initial_text, keys, expected):
    text_before, text_after = initial_text.split("|")
    field = desktop.open_field(text=text_before, text_after=text_after)
    assert type_and_get_text(field, keys) == expected


@with_and_without_surrounding_text
@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ('He said "very impor\t" so', 'He said "very important" so'),
        ('It is impor\t"so', 'It is important "so'),
        ("It is the presid\t's", "It is the president's"),
        ("It is impor\t'so", "It is important 'so"),
        ("It is impor\t-looking", "It is important-looking"),
        ("It is impor\t to", "It is important to"),
    ],
)
def test_space_after_suggestion_depends_on_next_keys(desktop, reports_text, keys, expected):
    assert type_and_get_text(desktop.open_field(reports_text=reports_text), keys) == expected


@pytest.mark.parametrize("interruption", ["FocusOut", "Reset", "other field", "password field"])
def test_surrounding_text_survives_interruption(desktop, interruption):
    text = f"After {interruption} we flew to the "
    field = desktop.open_field(text=text + "Unit")
    field.send_surrounding_text()
    if interruption.endswith("field"):
        purpose = 8 * interruption.startswith("password")
        other_field = desktop.open_field(text="Another te", purpose=purpose)
        other_field.type_keys("x").call_method("FocusOut")
    else:
        field.call_method(interruption)
    field.call_method("FocusIn")
    assert type_and_get_text(field, "e\t") == text + "United "


def test_text_of_one_field_is_not_used_in_another(desktop):
    desktop.open_field(text="We went to the Unit").send_surrounding_text()
    field = desktop.open_field(reports_text=False).type_keys("e")
    assert all(word.startswith("e") for word in field.wait_for_suggestions())


@pytest.mark.parametrize("content_type", [{}, TERMINAL])
def test_arabic_ligature_keys_type_letters(desktop, content_type):
    field = desktop.open_field("ishara-ar", **content_type)
    assert type_and_get_text(field, "س\ufefbم \ufef7 \ufef9 \ufef5 ") == "سلام لأ لإ لآ "


@pytest.mark.parametrize("purpose", [2, 3, 4, 6, 8, 9, 11, 12, 13, 14])
def test_non_text_fields_receive_every_key(desktop, purpose):
    field = desktop.open_field(PHONETIC_ENGINE, purpose=purpose)
    assert field.type_keys("12.30 pm").unhandled_keys == list("12.30 pm")


@with_and_without_surrounding_text
def test_word_deleted_by_backspace_is_not_learned(desktop, reports_text):
    kept_word = "Marvolent" if reports_text else "Torvanish"
    field = desktop.open_field(reports_text=reports_text)
    field.type_keys(f"my Quandrix {'⌫' * 9}{kept_word} and " * 3)
    words = read_learned_words(desktop)
    assert kept_word in words
    assert "Quandrix" not in words


@with_and_without_surrounding_text
def test_word_deleted_by_shortcut_is_not_learned(desktop, reports_text):
    word = "Velmorak" if reports_text else "Hastrovin"
    field = desktop.open_field(reports_text=reports_text)
    for _ in range(3):
        field.type_keys(f"my {word} ").send_surrounding_text()
        field.press_key(CONTROL_KEYSYMS["⌫"], CONTROL_MASK)
        field.text = field.text.removesuffix(f"{word} ")
    field.type_keys("and ")
    assert word not in read_learned_words(desktop)


@pytest.mark.parametrize(("ending", "word"), [("\n", "Brindlefax"), (" ", "Corvantile")])
def test_sent_message_stays_learned(desktop, ending, word):
    field = desktop.open_field()
    for _ in range(3):
        field.type_keys(f"my {word}{ending}").send_surrounding_text()
        field.text = ""
    field.type_keys("ok")
    assert word in read_learned_words(desktop)
