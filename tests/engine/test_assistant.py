import pytest

from ishara.engine import Assistant


@pytest.fixture(scope="module")
def assistant():
    return Assistant()


@pytest.mark.parametrize(
    ("text_before", "code"),
    [
        ("ذهبت إلى المد", "ar"),
        ("আমি বাং", "bn"),
        ("اشتريت جهاز comp", "en"),
        ("اشتريت جهاز computer ", "ar"),
        ("আমি একটি laptop ", "bn"),
        ("قال لي: thank you ", "en"),
        ("Hello there\nمرحبا ", "ar"),
        ("আমি গান গাই।\n", "bn"),
    ],
)
def test_language_is_detected_by_script(assistant, text_before, code):
    assert assistant.detect_current_language(text_before).code == code
    assert {suggestion.language for suggestion in assistant.suggest(text_before)} == {code}


def test_check_selects_language_per_word(assistant):
    text = "ذهبت الى مكتب recieve ثم إلى meeting اليوم."
    mistakes = assistant.check(text)
    corrections = [(text[mistake.start : mistake.end], mistake.fixes[0]) for mistake in mistakes]
    assert corrections == [("الى", "إلى"), ("recieve", "receive")]


def test_text_without_letters_uses_preferred_language():
    assert Assistant("bn").detect_current_language("12 ").code == "bn"
