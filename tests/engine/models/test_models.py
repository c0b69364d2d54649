import numpy as np
import pytest

from ishara.engine.lexicon.lexicon import Lexicon
from ishara.engine.lexicon.tokenizer import SPECIAL_TOKENS
from ishara.engine.lexicon.vocabulary import UNKNOWN_ID
from ishara.engine.models.base import History

KEYS = "<start> the old man said that the old dog was tired <.> then he said that the old".split()  # noqa: SIM905


@pytest.fixture
def scorer(engine_for):
    return engine_for("en").scorer


def encode_vocabulary(scorer):
    return scorer.lexicon.encode_words(scorer.vocabulary.words)


def predict_probabilities(model, history_keys, words):
    return model.predict_next(History(history_keys)).get_probabilities(words)


@pytest.mark.parametrize("name", ["ngram", "words", "pairs", "triples", "stems"])
def test_model_probabilities_sum_to_one(scorer, name):
    model = scorer.create_models()[name]
    probabilities = predict_probabilities(model, KEYS, encode_vocabulary(scorer))
    assert probabilities.sum() == pytest.approx(1, abs=0.02)


def test_network_is_self_normalizing(scorer):
    words = encode_vocabulary(scorer)
    sums = [
        predict_probabilities(scorer.network, KEYS[:end], words).sum()
        for end in range(1, len(KEYS))
    ]
    assert abs(np.log(sums).mean()) < 0.25


def test_mixture_weights_sum_to_one_and_are_zero_for_abstaining_models(scorer):
    weights = scorer.create_mixture().predict_next(History(["<start>"])).weights
    assert weights.sum() == pytest.approx(1)
    assert [weight > 0 for weight in weights] == [True, True, *[False] * 4, True]


@pytest.mark.parametrize("name", ["network", "words", "pairs", "triples", "stems", "derivations"])
def test_model_predictions_are_independent_of_earlier_histories(scorer, name):
    words = scorer.lexicon.encode_words(["dog", "man", "cat", "zorblatt", "zorblatt's"])
    model = scorer.create_models()[name]
    expected = predict_probabilities(model, KEYS, words)
    model.predict_next(History([*KEYS[:-2], "a", "cat", "the", "old", "zorblatt"]))
    assert predict_probabilities(model, KEYS, words) == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("prefix", ["", "d", "tr"])
def test_network_proposes_its_most_probable_word(scorer, prefix):
    distribution = scorer.network.predict_next(History(KEYS))
    keys = [key for key in scorer.vocabulary.words[len(SPECIAL_TOKENS) :] if key.startswith(prefix)]
    best_key = keys[distribution.get_probabilities(scorer.lexicon.encode_words(keys)).argmax()]
    assert best_key in distribution.propose_words(scorer.lexicon.get_prefix_query(prefix))


def test_morph_model_prefers_compatible_affixes(engine_for):
    words = engine_for("ar").scorer.lexicon.encode_words(["فبمدرستهن", "فبالمدرستهن"])
    assert words.ids.tolist() == [UNKNOWN_ID, UNKNOWN_ID]
    assert words.log_priors[0] > words.log_priors[1] + 3


def test_replace_models_applies_new_priors_only_to_the_copy(scorer):
    def predict_dog(scorer):
        words = scorer.lexicon.encode_words(["dog"])
        return scorer.network.predict_next(History(["<start>"])).get_probabilities(words).item()

    original_probability = predict_dog(scorer)
    log_priors = scorer.vocabulary.log_priors.copy()
    log_priors[scorer.vocabulary.ids["dog"]] += np.log(2)
    vocabulary = scorer.vocabulary.replace_log_priors(log_priors)
    copy = scorer.replace_models(Lexicon(scorer.language, vocabulary, scorer.lexicon.morph_model))

    assert predict_dog(copy) == pytest.approx(2 * original_probability, rel=1e-3)
    assert predict_dog(scorer) == pytest.approx(original_probability, rel=1e-3)
    assert copy.network.lexicon is copy.lexicon
    assert copy.ngram.vocabulary is vocabulary
    assert copy.pack_lexicon is scorer.pack_lexicon
    assert vocabulary.max_log_priors == scorer.vocabulary.max_log_priors
