import numpy as np
import pytest

from ishara.engine import Engine
from ishara.engine.assistant import Assistant
from ishara.engine.models.base import History

NEWS = "The ministry said on Tuesday that exports of crude oil fell by a third in the quarter"


def get_texts(suggester, text_before):
    return [suggestion.text for suggestion in suggester.suggest(text_before)]


def get_history(scorer, text):
    return History(["<start>", *(token.key for token in scorer.lexicon.tokenize_text(text))])


@pytest.mark.parametrize(
    ("code", "text_before", "expected"),
    [
        ("en", "", "Dear"),
        ("en", "D", "Dear"),
        ("en", "Kind re", "regards"),
        ("en", "Dear Sir or ", "Madam"),
        ("en", "Dear ", "Sir"),
        ("en", "Yours ", "sincerely"),
        ("en", f"{NEWS}.\nKind re", "regards"),
        ("ar", "", "السلام"),
        ("ar", "تحية طيبة ", "وبعد"),
        ("ar", "كل عام ", "وأنتم"),
        ("ar", "وتفضلوا بقبول ", "فائق"),
        ("ar", "وتفضلوا بقبول فائق ", "الاحترام والتقدير"),
        ("bn", "", "প্রিয়"),
        ("bn", "আপনার সহযোগিতার জন্য অগ্রিম ", "ধন্যবাদ"),
        ("bn", "আপনার প্রতি চির ", "কৃতজ্ঞ"),
    ],
)
def test_formula_is_suggested(engine_for, code, text_before, expected):
    assert expected in get_texts(engine_for(code), text_before)


def test_general_text_has_zero_weight(engine_for):
    scorer = engine_for("en").scorer
    _, weight = scorer.correspondence.match_history(get_history(scorer, NEWS).keys)
    assert weight == 0


def test_interpolation_preserves_the_total_probability(engine_for):
    scorer = engine_for("en").scorer
    history = get_history(scorer, "Thank you for your")
    words = scorer.lexicon.encode_words(scorer.vocabulary.common_words)
    base, interpolated = (
        model.predict_next(history).get_probabilities(words)
        for model in (scorer.ngram, scorer.interpolate_correspondence(scorer.ngram))
    )
    assert not np.allclose(base, interpolated, atol=0.01)
    assert interpolated.sum() == pytest.approx(base.sum(), abs=0.03)


def test_suggestions_do_not_depend_on_earlier_queries(engine_for):
    text = f"Dear Sir,\n{NEWS}. I look forward to "
    engine = engine_for("en")
    for end in range(len(text)):
        engine.suggest(text[:end])
    assert get_texts(engine, text) == get_texts(Engine("en"), text)


def test_document_casing_overrides_that_of_a_formula(engine_for):
    assert "madam" in get_texts(engine_for("en"), "Yes madam, no madam.\nDear Sir or ")


def test_learned_formula_outranks_the_stock_one(tmp_path):
    assistant = Assistant("en", tmp_path / "profile")
    text = "Dear Sir or Friend, here it is.\n"
    for _ in range(5):
        for end, character in enumerate(text, 1):
            if not character.isalpha():
                assistant.learn(text[:end])
    assert get_texts(assistant, "Dear Sir or ")[0].startswith("Friend")
