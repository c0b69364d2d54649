"""The factored LSTM as a `LanguageModel`. It takes one step per token, and scores any word.

After `ذهبت إلى` the layers output a query, and

    P(المدرسة) = P(no copy) · exp(query · (ال + مدرس + ة + المدرسة) + log prior) + P(copy المدرسة)

The model is self-normalizing: training keeps the sum of the exponentials near 1, so inference needs
no softmax over the vocabulary. The second term is a pointer to earlier words, which predicts a name
at its second occurrence. Start reading at `SequenceState`.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress, zip_longest

import numpy as np
import threadpoolctl

from ishara.engine.lexicon.lexicon import Lexicon
from ishara.engine.lexicon.tokenizer import START_TOKEN, is_word
from ishara.engine.models.base import History
from ishara.engine.models.neural.distribution import NeuralDistribution
from ishara.engine.models.neural.embeddings import FactoredEmbeddings
from ishara.engine.models.neural.layers import EPSILON, MASK_VALUE, MASKED_POSITION, NetworkLayers
from ishara.engine.storage.tensors import Arrays, FloatArray, IdArray
from ishara.engine.text.incremental import get_shared_prefix_length


@dataclass(frozen=True)
class TopicConfig:
    """The weights of the topic vector. All are untuned, and a pack's reranker depends on them."""

    window_length: int = 96
    """Tokens that contribute."""
    decay: float = 0.96
    """The factor per token of distance."""
    frequency_smoothing: float = 1e-4
    """The probability `a` in a word's weight `a / (a + prior)`, which discounts frequent words."""


_CONFIG = TopicConfig()
_TOPIC_DECAYS = _CONFIG.decay ** np.arange(_CONFIG.window_length, dtype=np.float32)[::-1]
_MIN_SPARE_ROW_COUNT = 64  # added when the buffers of a `SequenceState` grow; a row is about 8 kB


class NeuralLanguageModel:
    def __init__(self, weights: Arrays, embeddings: FactoredEmbeddings, lexicon: Lexicon) -> None:
        """`weights` are the tensors of a `layers` file."""
        _limit_blas_threads()
        self.layers = NetworkLayers(weights)
        self.embeddings = embeddings
        self.lexicon = lexicon
        self._state = SequenceState(self)

    def build_incrementally(self) -> Iterator[None]:
        """Build the lookup tables in short steps. Otherwise each is built on its first use."""
        yield from self.lexicon.vocabulary.build_incrementally()
        yield from self.embeddings.build_incrementally()

    def predict_next(self, history: History) -> NeuralDistribution:
        self._state.update_tokens(history.keys[history.start_index :])
        return self._state.predict_distributions()[0]

    def get_topic_vector(self) -> FloatArray:
        """Return the topic vector of the history in the last `predict_next` call."""
        return self._state.get_topic_vector()

    def prefill_state(self, history: History, chunk_size: int) -> Iterator[None]:
        """Yield after every `chunk_size` tokens, and leave at most one chunk to `predict_next`."""
        keys = history.keys[history.start_index :]
        shared_count = get_shared_prefix_length(self._state.keys, keys)
        for end in range(shared_count + chunk_size, len(keys), chunk_size):
            self._state.update_tokens(keys[:end])
            yield


class SequenceState:
    """The activations after every token of a sequence, so that it can resume from any prefix."""

    def __init__(self, network: NeuralLanguageModel) -> None:
        self.keys: list[str] = []
        self._layers = layers = network.layers
        self._embeddings = network.embeddings
        self._lexicon = network.lexicon
        # In these three buffers, row 0 is the initial state and row i + 1 follows token i.
        self._hidden_states = np.zeros((1, layers.hidden_size), np.float32)
        self._cell_states = np.zeros((1, layers.hidden_size), np.float32)
        self._states = np.zeros((1, layers.state_size), np.float32)
        # In these three, index i of the time axis belongs to token i.
        self._topic_terms = np.zeros((1, network.embeddings.size), np.float32)
        self._key_values = layers.compute_key_values(self._states.repeat(2, axis=0))
        self._token_slots = np.zeros(1, np.intp)  # 0 for a token that is not a word
        self._copy_slots: dict[str, int] = {}  # the distinct words, numbered from 1

    def update_tokens(self, keys: list[str]) -> None:
        """Set the sequence to `keys`, running the LSTM only after the unchanged prefix."""
        start, end = get_shared_prefix_length(self.keys, keys), len(keys)
        if start < end:
            self._reserve_rows(end + 1)
            words = self._lexicon.encode_words(keys[start:])
            embeddings = self._embeddings.embed_words(words)
            self._topic_terms[start:end] = _compute_topic_terms(embeddings, words.log_priors)
            rows = slice(start, end + 1)
            self._states[start + 1 : end + 1] = self._layers.run_lstm(
                embeddings[:, None], self._hidden_states[rows, None], self._cell_states[rows, None]
            )
            self._key_values[:, start:end] = self._layers.compute_key_values(self._states[rows])
            if start == 0:
                self._copy_slots = {}
            self._token_slots[start:end] = _assign_copy_slots(words.keys, self._copy_slots)
        self.keys[start:] = keys[start:]

    def predict_distributions(self, count: int = 1) -> list[NeuralDistribution]:
        """Return the distribution after each of the last `count` tokens, computed as one batch."""
        end = len(self.keys)
        positions = np.arange(end, dtype=np.float32)
        relative_positions = positions - positions[-count:, None]
        if count > 1:  # the causal mask
            relative_positions[relative_positions > 0] = MASKED_POSITION
        return self._create_distributions(
            self._states[end - count + 1 : end + 1],
            self._key_values[:, :end],
            relative_positions,
            self._token_slots[:end],
            self._copy_slots,
        )

    def predict_branches(self, branches: Sequence[Sequence[str]]) -> list[list[NeuralDistribution]]:
        """Return the distribution after each token of each alternative continuation.

        All `branches` are computed as one batch, and the sequence is not changed.
        """
        length, width, depth = len(self.keys), len(branches), max(map(len, branches), default=0)
        if not depth:
            return [[] for _ in branches]
        # The tokens are in time-major order, and a shorter branch is padded.
        keys = [
            key for step_keys in zip_longest(*branches, fillvalue=START_TOKEN) for key in step_keys
        ]
        embeddings = self._embeddings.embed_words(self._lexicon.encode_words(keys))
        hidden_states, cell_states = (
            np.tile(buffer[length], (depth + 1, width, 1))
            for buffer in (self._hidden_states, self._cell_states)
        )
        embeddings = embeddings.reshape(depth, width, -1)
        states = self._layers.run_lstm(embeddings, hidden_states, cell_states)
        initial_states = np.tile(self._states[length], (width, 1))
        key_values = self._layers.compute_key_values(np.vstack([initial_states, states]), width)

        steps, branch_indices = np.divmod(np.arange(len(keys)), width)
        rows = np.flatnonzero(steps < np.take(list(map(len, branches)), branch_indices))
        positions = np.concatenate([np.arange(-length, 0), steps], dtype=np.float32)
        relative_positions = positions - positions[length + rows, None]
        relative_positions[relative_positions > 0] = MASKED_POSITION
        is_other_branch = branch_indices != branch_indices[rows, None]
        relative_positions[:, length:][is_other_branch] = MASKED_POSITION
        copy_slots = dict(self._copy_slots)
        distributions = self._create_distributions(
            states[rows],
            np.concatenate([self._key_values[:, :length], key_values], axis=1),
            relative_positions,
            np.concatenate([self._token_slots[:length], _assign_copy_slots(keys, copy_slots)]),
            copy_slots,
        )
        return [
            list(compress(distributions, branch_indices[rows] == index)) for index in range(width)
        ]

    def get_topic_vector(self) -> FloatArray:
        """Return the unit-length, exponentially decaying sum of recent rare words' embeddings."""
        recent_terms = self._topic_terms[: len(self.keys)][-_CONFIG.window_length :]
        total: FloatArray = _TOPIC_DECAYS[-len(recent_terms) :] @ recent_terms
        return total / (math.sqrt(total @ total) + EPSILON)

    def _create_distributions(
        self,
        states: FloatArray,
        key_values: FloatArray,
        relative_positions: FloatArray,
        token_slots: IdArray,
        copy_slots: dict[str, int],
    ) -> list[NeuralDistribution]:
        pointer_mask = (token_slots == 0) * np.float32(MASK_VALUE)
        queries, pointer_distributions = self._layers.compute_outputs(
            states, key_values, relative_positions, pointer_mask
        )
        return [
            NeuralDistribution(
                self._embeddings,
                self._lexicon.vocabulary,
                query,
                no_copy_probability=pointer_distribution.item(-1),
                copy_slots=copy_slots,
                slot_probabilities=np.bincount(token_slots, pointer_distribution[:-1]).tolist(),
            )
            for query, pointer_distribution in zip(queries, pointer_distributions, strict=True)
        ]

    def _reserve_rows(self, row_count: int) -> None:
        """Grow the buffers geometrically to at least `row_count` rows, keeping their contents."""
        if row_count <= len(self._states):
            return
        capacity = row_count + max(row_count // 8, _MIN_SPARE_ROW_COUNT)
        padding, no_padding = (0, capacity - len(self._states)), (0, 0)
        self._hidden_states, self._cell_states, self._states, self._topic_terms = (
            np.pad(buffer, (padding, no_padding))
            for buffer in (self._hidden_states, self._cell_states, self._states, self._topic_terms)
        )
        self._key_values = np.pad(self._key_values, (no_padding, padding, no_padding))
        self._token_slots = np.pad(self._token_slots, padding)


def _assign_copy_slots(keys: Sequence[str], slots: dict[str, int]) -> list[int]:
    """Return the slot of each of `keys`, and add the new words to `slots`."""
    return [slots.setdefault(key, len(slots) + 1) if is_word(key) else 0 for key in keys]


def _compute_topic_terms(embeddings: FloatArray, log_priors: FloatArray) -> FloatArray:
    """Scale each of `embeddings` to a norm between 0 and 1 that grows with the word's rarity."""
    norms = np.sqrt(np.vecdot(embeddings, embeddings)) + EPSILON
    weights = _CONFIG.frequency_smoothing / (_CONFIG.frequency_smoothing + np.exp(log_priors))
    terms: FloatArray = embeddings * (weights / norms)[:, None]
    return terms


@cache
def _limit_blas_threads() -> None:
    """Use one thread. More do not speed up small products, and busy-wait between keystrokes."""
    threadpoolctl.threadpool_limits(1, "blas")
