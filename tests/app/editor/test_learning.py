"""Only the words that stay in the document are learned."""

import re

import pytest
from PySide6.QtWidgets import QApplication

from ishara.engine import Assistant, Mistake

NAME = "Zorblaxian"


@pytest.fixture(scope="module")
def shared_assistant(tmp_path_factory):
    return Assistant(profile=tmp_path_factory.mktemp("profile"))


@pytest.fixture
def assistant(shared_assistant):
    yield shared_assistant
    shared_assistant.erase_profile()


def read_profile(assistant):
    assistant.finish_learning()
    contents = b"".join(path.read_bytes() for path in assistant.profile.directory.glob("*"))
    return contents.decode(errors="replace").lower()


@pytest.mark.parametrize(
    "keys",
    [
        "<Backspace>" * 11,
        "<Ctrl+Backspace>",
        "<Ctrl+Z>",
        "<Ctrl+Shift+Left>him ",
        "<Ctrl+Shift+Left><Ctrl+X>",
        "<Ctrl+Shift+Left><Ctrl+V>",
        "<Ctrl+Left><Delete>",
        "<Left><Left>x",
        "<Backspace>s ",
        "<Home>\N{GRINNING FACE}\N{GRINNING FACE} and then <End><Ctrl+Backspace>",
    ],
)
def test_edit_retracts_word_but_not_its_neighbors(driver, assistant, keys):
    QApplication.clipboard().setText("him")
    driver.type_keys(f"so Quorvex met {NAME} ")
    assert {"Quorvex", NAME} <= {*assistant.profile.list_words_and_phrases()[0]}
    driver.type_keys(keys)
    assistant.finish_learning()
    assert {"Quorvex", NAME} & {*assistant.profile.list_words_and_phrases()[0]} == {"Quorvex"}


@pytest.mark.parametrize(("text", "word"), [("زارنا أمس ", "الخنفشاري"), ("আজ সকালে ", "ঝিঙ্কুপটাশ")])
def test_undo_removes_word_from_profile_file(driver, assistant, text, word):
    driver.type_keys(f"{text}{word} ")
    assert word in read_profile(assistant)
    driver.type_keys("<Ctrl+Z>")
    assert word not in read_profile(assistant)
    assert text.split()[0] in read_profile(assistant)


def test_corrected_misspelling_is_not_learned(driver, assistant):
    for misspelling, expected in [
        ("nesesary", "necessary"),
        ("becos", "because"),
        ("skool", "school"),
    ]:
        driver.type_keys(
            f"it is {misspelling} {'<Backspace>' * (len(misspelling) + 1)}{expected} " * 3
        )
        suggestions = [
            suggestion.text for suggestion in assistant.suggest(f"it is {misspelling[:3]}")
        ]
        assert misspelling not in suggestions
        assert assistant.check(f"it is {misspelling}")
        assert misspelling not in read_profile(assistant)
        assert expected in read_profile(assistant)


@pytest.fixture
def misspelled_name(assistant, monkeypatch):
    """Make `NAME`, which the engine learns at once, the only mistake."""

    def check_text(text):
        for match in re.finditer(NAME, text):
            yield Mistake(*match.span(), ("him",), is_certain=True)

    monkeypatch.setattr(assistant, "checking", check_text)
    return NAME


@pytest.mark.parametrize("keys", [" ", ", ", " <Backspace>", ".<Backspace> "])
def test_autocorrected_word_is_not_learned(driver, assistant, misspelled_name, keys):
    driver.set_options(autocorrect=True)
    driver.type_keys(f"so Quorvex met {misspelled_name}{keys}there ")
    assert misspelled_name.lower() not in read_profile(assistant)
    assert "quorvex" in read_profile(assistant)


def test_spelling_fix_retracts_misspelled_word(driver, assistant, misspelled_name):
    driver.type_keys(f"so Quorvex met {misspelled_name} over there ")
    assert misspelled_name.lower() in read_profile(assistant)
    driver.editor.spelling.select_recent_mistake()
    driver.qtbot.waitUntil(lambda: not driver.editor.spelling.is_busy)
    driver.type_keys("<Tab>")
    assert driver.editor.text() == "so Quorvex met him over there "
    assert misspelled_name.lower() not in read_profile(assistant)
    assert "quorvex" in read_profile(assistant)


def test_set_text_keeps_learned_words(driver, assistant):
    driver.type_keys(f"we met {NAME}.")
    driver.editor.set_text("another document")
    driver.type_keys("<Ctrl+A><Delete>")
    assert NAME.lower() in read_profile(assistant)


def test_replace_all_keeps_learned_words_between_matches(driver, assistant):
    driver.type_keys(f"{NAME} met Quorvex and {NAME} left ")
    driver.editor.text_input.replace_ranges([(0, 10), (27, 37)], "he")
    assert driver.editor.text() == "he met Quorvex and he left "
    assert NAME.lower() not in read_profile(assistant)
    assert "quorvex" in read_profile(assistant)


def test_deletion_retracts_transliteration_selection(driver, assistant):
    driver.editor.set_transliteration("bn")
    driver.type_keys("pora").wait_until_idle()
    selected_word = driver.suggestions[1]
    driver.editor.presenter.accept_suggestion(2)
    assert assistant.profile.get_transliterations("bn", "pora") == [selected_word]
    driver.type_keys("<Ctrl+A><Delete>")
    assert assistant.profile.get_transliterations("bn", "pora") == []
    assert selected_word not in read_profile(assistant)
