"""Phonetic mode with the bundled Bengali pack, and real key events."""

import unicodedata

import pytest

from ishara.engine import Assistant


@pytest.fixture(scope="module")
def assistant():
    return Assistant()


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("ma<Tab>'r ", "মা'র "),
        ("ma<Tab>'r<Tab>", "মা'র "),
        ("ma<Tab>'ke ", "মা'কে "),
        ("baba<Tab>'r.", "বাবা'র।"),
        ("du'jon<Tab>", "দু'জন "),
        ("ek<Tab>'jon ", "এক'জন "),
        ("ami<Tab>'tumi' ", "আমি 'তুমি' "),
        ("nam: rahim ", "নাম: রহিম "),
        ("2nd<Tab>21she ", "২য় ২১শে "),
        ("Dr. rahman ", "ড. রহমান "),
        ("Md.<Backspace>", "Md"),
        ("rZab<Tab>", "র\N{ZERO WIDTH JOINER}্যাব "),
    ],
)
def test_keys_produce_expected_text(driver, editor, keys, expected):
    editor.set_transliteration("bn")
    first_keys, *remaining_keys = keys.split("<Tab>")
    driver.type_keys(first_keys)
    for keys_after_tab in remaining_keys:  # Tab needs the suggestions
        driver.wait_until_idle().type_keys("<Tab>" + keys_after_tab)
    assert editor.text() == unicodedata.normalize("NFC", expected)
