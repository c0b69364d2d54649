"""Beam search for the Bengali words that could be typed as given Latin letters.

After `v` the beam holds ভ and, as vowels are often omitted, ভা and ভি. After `vl` it holds ভাল, and
after `vlo`, ভালো. A prefix scores P(source | prefix) times the total probability of the words that
begin with it. The search ignores context, so a keystroke extends the cached beams by one step.

A step works on one array of hypotheses, which may hold the beams of any number of sources. So the
words of a file cost far less together than one at a time. The entry point is `find_words`.
"""

from collections import OrderedDict
from collections.abc import Sequence
from itertools import batched, groupby, pairwise

import numpy as np
from numpy.typing import NDArray

from ishara.engine.languages.bengali.letters import (
    ALPHABET,
    INHERENT_VOWEL,
    MAX_CHUNK_LENGTH,
    letters_to_key,
)
from ishara.engine.storage.tensors import FloatArray, IdArray
from ishara.engine.text.boundaries import MAX_WORD_LENGTH
from ishara.engine.transliteration.bengali.channel_model import EMPTY_CHUNK_ID, ChannelModel
from ishara.engine.transliteration.bengali.config import SearchConfig
from ishara.engine.transliteration.bengali.letter_automata import BOUNDARY_ID, LetterAutomaton

_BEAM_CACHE_SIZE = 1000
_STEP_SOURCE_COUNT = 128  # beams per step; more would not fit in the processor's cache
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # odd: 2⁶⁴ divided by the golden ratio
_LOG_SCORE_RANGE = 1000  # exceeds the magnitude of the logarithm of any positive float

_HYPOTHESIS = np.dtype(
    [
        ("score", np.float64),
        ("hash", np.uint64),  # of the prefix
        ("state", np.int32),  # of the automaton
        ("beam", np.int16),  # the index of the source in the current step
        ("last_letter", np.uint8),
        ("is_new", np.bool),  # whether the latest extension has added to the score
        ("letters", f"S{MAX_WORD_LENGTH}"),  # letter ids, without the inherent vowels
    ]
)
_Hypotheses = NDArray[np.void]
_LETTER_BYTES = np.array(
    [bytes([index] * (letter != INHERENT_VOWEL)) for index, letter in enumerate(ALPHABET)]
)
_LETTER_BY_ID = dict(enumerate(ALPHABET))


class BeamSearch:
    """In all methods, a source is lowercase Latin letters."""

    def __init__(
        self, prior: LetterAutomaton, channel: ChannelModel, beam_width: int, config: SearchConfig
    ) -> None:
        self._prior, self._channel = prior, channel
        self._beam_width, self._config = beam_width, config
        self._chunk_table = channel.chunk_table.ravel()
        # By source, best first. Unlike slices, bytes join quickly and keep no larger array alive.
        self._beams: OrderedDict[str, bytes] = OrderedDict()

    def find_words(self, sources: Sequence[str], limit: int) -> list[list[str]]:
        """Return, for each source, the best normalized words that may be typed as exactly it."""
        self._update_beams(sources)
        hypotheses = self._join_beams(sources)
        scores = hypotheses["score"] * self._prior.end_probabilities[hypotheses["state"]]
        indices = ((scores > 0) & (hypotheses["letters"] != b"")).nonzero()[0]
        indices = indices[_select_best(hypotheses["beam"][indices], scores[indices], limit, 0)]
        keys = _decode_keys(hypotheses["letters"][indices])
        offsets = hypotheses["beam"][indices].searchsorted(range(len(sources) + 1)).tolist()
        return [keys[start:end] for start, end in pairwise(offsets)]

    def find_prefixes(self, source: str, limit: int) -> list[str]:
        """Return the best normalized word prefixes that may be typed as `source`."""
        self._update_beams([source])
        keys = _decode_keys(np.frombuffer(self._beams[source], _HYPOTHESIS)["letters"])
        return list(dict.fromkeys(keys))[:limit]

    def _update_beams(self, sources: Sequence[str]) -> None:
        """Cache the beam of every prefix of `sources`, and evict the oldest from earlier calls."""
        beams = self._beams
        prefixes = {source[:length] for source in sources for length in range(len(source) + 1)}
        missing_prefixes = sorted(prefixes.difference(beams), key=lambda text: (len(text), text))
        for prefix in prefixes.difference(missing_prefixes):
            beams.move_to_end(prefix)
        while len(beams) + len(missing_prefixes) > max(_BEAM_CACHE_SIZE, len(prefixes)):
            beams.popitem(last=False)
        for _, same_length_prefixes in groupby(missing_prefixes, len):
            for batch in batched(same_length_prefixes, _STEP_SOURCE_COUNT, strict=False):
                hypotheses = self._compute_beams(batch)
                offsets = hypotheses["beam"].searchsorted(range(len(batch) + 1)).tolist()
                for prefix, (start, end) in zip(batch, pairwise(offsets), strict=True):
                    beams[prefix] = hypotheses[start:end].tobytes()

    def _compute_beams(self, sources: Sequence[str]) -> _Hypotheses:
        """Return the beams of `sources`, which have one length, from those of their prefixes."""
        if sources[0]:
            hypotheses = self._merge_and_prune(self._extend_by_last_chunks(sources))
        else:
            start = 1.0, 0, self._prior.start_state, 0, BOUNDARY_ID, True, b""
            hypotheses = np.array([start], _HYPOTHESIS)
        for _ in range(self._config.max_silent_letter_count):
            frontier = hypotheses.compress(hypotheses["is_new"])
            if not len(frontier):
                break
            extensions = self._extend_hypotheses(frontier, np.full(len(frontier), EMPTY_CHUNK_ID))
            hypotheses["is_new"] = False
            joined = np.frombuffer(b"".join([hypotheses.data, extensions.data]), _HYPOTHESIS)
            hypotheses = self._merge_and_prune(joined)
        return hypotheses

    def _extend_by_last_chunks(self, sources: Sequence[str]) -> _Hypotheses:
        """Try each split of each source into a prefix and the chunk of one more letter."""
        prefixes, beam_indices, chunk_ids = [], [], []
        for beam_index, source in enumerate(sources):
            for offset in range(len(source))[-MAX_CHUNK_LENGTH:]:
                if chunk_id := self._channel.chunk_ids.get(source[offset:]):
                    prefixes.append(source[:offset])
                    beam_indices.append(beam_index)
                    chunk_ids.append(chunk_id)
        hypotheses = self._join_beams(prefixes)
        splits = hypotheses["beam"].copy()
        hypotheses["beam"] = np.array(beam_indices, int)[splits]
        return self._extend_hypotheses(hypotheses, np.array(chunk_ids, int)[splits])

    def _join_beams(self, sources: Sequence[str]) -> _Hypotheses:
        """Return the cached beams of `sources`, numbered from 0."""
        beams = [self._beams[source] for source in sources]
        hypotheses = np.frombuffer(bytearray().join(beams), _HYPOTHESIS)
        sizes = np.array([len(beam) // _HYPOTHESIS.itemsize for beam in beams], int)
        hypotheses["beam"] = np.arange(len(beams)).repeat(sizes)
        return hypotheses

    def _extend_hypotheses(self, hypotheses: _Hypotheses, chunk_ids: IdArray) -> _Hypotheses:
        """Extend each hypothesis by every letter that may be typed as its chunk."""
        prior, letter_count = self._prior, len(ALPHABET)
        edges, parents = prior.find_edges(hypotheses["state"])
        table_offsets = (chunk_ids * letter_count + hypotheses["last_letter"]) * letter_count
        letter_ids = prior.letter_ids.take(edges)
        likelihoods = self._chunk_table.take(table_offsets.take(parents) + letter_ids)
        indices = (likelihoods > 0).nonzero()[0]
        edges, letter_ids = edges.take(indices), letter_ids.take(indices)
        extensions: _Hypotheses = hypotheses.take(parents.take(indices))
        extensions["score"] *= likelihoods.take(indices) * prior.probabilities.take(edges)
        extensions["hash"] = (extensions["hash"] + letter_ids) * _HASH_MULTIPLIER
        extensions["state"] = prior.next_states.take(edges)
        extensions["last_letter"] = letter_ids
        extensions["is_new"] = True
        extensions["letters"] += _LETTER_BYTES.take(letter_ids)
        return extensions

    def _merge_and_prune(self, hypotheses: _Hypotheses) -> _Hypotheses:
        """Sum the alignments of each prefix, and return each beam's best, in decreasing order."""
        identities = hypotheses["hash"] ^ hypotheses["beam"].astype(np.uint64)
        order = identities.argsort()
        starts = _find_run_starts(identities.take(order))
        scores = np.add.reduceat(hypotheses["score"].take(order), starts)
        is_new = np.logical_or.reduceat(hypotheses["is_new"].take(order), starts)
        rows = order.take(starts)
        beam_indices = hypotheses["beam"].take(rows)
        best = _select_best(beam_indices, scores, self._beam_width, self._config.beam_threshold)
        survivors: _Hypotheses = hypotheses.take(rows.take(best))
        survivors["score"], survivors["is_new"] = scores.take(best), is_new.take(best)
        return survivors


def _select_best(
    beam_indices: IdArray, scores: FloatArray, limit: int, threshold: float
) -> IdArray:
    """Return the indices of the `limit` best `scores` of each beam, by beam and then best first.

    A score must exceed `threshold` times the best one of its beam.
    """
    order = (beam_indices * float(_LOG_SCORE_RANGE) - np.log(scores)).argsort()
    beam_indices, scores = beam_indices.take(order), scores.take(order)
    starts = beam_indices.searchsorted(beam_indices)
    is_kept = (np.arange(len(order)) - starts < limit) & (scores > scores.take(starts) * threshold)
    return order.compress(is_kept)


def _find_run_starts(values: NDArray[np.uint64]) -> IdArray:
    is_start = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=is_start[1:])
    return is_start.nonzero()[0]


def _decode_keys(letters: NDArray[np.bytes_]) -> list[str]:
    return [letters_to_key(ids.decode().translate(_LETTER_BY_ID)) for ids in letters.tolist()]
