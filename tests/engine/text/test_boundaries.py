import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ishara.engine.languages.registry import get_language
from ishara.engine.lexicon.tokenizer import tokenize
from ishara.engine.text.boundaries import get_partial_word, is_closing_punctuation

ZWJ, ZWNJ = "\N{ZERO WIDTH JOINER}", "\N{ZERO WIDTH NON-JOINER}"
TEXT = st.text(f"ab'’ .\n،؟।1٢كتبَّـকি্ষা{ZWJ}{ZWNJ}😀@/", max_size=40)


def get_token_keys(text, code):
    return [token.key for token in tokenize(text, get_language(code))]


@pytest.mark.parametrize(
    ("text_before", "expected"),
    [
        ("আমি বাংলায়", "বাংলায়"),
        ("هو كَتَبَ", "كَتَبَ"),
        (f"র{ZWJ}্যাব", f"র{ZWJ}্যাব"),
        ("قال،ثم", "ثم"),
        ("গান গাই।", ""),
        ("هل جاء؟", ""),
        ("I don’", "don’"),
        ("وGoo", "Goo"),
        ("😀كت", "كت"),
        ("word ", ""),
        ("", ""),
    ],
)
def test_get_partial_word_returns_the_word_at_the_caret(text_before, expected):
    assert get_partial_word(text_before) == expected


@pytest.mark.parametrize(
    ("code", "variant", "word"),
    [
        ("ar", "كَتَبَ", "كتب"),
        ("ar", "كتـــب", "كتب"),
        ("ar", "ﻻﻋﺐ", "لاعب"),
        ("ar", unicodedata.normalize("NFD", "أحمد"), "أحمد"),
        ("ar", "کتاب", "كتاب"),
        ("bn", "বাংলা\N{BENGALI LETTER YYA}", "বাংলায\N{BENGALI SIGN NUKTA}"),
        ("bn", unicodedata.normalize("NFD", "কোন"), "কোন"),
        ("bn", f"হঠাত্{ZWJ}", "হঠাৎ"),
        ("en", "Don’t", "don't"),
        ("en", "ﬁne", "FINE"),
        ("tr", "IRMAK", "ırmak"),
        ("tr-TR", "İzmir", "izmir"),
    ],
)
def test_tokenize_gives_all_encodings_of_a_word_one_key(code, variant, word):
    assert (
        get_token_keys(variant, code)
        == get_token_keys(word, code)
        == [get_language(code).normalize_word(word)]
    )


def test_tokenize_distinguishes_turkish_dotted_and_dotless_i():
    assert get_token_keys("Irmak", "tr") != get_token_keys("İrmak", "tr")


def test_tokenize_maps_non_words_to_their_classes():
    assert get_token_keys("وصل، ١٢ PDF www.a.org؟", "ar") == [
        *("وصل", "<,>", "<day>", "<foreign>", "<link>", "<?>"),
    ]


@pytest.mark.parametrize("character", "،؛؟।.,!)")
def test_is_closing_punctuation_accepts_terminators_and_closing_brackets(character):
    assert is_closing_punctuation(character)


@pytest.mark.parametrize("character", "a(1ك")
def test_is_closing_punctuation_rejects_other_characters(character):
    assert not is_closing_punctuation(character)


@given(TEXT, st.sampled_from(["ar", "bn", "en"]))
def test_tokenize_yields_ordered_tokens_with_correct_offsets(text, code):
    end = 0
    for token in tokenize(text, get_language(code)):
        assert token.key
        assert token.start >= end
        assert text[token.start : token.end] == token.text
        end = token.end
