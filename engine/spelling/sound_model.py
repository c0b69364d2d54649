"""The probability that someone who spells by ear writes a string for a word.

The pack has each word's sounds, and the probability of each spelling of each sound (Toutanova and
Moore, 2002). `physics` is F IH Z IH0 KS, which may be written `f`, `i`, `z`, `i`, `x`. The forward
algorithm sums over all alignments, for hundreds of words at once.
"""

import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ishara.engine.storage.tensors import (
    Arrays,
    FloatArray,
    IdArray,
    decode_strings,
    encode_strings,
)

SOUND_TENSOR_NAMES = frozenset({"sounds", "sound_spellings", "sound_costs"})
INSERTION_ID = 0
"""The column of the letters that stand for no sound. No pronunciation has it."""
MAX_SPELLING_LENGTH = 4

_FIRST_SOUND_CODE = ord("!")  # a pronunciation is stored as one line of ASCII
_MAX_TYPED_LENGTH = 24
_PROBABILITY_EPSILON = 1e-36


def encode_sound_model(
    pronunciations: Sequence[Sequence[int]], spellings: Sequence[str], probabilities: FloatArray
) -> Arrays:
    """`pronunciations` has the sound ids of each word. `probabilities` is (spellings, sounds)."""
    lines = ("".join(chr(_FIRST_SOUND_CODE + sound) for sound in ids) for ids in pronunciations)
    return {
        "sounds": encode_strings(lines),
        "sound_spellings": encode_strings(spellings),
        "sound_costs": -np.log(probabilities + _PROBABILITY_EPSILON).astype(np.float16),
    }


class SoundModel:
    def __init__(self, arrays: Arrays) -> None:
        spellings = decode_strings(arrays["sound_spellings"])
        self._rows = {spelling: row for row, spelling in enumerate(spellings)}
        # The added row is for an unknown spelling, and the added column for a line's end.
        costs = np.maximum(arrays["sound_costs"].astype(np.float32), 0)
        self._probabilities = np.pad(np.exp(-costs), (0, 1))
        self._end_id = costs.shape[1]
        codes = np.frombuffer(zlib.decompress(arrays["sounds"].data), np.uint8)
        self._sound_ids = np.minimum(codes - np.uint8(_FIRST_SOUND_CODE), self._end_id)
        self._ends = np.flatnonzero(codes == ord("\n")).astype(np.int32)
        self._lengths = np.diff(self._ends, prepend=np.int32(-1)) - 1

    def get_costs(self, word_ids: IdArray, typed: str) -> NDArray[np.float32]:
        """Return -log P(typed | sounds) of each word, or infinity if it has no pronunciation."""
        ends, lengths = self._ends.take(word_ids), self._lengths.take(word_ids)
        costs = np.full(len(word_ids), np.inf, np.float32)
        if len(typed) > _MAX_TYPED_LENGTH or not lengths.any():
            return costs
        transitions, insertions = self._build_transitions(typed)
        offsets = np.arange(min(int(lengths.max()), _MAX_TYPED_LENGTH))[:, None]
        forward = insertions[None, :1]  # (words, 1, letters typed so far)
        for sound_ids in self._sound_ids.take(np.minimum(ends - lengths + offsets, ends)):
            forward = forward @ transitions.take(sound_ids, axis=0)
        probabilities = forward[:, 0, -1] + _PROBABILITY_EPSILON
        np.copyto(costs, -np.log(probabilities), where=lengths > 0)
        return costs

    def _build_transitions(self, typed: str) -> tuple[FloatArray, FloatArray]:
        """Return P(typed[i:j] | sound) as (sounds, i, j), and the same for insertions alone."""
        size = len(typed) + 1
        rows = np.full((size, size), -1)
        for start in range(size):
            ends = range(start, min(start + MAX_SPELLING_LENGTH + 1, size))
            rows[start, start : ends.stop] = [self._rows.get(typed[start:end], -1) for end in ends]
        emissions = np.ascontiguousarray(self._probabilities[rows].transpose(2, 0, 1))
        identity = np.eye(size, dtype=np.float32)
        insertions = identity + emissions[INSERTION_ID]  # at most one after each sound
        transitions = emissions @ insertions
        transitions[self._end_id] = identity
        return transitions, insertions
