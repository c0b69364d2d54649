"""Key events go from a text field through a real ibus-daemon to the `ishara ibus` service."""

import json

import pytest
from dbus_fast import Variant

from ishara.engine import Assistant, Engine
from ishara.engine.profile.profile import Profile

from .desktop import (
    ALT_MASK,
    CONTROL_MASK,
    PASSWORD,
    PHONETIC_ENGINE,
    PIN,
    PRIVATE,
    RELEASE_MASK,
    TERMINAL,
    get_keysym,
)

with_and_without_surrounding_text = pytest.mark.parametrize("reports_text", [True, False])


def read_learned_words(desktop):
    desktop.open_field()  # losing the focus saves the profile
    return Profile(desktop.profile_directory).list_words_and_phrases()[0]


@pytest.mark.parametrize(
    ("text_before", "keys"),
    [("We flew to the United ", "Sta"), ("ذهبت إلى ", "المد"), ("আমি ", "বাং")],
)
def test_suggestions_match_assistant_on_surrounding_text(desktop, text_before, keys):
    field = desktop.open_field(text=text_before).type_keys(keys)
    expected = Assistant(profile=desktop.profile_directory).suggest(text_before + keys)
    assert field.wait_for_suggestions() == [suggestion.text for suggestion in expected]
    assert (field.text, field.preedit) == (text_before, keys)
    assert field.type_keys("\t").text + field.preedit == f"{text_before}{expected[0].text} "


@with_and_without_surrounding_text
def test_typed_text_is_committed_unchanged(desktop, reports_text):
    text = "It's 5 o'clock (really), ok?\nكَتَبَ، বাংলায় café "
    assert desktop.open_field(reports_text=reports_text).type_keys(text + "xy⌫⌫⌫").text == text[:-1]


@with_and_without_surrounding_text
def test_punctuation_attaches_to_accepted_suggestion(desktop, reports_text):
    field = desktop.open_field(reports_text=reports_text).type_keys("the governm")
    word = field.wait_for_suggestions()[0]
    assert field.type_keys("\t. ").text == f"the {word}. "


def test_suggestion_replaces_committed_prefix(desktop):
    field = desktop.open_field(text="in lond").type_keys("o")
    assert field.wait_for_suggestions()[0] == "London"
    assert field.type_keys("\t").text == "in London "


@pytest.mark.parametrize(("keys", "ending"), [("↓ ", " "), ("↓\n", ""), ("↓\t", " ")])
def test_arrow_key_selects_suggestion(desktop, keys, ending):
    field = desktop.open_field().type_keys("pro")
    expected = field.wait_for_suggestions()[1]
    assert field.type_keys(keys).text + field.preedit == expected + ending


def test_alt_digit_accepts_suggestion(desktop):
    field = desktop.open_field().type_keys("pro")
    expected = field.wait_for_suggestions()[2]
    assert field.press_key(ord("3"), ALT_MASK)
    assert field.text + field.preedit == expected + " "


def test_unused_keys_are_not_handled(desktop):
    field = desktop.open_field()
    assert field.type_keys("\t⎋↓←⌫\n5").unhandled_keys == list("\t⎋↓←⌫\n5")
    for keysym, state in [(ord("c"), CONTROL_MASK), (ord("1"), ALT_MASK), (0xFFC2, 0), (0xFFE1, 0)]:
        assert not field.press_key(keysym, state)
    assert not field.press_key(ord("a"), RELEASE_MASK)


def test_escape_dismisses_list_so_tab_is_not_handled(desktop):
    field = desktop.open_field().type_keys("pro")
    assert field.wait_for_suggestions()
    assert field.type_keys("⎋g\t").text == "prog\t"


@pytest.mark.parametrize(("engine", "word"), [("ishara", "ami"), (PHONETIC_ENGINE, "আমি")])
def test_preedit_is_committed_before_shortcut(desktop, engine, word):
    field = desktop.open_field(engine).type_keys("ami")
    assert not field.press_key(ord("s"), CONTROL_MASK)
    assert (field.text, field.preedit) == (word, "")


def test_dead_key_sequence_is_not_handled(desktop):
    field = desktop.open_field().type_keys("caf")
    assert not field.press_key(0xFE51)
    assert not field.press_key(get_keysym("e"))
    assert field.type_keys(" a").preedit == "a"


@with_and_without_surrounding_text
def test_phonetic_engine_converts_to_bengali(desktop, reports_text):
    field = desktop.open_field(PHONETIC_ENGINE, reports_text=reports_text).type_keys("ami banglay")
    assert (field.text, field.preedit, field.auxiliary_text) == ("আমি ", "বাংলায়", "banglay")
    assert field.wait_for_suggestions()[-1] == "banglay"
    assert field.type_keys(" gan gai. 2024. 3.5 bbc.com\n").text == (
        "আমি বাংলায় গান গাই। ২০২৪। ৩.৫ bbc.com\n"
    )


def test_f12_and_panel_property_toggle_phonetic_mode(desktop):
    field = desktop.open_field().type_keys("ok⑫")
    assert field.is_phonetic
    assert field.type_keys("ami⑫ami ").text == "okআমিami "
    assert not field.is_phonetic
    field.call_method("PropertyActivate", "su", "InputMode", 1)
    assert field.type_keys("ami ⑫").text == "okআমিami আমি "


def test_backspace_reverts_conversion_and_selection_is_stored(desktop):
    field = desktop.open_field(PHONETIC_ENGINE).type_keys("kal ")
    assert (field.type_keys("⌫").text, field.auxiliary_text) == ("", "kal")

    field.press_key(ord("1") + field.wait_for_suggestions().index("kal"), ALT_MASK)
    assert field.type_keys("kal ").text == "kal kal "
    desktop.open_field()
    assert Profile(desktop.profile_directory).get_transliterations("bn", "kal") == ["kal"]


def test_field_without_surrounding_text_receives_no_delete_request(desktop):
    assert desktop.open_field(PHONETIC_ENGINE, reports_text=False).type_keys("ami ⌫").text == "আমি"


@pytest.mark.parametrize(("engine", "word"), [("ishara", "ami"), (PHONETIC_ENGINE, "আমি")])
@pytest.mark.parametrize("client_commits", [False, True])
@pytest.mark.parametrize("method_name", ["FocusOut", "Reset"])
def test_preedit_is_committed_exactly_once(desktop, engine, word, client_commits, method_name):
    first_field = desktop.open_field(engine)
    first_field.set_property("ClientCommitPreedit", Variant("(b)", [client_commits]))
    first_field.type_keys("ami")
    if client_commits:  # as GTK does
        first_field.text, first_field.preedit = first_field.text + first_field.preedit, ""
    first_field.call_method(method_name)
    first_field.call_method("FocusOut")
    second_field = desktop.open_field(engine).type_keys(" ")
    second_field.call_method("FocusOut")
    first_field.call_method("FocusIn")
    assert (first_field.type_keys(" ").text, second_field.text) == (word + " ", " ")


def test_input_source_change_commits_preedit(desktop):
    field = desktop.open_field(PHONETIC_ENGINE).type_keys("ami")
    desktop.call_method("SetGlobalEngine", "s", "ishara")
    assert field.type_keys(" ").text == "আমি "


@pytest.mark.parametrize("content_type", [PASSWORD, PIN, TERMINAL, PRIVATE])
def test_private_fields_disable_suggestions_and_learning(desktop, content_type):
    text = "my Quizzlewick and my Quizzlewick and my Quizzlewick the gov"
    field = desktop.open_field(**content_type).type_keys(text)
    assert (field.unhandled_keys, field.suggestions) == (list(text), [])
    assert "Quizzlewick" not in read_learned_words(desktop)


def test_phonetic_mode_converts_in_private_field_but_not_in_password_field(desktop):
    field = desktop.open_field(PHONETIC_ENGINE, **PRIVATE).type_keys("ami tumi")
    assert (field.text, field.preedit, field.suggestions) == ("আমি ", "তুমি", [])
    field.call_method("FocusOut")
    password_field = desktop.open_field(PHONETIC_ENGINE, **PASSWORD)
    assert password_field.type_keys("ami 12.⑫").unhandled_keys == list("ami 12.⑫")


def test_profile_is_shared_with_other_processes(desktop):
    desktop.open_field().type_keys("my Zorblatt and my Zorblatt and my Zorblatt and ")
    assert "Zorblatt" in read_learned_words(desktop)
    assert Engine("en", desktop.profile_directory).suggest("to Zorb")[0].text == "Zorblatt"
    Profile(desktop.profile_directory).forget_texts("Zorblatt")
    Profile(desktop.profile_directory).add_word("Zorbix")
    suggestions = desktop.open_field().type_keys("Zorb").wait_for_suggestions()
    assert "Zorbix" in suggestions
    assert "Zorblatt" not in suggestions


def test_editor_private_mode_disables_learning(desktop):
    settings_path = desktop.home_directory / "ishara" / "settings.json"
    settings_path.parent.mkdir(exist_ok=True)
    settings_path.write_text(json.dumps({"format": 1, "private": True}))
    desktop.open_field().type_keys("my Snarfle and my Snarfle and my Snarfle and ")
    settings_path.write_text(json.dumps({"format": 1, "private": False}))
    assert "Snarfle" not in read_learned_words(desktop)


def test_corrupt_profile_is_reported_and_typing_continues(desktop):
    database_path = desktop.profile_directory / "profile.sqlite"
    desktop.open_field().type_keys("some words ").call_method("FocusOut")
    desktop.open_field()
    original_bytes = database_path.read_bytes()
    database_path.write_bytes(b"no database" * 100)
    try:
        field = desktop.open_field()
        assert "damaged" in field.auxiliary_text
        assert field.type_keys("still typing ").text == "still typing "
    finally:
        database_path.write_bytes(original_bytes)
