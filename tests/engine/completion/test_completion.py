import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from ishara.engine import Engine
from ishara.engine.text.boundaries import get_partial_word
from ishara.engine.text.context_window import get_context_start


@pytest.mark.parametrize(
    ("code", "text_before", "expected"),
    [
        ("ar", "ذهبت إلى المد", "المدرسة"),
        ("ar", "الولايات المتحدة ", "الأمريكية"),
        ("ar", "دين الاسل", "الإسلام"),
        ("ar", "ذهبت إلى الْمَد", "الْمَدرسة"),
        ("ar", "ذهبت إلى المـــد", "المـــدرسة"),
        ("bn", "আমি বাংলাদে", "বাংলাদেশের"),
        ("en", "Thank you very ", "much"),
        ("en", "She lives in Lon", "London"),
        ("en", "she lives in lond", "London"),
        ("en", "Yesterday, ", "I"),
        ("en", "It was late. Howe", "However"),
        ("en", "it was late. howe", "however"),
        ("en", "PLEASE READ THE INSTRUC", "INSTRUCTIONS"),
        ("en", "He works at NAS", "NASA"),
        ("en", "I don’", "don’t"),
        ("en", "I don'", "don't"),
        ("en", "It’s late and I do", "don’t"),
        ("en", "my favourite colo", "colour"),
    ],
)
def test_suggestion_has_expected_surface_form(suggest_words, code, text_before, expected):
    assert expected in suggest_words(code, text_before, 6)


def test_suggestions_are_capitalized_at_sentence_start(suggest_words):
    assert all(text[0].isupper() for text in suggest_words("en", "It was late. "))


@pytest.mark.parametrize("ending", ["اً", "ًا", "ا"])
def test_suggestion_uses_tanwin_variant_of_document(suggest_words, ending):
    assert f"أيض{ending}" in suggest_words("ar", f"الجو جميل جد{ending} والبحر هادئ أي")


@pytest.mark.parametrize("letter", ["\N{BENGALI LETTER YYA}", "য\N{BENGALI SIGN NUKTA}"])
def test_suggestion_uses_nukta_encoding_of_document(suggest_words, letter):
    assert f"হ{letter}েছে" in suggest_words("bn", f"সম{letter} শেষ। কাজটি করা হ")


def test_name_is_suggested_only_after_it_occurs_in_document(suggest_words):
    assert "Zorblatt" not in suggest_words("en", "We met Mrs Zo")
    assert "Zorblatt" in suggest_words("en", "We met Mrs Zorblatt at noon. Later we thanked Mrs Zo")


def test_name_is_suggested_from_distant_context(suggest_words):
    filler = "The rain fell on the town all day, and nobody went out. " * 150
    assert "Zorblatt" in suggest_words("en", f"We met Mrs Zorblatt at noon. {filler}Then came Zorb")


def test_misspelling_in_document_is_not_suggested(suggest_words):
    assert "الى" not in suggest_words("ar", "ذهبت الى البيت ثم ذهبت الى السوق ثم ذهبت ال", 6)


def test_oov_form_is_generated_from_morphs(engine_for, suggest_words):
    assert "ومدرستهن" not in engine_for("ar").scorer.vocabulary.ids
    assert "ومدرستهن" in suggest_words("ar", "عادت البنات إلى بيوتهن ومدرسته", 6)


@pytest.mark.parametrize(
    ("code", "text_before", "expected"),
    [
        ("en", "We met Zorblatt at noon, and then we drove to Zorblatt", "Zorblatt's"),
        ("en", "It was Zorblatt’s idea, so we thanked Zorbl", "Zorblatt"),
        ("bn", "সকালে জরব্লাত এসেছিল। এই বইটা জরব্", "জরব্লাতের"),
        ("bn", "এটি একটি ঘুড়িভিত", "ঘুড়িভিত্তিক"),
    ],
)
def test_oov_form_is_derived_from_known_word(
    engine_for, suggest_words, code, text_before, expected
):
    assert expected.lower() not in engine_for(code).scorer.vocabulary.ids
    assert expected in suggest_words(code, text_before)


@pytest.mark.parametrize(
    ("text_before", "base"),
    [
        ("My password is zorblatts and nobody knows it. Type zorbl", "zorblatt"),
        ("We will recieve it, and they will recie", "reciev"),
        ("He is a wanker, and his is a wanker'", "wanker"),
    ],
)
def test_no_form_is_derived_from_filtered_word(suggest_words, text_before, base):
    assert not [text for text in suggest_words("en", text_before, 9) if text.startswith(base)]


def test_definite_noun_gets_no_pronoun_suffix(suggest_words):
    suggestions = suggest_words("ar", "هذه هي الهمجية بعينها. غير أن الرجل الهمج", 9)
    assert "الهمجية" in suggestions
    assert not [text for text in suggestions if text.endswith(("ها", "هم"))]


def test_mid_sentence_capital_promotes_names(suggest_words):
    assert "London" in suggest_words("en", "They wanted to stay in L")
    assert "London" not in suggest_words("en", "They wanted to stay in l")


@pytest.mark.parametrize(
    ("text_before", "expected"),
    [("It was late. T", "The"), ("DO NOT OPEN T", "The"), ("ONE OF TH", "THE")],
)
def test_expected_capital_does_not_promote_names(suggest_words, text_before, expected):
    assert expected in suggest_words("en", text_before)


def test_word_capitalized_in_document_is_treated_as_name(suggest_words):
    assert "Tenant" in suggest_words("en", "Jo Ray is the Tenant. All the rent is due from the T")


@pytest.mark.parametrize(
    "text_before", ["It is late. Likewise", "This is not usual", "long discussion"]
)
def test_improbable_oov_words_do_not_pad_suggestions(engine_for, suggest_words, text_before):
    words = {text.split()[0].lower() for text in suggest_words("en", text_before, 6)}
    assert words <= engine_for("en").scorer.vocabulary.ids.keys()


def test_probable_phrase_is_ranked_after_its_first_word(suggest_words):
    suggestions = suggest_words("en", "the President of the Unit")
    assert suggestions[:2] == ["United", "United States"]


@pytest.mark.parametrize(
    "text_before", ["The end.", "see www.exam", "write to me@exam", "page 12", "a" * 60, "مرحب"]
)
def test_no_suggestions_at_invalid_position(suggest_words, text_before):
    assert suggest_words("en", text_before) == []


@pytest.mark.parametrize("text_before", ["", "He said, “", 'He said, "', "a well-", "and ("])
def test_words_are_suggested_after_opening_punctuation(suggest_words, text_before):
    assert len(suggest_words("en", text_before)) == 3


def test_run_of_foreign_words_preserves_context(suggest_words):
    after_one_word = suggest_words("ar", "أعلنت شركة Apple ")
    assert "عن" in after_one_word
    assert suggest_words("ar", "أعلنت شركة International Business Machines ") == after_one_word


def test_incremental_typing_and_caret_jump_give_same_suggestions(engine_for):
    text = "".join(
        f"Day {day} brought {'rain' if day % 3 else 'sun'} to the town. " for day in range(620)
    )
    typing_engine, jumping_engine = engine_for("en"), Engine("en")
    for caret in [*range(2030, 2070), *range(17390, 17430), 1500, 40]:
        expected = typing_engine.suggest(text[:caret])
        if caret % 10 == 0:
            jumping_engine.suggest("Something else ")
            context_text = text[get_context_start(caret) : caret]
            assert list(jumping_engine.prepare(context_text)) or caret < 100
            assert jumping_engine.suggest(context_text) == expected


@settings(max_examples=60)
@pytest.mark.parametrize("code", ["ar", "bn", "en"])
@given(st.text("aT'’ .\n،1المًـকি্ষ😀\N{ZERO WIDTH JOINER}<", max_size=14), st.integers(0, 6))
@example("ـ\N{BENGALI VOWEL SIGN I}1ل\n", 2)
def test_suggestions_are_distinct_and_replace_partial_word(engine_for, code, text_before, limit):
    suggestions = engine_for(code).suggest(text_before, limit)
    texts = [suggestion.text for suggestion in suggestions]
    assert len(set(texts)) == len(texts) <= limit
    assert all(text[0].isalpha() and text != get_partial_word(text_before) for text in texts)
    assert {suggestion.replace_length for suggestion in suggestions} <= {
        len(get_partial_word(text_before))
    }


@pytest.mark.parametrize("text_before", ["Eat fruit, e.g. ", "It was late, i.e. ", "He saw Dr. "])
def test_abbreviation_does_not_start_a_letter_formula(engine_for, text_before):
    texts = {suggestion.text.lower() for suggestion in engine_for("en").suggest(text_before)}
    assert texts and "please" not in texts
