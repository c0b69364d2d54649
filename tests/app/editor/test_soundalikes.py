"""A suggestion that does not start with the typed letters replaces them."""

import pytest

from ishara.engine import Assistant


@pytest.fixture(scope="module")
def assistant():
    return Assistant("en")


@pytest.fixture(autouse=True)
def erase_profile(assistant):
    yield
    assistant.erase_profile()


def accept_word(driver, word):
    driver.wait_until_idle()
    driver.type_keys(f"<F{driver.suggestions.index(word) + 1}>")


def get_corrections(assistant):
    return assistant.get_engine("en").user_model.corrections.counts


@pytest.mark.parametrize(
    ("text", "keys", "word", "expected"),
    [
        ("Answer the | now", "fone", "phone", "Answer the phone |now"),
        ("\N{GRINNING FACE} He |", "sed", "said", "\N{GRINNING FACE} He said |"),
        ("هذا رجل |", "ضَالم", "ظالم", "هذا رجل ظالم |"),
        ("আমাকে |", "খমা", "ক্ষমা", "আমাকে ক্ষমা |"),
    ],
)
def test_soundalike_replaces_typed_word_without_inline_text(driver, text, keys, word, expected):
    driver.load_text(text).type_keys(keys).wait_until_idle()
    assert driver.inline_text == ""
    accept_word(driver, word)
    assert driver.marked_text == expected


@pytest.mark.parametrize(
    ("keys", "is_kept"),
    [("now ", True), (", please ", True), ("<Ctrl+Z>", False), ("<Backspace><Backspace>", False)],
)
def test_accepted_soundalike_is_learned_until_undone(driver, assistant, keys, is_kept):
    driver.type_keys("Answer the fone")
    accept_word(driver, "phone")
    assert get_corrections(assistant)["ph>f"] == 1
    driver.type_keys(keys)
    assert bool(get_corrections(assistant)) == is_kept
