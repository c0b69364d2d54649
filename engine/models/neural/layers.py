"""The network's layers in NumPy. `ishara.training.network.model` has the same layers in torch.

    embeddings ─► LSTM ─► state ─► attention blocks ─► output query, pointer query
                            └────► key-value cache: attention keys and values, and a pointer key

All blocks use the same keys and values, which depend only on the LSTM. So a prefill runs only the
LSTM, and the blocks run once, for the word that is about to be typed.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ishara.engine.models.neural.embeddings import dequantize_int8
from ishara.engine.models.neural.kernels import QuantizedMatrix
from ishara.engine.models.neural.linear import Linear, QuantizedLinear
from ishara.engine.storage.tensors import Arrays, FloatArray

HEAD_SIZE = 64
EPSILON = 1e-5
POINTER_SLOPE = 1 / 256
"""The pointer's ALiBi slope, in nats per token."""
MASK_VALUE = -1e4
"""The attention logit of a masked position."""

MASKED_POSITION = MASK_VALUE / POINTER_SLOPE
"""The relative position of a token that a query must not see: it is treated as very distant."""

_ATTENTION_SCALE = HEAD_SIZE**-0.5


def get_alibi_slopes(head_count: int) -> NDArray[np.float32]:
    """Return each head's distance penalty, in nats per token (ALiBi; Press et al., 2022)."""
    return np.geomspace(1 / 512, 1 / 8, head_count, dtype=np.float32)


def load_weights(arrays: Arrays) -> dict[str, FloatArray]:
    """Convert the tensors of a pack's `layers` file to float32, for training."""
    return {
        name: dequantize_int8(arrays, name) if array.ndim == 2 else array.astype(np.float32)
        for name, array in arrays.items()
        if not name.endswith(".scales")
    }


def count_attention_layers(weights: Mapping[str, FloatArray]) -> int:
    return sum(name.endswith("ask.bias") for name in weights)


class _AttentionBlock(NamedTuple):
    query_projection: QuantizedLinear
    output_projection: QuantizedLinear
    up_projection: QuantizedLinear
    down_projection: QuantizedLinear


class NetworkLayers:
    """The stateless forward pass. `weights` are the tensors of a `layers` file, used in place."""

    def __init__(self, weights: Arrays) -> None:
        def load_matrix(stored_key: str) -> QuantizedMatrix:
            return QuantizedMatrix.from_arrays(weights, stored_key)

        def load_linear(stored_key: str) -> QuantizedLinear:
            bias = weights[f"{stored_key}.bias"].astype(np.float32, copy=False)
            return QuantizedLinear(load_matrix(f"{stored_key}.weight"), bias)

        lstm_bias = np.add(weights["lstm.bias_ih_l0"], weights["lstm.bias_hh_l0"], dtype=np.float32)
        self._input_projection = QuantizedLinear(load_matrix("lstm.weight_ih_l0"), lstm_bias)
        self._recurrent_projection = QuantizedLinear(load_matrix("lstm.weight_hh_l0"))
        self._state_projection = load_linear("mix")
        self._key_value_projection = load_linear("remember")
        # This small matrix stays in float32: rounding its input moves a logit more than all others.
        head_weight = load_matrix("predict.weight").decode_rows(
            np.arange(len(weights["predict.bias"]))
        )
        self._output_head = Linear(head_weight, weights["predict.bias"].astype(np.float32))
        self._blocks = [
            _AttentionBlock(
                query_projection=load_linear(f"layers.{index}.ask"),
                output_projection=load_linear(f"layers.{index}.answer"),
                up_projection=load_linear(f"layers.{index}.widen"),
                down_projection=load_linear(f"layers.{index}.narrow"),
            )
            for index in range(count_attention_layers(weights))
        ]
        self.hidden_size = weights["lstm.weight_hh_l0"].shape[1]
        self.state_size = len(weights["mix.bias"])
        self.head_count = len(weights["remember.bias"]) // HEAD_SIZE // 2
        self._alibi_slopes = get_alibi_slopes(self.head_count)[:, None, None]
        # sigmoid(x) = tanh(x / 2) / 2 + 1 / 2, so one tanh call activates all four gates.
        self._gate_scales = np.array([0.5, 0.5, 1, 0.5], np.float32).repeat(self.hidden_size)
        self._gate_offsets = 1 - self._gate_scales

    def run_lstm(
        self, embeddings: FloatArray, hidden_states: FloatArray, cell_states: FloatArray
    ) -> FloatArray:
        """Return the state after each of `embeddings`, which is (time, batch, embedding size).

        `hidden_states` and `cell_states` are (time + 1, batch, hidden size). Index 0 has the
        initial state, and the rest is overwritten. The result is (time · batch, state size).
        """
        step_count, batch_size, embedding_size = embeddings.shape
        inputs = _apply_rms_norm(embeddings.reshape(-1, embedding_size))
        input_gates = self._input_projection(inputs).reshape(step_count, batch_size, -1)
        for step, gates in enumerate(input_gates):
            gates += self._recurrent_projection(hidden_states[step])
            gates = np.tanh(gates * self._gate_scales) * self._gate_scales + self._gate_offsets
            # Each is (batch, hidden size), in the order of torch.nn.LSTM.
            split_gates = gates.reshape(batch_size, 4, -1).swapaxes(0, 1)
            input_gate, forget_gate, cell_candidate, output_gate = split_gates
            cell_state = cell_states[step + 1]
            np.add(forget_gate * cell_states[step], input_gate * cell_candidate, out=cell_state)
            np.multiply(output_gate, np.tanh(cell_state), out=hidden_states[step + 1])
        outputs = hidden_states[1:].reshape(len(inputs), -1)
        return self._state_projection(np.concatenate([inputs, outputs], axis=1))

    def compute_key_values(self, states: FloatArray, batch_size: int = 1) -> FloatArray:
        """Project each state, with its predecessor, to (2 · heads + 1, time · batch, HEAD_SIZE).

        `states` is ((time + 1) · batch, state size), and starts with the initial states. The first
        axis of the result has the keys, then the values, and then the pointer key.
        """
        normalized = _apply_rms_norm(states)
        state_pairs = np.concatenate([normalized[batch_size:], normalized[:-batch_size]], axis=1)
        return _split_heads(self._key_value_projection(state_pairs))

    def compute_outputs(
        self,
        states: FloatArray,
        key_values: FloatArray,
        relative_positions: FloatArray,
        pointer_mask: FloatArray,
    ) -> tuple[FloatArray, FloatArray]:
        """Return the output queries and the pointer distributions after a few tokens.

        `states` is (count, state size), for `count` of the `time` tokens in `key_values`.
        `relative_positions` is (count, time): at most 0, and `MASKED_POSITION` for a hidden token.
        `pointer_mask` is (time,): `MASK_VALUE` for a token that must not be copied, otherwise 0.
        The queries are (count, embedding size). The distributions are (count, time + 1), and their
        last column is the probability of copying no token.
        """
        count = len(states)
        alibi_bias = relative_positions * self._alibi_slopes  # (heads, count, time)
        keys = key_values[: self.head_count].swapaxes(1, 2)  # (heads, HEAD_SIZE, time)
        values, pointer_keys = key_values[self.head_count : -1], key_values[-1]

        for block in self._blocks:
            queries = block.query_projection(_apply_rms_norm(states)) * _ATTENTION_SCALE
            attended = _apply_softmax(_split_heads(queries) @ keys + alibi_bias) @ values
            states = states + block.output_projection(attended.swapaxes(0, 1).reshape(count, -1))
            activations = np.square(np.maximum(block.up_projection(_apply_rms_norm(states)), 0))
            states += block.down_projection(activations)

        outputs = self._output_head(_apply_rms_norm(states))
        output_queries, no_copy_logits = outputs[:, : -HEAD_SIZE - 1], outputs[:, -1:]
        pointer_queries = outputs[:, -HEAD_SIZE - 1 : -1] * _ATTENTION_SCALE
        copy_logits = (
            pointer_queries @ pointer_keys.T + relative_positions * POINTER_SLOPE + pointer_mask
        )
        return output_queries, _apply_softmax(np.concatenate([copy_logits, no_copy_logits], axis=1))


def _split_heads(values: FloatArray) -> FloatArray:
    """Reshape (time, heads · HEAD_SIZE) to (heads, time, HEAD_SIZE)."""
    return values.reshape(len(values), -1, HEAD_SIZE).swapaxes(0, 1)


def _apply_rms_norm(values: FloatArray) -> FloatArray:
    mean_squares = np.vecdot(values, values) / values.shape[1] + EPSILON
    normalized: FloatArray = values / np.sqrt(mean_squares)[:, None]
    return normalized


def _apply_softmax(logits: FloatArray) -> FloatArray:
    """Overwrite `logits` with their softmax over the last axis."""
    logits -= np.maximum.reduce(logits, axis=-1, keepdims=True)
    np.exp(logits, out=logits)
    logits /= np.add.reduce(logits, axis=-1, keepdims=True)
    return logits
