"""Suggestions have the case and the form that the language and the user's typing allow."""

import unicodedata

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from ishara.engine.languages.registry import get_language
from ishara.engine.languages.sentences import ends_with_abbreviation
from ishara.engine.lexicon.tokenizer import tokenize
from ishara.engine.text.boundaries import get_partial_word, is_closing_punctuation


@pytest.fixture
def suggest_words(suggest_words):
    """The shared fixture, with a longer default list."""
    return lambda code, text_before, limit=6: suggest_words(code, text_before, limit)


@pytest.mark.parametrize(
    "text_before",
    ["Eat fruit, e.g. ", "Pens, ink, etc. ", "One of them, i.e. ", "cats vs. ", 'a word (e.g. "'],
)
def test_abbreviation_does_not_end_sentence(suggest_words, text_before):
    assert "the" in suggest_words("en", text_before, 12)


@pytest.mark.parametrize(
    "text_before", ["It was plan B. ", "Pens, ink, etc.\n", "He said no. ", "See example.com. "]
)
def test_other_period_ends_sentence(suggest_words, text_before):
    assert all(word[0].isupper() for word in suggest_words("en", text_before))


def test_names_are_suggested_after_title(suggest_words):
    assert all(word[0].isupper() for word in suggest_words("en", "Thank you, Mr. "))
    assert "Zorblatt" in suggest_words("en", "We met Dr. Zorblatt. We thanked zorb")


def test_abbreviation_letters_are_not_counted_as_surface_forms(suggest_words):
    assert "I" in suggest_words("en", "One of them, i.e. the first. Yesterday, ")


@pytest.mark.parametrize("text", ["قال د. ", "বললেন ডা. ", "সাল ১৯৭১ খ্রি. ", "عام 300 ق.م. "])
def test_abbreviations_of_uncased_scripts_are_recognized(text):
    assert ends_with_abbreviation(text)


@pytest.mark.parametrize(
    ("text_before", "expected"),
    [
        ("THan", "Thank"),
        ("THAnk", "Thanks"),
        ("tHan", "Thank"),
        ("tHAN", "Thank"),
        ("in LOnd", "London"),
        ("DOn'", "Don't"),
        ("It is THanks to you. Many than", "thanks"),
        ("my IDe", "Idea"),
        ("two DV", "DVDs"),
        ("Both IDs match. Show your ID", "IDs"),
        ("He was DJi", "DJing"),
        ("an iPh", "iPhone"),
        ("at McD", "McDonald's"),
        ("We use OAuthix here. Then OAu", "OAuthix"),
        ("David McCul", "McCullough"),
    ],
)
def test_shift_error_is_corrected_and_intended_capitals_are_kept(
    suggest_words, text_before, expected
):
    assert expected in suggest_words("en", text_before, 12)


@pytest.mark.parametrize(
    "word", ["شكرًا", "جدًا", "جداً", "جدًّا", "كتابٌ", "بيتٍ", "مساءً", "مدرسةً", "مدرسة", "شكرًال"]
)
def test_word_with_tanwin_or_ta_marbuta_is_not_extended(suggest_words, word):
    assert suggest_words("ar", word) == []


@pytest.mark.parametrize(("typed", "expected"), [("جدً", ["جدًا"]), ("ايضاً", ["أيضاً"])])
def test_word_with_tanwin_gets_alif_or_correction(suggest_words, typed, expected):
    assert suggest_words("ar", typed) == expected


@pytest.mark.parametrize(
    ("code", "text_before", "impossible_pattern"),
    [
        ("bn", "করেছিলাম", "লাম(ে|কে|টা)"),
        ("bn", "আমি দেখিলাম। আবার দেখিলাম", "লাম(ে|কে|টা)"),
        ("bn", "ওরা খাইতেছিলেন। তিনিও খাইতেছিলেন", "লেন(ে|কে|টা)"),
        ("bn", "জরব্লাত এসেছিল। জরব্লাত", "তর$"),
        ("bn", "জরব্লাতের বই। জরব্লাতের", "তের(ে|কে|র)"),
        ("bn", "জরব্লাতদের বই। জরব্লা", "দ$"),
        ("en", "musics", "s's"),
        ("en", "The musics and the musics", "s's"),
        ("en", "It was Zorblatt's. Zorblatt's", "'s.+"),
        ("en", "We were archiving it, and archiving", "'s"),
        ("en", "It is serious", "'s"),
    ],
)
def test_no_impossible_form_is_generated(suggest_words, code, text_before, impossible_pattern):
    words = suggest_words(code, text_before)
    assert not [word for word in words if regex.search(impossible_pattern, word)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("নামঃরহিম", ["নাম", "<:>+", "রহিম"]),
        ("ঠিকানাঃ ঢাকা", ["ঠিকানা", "<:>", "ঢাকা"]),
        ("নাম ঃ মোঃ করিম", ["নাম", "<:>", "মোঃ", "করিম"]),
        ("যেমনঃ", ["যেমন", "<:>"]),
        ("মতামতঃ", ["মতামত", "<:>"]),
        ("দেশঃভারত", ["দেশ", "<:>+", "ভারত"]),
        ("ধর্ম হিন্দুঃ", ["ধর্ম", "হিন্দু", "<:>"]),
        ("কারণঃদুঃখ", ["কারণ", "<:>+", "দুঃখ"]),
    ],
)
def test_visarga_after_ordinary_word_is_tokenized_as_colon(text, expected):
    assert [token.key for token in tokenize(text, get_language("bn"))] == expected


@pytest.mark.parametrize("encoding", ["NFC", "NFD"])
def test_letter_visarga_is_part_of_word(encoding):
    text = (
        "দুঃখ সুখদুঃখ অতঃপর পুনঃপ্রচার পুনঃপুনঃ প্রধানতঃ ভুলবশতঃ নিঃশ্বাস দীর্ঘনিঃশ্বাস শিরঃপীড়া "
        "বিঃদ্রঃ মোঃ ছিঃ বয়ঃসন্ধি ব\N{BENGALI LETTER YYA}ঃসন্ধি"
    )
    text = text if encoding == "NFC" else unicodedata.normalize(encoding, text)
    assert [token.text for token in tokenize(text, get_language("bn"))] == text.split()


def test_colon_visarga_is_never_suggested(suggest_words):
    document = "নামঃরহিম\nঠিকানাঃ \n" * 3
    for typed in ("নাম", "ঠিকা", "ছবি", "যেমন"):
        assert "ঃ" not in "".join(suggest_words("bn", document + typed))
    assert suggest_words("bn", document + "নামঃ") == []
    assert "রহিম" in suggest_words("bn", document + "নামঃরহ")
    assert "দুঃখ" in suggest_words("bn", "দুঃ")
    assert get_partial_word("নামঃরহ") == "রহ"
    assert is_closing_punctuation("ঃ")


@settings(max_examples=40)
@given(st.sampled_from(["كتاب", "جد", "بيت", "علم", "قلم", "هد"]), st.text("ًٌٍّاىةل", max_size=3))
def test_no_arabic_suggestion_continues_after_a_final_mark(engine_for, stem, ending):
    for suggestion in engine_for("ar").suggest(stem + ending, 6):
        assert not regex.search(r"[ٌٍة]\p{M}*\p{L}|ً\p{M}*[اى]?+\p{L}", suggestion.text.split()[0])
