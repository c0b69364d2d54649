"""Autocorrect. The fake assistant is certain of `teh`, `المدرسه` and `a egg`, but not of `rnd`."""

import pytest

from ishara.engine.session import PrivacyMode


@pytest.fixture
def autocorrect_driver(driver):
    driver.set_options(autocorrect=True)
    return driver


def test_autocorrect_is_off_by_default(driver):
    assert driver.type_keys("teh a egg ").marked_text == "teh a egg |"


@pytest.mark.parametrize(
    ("initial", "keys", "expected"),
    [
        ("|", "teh rnd ", "the rnd |"),
        ("😀 |", "teh<Return>", "😀 the\n|"),
        ("|", "teh, teh.", "the, the.|"),
        ("|", '"teh" (teh). ', '"the" (the). |'),
        ("في |", "المدرسه؟", "في المدرسة؟|"),
        ("|", "a egg ", "an egg |"),
        ("| end", "hel<Tab>teh ", "hello the |end"),
        ("|", "teh <Backspace>", "teh |"),
        ("|", "teh<Return><Backspace>", "teh\n|"),
        ("|", "teh <Backspace><Backspace> teh ", "teh teh |"),
        ("|", "a egg <Backspace>is ", "a egg is |"),
        ("|", "teh x<Backspace><Backspace>", "the|"),
        ("|", "teh <Left><Right><Backspace>", "the|"),
        ("|", "teh <Ctrl+Z>", "teh |"),
        ("|", "teh <Ctrl+Z><Backspace> teh ", "teh the |"),
        ("|", "teh.x", "teh.x|"),
        ("teh|", " ", "teh |"),
        ("a |", "egg ", "a egg |"),
        ("te|ran", "h ", "teh |ran"),
        ("My password is |", "teh ", "My password is teh |"),
        ("Password:\n|", "teh<Return>", "Password:\nteh\n|"),
        ("Run `|", "teh ", "Run `teh |"),
        ("Run `ls` in |", "teh ", "Run `ls` in the |"),
        ("<a title='|", "teh ", "<a title='teh |"),
        ("```\n|", "teh ", "```\nteh |"),
        ("---\ntitle: a\ntags: |", "teh ", None),
        ("Run:\n\n    ls\n|", "teh ", "Run:\n\n    ls\nthe |"),
        pytest.param("```\n" + "x\n" * 9000 + "|", "teh ", None, id="long code block"),
    ],
)
def test_autocorrect(autocorrect_driver, initial, keys, expected):
    marked_text = autocorrect_driver.load_text(initial).type_keys(keys).marked_text
    assert marked_text == (expected or initial.replace("|", keys + "|"))


def test_checker_is_loaded_before_the_first_word_ends(driver, assistant, qtbot):
    driver.set_options(spelling=False, autocorrect=True)
    qtbot.waitUntil(lambda: len(assistant.checked_texts) == 1)
    driver.type_keys("te")
    driver.load_text("|").type_keys("ال")
    qtbot.waitUntil(lambda: len(assistant.checked_texts) == 2)
    languages = map(assistant.detect_current_language, assistant.checked_texts)
    assert [card.code for card in languages] == ["en", "ar"]


def test_misspelling_is_never_learned(autocorrect_driver, assistant):
    autocorrect_driver.type_keys("teh <Backspace>")
    assert (assistant.learned_texts, assistant.learned_corrections) == (["the "], [])


def test_correction_is_announced(autocorrect_driver, announcements):
    autocorrect_driver.type_keys("teh ")
    assert announcements == ["Changed teh to the. Backspace changes it back."]


def test_autocorrect_follows_the_grammar_setting_and_ignored_words(driver):
    driver.set_options(autocorrect=True, grammar=False)
    driver.load_text("teh |").click_menu_item(1, "Ignore")
    assert driver.type_keys("a egg teh ").marked_text == "teh a egg teh |"


def test_private_field_is_not_corrected(autocorrect_driver, editor):
    editor.session.privacy_mode = PrivacyMode.CONVERT_ONLY
    assert autocorrect_driver.type_keys("teh ").marked_text == "teh |"
