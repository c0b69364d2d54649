"""Out-of-vocabulary words that are a known word and an ending: `সংবিধান + ভিত্তিক`, `Okonkwo + 's`.

    P(word) = Σ P(base) · P(ending | the base's tail, which is its last two letters)

The morph model needs a listed stem and grammatical affixes. Here the base is any word of the
vocabulary or of the document, and an ending is any string that a rare word of the training corpus
appends to another word. `ishara.training.lexicon.derivations` counts the endings.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from heapq import nlargest
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ishara.engine.lexicon.batches import PrefixQuery, WordBatch
from ishara.engine.lexicon.lexicon import Lexicon
from ishara.engine.lexicon.morph_model import COST_UNIT_NATS
from ishara.engine.lexicon.tokenizer import is_word
from ishara.engine.lexicon.vocabulary import UNKNOWN_ID, find_prefix_range
from ishara.engine.models.base import History
from ishara.engine.storage.tensors import Arrays, FloatArray, decode_strings
from ishara.engine.text.incremental import IncrementalCounter

MIN_BASE_LENGTH = 3  # letters
BASE_TAIL_LENGTH = 2  # letters


@dataclass(frozen=True)
class DerivationConfig:
    """The smoothing and search limits of the derivation model. All are untuned."""

    ending_count: int = 6
    """Endings that are tried for each base."""
    min_ending_probability: float = 2e-3
    """A rarer ending usually makes a non-word, so it needs two typed letters."""
    document_weight: float = 0.3
    """The interpolation weight of the document in P(base). The vocabulary has the rest."""
    prior_count: int = 4
    """Words added to the document's count of rare words, which discounts a short document."""
    min_removable_probability: float = 0.01
    """An ending this probable is stripped from a word of the document, to give a further base."""


_CONFIG = DerivationConfig()


def get_frequency_band(log_priors: FloatArray) -> NDArray[np.intp]:
    """Bin `log_priors` in bands of one nat. The words of a band are equally probable as bases."""
    return (-log_priors).astype(np.intp)


class EndingModel:
    """P(ending | tail of the base), and P(base) for the words of the vocabulary."""

    def __init__(self, arrays: Arrays) -> None:
        self._endings = decode_strings(arrays["endings"])  # sorted
        self._columns = {ending: column for column, ending in enumerate(self._endings)}
        self._rows = {tail: row for row, tail in enumerate(decode_strings(arrays["tails"]))}
        self._costs = arrays["costs"]  # (tails + 1, endings); the last row is for any other tail
        self._codebook: list[float] = np.exp(-COST_UNIT_NATS * np.arange(256)).tolist()
        self.base_probabilities: list[float] = arrays["bases"].tolist()
        """P(base) for one word of each frequency band."""
        self.get_top_endings = lru_cache(maxsize=512)(self._find_top_endings)

    def find_bases(self, key: str) -> Iterator[tuple[str, float]]:
        """Yield each possible base of `key`, with the probability of the remaining ending."""
        for offset in range(MIN_BASE_LENGTH, len(key)):
            if (column := self._columns.get(key[offset:])) is not None:
                row = self._rows.get(key[offset - BASE_TAIL_LENGTH : offset], -1)
                yield key[:offset], self._codebook[self._costs.item(row, column)]

    def _find_top_endings(self, tail: str, partial_ending: str) -> list[tuple[str, float]]:
        start, end = find_prefix_range(partial_ending, self._endings)
        if partial_ending in self._columns:  # it would add nothing to the typed text
            start += 1
        costs = self._costs[self._rows.get(tail, -1), start:end]
        threshold = 0.0 if len(partial_ending) > 1 else _CONFIG.min_ending_probability
        return [
            (self._endings[start + index], probability)
            for index in costs.argsort(kind="stable")[: _CONFIG.ending_count].tolist()
            if (probability := self._codebook[costs.item(index)]) >= threshold
        ]


class _Occurrence(NamedTuple):
    """A word of the document, and its fractional count as an occurrence of one base."""

    key: str
    weight: float


class DerivationModel(IncrementalCounter[str]):
    """The model and its distribution. The rare words of the history are the most probable bases."""

    evidence_level = 1

    def __init__(self, ending_model: EndingModel, lexicon: Lexicon) -> None:
        self._ending_model = ending_model
        self._lexicon, self._vocabulary = lexicon, lexicon.vocabulary
        super().__init__()

    def predict_next(self, history: History) -> DerivationModel:
        self.update_items(history.keys)
        return self

    def get_probabilities(self, words: WordBatch) -> FloatArray:
        probabilities = np.zeros(len(words.keys))
        for index in (words.ids == UNKNOWN_ID).nonzero()[0].tolist():
            key = words.keys[index]
            derived_probability = sum(
                self._get_base_probability(base) * ending_probability
                for base, ending_probability in self._ending_model.find_bases(key)
            )
            probabilities[index] = derived_probability + self._get_document_probability(key)
        return probabilities

    def propose_words(self, prefix: PrefixQuery) -> Iterable[str]:
        """Propose nothing: `generate_oov_words` is the fallback when known words are improbable."""
        return ()

    def generate_oov_words(
        self, typed_key: str, limit: int, is_suggestible: Callable[[str], bool]
    ) -> list[str]:
        """Return the `limit` most probable out-of-vocabulary completions of `typed_key`.

        None is derived from a word that `is_suggestible` rejects, such as a typo or a password.
        """
        occurrences = self._occurrences.get(typed_key[:MIN_BASE_LENGTH], {})
        bases = {base for base in occurrences if base.startswith(typed_key)}
        bases |= {typed_key[:end] for end in range(MIN_BASE_LENGTH, len(typed_key) + 1)}
        probabilities: dict[str, float] = defaultdict(float)
        for base in sorted(bases):
            base_probability = self._get_base_probability(base)
            if not base_probability:
                continue
            source_keys = {base, *(occurrence.key for occurrence in occurrences.get(base, ()))}
            if all(map(is_suggestible, source_keys)):
                is_completion = len(base) > len(typed_key)
                probabilities[base] += self._get_document_probability(base) * is_completion
                for ending, probability in self._get_valid_endings(base, typed_key[len(base) :]):
                    probabilities[base + ending] += base_probability * probability
        known_ids = self._vocabulary.ids
        words = [word for word in probabilities if probabilities[word] and word not in known_ids]
        return nlargest(limit, words, key=probabilities.__getitem__)

    def _get_valid_endings(self, base: str, partial_ending: str) -> list[tuple[str, float]]:
        """Filter the top endings by grammar: no pronoun follows an Arabic word that has `ال`."""
        prefix, _, suffix = self._lexicon.segment_word(base)
        endings = self._ending_model.get_top_endings(base[-BASE_TAIL_LENGTH:], partial_ending)
        return [
            (ending, probability)
            for ending, probability in endings
            if self._lexicon.language.are_affixes_compatible(prefix, suffix + ending)
        ]

    def _get_base_probability(self, base: str) -> float:
        probability = self._get_document_probability(base)
        if (word_id := self._vocabulary.ids.get(base)) is not None:
            band = get_frequency_band(self._vocabulary.log_priors[word_id])
            probability += (1 - _CONFIG.document_weight) * self._ending_model.base_probabilities[
                band
            ]
        return probability

    def _get_document_probability(self, base: str) -> float:
        """Return the document's term of P(base), including its interpolation weight."""
        occurrences = self._occurrences.get(base[:MIN_BASE_LENGTH], {}).get(base, ())
        count = sum(occurrence.weight for occurrence in occurrences)
        return _CONFIG.document_weight * count / (self._total_count + _CONFIG.prior_count)

    def _reset_counts(self) -> None:
        # By the first `MIN_BASE_LENGTH` letters, and then by base.
        self._occurrences: dict[str, dict[str, list[_Occurrence]]] = {}
        self._total_count = 0

    def _count_last_item(self, delta: int) -> None:
        key = self.items[-1]
        # The vocabulary already has the derived forms of frequent words.
        first_rare_id = self._vocabulary.frequent_word_count
        is_rare = self._vocabulary.ids.get(key, first_rare_id) >= first_rare_id
        if not (is_rare and is_word(key) and len(key) >= MIN_BASE_LENGTH):
            return
        self._total_count += delta
        occurrences = self._occurrences.setdefault(key[:MIN_BASE_LENGTH], {})
        for base, weight in [(key, 1.0), *self._ending_model.find_bases(key)]:
            if weight < _CONFIG.min_removable_probability:
                continue
            if delta > 0:
                occurrences.setdefault(base, []).append(_Occurrence(key, weight))
            elif len(occurrences[base]) > 1:
                occurrences[base].pop()
            else:
                del occurrences[base]
