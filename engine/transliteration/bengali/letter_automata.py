"""The priors of the beam search, as weighted automata over the letters of `key_to_letters`.

A state has an edge for each letter that may follow it, with that letter's probability. In the trie
of the vocabulary a state is a prefix, and in the letter n-gram it is the last few letters.
"""

from itertools import count, takewhile
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ishara.engine.languages.bengali.letters import (
    ALPHABET,
    CONSONANTS,
    DEPENDENT_SIGNS,
    INHERENT_VOWEL,
    LETTER_IDS,
    MASKED_LETTER,
    WORD_BOUNDARY,
    compose_nukta_letters,
)
from ishara.engine.lexicon.vocabulary import Vocabulary
from ishara.engine.models.ngram import CODE_BITS, CODE_COUNT
from ishara.engine.storage.tensors import Arrays, IdArray

BOUNDARY_ID = LETTER_IDS[WORD_BOUNDARY]
_LETTER_COUNT = len(ALPHABET)
_ID_BY_CODE_POINT = np.full(ord(max(ALPHABET)) + 2, LETTER_IDS[MASKED_LETTER], np.uint8)
_ID_BY_CODE_POINT[list(map(ord, ALPHABET))] = range(_LETTER_COUNT)
_IS_CONSONANT = np.array([letter in CONSONANTS for letter in ALPHABET])
_IS_DEPENDENT_SIGN = np.array([letter in DEPENDENT_SIGNS for letter in ALPHABET])


def encode_letters(text: str) -> NDArray[np.uint8]:
    """Return the id of each character. One that is not in the alphabet is `MASKED_LETTER`."""
    code_points = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    return _ID_BY_CODE_POINT.take(code_points, mode="clip")


class LetterAutomaton(NamedTuple):
    start_state: int
    end_probabilities: NDArray[np.float32]
    """(states,): the probability that the word ends."""
    edge_offsets: NDArray[np.int32]
    """(states + 1,): the range of each state's edges in the following arrays."""
    letter_ids: NDArray[np.uint8]
    probabilities: NDArray[np.float32]
    next_states: NDArray[np.int32]

    @classmethod
    def from_vocabulary(cls, vocabulary: Vocabulary) -> Self:
        """Build the trie, one depth at a time. Edge `i` leads to state `i + 1`."""
        first_id = vocabulary.tiers[0][0]
        text = WORD_BOUNDARY.join([*vocabulary.words[first_id:], ""])
        letter_ids = _insert_inherent_vowels(encode_letters(compose_nukta_letters(text)))
        # For each word that is longer than the depth: its next letter's index, prior and state.
        indices = np.append(0, (letter_ids == BOUNDARY_ID).nonzero()[0][:-1] + 1)
        priors = np.exp(vocabulary.log_priors[first_id:], dtype=float)
        states: IdArray = np.zeros(len(indices), np.int32)  # numbered within the depth
        masses, depths = np.array([priors.sum()]), []
        while len(masses):
            has_ended = letter_ids[indices] == BOUNDARY_ID
            end_masses = np.bincount(states[has_ended], priors[has_ended], len(masses))
            indices, priors, states = indices[~has_ended], priors[~has_ended], states[~has_ended]
            edges, states = np.unique_inverse(states * _LETTER_COUNT + letter_ids[indices])
            parents, edge_letter_ids = np.divmod(edges, _LETTER_COUNT)
            edge_masses = np.bincount(states, priors)
            depths.append(
                (
                    (end_masses / masses).astype(np.float32),
                    np.bincount(parents, minlength=len(masses)).astype(np.uint8),
                    edge_letter_ids.astype(np.uint8),
                    (edge_masses / masses[parents]).astype(np.float32),
                )
            )
            masses, indices = edge_masses, indices + 1
        end_probabilities, edge_counts, letter_ids, probabilities = map(
            np.concatenate, zip(*depths, strict=True)
        )
        next_states = np.arange(1, len(end_probabilities), dtype=np.int32)
        offsets = _compute_offsets(edge_counts)
        return cls(0, end_probabilities, offsets, letter_ids, probabilities, next_states)

    @classmethod
    def from_ngram(cls, arrays: Arrays, min_probability: float) -> Self:
        """Convert the `arrays` of a `KneserNey` model, without edges below `min_probability`.

        Each stored history is a state. It starts as a copy of its longest stored suffix, as in the
        Aho-Corasick construction, and then its own n-grams override that.
        """
        orders = list(takewhile(lambda order: len(arrays.get(f"grams{order}", ())), count(2)))
        state_count = 1 + sum(len(arrays[f"histories{order}"]) for order in orders)
        probabilities = np.empty((state_count, _LETTER_COUNT), np.float32)
        probabilities[0] = arrays["probabilities1"][arrays["grams1"]]
        next_states = np.zeros((state_count, _LETTER_COUNT), np.int32)
        states = suffixes = np.zeros(1, np.intp)  # of the previous order
        gram_states, gram_letter_ids = states.repeat(_LETTER_COUNT), np.arange(_LETTER_COUNT)
        for order in orders:
            next_states[states] = next_states[suffixes]
            rows, backoff_codes = np.divmod(arrays[f"histories{order}"], CODE_COUNT)
            states = states[-1] + 1 + np.arange(len(rows))
            incoming_edges = gram_states[rows], gram_letter_ids[rows]
            suffixes, next_states[incoming_edges] = next_states[incoming_edges], states
            backoff_weights = arrays[f"backoffs{order}"][backoff_codes]
            probabilities[states] = probabilities[suffixes] * backoff_weights[:, None]
            entries, codebook = arrays[f"grams{order}"], arrays[f"probabilities{order}"]
            gram_states = states.repeat(np.diff(arrays[f"offsets{order}"]))
            gram_letter_ids = entries >> CODE_BITS
            probabilities[gram_states, gram_letter_ids] = codebook[entries % CODE_COUNT]
        next_states[states] = next_states[suffixes]

        is_edge = probabilities > min_probability
        end_probabilities = probabilities[:, BOUNDARY_ID] * is_edge[:, BOUNDARY_ID]
        is_edge[:, BOUNDARY_ID] = False
        return cls(
            next_states.item(0, BOUNDARY_ID),
            end_probabilities,
            _compute_offsets(is_edge.sum(1)),
            is_edge.nonzero()[1].astype(np.uint8),
            probabilities[is_edge],
            next_states[is_edge],
        )

    def find_edges(self, states: IdArray) -> tuple[IdArray, IdArray]:
        """Return the edges that leave `states`, and the index in `states` of the source of each."""
        starts = self.edge_offsets.take(states)
        edge_counts = self.edge_offsets.take(states + 1) - starts
        source_indices = np.arange(len(states)).repeat(edge_counts)
        shifts = starts + edge_counts - edge_counts.cumsum()
        return np.arange(len(source_indices)) + shifts.take(source_indices), source_indices


def _insert_inherent_vowels(letter_ids: NDArray[np.uint8]) -> NDArray[np.uint8]:
    needs_vowel = _IS_CONSONANT[letter_ids[:-1]] & ~_IS_DEPENDENT_SIGN[letter_ids[1:]]
    return np.insert(letter_ids, needs_vowel.nonzero()[0] + 1, LETTER_IDS[INHERENT_VOWEL])


def _compute_offsets(counts: IdArray) -> NDArray[np.int32]:
    return np.cumulative_sum(counts, dtype=np.int32, include_initial=True)
