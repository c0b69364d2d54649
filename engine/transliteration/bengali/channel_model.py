"""The channel model: P(source | word), the probability that a Bengali word is typed as `source`.

A small network sees each letter with its neighbors, and predicts the chunk of Latin letters for it:

    ভ  bh 0.5, v 0.5      া  a 0.9, _ 0.1      ল  l      ো  o

The forward algorithm sums over all splits of `vlo` into four chunks to give P(vlo | ভালো). A style
embedding distinguishes English loanwords, which keep their spelling (`nice`, নাইস).
`ishara.training.transliteration` trains the network. The entry point is
`ChannelModel.compute_likelihoods`, which scores any number of pairs at once.
"""

from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from itertools import batched, groupby
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ishara.engine.languages.bengali.letters import (
    ALPHABET,
    LETTER_IDS,
    MASKED_LETTER,
    SILENT_LETTERS,
    WORD_BOUNDARY,
)
from ishara.engine.storage.tensors import Arrays, FloatArray, IdArray, decode_strings
from ishara.engine.transliteration.bengali.config import DEFAULT_CONFIG, SearchConfig
from ishara.engine.transliteration.bengali.letter_automata import BOUNDARY_ID, encode_letters

CONTEXT_RADIUS = 4
"""The number of letters that the network sees on each side."""
WINDOW_SIZE = 2 * CONTEXT_RADIUS + 1
EMPTY_CHUNK_ID = 0
_WINDOW_OFFSETS = np.arange(WINDOW_SIZE) - CONTEXT_RADIUS
_X_CLUSTER = "ক্স"  # typed as the single letter `x`
_BATCH_WORD_COUNT = 192  # words per forward pass; more would not fit in the processor's cache


class RomanizationStyle(IntEnum):
    ANY = 0
    ENGLISH = 1


class Likelihoods(NamedTuple):
    full: FloatArray
    """The probability that each word is typed as exactly the source."""
    prefix: FloatArray
    """The probability that its romanization begins with the source."""


def build_letter_windows(words: Sequence[str]) -> IdArray:
    """Return (letters of all words, WINDOW_SIZE) ids. `words` are from `key_to_letters`."""
    padding = WORD_BOUNDARY * CONTEXT_RADIUS
    letter_ids = encode_letters(padding.join(["", *words, ""]))
    centers = (letter_ids != BOUNDARY_ID).nonzero()[0]
    windows: IdArray = letter_ids.take(centers[:, None] + _WINDOW_OFFSETS)
    return windows


class ChannelModel:
    def __init__(self, arrays: Arrays, config: SearchConfig = DEFAULT_CONFIG.search) -> None:
        self._chunks = decode_strings(arrays["chunks"])
        self.chunk_ids = {chunk: chunk_id for chunk_id, chunk in enumerate(self._chunks)}
        self._max_chunk_length = max(map(len, self._chunks))
        self._weights = {
            name: array.astype(np.float32)
            for name, array in arrays.items()
            if name.endswith((".weight", ".bias"))
        }
        # Informal spellings, (letters, chunks). The network's output gets the remaining mass.
        self._informal_probabilities = arrays["habits"].astype(np.float32)
        self._network_fractions = 1 - self._informal_probabilities.sum(1)
        self._get_chunks_with_prefix = cache(self._find_chunks_with_prefix)
        self.chunk_table = self._compute_chunk_table(config.min_chunk_probability)
        """(chunk, previous letter, letter): P(chunk | those two letters), or 0 if it is low."""

    def compute_likelihoods(
        self, sources: Sequence[str], words: Sequence[str], style: RomanizationStyle
    ) -> Likelihoods:
        """Score pairs of lowercase Latin letters and a word from `key_to_letters`."""
        likelihoods = np.zeros((2, len(words)))
        lengths = list(map(len, sources))
        order = sorted(range(len(words)), key=lengths.__getitem__)
        for _, same_length_indices in groupby(order, lengths.__getitem__):
            for batch in batched(same_length_indices, _BATCH_WORD_COUNT, strict=False):
                indices = sorted(batch, key=lambda index: -len(words[index]))
                likelihoods[:, indices] = self._run_forward(
                    [sources[index] for index in indices],
                    [words[index] for index in indices],
                    style,
                )
        return Likelihoods(*likelihoods)

    def _run_forward(
        self, sources: list[str], words: list[str], style: RomanizationStyle
    ) -> Likelihoods:
        """`sources` have one length, and `words` are in order of decreasing length."""
        source_length, lengths = len(sources[0]), np.array(list(map(len, words)))
        starts = lengths.cumsum() - lengths
        probabilities = self._predict_chunks(build_letter_windows(words), style)
        source_ids: dict[str, int] = {}
        word_sources = np.array([source_ids.setdefault(text, len(source_ids)) for text in sources])
        letter_sources = word_sources.repeat(lengths)

        # (letters, chunk length, end offset): the probability of that chunk of the source.
        chunk_ids = np.array(list(map(self._find_chunk_ids, source_ids)))[letter_sources]
        row_offsets = np.arange(0, probabilities.size, len(self._chunks))[:, None, None]
        transitions = probabilities.take(chunk_ids + row_offsets) * (chunk_ids >= 0)
        # If the source ends before a word's last sound, it is only a prefix: `am` is not আমি.
        transitions[starts + list(map(_find_last_sound_index, words)), 0, -1] = 0
        # (letters, length): the probability that the chunk begins with the source's last letters.
        masks = np.hstack(list(map(self._build_final_chunk_mask, source_ids)))
        final_probabilities = (probabilities @ masks).reshape(
            len(probabilities), len(source_ids), -1
        )[np.arange(len(probabilities)), letter_sources]

        # By the offset reached in the source, after zero padding for the longest chunk.
        padding = self._max_chunk_length
        forward = np.zeros((len(words), padding + source_length + 1))
        forward[:, padding] = 1
        # (words, chunk length, end offset): a view of `forward` at the chunk's start.
        at_start = sliding_window_view(forward, source_length + 1, axis=1)[:, ::-1]
        prefix_likelihoods = np.zeros(len(words))
        active_counts = (lengths > np.arange(lengths[0])[:, None]).sum(1).tolist()
        for letter_index, count in enumerate(active_counts):
            rows, previous = starts[:count] + letter_index, at_start[:count]
            prefix_likelihoods[:count] += np.vecdot(previous[:, 1:, -1], final_probabilities[rows])
            forward[:count, padding:] = np.einsum("wle,wle->we", previous, transitions[rows])
        return Likelihoods(forward[:, -1], prefix_likelihoods)

    def _find_chunk_ids(self, source: str) -> list[list[int]]:
        """Return (length, end): the chunk id of `source[end - length : end]`, or -1."""
        get_id = self.chunk_ids.get
        return [
            [
                get_id(source[end - length : end], -1) if length <= end else -1
                for end in range(len(source) + 1)
            ]
            for length in range(self._max_chunk_length + 1)
        ]

    def _build_final_chunk_mask(self, source: str) -> FloatArray:
        """Return (chunks, length - 1): 1 where the chunk begins with `source[-length:]`."""
        mask = np.zeros((len(self._chunks), self._max_chunk_length), np.float32)
        for length in range(1, min(len(source), self._max_chunk_length) + 1):
            if chunk_ids := self._get_chunks_with_prefix(source[-length:]):
                mask[chunk_ids, length - 1] = 1
        return mask

    def _find_chunks_with_prefix(self, prefix: str) -> list[int]:
        return [chunk_id for chunk_id, chunk in enumerate(self._chunks) if chunk.startswith(prefix)]

    def _compute_chunk_table(self, min_probability: float) -> FloatArray:
        """Predict each letter's chunk from the previous letter alone, with other context masked."""
        letter_ids = np.arange(len(ALPHABET))
        windows = np.full((len(ALPHABET), len(ALPHABET), WINDOW_SIZE), LETTER_IDS[MASKED_LETTER])
        windows[..., CONTEXT_RADIUS - 1] = letter_ids[:, None]
        windows[..., CONTEXT_RADIUS] = letter_ids
        table = np.stack([self._predict_chunks(rows, RomanizationStyle.ANY) for rows in windows])
        table[:, [BOUNDARY_ID, LETTER_IDS[MASKED_LETTER]]] = 0
        table *= table > min_probability
        return table.transpose(2, 0, 1).copy()

    def _predict_chunks(self, windows: IdArray, style: RomanizationStyle) -> FloatArray:
        """Return (windows, chunks): the chunk distribution of each window's center letter."""
        weights = self._weights
        tables = weights["letters.weight"].reshape(WINDOW_SIZE, len(ALPHABET), -1)  # by position
        hidden = np.tile(weights["styles.weight"][style], (len(windows), 1))
        for table, letter_ids in zip(tables, windows.T, strict=True):
            hidden += table.take(letter_ids, axis=0)
        np.maximum(hidden, 0, out=hidden)
        hidden += np.maximum(hidden @ weights["inner.weight"].T + weights["inner.bias"], 0)
        logits = hidden @ weights["outer.weight"].T + weights["outer.bias"]
        logits -= logits.max(1, keepdims=True)
        probabilities: FloatArray = np.exp(logits, out=logits)
        probabilities /= probabilities.sum(1, keepdims=True)
        if style == RomanizationStyle.ANY:
            letter_ids = windows[:, CONTEXT_RADIUS]
            probabilities *= self._network_fractions[letter_ids, None]
            probabilities += self._informal_probabilities[letter_ids]
        return probabilities


def _find_last_sound_index(word: str) -> int:
    pronounced = word.rstrip(SILENT_LETTERS)
    if pronounced.endswith(_X_CLUSTER):
        return len(pronounced) - len(_X_CLUSTER)
    return max(len(pronounced) - 1, 0)
