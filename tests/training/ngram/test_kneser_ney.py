import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.numpy import load, save

from ishara.engine.models.ngram import KneserNey
from ishara.training.ngram.kneser_ney import estimate_kneser_ney

START_ID = 0


def estimate_arrays(documents, vocabulary_size, max_ngram_count=10**6, **options):
    ids = np.concatenate([[START_ID, *document] for document in documents]).astype(np.int32)
    starts = np.cumsum([0] + [len(document) + 1 for document in documents[:-1]])
    return load(
        save(
            estimate_kneser_ney(
                ids, starts, vocabulary_size, max_ngram_count=max_ngram_count, **options
            )
        )
    )


def count_stored_ngrams(arrays):
    return sum(len(arrays.get(f"grams{order}", ())) for order in range(2, 6))


@pytest.fixture(scope="module")
def synthetic_corpus():
    """Documents over 300 words, in which each word depends on the two before it."""
    generator = np.random.default_rng(1)
    documents = []
    for _ in range(41):
        words = [1, 2]
        for step, draw in zip(generator.zipf(1.6, 500), generator.random(500), strict=True):
            words.append(int(step + (words[-1] * 7 + words[-2] % 3) * (draw < 0.7)) % 299 + 1)
        documents.append(words)
    return documents


def test_probabilities_match_worked_example():
    model = KneserNey(estimate_arrays([[1, 2, 1, 2], [1, 3]], 4, order=2))
    # Word 1 follows two different words, and 2 and 3 one each. Discounts: 1, 0.5 and 0.5.
    unigrams = np.array([0, 1, 0.5, 0.5]) / 4 + (2 / 4) / 4
    # After 1 come 2 (twice) and 3 (once). Discounts: 1 and 0.5.
    bigrams = np.array([0, 0, 1, 0.5]) / 3 + (1.5 / 3) * unigrams
    assert model.get_probabilities(model.get_state([]), np.arange(4)) == pytest.approx(unigrams)
    assert model.get_probabilities(model.get_state([2, 1]), np.arange(4)) == pytest.approx(bigrams)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(st.lists(st.integers(1, 5), max_size=25), min_size=1, max_size=4),
    st.integers(0, 60),
    st.integers(1, 5),
)
def test_small_corpus_gives_normalized_model_within_size_limit(documents, max_ngram_count, order):
    arrays = estimate_arrays(documents, 7, max_ngram_count, order=order)
    model = KneserNey(arrays)
    assert count_stored_ngrams(arrays) <= max_ngram_count
    token_ids = [START_ID, *documents[0], 6, 1]
    for end in range(len(token_ids)):
        probabilities = model.get_probabilities(model.get_state(token_ids[:end]), np.arange(7))
        assert probabilities.min() > 0
        assert probabilities.sum() == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("max_ngram_count", [500, 3000, 10**6])
def test_quantized_model_is_normalized_and_query_methods_agree(synthetic_corpus, max_ngram_count):
    model = KneserNey(estimate_arrays(synthetic_corpus[1:], 300, max_ngram_count))
    token_ids = [START_ID, *synthetic_corpus[0]]
    scores = model.score_sequence(np.array(token_ids))
    for end, word in enumerate(token_ids):
        probabilities = model.get_probabilities(model.get_state(token_ids[:end]), np.arange(300))
        assert probabilities.sum() == pytest.approx(1, abs=0.02)
        assert scores[end] == pytest.approx(probabilities[word], rel=1e-5)
        assert model.get_probability(token_ids[:end], word) == pytest.approx(scores[end], rel=1e-5)


def test_size_limit_is_reached_and_larger_model_has_lower_cross_entropy(synthetic_corpus):
    cross_entropies = []
    for max_ngram_count in (0, 300, 3000):
        arrays = estimate_arrays(synthetic_corpus[1:], 300, max_ngram_count)
        assert count_stored_ngrams(arrays) == max_ngram_count
        cross_entropies.append(
            -np.log(KneserNey(arrays).score_sequence(np.array(synthetic_corpus[0]))).mean()
        )
    assert cross_entropies[0] > cross_entropies[1] > cross_entropies[2]


def test_trigram_from_single_document_is_not_stored():
    documents = [[1, 2, 3] * 20, [4, 2, 5], [4, 2, 5]]
    model = KneserNey(estimate_arrays(documents, 6))
    assert model.get_probability([1, 2], 3) == model.get_probability([2], 3)
    assert model.get_probability([4, 2], 5) > model.get_probability([2], 5)
    unfiltered_model = KneserNey(estimate_arrays(documents, 6, min_documents=1))
    assert unfiltered_model.get_probability([1, 2], 3) > unfiltered_model.get_probability([2], 3)


def test_no_ngram_crosses_documents():
    model = KneserNey(estimate_arrays([[1, 2]] * 5, 3))
    assert model.find_continuations(model.get_state([1, 2]), [(0, 3)], 3) == []


def test_find_continuations_returns_most_probable_ids_in_ranges():
    pairs = [[1, 2]] * 2 + [[1, 3]] * 9 + [[1, 4]] * 5 + [[1, 6]] * 7 + [[5, 5]] * 30
    model = KneserNey(estimate_arrays(pairs, 8))
    state = model.get_state([START_ID, 1])
    assert model.find_continuations(state, [(0, 8)], 9) == [3, 6, 4, 2]
    assert model.find_continuations(state, [(2, 3), (4, 7)], 2) == [6, 4]
    assert model.find_continuations(state, [(7, 8)], 2) == []


def test_unknown_id_truncates_history(synthetic_corpus):
    model = KneserNey(estimate_arrays(synthetic_corpus, 300))
    for unknown_id in (-1, 10**6):
        assert model.get_probability([1, unknown_id, 2], 3) == model.get_probability([2], 3)


def test_uniform_document_weights_change_nothing(synthetic_corpus):
    weights = np.full(len(synthetic_corpus), 4, np.float32)
    expected = estimate_arrays(synthetic_corpus, 300, 5000)
    np.testing.assert_equal(
        estimate_arrays(synthetic_corpus, 300, 5000, document_weights=weights), expected
    )
