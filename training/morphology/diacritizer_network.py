"""The diacritizer's layers in torch. `ishara.engine.morphology.diacritizer` describes the model."""

from collections.abc import Mapping
from typing import ClassVar, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, rms_norm

from ishara.engine.languages.arabic.diacritics import DIACRITIC_CLASSES
from ishara.engine.morphology.diacritic_features import FEATURE_COUNT, expand_spans
from ishara.engine.morphology.diacritizer import (
    CONVOLUTION_COUNT,
    EMBEDDING_OFFSETS,
    POSITION_COUNT,
    IndexArray,
    TokenFeatures,
)
from ishara.training.optimization.stored_module import StoredModule

# The layer sizes and the dropout rate are untuned.
_STATE_SIZE = 128
_WORD_EMBEDDING_SIZE = 48
_BACKWARD_SIZE = 96
_FORWARD_SIZE = 256
_CLASSIFIER_SIZE = 192
_DROPOUT_RATE = 0.1


class DiacritizerInputs(NamedTuple):
    """A batch of windows. Each word type is encoded once, however many tokens have it.

    The first four fields are the `TokenFeatures` of the batch's types.
    """

    letter_ids: Tensor
    lexicon_features: Tensor
    lengths: Tensor
    word_ids: Tensor
    type_indices: Tensor
    """(batch, time): the type of each token."""
    letter_indices: Tensor
    """(letters of all tokens,): the row of `letter_ids` for each letter."""

    @classmethod
    def from_windows(
        cls, features: TokenFeatures, windows: IndexArray, device: torch.device
    ) -> DiacritizerInputs:
        """`windows` is (batch, time), and indexes the types of `features`."""
        type_ids, type_indices = np.unique(windows, return_inverse=True)
        lengths = features.lengths[type_ids]
        feature_rows = expand_spans(np.cumsum(features.lengths)[type_ids] - lengths, lengths)
        letter_starts = np.cumsum(lengths) - lengths
        token_types = type_indices.ravel()
        arrays = (
            features.letter_ids[feature_rows],
            features.lexicon_features[feature_rows].astype(np.float32),
            lengths,
            features.word_ids[type_ids],
            type_indices,
            expand_spans(letter_starts[token_types], lengths[token_types]),
        )
        return cls(*(torch.from_numpy(array).to(device) for array in arrays))


class DiacritizerNetwork(StoredModule):
    STORED_NAMES: ClassVar[Mapping[str, str]] = {
        "letter_embedding": "shapes",
        "word_embedding": "own",
        "feature_projection": "read",
        "word_projection": "word",
        "backward_lstm": "later",
        "forward_lstm": "earlier",
        "context_projection": "context",
        "letter_projection": "letter",
        "hidden_layer": "hidden",
        "output_layer": "marks",
    }

    def __init__(self, common_word_count: int) -> None:
        # The construction order determines the weights that a seed produces.
        super().__init__()
        self.letter_embedding = nn.Embedding(EMBEDDING_OFFSETS[-1] + POSITION_COUNT, _STATE_SIZE)
        self.word_embedding = nn.Embedding(common_word_count + 1, _WORD_EMBEDDING_SIZE)
        self.feature_projection = nn.Linear(FEATURE_COUNT, _STATE_SIZE)
        self.convolutions = nn.ModuleList(
            nn.Linear(3 * _STATE_SIZE, _STATE_SIZE) for _ in range(CONVOLUTION_COUNT)
        )
        self.word_projection = nn.Linear(2 * _STATE_SIZE + _WORD_EMBEDDING_SIZE, _STATE_SIZE)
        self.backward_lstm = nn.LSTM(_STATE_SIZE, _BACKWARD_SIZE, batch_first=True)
        self.forward_lstm = nn.LSTM(_STATE_SIZE + _BACKWARD_SIZE, _FORWARD_SIZE, batch_first=True)
        self.context_projection = nn.Linear(
            _STATE_SIZE + _BACKWARD_SIZE + _FORWARD_SIZE, _CLASSIFIER_SIZE
        )
        self.letter_projection = nn.Linear(_STATE_SIZE, _CLASSIFIER_SIZE)
        self.hidden_layer = nn.Linear(_CLASSIFIER_SIZE, _STATE_SIZE)
        self.output_layer = nn.Linear(_STATE_SIZE, len(DIACRITIC_CLASSES))
        for embedding in (self.letter_embedding, self.word_embedding):
            nn.init.normal_(embedding.weight, std=0.1)

    def forward(self, inputs: DiacritizerInputs, look_ahead: Tensor) -> Tensor:
        """Return (letters of all tokens, classes) logits.

        `look_ahead` is (batch,). Where it is false, the window's backward LSTM is masked.
        """
        letter_states = self._encode_letters(inputs)
        word_states = self._apply_dropout(self._encode_words(inputs, letter_states))

        backward_states = self.backward_lstm(word_states.flip(1))[0].flip(1)
        forward_inputs = torch.cat([word_states, backward_states * look_ahead[:, None, None]], -1)
        forward_states = self.forward_lstm(forward_inputs)[0]
        context = self._apply_dropout(torch.cat([forward_inputs, forward_states], -1))

        token_of_letter = torch.repeat_interleave(inputs.lengths[inputs.type_indices.flatten()])
        context = self.context_projection(context).flatten(0, 1).index_select(0, token_of_letter)
        letters = self.letter_projection(letter_states).index_select(0, inputs.letter_indices)
        logits: Tensor = self.output_layer(self.hidden_layer((letters + context).relu()).relu())
        return logits

    def _encode_letters(self, inputs: DiacritizerInputs) -> Tensor:
        """Return (letters of all types, state), from width-3 convolutions within each word."""
        # With so small a table, a multi-hot product is faster than an embedding lookup.
        rows = inputs.letter_ids + inputs.letter_ids.new_tensor(EMBEDDING_OFFSETS)
        multi_hot = inputs.lexicon_features.new_zeros(
            len(rows), self.letter_embedding.num_embeddings
        )
        multi_hot.scatter_(1, rows, 1)
        states = multi_hot @ self.letter_embedding.weight
        states = states + self.feature_projection(inputs.lexicon_features)
        has_previous, has_next = (inputs.letter_ids[:, 1:] > 0).T[..., None].to(states.dtype)
        for convolution in self.convolutions:
            current = _apply_rms_norm(states)
            window = current.roll(1, 0) * has_previous, current, current.roll(-1, 0) * has_next
            states = states + convolution(torch.cat(window, -1)).relu()
        return _apply_rms_norm(states)

    def _encode_words(self, inputs: DiacritizerInputs, letter_states: Tensor) -> Tensor:
        """Return (batch, time, state), from each word's mean letter, last letter and embedding."""
        lengths = inputs.lengths
        sums = letter_states.new_zeros(len(lengths), _STATE_SIZE)
        sums = sums.index_add(0, torch.repeat_interleave(lengths), letter_states)
        last_letters = letter_states.index_select(0, lengths.cumsum(0) - 1)
        features = [sums / lengths[:, None], last_letters, self.word_embedding(inputs.word_ids)]
        type_states = _apply_rms_norm(self.word_projection(torch.cat(features, -1)))
        token_states = type_states.index_select(0, inputs.type_indices.flatten())
        return token_states.view(*inputs.type_indices.shape, -1)

    def _apply_dropout(self, values: Tensor) -> Tensor:
        return dropout(values, _DROPOUT_RATE, self.training)


def _apply_rms_norm(values: Tensor) -> Tensor:
    return rms_norm(values, values.shape[-1:], eps=1e-5)
