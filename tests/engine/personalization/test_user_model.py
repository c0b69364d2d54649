import numpy as np
import pytest

from ishara.engine.models.base import History

SENTENCE = (
    "Should you have any further questions about the enclosed estimate, please feel free to ring "
    "our workshop on any weekday morning, and one of us will gladly talk you through it"
)


def test_repeated_sentence_is_suggested_as_phrase(create_typist):
    typist = create_typist()
    typist.type_text(f"{SENTENCE}. Thanks ")
    assert "enclosed estimate" not in typist.read_stored_text()
    typist.type_text(f"{SENTENCE}. Thanks ")
    typist.assistant.finish_learning()
    text_before, expected = SENTENCE[: SENTENCE.index("ng our")], SENTENCE[SENTENCE.index("ring") :]
    for client in (typist, create_typist()):
        assert SENTENCE.removeprefix("Should you ") in client.get_suggestions("Hello. Should you ")
        assert expected in client.get_suggestions(text_before)


@pytest.mark.parametrize("variant", ["أيضاً", "أيضًا", "أيضا"])
def test_new_document_uses_tanwin_variant_of_profile(typist, variant):
    typist.type_text(f"وهذا {variant} جميل ")
    assert variant in typist.get_suggestions("وذلك أيض")
    assert "جد" + variant.removeprefix("أيض") in typist.get_suggestions("جميل جد")


def test_added_word_is_suggested_and_accepted_even_if_previously_forgotten(typist):
    assert typist.get_flagged_words("ask Peoplw now") == ["Peoplw"]
    typist.assistant.profile.forget_texts("peoplw")
    typist.assistant.profile.add_word("Peoplw")
    assert not typist.get_flagged_words("ask Peoplw now")
    assert "Peoplw" in typist.get_suggestions("ask Peopl")


def test_abbreviation_expansion_ranks_first_until_removed(typist):
    typist.assistant.profile.set_abbreviation("addr", "12 Mill Lane,\nLeeds")
    typist.assistant.profile.set_abbreviation("سع", "السلام عليكم ورحمة الله")
    assert typist.get_suggestions("Send it to Addr")[0] == "12 Mill Lane,\nLeeds"
    assert typist.get_suggestions("سع")[0] == "السلام عليكم ورحمة الله"
    typist.assistant.profile.set_abbreviation("ADDR", None)
    assert typist.get_suggestions("Send it to addr")[0].startswith("addr")


def test_user_ngram_preserves_total_probability(typist):
    typist.type_text("we sell red kites and we sell red hats and we sell red kites and we buy ")
    engine = typist.assistant.get_engine("en")
    words = engine.scorer.lexicon.encode_words(engine.scorer.vocabulary.words)
    history = History(["<start>", "we", "sell", "red"])
    base_probabilities = engine.scorer.ngram.predict_next(history).get_probabilities(words)
    model = engine.user_model.interpolate_model(engine.scorer.ngram)
    probabilities = model.predict_next(history).get_probabilities(words)
    assert probabilities.sum() == pytest.approx(base_probabilities.sum(), abs=0.01)
    assert words.keys[np.argmax(probabilities - base_probabilities)] == "kites"
