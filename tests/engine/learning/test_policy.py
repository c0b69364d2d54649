from pathlib import Path

import pytest

from ishara.engine import Assistant, Engine
from ishara.engine.profile.profile import Profile
from ishara.engine.profile.records import FORM_CONTEXT_PREFIX, Ngram, Phrase, TrainingRecord
from ishara.training.adaptation import adapt, survey
from ishara.training.adaptation.document_collector import Document

# A sentence with a placeholder, the misspellings, and the names and terms.
CASES = {
    "en": ("and then {} came to us", "nesesary becos skool Tusday", "Zarvik Peoplw vorplenak"),
    "ar": ("وهي {} في هذا البيت", "بسيطه مستشفا لموضفين", "الخنفشاري زرقاوش"),
    "bn": ("আমি {} দেখে এলাম", "সাধারোন বিদ্দালয় ধন্নবাদ", "ঝিঙ্কুপটাশ মাহজাবিন"),
}
for_each_language = pytest.mark.parametrize("code", CASES)


def build_text(code):
    template, *groups = CASES[code]
    return "".join(template.format(word) + ".\n" for word in " ".join(groups).split() * 4)


def is_flagged(engine, code, word):
    text = CASES[code][0].format(word)
    return any(text[mistake.start : mistake.end] == word for mistake in engine.check(text))


def is_suggested(engine, code, word, document=""):
    text_before = document + CASES[code][0].partition("{")[0]
    return any(
        suggested_word.removesuffix("'s") == word
        for length in range(len(word) + 1)
        for suggestion in engine.suggest(text_before + word[:length])
        for suggested_word in suggestion.text.split()
    )


def assert_only_names_are_learned(engine, code):
    _, misspellings, names = CASES[code]
    words = f"{misspellings} {names}".split()
    assert [word for word in words if is_flagged(engine, code, word)] == misspellings.split()
    assert [word for word in words if is_suggested(engine, code, word)] == names.split()


@for_each_language
def test_typing_learns_names_but_not_misspellings(typist, code):
    typist.type_text(build_text(code))
    assert_only_names_are_learned(typist.assistant, code)
    assert not [
        word for word in CASES[code][1].lower().split() if word in typist.read_stored_text()
    ]


@for_each_language
def test_training_learns_names_but_not_misspellings(profile_directory, code):
    documents = [Document(Path("notes.txt"), "", build_text(code))]
    (result,) = adapt(
        survey([], Assistant().pack_directories, extra_documents=documents), profile_directory
    )
    misspellings = CASES[code][1].lower().split()
    assert {word for _, word in result.training.ngram_counts}.isdisjoint(misspellings)
    Profile(profile_directory).install_trainings([result.training])
    assert_only_names_are_learned(Engine(code, profile_directory), code)


@for_each_language
def test_stored_misspellings_are_not_used(code):
    template, *groups = CASES[code]
    previous_word = template.partition("{")[0].split()[-1]
    ngram_counts = {}
    for word in " ".join(groups).split():
        key = word.lower()
        ngram_counts |= dict.fromkeys(
            [Ngram("", key), Ngram(previous_word, key), Ngram(FORM_CONTEXT_PREFIX + key, word)], 9
        )
    phrases = [Phrase(template.format(groups[0].split()[0]), 1, 9)]
    profile = Profile()
    profile.install_trainings([TrainingRecord(code, ngram_counts=ngram_counts, phrases=phrases)])
    assert_only_names_are_learned(Engine(code, profile), code)


@for_each_language
def test_document_cache_suggests_names_but_not_misspellings(engine_for, code):
    engine, document = engine_for(code), build_text(code)
    misspellings, names = (group.split() for group in CASES[code][1:])
    assert not [word for word in misspellings if is_suggested(engine, code, word, document)]
    assert is_suggested(engine, code, names[0], document)
    paragraph = document.replace("\n", " ")
    flagged_words = {paragraph[mistake.start : mistake.end] for mistake in engine.check(paragraph)}
    assert {*misspellings} <= flagged_words


def test_added_word_is_accepted_even_if_it_resembles_misspelling(typist):
    typist.assistant.profile.add_word("skool")
    typist.type_text("the old skool sound ")
    assert not typist.get_flagged_words("the old skool sound")
    assert "skool" in typist.get_suggestions("the old sk")


def test_name_used_only_at_line_start_is_learned(typist):
    for _ in range(3):
        typist.type_text("Regards,\nTanvira\n")
    assert not typist.get_flagged_words("Regards,\nTanvira")
    assert "Tanvira" in typist.get_suggestions("Regards,\nTanv")


def test_literary_verb_form_is_suggested_after_use(typist):
    text = "সে কাজ করিয়া চলিল। " * 3
    typist.type_text(text)
    assert "করিয়া" in typist.get_suggestions(text + "সে কাজ করি")
