"""The factored LSTM in torch. `ishara.engine.models.neural.layers` has the same layers in NumPy.

    embeddings ─► LSTM ─► state ─► attention layers ─► query, pointer
                            └────► keys and values for all layers, and the pointer's keys

The embedding of a word is the sum of table rows for its prefix, stem, suffix and, if it is common,
the whole word. The same embeddings score the next word against the query. The pointer is a copy
mechanism over the earlier tokens.
"""

from collections.abc import Mapping
from contextlib import nullcontext
from typing import ClassVar, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import (
    dropout,
    embedding_bag,
    pad,
    rms_norm,
    scaled_dot_product_attention,
)

from ishara.engine.models.neural.layers import (
    EPSILON,
    HEAD_SIZE,
    MASK_VALUE,
    POINTER_SLOPE,
    get_alibi_slopes,
)
from ishara.training.config.recipe import NetworkConfig
from ishara.training.optimization.stored_module import StoredModule

_EMBEDDING_INIT_STD = 0.02
_FORGET_GATE_INIT_BIAS = 1  # the untrained LSTM retains its cell state
_NO_COPY_INIT_BIAS = 6  # the untrained pointer rarely copies


class Prediction(NamedTuple):
    query: Tensor
    """(batch, time, width). A word's logit is `query · embedding` plus the word's log prior."""
    pointer_log_probabilities: Tensor
    """(batch, time, time + 1): copying each input token or, in the last column, not copying."""


class FactoredLSTM(StoredModule):
    STORED_NAMES: ClassVar[Mapping[str, str]] = {
        "embeddings": "vectors",
        "state_projection": "mix",
        "key_value_projection": "remember",
        "prediction_head": "predict",
        "query_projection": "ask",
        "output_projection": "answer",
        "up_projection": "widen",
        "down_projection": "narrow",
    }

    def __init__(self, config: NetworkConfig, embedding_count: int) -> None:
        # The construction order determines the weights that a seed produces.
        super().__init__()
        self.config = config
        self.embeddings = nn.Parameter(
            torch.randn(embedding_count, config.width) * _EMBEDDING_INIT_STD
        )
        self.lstm = nn.LSTM(config.width, config.cells, batch_first=True)
        self.state_projection = nn.Linear(config.width + config.cells, config.state)
        self.key_value_projection = nn.Linear(2 * config.state, (2 * config.heads + 1) * HEAD_SIZE)
        self.layers = nn.ModuleList(_AttentionLayer(config) for _ in range(config.layers))
        self.prediction_head = nn.Linear(config.state, config.width + HEAD_SIZE + 1)
        with torch.no_grad():
            self.embeddings[0] = 0  # the padding row
            forget_gate = slice(config.cells, 2 * config.cells)
            self.lstm.get_parameter("bias_hh_l0")[forget_gate] = _FORGET_GATE_INIT_BIAS
            self.prediction_head.bias[-1] = _NO_COPY_INIT_BIAS

    def embed_words(self, embedding_rows: Tensor) -> Tensor:
        """Sum the table rows of each word: (..., factors) to (..., width). Row 0 is padding."""
        sums = embedding_bag(
            embedding_rows.flatten(0, -2), self.embeddings, mode="sum", padding_idx=0
        )
        return sums.view(*embedding_rows.shape[:-1], -1)

    def forward(
        self,
        word_embeddings: Tensor,
        document_ids: Tensor,
        is_copyable: Tensor,
        dropout_rate: float = 0.0,
    ) -> Prediction:
        """Predict the next word at each position.

        `word_embeddings` is (batch, time, width); `document_ids` and `is_copyable` are
        (batch, time). Attention and the pointer are causal and stay within a document.
        `dropout_rate` applies only in training mode.
        """
        dropout_rate = dropout_rate if self.training else 0.0
        inputs = _apply_dropout(_apply_rms_norm(word_embeddings), dropout_rate)
        # Under autocast, cuDNN runs the LSTM in float16, which would require loss scaling.
        with torch.autocast("cuda", enabled=False) if inputs.is_cuda else nullcontext():
            hidden_states = _apply_dropout(self.lstm(inputs.float())[0], dropout_rate)
        states = self.state_projection(torch.cat([inputs, hidden_states], -1))
        keys, values, pointer_keys = self._compute_key_values(states)

        positions = torch.arange(word_embeddings.shape[1], device=word_embeddings.device)
        distances = positions[:, None] - positions  # (time, time)
        is_masked = (distances < 0) | (document_ids[:, :, None] != document_ids[:, None, :])
        slopes = torch.from_numpy(get_alibi_slopes(self.config.heads)).to(distances.device)
        alibi_bias = -distances * slopes[:, None, None]  # (heads, time, time)
        attention_bias = torch.where(is_masked[:, None], MASK_VALUE, alibi_bias.to(keys.dtype))
        states = states.float()
        for layer in self.layers:
            states = layer(states, keys, values, attention_bias, dropout_rate / 2)

        outputs = self.prediction_head(_apply_rms_norm(states))
        query, pointer_query, no_copy_logit = outputs.split([self.config.width, HEAD_SIZE, 1], -1)
        copy_logits = (pointer_query @ pointer_keys[:, 0].mT).float() * HEAD_SIZE**-0.5
        copy_logits = copy_logits - distances * POINTER_SLOPE
        copy_logits = copy_logits.masked_fill(is_masked | ~is_copyable[:, None], MASK_VALUE)
        return Prediction(
            _apply_dropout(query, dropout_rate / 2),
            torch.cat([copy_logits, no_copy_logit], -1).log_softmax(-1),
        )

    def _compute_key_values(self, states: Tensor) -> tuple[Tensor, ...]:
        """Project each state, concatenated with its predecessor, to keys and values.

        Return keys and values, each (batch, heads, time, HEAD_SIZE), and the pointer's keys, which
        have one head.
        """
        normalized = _apply_rms_norm(states)
        previous = pad(normalized, (0, 0, 1, -1))
        projected = self.key_value_projection(torch.cat([normalized, previous], -1))
        return tuple(torch.split(_split_heads(projected), self.config.heads, 1))


class _AttentionLayer(nn.Module):
    """Pre-norm attention over the shared keys and values, then a squared-ReLU feed-forward."""

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.query_projection = nn.Linear(config.state, config.heads * HEAD_SIZE)
        self.output_projection = nn.Linear(config.heads * HEAD_SIZE, config.state)
        self.up_projection = nn.Linear(config.state, 2 * config.state)
        self.down_projection = nn.Linear(2 * config.state, config.state)

    def forward(
        self,
        states: Tensor,
        keys: Tensor,
        values: Tensor,
        attention_bias: Tensor,
        dropout_rate: float,
    ) -> Tensor:
        queries = _split_heads(self.query_projection(_apply_rms_norm(states)))
        attended = scaled_dot_product_attention(queries, keys, values, attention_bias)
        attended = attended.transpose(1, 2).flatten(2)  # (batch, time, heads · HEAD_SIZE)
        states = states + _apply_dropout(self.output_projection(attended), dropout_rate)
        activations = self.up_projection(_apply_rms_norm(states)).relu().square()
        return states + _apply_dropout(self.down_projection(activations), dropout_rate)


def _split_heads(values: Tensor) -> Tensor:
    """Reshape (batch, time, heads · HEAD_SIZE) to (batch, heads, time, HEAD_SIZE)."""
    return torch.unflatten(values, -1, (-1, HEAD_SIZE)).transpose(1, 2)


def _apply_dropout(values: Tensor, rate: float) -> Tensor:
    """Apply one mask to the whole sequence. On a CPU, a mask per token takes 10% of a step."""
    return values * dropout(torch.ones_like(values[:, :1]), rate) if rate else values


def _apply_rms_norm(values: Tensor) -> Tensor:
    return rms_norm(values, values.shape[-1:], eps=EPSILON)
