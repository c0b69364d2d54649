"""Align each Bengali letter of a word with the chunk of its romanization that represents it.

    shuddho  শুদ্ধ  →  শ sh   ু u   দ d   ্ _   ধ dh   ∘ o

The algorithm is hard EM: find the most probable alignment of each pair, count the chunks of each
letter, and repeat. The prior is that each letter is typed according to Avro's rules.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from avro.resources import DICT

from ishara.engine.languages.bengali.letters import (
    ALPHABET,
    INHERENT_VOWEL,
    LETTER_IDS,
    MAX_CHUNK_LENGTH,
    RRA,
    SILENT_LETTERS,
    VOWEL_SIGNS,
    VOWELS,
    YYA,
    compose_nukta_letters,
)
from ishara.engine.storage.tensors import FloatArray, IdArray

_ITERATION_COUNT = 4  # untuned
_BATCH_SIZE = 2048  # pairs
_NO_CHUNK = -1
_IRREGULAR_LETTER_PRIOR = 3e-3  # for each Latin letter of a chunk that no rule explains; untuned
_NON_AVRO_RULES = (
    ("o", INHERENT_VOWEL),
    ("a", INHERENT_VOWEL),
    ("j", "য"),
    ("y", YYA),
    ("d", RRA),
    ("c", "ক"),
)


class TransliterationPair(NamedTuple):
    romanization: str
    letters: str
    """The Bengali word, as `key_to_letters` returns it."""


class _PairBatch(NamedTuple):
    """Pairs that have the same number of Bengali letters."""

    pair_indices: list[int]
    letter_ids: IdArray
    """(pairs, letters)"""
    chunk_ids: IdArray
    """(pairs, chunk length, end offset): every substring of the romanization, or `_NO_CHUNK`."""
    romanization_lengths: IdArray


def align_pairs(pairs: Sequence[TransliterationPair]) -> list[list[str]]:
    """Return one chunk per Bengali letter for each pair.

    A romanization must not be longer than `MAX_CHUNK_LENGTH` times its number of Bengali letters.
    """
    chunk_ids = {"": 0}
    batches = [_encode_batch(pairs, indices, chunk_ids) for indices in _group_by_length(pairs)]
    prior = probabilities = _compute_prior(chunk_ids)
    for _ in range(_ITERATION_COUNT):
        costs = -np.log(np.pad(probabilities, ((0, 0), (0, 1))) + 1e-30)  # padded for _NO_CHUNK
        alignments = [_find_best_alignments(batch, costs) for batch in batches]
        counts = prior.copy()
        for batch, alignment in zip(batches, alignments, strict=True):
            np.add.at(counts, (batch.letter_ids, alignment), 1)
        probabilities = counts / counts.sum(1, keepdims=True)
    chunks = np.array(list(chunk_ids), object)
    chunks_by_pair: dict[int, list[str]] = {}
    for batch, alignment in zip(batches, alignments, strict=True):
        chunks_by_pair.update(zip(batch.pair_indices, chunks[alignment].tolist(), strict=True))
    return [chunks_by_pair[index] for index in range(len(pairs))]


def _group_by_length(pairs: Sequence[TransliterationPair]) -> list[list[int]]:
    """Return batches of indices into `pairs`. The Bengali words of a batch have equal lengths."""
    indices_by_length: dict[int, list[int]] = {}
    for index, pair in enumerate(pairs):
        indices_by_length.setdefault(len(pair.letters), []).append(index)
    return [
        indices[start : start + _BATCH_SIZE]
        for indices in indices_by_length.values()
        for start in range(0, len(indices), _BATCH_SIZE)
    ]


def _encode_batch(
    pairs: Sequence[TransliterationPair], indices: list[int], chunk_ids: dict[str, int]
) -> _PairBatch:
    """Encode the pairs at `indices`, and add their new chunks to `chunk_ids`."""
    romanizations = [pairs[index].romanization for index in indices]
    lengths = np.array([len(romanization) for romanization in romanizations])
    table = np.full((len(indices), MAX_CHUNK_LENGTH + 1, lengths.max() + 1), _NO_CHUNK, np.int32)
    for row, romanization in zip(table, romanizations, strict=True):
        for length in range(min(MAX_CHUNK_LENGTH, len(romanization)) + 1):
            row[length, length : len(romanization) + 1] = [
                chunk_ids.setdefault(romanization[end - length : end], len(chunk_ids))
                for end in range(length, len(romanization) + 1)
            ]
    letter_ids = [[LETTER_IDS[letter] for letter in pairs[index].letters] for index in indices]
    return _PairBatch(indices, np.array(letter_ids), table, lengths)


def _compute_prior(chunk_ids: dict[str, int]) -> FloatArray:
    """Return (letters, chunks) pseudo-counts. Apart from the rules, vowels align with vowels."""
    lengths = np.array([len(chunk) for chunk in chunk_ids])
    vowel_counts = np.array([sum(map(chunk.count, "aeiouwy")) for chunk in chunk_ids])
    is_vowel = np.array([letter in VOWELS + VOWEL_SIGNS + INHERENT_VOWEL for letter in ALPHABET])
    prior: FloatArray = np.where(
        is_vowel[:, None], 10.0 ** (2 * vowel_counts - lengths), 3.0 ** (lengths - vowel_counts)
    )
    prior *= _IRREGULAR_LETTER_PRIOR**lengths
    prior[:, chunk_ids[""]] = [0.5 if letter in SILENT_LETTERS else 0.01 for letter in ALPHABET]
    avro_rules = [(rule.get("find"), rule["replace"]) for rule in DICT["avro"]["patterns"]]
    for latin, letter in [*avro_rules, *_NON_AVRO_RULES]:
        if latin and (letter_id := LETTER_IDS.get(compose_nukta_letters(letter))):
            for chunk, pseudo_count in ((latin.lower(), 0.5), (latin.lower() * 2, 0.02)):
                if chunk in chunk_ids:
                    prior[letter_id, chunk_ids[chunk]] = pseudo_count
    return prior.astype(np.float32)


def _find_best_alignments(batch: _PairBatch, costs: FloatArray) -> IdArray:
    """Return the (pairs, letters) chunk ids of each pair's cheapest alignment, by Viterbi."""
    pair_count, length_count, offset_count = batch.chunk_ids.shape
    start_offsets = (np.arange(offset_count) - np.arange(length_count)[:, None]).clip(0)
    best_costs = np.full((pair_count, offset_count), np.inf, np.float32)
    best_costs[:, 0] = 0
    backpointers = []  # for each letter, the best chunk length at (pair, end offset)
    for letter_ids in batch.letter_ids.T:
        path_costs = (
            best_costs[:, start_offsets] + costs[letter_ids[:, None, None], batch.chunk_ids]
        )
        path_costs[batch.chunk_ids == _NO_CHUNK] = np.inf
        backpointers.append(path_costs.argmin(1))
        best_costs = path_costs.min(1)

    rows, end_offsets = np.arange(pair_count), batch.romanization_lengths
    reversed_chunk_ids = []
    for best_lengths in reversed(backpointers):
        lengths = best_lengths[rows, end_offsets]
        reversed_chunk_ids.append(batch.chunk_ids[rows, lengths, end_offsets])
        end_offsets = end_offsets - lengths
    return np.column_stack(reversed_chunk_ids[::-1])
