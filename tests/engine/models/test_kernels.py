import subprocess
import sys

import numpy as np
import pytest

from ishara.engine.lexicon.tokenizer import START_TOKEN
from ishara.engine.models.neural.kernels import QuantizedMatrix, multiply_transposed
from ishara.engine.models.neural.linear import QuantizedLinear
from ishara.engine.models.neural.model import SequenceState


def create_matrix(row_count, column_count):
    values = np.random.default_rng(row_count).standard_normal((row_count, column_count), np.float32)
    return QuantizedMatrix.from_floats(values)


def decode_matrix(matrix):
    return matrix.decode_rows(np.arange(len(matrix.codes)))


@pytest.mark.parametrize("input_count", [0, 1, 3, 4, 21])
@pytest.mark.parametrize("shape", [(0, 8), (1, 1), (5, 33), (130, 320)])
def test_integer_product_equals_float_product(input_count, shape):
    inputs, weight = create_matrix(input_count, shape[1]), create_matrix(*shape)
    expected = decode_matrix(inputs) @ decode_matrix(weight).T
    np.testing.assert_allclose(multiply_transposed(inputs, weight), expected, atol=1e-3)


def test_row_is_independent_of_its_batch():
    layer = QuantizedLinear(create_matrix(40, 64))
    inputs = decode_matrix(create_matrix(9, 64)) * np.arange(9, dtype=np.float32)[:, None] ** 3
    assert np.array_equal(layer(inputs), [layer(row[None])[0] for row in inputs])


def test_stored_matrix_of_another_dtype_is_quantized():
    arrays = {"weight": np.array([[1000, -250]], np.int16), "weight.scales": np.array([0.001])}
    matrix = QuantizedMatrix.from_arrays(arrays, "weight")
    np.testing.assert_allclose(decode_matrix(matrix), [[1, -0.25]], atol=0.004)


def test_suggestions_are_the_same_without_numkong(engine_for):
    text = "The committee will meet next w"
    script = (
        "import sys; sys.modules['numkong'] = None; from ishara.engine import Engine;"
        f"print(Engine('en').suggest({text!r}))"
    )
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output.strip() == str(engine_for("en").suggest(text))


@pytest.mark.parametrize("history", [[START_TOKEN], [START_TOKEN, "she", "met", "okonkwo", "and"]])
def test_branches_equal_separate_sequences(history, engine_for):
    network = engine_for("en").scorer.network
    branches = [["then", "zorblax", "said"], [], ["<,>"], ["than", "she"]]
    words = network.lexicon.encode_words(["the", "okonkwo", "zorblax", "she", "than"])
    state, reference = SequenceState(network), SequenceState(network)
    state.update_tokens(history)
    results = state.predict_branches(branches)
    assert state.keys == history
    for branch, distributions in zip(branches, results, strict=True):
        assert len(distributions) == len(branch)
        for length, distribution in enumerate(distributions, 1):
            reference.update_tokens(history + branch[:length])
            expected = reference.predict_distributions()[0].get_probabilities(words)
            np.testing.assert_allclose(distribution.get_probabilities(words), expected, rtol=0.05)
