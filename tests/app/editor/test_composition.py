import pytest


def test_preedit_is_completed_but_not_in_document(driver, editor, assistant):
    driver.load_text("আমি বা|").send_preedit("ং")
    assert driver.suggestions == ["বাংলা", "বাংলাদেশ"]
    assert (editor.text(), editor.composition.preedit_text) == ("আমি বা", "ং")
    assert driver.wait_until_idle().editor.composition.preedit_text == "ং"
    assert assistant.learned_texts == []


@pytest.mark.parametrize(
    ("initial", "preedit", "expected"),
    [
        ("আমি |", "বাং", "আমি বাংলাদেশ |"),
        ("আমি বা|", "ং", "আমি বাংলাদেশ |"),
        ("😀|।", "বাং", "😀বাংলাদেশ|।"),
    ],
)
def test_acceptance_commits_preedit_exactly_once(driver, editor, initial, preedit, expected):
    driver.load_text(initial).send_preedit(preedit)
    assert driver.type_keys("<F2>").marked_text == expected
    assert editor.composition.preedit_text == ""
    assert driver.type_keys("<Ctrl+Z>").marked_text == initial.replace("|", preedit + "|")


def test_commit_string_is_typed_like_keystroke(driver, editor, assistant):
    driver.send_preedit("আম")
    driver.send_preedit("বা", commit="আমি ")
    assert (editor.text(), editor.composition.preedit_text) == ("আমি ", "বা")
    assert assistant.learned_texts == ["আমি "]
    assert driver.inline_text == ""
    driver.type_keys("<Tab>").send_preedit(".")
    driver.send_preedit("", commit="।")
    assert driver.marked_text == "আমি বাংলা।|"


def test_input_method_can_cancel_preedit_and_replace_text(driver):
    driver.load_text("আমি ক|").send_preedit("খ")
    driver.send_preedit("")
    assert driver.marked_text == "আমি ক|"
    driver.send_preedit("", commit="বাং", replace_count=1)
    assert (driver.marked_text, driver.suggestions) == ("আমি বাং|", ["বাংলা", "বাংলাদেশ"])


def test_composition_replaces_selection(driver):
    driver.load_text("a ^b|").send_preedit("ক")
    driver.send_preedit("", commit="কি")
    assert driver.marked_text == "a কি|"
