from functools import cache

import numpy as np
import pytest
import torch

from ishara.engine.lexicon.batches import WordBatch
from ishara.engine.lexicon.tokenizer import START_TOKEN
from ishara.engine.models.base import EVIDENCE_LEVEL_COUNT, History
from ishara.engine.models.mixture import Mixture
from ishara.engine.models.rescoring import compute_log_probabilities
from ishara.engine.morphology import Morphology
from ishara.training.config.recipe import NetworkConfig, ScheduleConfig
from studies.channel import ConfusionMatrix, CorrectionCandidates
from studies.factors import (
    DIACRITIC_COLUMNS,
    SEGMENT_COLUMNS,
    TAG_COLUMNS,
    WORD_COLUMNS,
    MorphologicalFactors,
    count_morph_rows,
    create_morph_encoder,
    create_word_encoder,
)
from studies.good_turing import estimate_good_turing
from studies.lstm import train_lstm
from studies.metrics import (
    compute_perplexity,
    find_top_words,
    interpolate_probabilities,
    measure_top_k_accuracy,
    score_splits,
)
from studies.networks import FeedForwardNetwork, FrozenEmbeddingLSTM, SigmoidRNN
from studies.neural import Shortlist, ShortlistModel, train_predictor
from studies.ngrams import train_root_ngram, train_word_ngram
from studies.subwords import HybridNgram, SubwordNgram, train_morph_segmenter

EPOCH_COUNT = 25


def train_feed_forward(study):
    factors = MorphologicalFactors(study, Morphology())
    columns = WORD_COLUMNS + SEGMENT_COLUMNS + TAG_COLUMNS + DIACRITIC_COLUMNS
    shortlist = Shortlist(train_word_ngram(study, 3), len(study.vocabulary) - 4)
    word_counts = study.vocabulary_counts[: shortlist.size]
    network = FeedForwardNetwork(factors.row_count, word_counts, len(columns), context_length=2)
    model = train_predictor(study, factors.create_encoder(columns), network, EPOCH_COUNT)
    return ShortlistModel(model, shortlist)


def train_frozen_embedding_lstm(study):
    vectors = np.random.default_rng(0).normal(size=(len(study.vocabulary), 8)).astype(np.float32)
    network = FrozenEmbeddingLSTM(vectors, study.vocabulary_counts, hidden_size=24)
    return train_predictor(study, create_word_encoder(study), network, 4 * EPOCH_COUNT)


def train_factored_rnn(study):
    network = SigmoidRNN(count_morph_rows(study), study.vocabulary_counts, hidden_size=24)
    return train_predictor(study, create_morph_encoder(study), network, EPOCH_COUNT)


def train_small_lstm(study):
    schedule = ScheduleConfig(passes=8, window=40, batch=8, learning_rate=0.02)
    return train_lstm(study, NetworkConfig(width=16, cells=16, state=16, heads=1), schedule)


CLOSED_VOCABULARY_MODELS = {
    "Kneser-Ney": lambda study: train_word_ngram(study, 3),
    "Good-Turing": lambda study: train_word_ngram(study, 3, estimate_good_turing),
    "roots": lambda study: train_root_ngram(study, 3, Morphology().root),
    "RNN": train_factored_rnn,
    "feed-forward": train_feed_forward,
    "frozen LSTM": train_frozen_embedding_lstm,
    "LSTM": train_small_lstm,
}
OPEN_VOCABULARY_MODELS = {
    "morphs": lambda study: SubwordNgram(
        study.training_corpus, train_morph_segmenter(study, 100), 4
    ),
    "hybrid": lambda study: HybridNgram(train_word_ngram(study, 3)),
}
ALL_MODELS = CLOSED_VOCABULARY_MODELS | OPEN_VOCABULARY_MODELS


def create_vocabulary_batch(study, word_ids):
    """Create a batch in which `UNKNOWN_ID` is the unknown token itself, not one OOV word."""
    vocabulary = study.vocabulary
    keys = [vocabulary.words[word_id] for word_id in word_ids]
    return WordBatch(
        keys, word_ids, vocabulary.morph_ids[word_ids], vocabulary.log_priors[word_ids]
    )


@pytest.fixture(scope="module")
def get_model(study):
    @cache
    def train_model(name):
        torch.manual_seed(0)
        return ALL_MODELS[name](study)

    return train_model


@pytest.mark.parametrize("name", CLOSED_VOCABULARY_MODELS)
def test_probabilities_sum_to_one(study, get_model, name):
    all_words = create_vocabulary_batch(study, np.arange(len(study.vocabulary)))
    for history_length in (1, 2, 9):
        distribution = get_model(name).predict_next(History(study.test_keys[:history_length]))
        assert distribution.get_probabilities(all_words).sum() == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("name", ALL_MODELS)
def test_score_sequence_matches_predict_next(study, get_model, name):
    """This also shows that no factor depends on the token being predicted."""
    model, keys = get_model(name), study.test_keys[:35]
    sequence_probabilities = model.score_sequence(study.test_keys)
    assert len(sequence_probabilities) == len(study.test_keys) - 1
    for index, key in enumerate(keys[1:], 1):
        if name in OPEN_VOCABULARY_MODELS:
            words = study.lexicon.encode_words([key])
        else:
            words = create_vocabulary_batch(study, study.encode_keys([key]))
        probability = model.predict_next(History(keys[:index])).get_probabilities(words).item()
        assert probability == pytest.approx(sequence_probabilities[index - 1], rel=1e-3)


@pytest.mark.parametrize("name", [name for name in ALL_MODELS if name != "roots"])
def test_model_learns_subject_verb_agreement(study, get_model, name):
    distribution = get_model(name).predict_next(History([START_TOKEN, "البنت"]))
    assert find_top_words(distribution, study.lexicon, "كت", 1) == ["كتبت"]


@pytest.mark.parametrize("name", OPEN_VOCABULARY_MODELS)
def test_open_vocabulary_model_gives_any_word_a_positive_probability(get_model, name):
    plausible_probability, implausible_probability = (
        get_model(name).score_sequence([START_TOKEN, word]).item() for word in ("بجدرس", "غغغغغ")
    )
    assert plausible_probability > implausible_probability > 0


def test_good_turing_applies_katz_discounts():
    counts = [1] * 40 + [2] * 10 + [3] * 4 + [20]
    bigrams = [(0, word_id) for word_id, count in enumerate(counts, 1) for _ in range(count)]
    token_ids = np.array(bigrams, np.int32).ravel()
    arrays = estimate_good_turing(token_ids, np.arange(0, len(token_ids), 2), len(counts) + 9, 2)
    expected_counts = [2 * 10 / 40, 3 * 4 / 10, 3, 20]
    assert arrays["probabilities2"] == pytest.approx(np.array(expected_counts) / sum(counts))


def test_mixture_validation_perplexity_is_at_most_that_of_its_best_component(study, get_model):
    components = [score_splits(get_model(name), study) for name in ("Kneser-Ney", "roots", "RNN")]
    best_perplexity = min(compute_perplexity(component.validation) for component in components)
    mixture = interpolate_probabilities(*components)
    assert compute_perplexity(mixture.validation) <= 1.005 * best_perplexity


def test_engine_mixture_rescores_and_predicts_with_study_models(study, get_model):
    models = {name: get_model(name) for name in ("RNN", "roots", "morphs")}
    mixture = Mixture(models, np.zeros((3, EVIDENCE_LEVEL_COUNT, 3)))
    grammatical_score, ungrammatical_score = compute_log_probabilities(
        ["الوزير زار المدرسة", "الوزير درست المدرسة"], mixture, study.lexicon
    )
    assert grammatical_score > ungrammatical_score
    top_1, top_5 = measure_top_k_accuracy(mixture, study.lexicon, study.test_keys[:60], (1, 5))
    assert 0.2 < top_1 < top_5 < 1


def test_selected_fix_depends_on_context(study, get_model):
    confusion_matrix = ConfusionMatrix([("المدرسه", "المدرسة")], ["المدرسة"])
    candidates = CorrectionCandidates(study, confusion_matrix, "كتبو")
    assert candidates.select_fix(get_model("Kneser-Ney"), History(["البنت"])) == "كتبت"
    assert candidates.select_fix(get_model("Kneser-Ney"), History(["المعلمون"])) == "كتبوا"
