import numpy as np
import pytest

from ishara.engine.models.scorer import Scorer
from ishara.engine.packs.catalog import find_pack
from ishara.engine.personalization.config import DEFAULT_CONFIG
from ishara.engine.personalization.scorer_adaptation import personalize_scorer
from ishara.engine.profile.records import FineTunedWeights, LanguageData

WORD_COUNTS = {"kite": 500, "colour": 50, "zorblaxian": 40}


@pytest.fixture(scope="module")
def scorer():
    return Scorer(find_pack("en"))


def get_log_priors(lexicon, keys):
    return lexicon.encode_words(keys).log_priors


def test_priors_of_repeated_words_increase_only_in_new_scorer(scorer):
    keys = list(WORD_COUNTS)
    pack_log_priors = get_log_priors(scorer.lexicon, keys)
    personalized = personalize_scorer(scorer, LanguageData(word_counts=WORD_COUNTS))
    assert (get_log_priors(personalized.lexicon, keys) > pack_log_priors).all()
    for lexicon in (scorer.lexicon, personalized.pack_lexicon):
        assert np.array_equal(get_log_priors(lexicon, keys), pack_log_priors)
    assert personalized.vocabulary.max_log_priors == scorer.vocabulary.max_log_priors


def test_preferred_spelling_penalizes_its_variant(scorer):
    without_pair, with_pair = (
        personalize_scorer(scorer, LanguageData(word_counts=WORD_COUNTS, spelling_pairs=pairs))
        for pairs in ([], ["colour color"])
    )
    keys = ["colour", "color"]
    changes = get_log_priors(with_pair.lexicon, keys) - get_log_priors(without_pair.lexicon, keys)
    assert changes[0] > 0
    assert changes[1] == pytest.approx(-DEFAULT_CONFIG.variant_penalty_nats)


def test_fine_tuned_embeddings_apply_only_to_new_scorer(scorer):
    keys = ["the", "zorblaxian"]
    words = scorer.lexicon.encode_words(keys)
    pack_embeddings = scorer.network.embeddings.embed_words(words).copy()
    embeddings = np.full_like(pack_embeddings, 0.25)
    weights = FineTunedWeights(scorer.pack.read_arrays("layers"), keys, embeddings)
    personalized = personalize_scorer(scorer, LanguageData(weights=weights))
    assert np.array_equal(personalized.network.embeddings.embed_words(words), embeddings)
    assert np.array_equal(scorer.network.embeddings.embed_words(words), pack_embeddings)
