"""Accepted corrections adapt the error model, under the profile's privacy rules."""

import pytest

from ishara.engine import Assistant, Engine

V_FOR_R = [("vun", "run"), ("ved", "red"), ("voad", "road"), ("vain", "rain"), ("vead", "read")]
XH_FOR_SH = [("xhop", "shop"), ("fixh", "fish"), ("waxh", "wash"), ("xhoe", "shoe")]


@pytest.fixture(scope="module")
def shared_assistant(tmp_path_factory):
    return Assistant("en", tmp_path_factory.mktemp("profile"))


@pytest.fixture
def assistant(shared_assistant):
    yield shared_assistant
    shared_assistant.profile.is_private = False
    if get_corrections(shared_assistant):
        shared_assistant.erase_profile()


def accept_correction(assistant, typed, intended, text_before="I like the ", text_after=""):
    learner = assistant.create_learner()
    assistant.learn_correction(learner, text_before, typed, intended, len(text_before), text_after)
    return learner


def get_corrections(assistant):
    return assistant.get_engine("en").user_model.corrections.counts


def suggest_words(source, text_before):
    return [suggestion.text for suggestion in source.suggest(text_before)]


def read_profile(assistant):
    assistant.finish_learning()
    return b"".join(path.read_bytes() for path in assistant.profile.directory.iterdir()).decode(
        errors="replace"
    )


def test_habit_persists(assistant):
    for typed, intended in V_FOR_R:
        accept_correction(assistant, typed, intended)
    assistant.finish_learning()
    engine = Engine("en", assistant.profile.directory)
    assert "river" in suggest_words(engine, "We swam across the vi")
    assert assistant.profile.list_words_and_phrases() == ([], [])


@pytest.mark.parametrize(
    ("typed", "intended"), [("drarf", "giraffe"), ("wun", "one"), ("wud", "would"), ("teh", "the")]
)
def test_profile_has_neither_word(assistant, typed, intended):
    accept_correction(assistant, typed, intended)
    assert get_corrections(assistant)["<total>"] == 1
    assert typed not in read_profile(assistant)
    assert not any(intended in edit for edit in get_corrections(assistant))


def test_habit_applies_to_other_words_in_completion_and_spelling(assistant):
    assert "river" not in suggest_words(assistant, "We swam across the vi")
    generator = assistant.get_engine("en").spell_checker.generator
    cost = generator.error_model.get_cost("rabbit", "vabbit")
    for typed, intended in V_FOR_R:
        accept_correction(assistant, typed, intended)
    assert assistant.check("It is a vabbit.")[0].fixes[0] == "rabbit"
    assert generator.error_model.get_cost("rabbit", "vabbit") < cost - 3
    assert "river" in suggest_words(assistant, "We swam across the vi")


def test_frequent_misspeller_gets_soundalikes_sooner(assistant):
    sentence = "He sed he wud anser the fone after skool and cut the kake with a nife"
    words = sentence.split()
    texts = [
        " ".join([*words[:index], word[:length]])
        for index, word in enumerate(words)
        for length in range(2, len(word) + 1)
    ]

    def count_soundalikes():
        return sum(
            not word.startswith(text.split()[-1])
            for text in texts
            for word in suggest_words(assistant, text)
        )

    initial_count = count_soundalikes()
    for typed, intended in XH_FOR_SH * 5:
        accept_correction(assistant, typed, intended)
    assert count_soundalikes() > initial_count


@pytest.mark.parametrize(
    ("typed", "intended"),
    [("imp", "important"), ("london", "London"), ("alot", "a lot"), ("f0ne", "phone"), ("", "a")],
)
def test_only_corrected_letters_of_one_word_are_learned(assistant, typed, intended):
    accept_correction(assistant, typed, intended)
    assert not get_corrections(assistant)


def test_only_first_word_of_phrase_is_learned(assistant):
    accept_correction(assistant, "Wud", "Would like to", "")
    assert "oul>u" in get_corrections(assistant)
    assert " " not in "".join(get_corrections(assistant))


@pytest.mark.parametrize(
    ("text_before", "text_after"), [("My password is ", ""), ("", " is the password.")]
)
def test_secret_is_not_learned(assistant, text_before, text_after):
    accept_correction(assistant, "tulp", "tulip", text_before, text_after)
    assert not get_corrections(assistant)


def test_correction_is_retracted_when_later_words_reveal_secret(assistant):
    learner = accept_correction(assistant, "tulp", "tulip", "")
    assert get_corrections(assistant)
    text = ""
    for word in ("tulip ", "is ", "the ", "password. "):
        text += word
        assistant.learn_word(learner, text, len(text))
    assert not get_corrections(assistant)


def test_nothing_is_learned_in_private_mode(assistant):
    assistant.profile.is_private = True
    accept_correction(assistant, "fone", "phone")
    assert not get_corrections(assistant)


def test_forgetting_word_deletes_its_edits(assistant):
    accept_correction(assistant, "vun", "run")
    accept_correction(assistant, "fone", "phone")
    assert "ph>f" in read_profile(assistant)
    assistant.profile.forget_texts("phone")
    accept_correction(assistant, "fone", "phone")
    assert "ph>f" not in read_profile(assistant)
    assert "r>v" in get_corrections(assistant)


def test_erasing_profile_resets_habits(assistant):
    accept_correction(assistant, "fone", "phone")
    assistant.erase_profile()
    assert not get_corrections(assistant)
