import math

import numpy as np
import pytest

from ishara.engine.languages.english.sounds import SOUND_SPELLINGS
from ishara.engine.spelling.sound_model import SoundModel
from ishara.training.spelling.sound_model import SoundModelEstimator


@pytest.fixture(scope="module")
def vocabulary(engine_for):
    return engine_for("en").scorer.vocabulary


@pytest.fixture(scope="module")
def estimator(vocabulary):
    alphabet = "abcdefghijklmnopqrstuvwxyz'"
    return SoundModelEstimator(SOUND_SPELLINGS, vocabulary, alphabet, [("fone", "phone")])


def test_soundalike_costs_less_than_lookalike(estimator, vocabulary):
    word_ids = np.array([vocabulary.ids[word] for word in ("laugh", "leaf", "loaf")])
    costs = SoundModel(estimator.encode_model()).get_costs(word_ids, "laff")
    assert costs.argmin() == 0


def test_word_without_pronunciation_and_long_string_cost_infinity(estimator, vocabulary):
    model = SoundModel(estimator.encode_model())
    word_ids = np.array([0, vocabulary.ids["cat"]])
    assert np.isinf(model.get_costs(word_ids, "kat")).tolist() == [True, False]
    assert model.get_costs(word_ids, "a" * 100).tolist() == [math.inf, math.inf]


def test_alignments_give_substring_rules(estimator):
    probabilities = {
        (rule.intended, rule.typed): rule.probability for rule in estimator.generate_rules()
    }
    assert probabilities["ph", "f"] > 0.01
    assert ("ph", "k") not in probabilities
