"""A misspelled partial word is matched by sound and by typo against the starts of words."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ishara.engine import Engine, get_partial_word


@pytest.mark.parametrize(
    ("code", "text_before", "expected"),
    [
        ("en", "I study fizi", "physics"),
        ("en", "Answer the fone", "phone"),
        ("en", "Cut it with a nife", "knife"),
        ("en", "I wud", "would"),
        ("en", "He sed", "said"),
        ("en", "I went to skoo", "school"),
        ("en", "We swam in the oshun", "ocean"),
        ("en", "Wen", "When"),
        ("en", "ANSWER THE FONE", "PHONE"),
        ("ar", "هذا رجل ضالم", "ظالم"),
        ("ar", "نحن في فصل السيف", "الصيف"),
        ("ar", "رأيت زئب", "ذئب"),
        ("ar", "أكلت التعام", "الطعام"),
        ("ar", "حافظ على النضافة", "النظافة"),
        ("bn", "বইটা সেস", "শেষ"),
        ("bn", "আজ খুব সিত", "শীত"),
        ("bn", "তার অনেক গুন", "গুণ"),
        ("bn", "কাল রাতে ঝর", "ঝড়"),
        ("bn", "রাতে একটা সপ্ন", "স্বপ্ন"),
        ("bn", "আমাকে খমা", "ক্ষমা"),
    ],
)
def test_soundalike_replaces_partial_word(engine_for, code, text_before, expected):
    engine = engine_for(code)
    normalize_word = engine.scorer.language.normalize_word
    suggestions = engine.suggest(text_before)
    assert normalize_word(expected) in [normalize_word(item.text) for item in suggestions]
    assert code != "en" or expected in [item.text for item in suggestions]
    assert {item.replace_length for item in suggestions} == {len(get_partial_word(text_before))}


@pytest.mark.parametrize(
    ("wrong_context", "right_context", "homophone"),
    [
        ("They lost there", "I have never been there", "their"),
        ("Come over hear", "I cannot hear", "here"),
        ("I do not no", "There is no", "know"),
    ],
)
def test_context_selects_homophone(suggest_words, wrong_context, right_context, homophone):
    assert homophone in suggest_words("en", wrong_context)
    assert homophone not in suggest_words("en", right_context, 1)


@pytest.mark.parametrize(
    ("code", "text_before"),
    [
        ("en", "It is very imp"),
        ("en", "Thank you for th"),
        ("ar", "ذهبت إلى الم"),
        ("bn", "আমি কর"),
    ],
)
def test_probable_prefix_gets_only_completions(suggest_words, code, text_before):
    typed = get_partial_word(text_before)
    assert all(word.startswith(typed) for word in suggest_words(code, text_before))


def test_accepted_spelling_is_not_corrected_to_its_variant(suggest_words):
    assert "color" not in suggest_words("en", "It is my favourite colour", 10)


def test_oov_name_in_document_is_completed_after_typo(suggest_words):
    assert "Philomandra" in suggest_words("en", "We met Philomandra there. Then Filom")


def test_blocked_word_is_not_offered_as_soundalike():
    engine = Engine("en")
    engine.profile.forget_texts("phone")
    assert "phone" not in [item.text for item in engine.suggest("Answer the fone", 10)]


@settings(max_examples=25, deadline=None, derandomize=True)
@given(typed=st.text("aefhiknpstwzé'", min_size=1, max_size=30), limit=st.integers(1, 6))
def test_suggestions_do_not_depend_on_earlier_keystrokes(engine_for, typed, limit):
    engine, text = engine_for("en"), "I like " + typed
    expected = engine.suggest(text, limit)
    for end in range(len(text) - len(typed), len(text)):
        engine.suggest(text[:end], limit)
    assert engine.suggest(text, limit) == expected
    assert len({item.text for item in expected}) == len(expected) <= limit


def test_preparation_does_not_change_suggestions(engine_for):
    engine, text = Engine("en"), "We swam in the oshun"
    assert len(list(engine.prepare(text))) > len("oshun")
    assert engine.suggest(text) == engine_for("en").suggest(text)


def test_pack_without_pronunciations_completes_typos():
    engine = Engine(Path(__file__).parents[2] / "fixtures" / "format1" / "pack")
    suggestions = engine.suggest("The teec")
    assert "teacher" in [item.text for item in suggestions]
