"""An n-gram of letters and messages, interpolated with the pack's models where the text is one.

The other models learn from news and encyclopedias, in which `kind re` continues as `really`. This
one knows `regards`, but little else, so its weight must be near zero in general text. The weight
comes from a hidden Markov model with two states, correspondence and general text:

    general text      P(token) = P_general, the pack's n-gram
    correspondence    P(token) = μ · P_correspondence + (1 - μ) · P_general

μ grows with the length of the history that this n-gram has stored. The forward algorithm over the
last few tokens gives P(correspondence), and the weight is that times μ. So `تحية طيبة` is enough
evidence by itself, and two words of a news item cancel it.

The model has its own word list, so it can propose words that the pack's vocabulary lacks.
`ishara.training.correspondence` estimates it.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, pairwise

import numpy as np

from ishara.engine.lexicon.batches import PrefixQuery, WordBatch
from ishara.engine.lexicon.tokenizer import (
    SENTENCE_END_TOKENS,
    SPECIAL_TOKENS,
    START_TOKEN,
    is_word,
)
from ishara.engine.lexicon.vocabulary import UNKNOWN_ID, find_prefix_range
from ishara.engine.models.base import History, LanguageModel, NextWordDistribution
from ishara.engine.models.ngram import KneserNey, NgramState
from ishara.engine.models.word_ngram import WordNgram
from ishara.engine.storage.tensors import Arrays, FloatArray, decode_strings

SENTENCE_TOKEN = "<sentence>"
RESERVED_TOKENS = (*SPECIAL_TOKENS, SENTENCE_TOKEN)
"""The first keys of the model's word list. The words follow, sorted."""

_CACHE_SIZE = 256  # token sequences
_MIN_PROBABILITY = 1e-12  # of a divisor


@dataclass(frozen=True)
class CorrespondenceConfig:
    """The probabilities and weights are rounded maximum-likelihood estimates.

    They were fitted in Arabic, Bengali and English at once, on held-out letters and general text.
    """

    start_probability: float = 0.8
    """P(correspondence) in an empty document. Raised from 0.36, so that openings are offered."""
    sentence_entry_probability: float = 0.015
    """P(general text → correspondence) between sentences, and the prior of a window."""
    entry_probability: float = 0.002
    """The same inside a sentence."""
    exit_probability: float = 0.02
    """P(correspondence → general text) at each token."""
    ngram_weights: tuple[float, ...] = (0.4, 0.45, 0.6, 0.6, 0.75)
    """μ, by the number of tokens of the history that match."""
    window_length: int = 8
    """The number of tokens that the forward algorithm reads. Untuned."""
    min_weight: float = 0.02
    """A lower weight is zero, so that most words of general text skip the interpolation."""
    proposal_count: int = 4
    """Words proposed for a prefix. Untuned."""


DEFAULT_CORRESPONDENCE_CONFIG = CorrespondenceConfig()


def mark_sentences(keys: Sequence[str]) -> Iterator[str]:
    """Insert `SENTENCE_TOKEN` before each sentence, so that a formula matches at any of them."""
    for key, next_key in pairwise([*keys, SENTENCE_TOKEN]):
        yield key
        if key in SENTENCE_END_TOKENS and next_key not in SENTENCE_END_TOKENS:
            yield SENTENCE_TOKEN


class CorrespondenceNgram:
    def __init__(
        self,
        arrays: Arrays,
        general_ngram: WordNgram,
        config: CorrespondenceConfig = DEFAULT_CORRESPONDENCE_CONFIG,
    ) -> None:
        self.config = config
        self.ngram = KneserNey(arrays)
        self.words = decode_strings(arrays["words"])
        self.ids = {key: word_id for word_id, key in enumerate(self.words)}
        self._capitalized_trigrams = frozenset(decode_strings(arrays["capitalized"]))
        self._general_ngram = general_ngram
        # Consecutive windows overlap, so each token is scored once.
        self._get_likelihood_ratio = lru_cache(_CACHE_SIZE)(self._compute_likelihood_ratio)
        self._get_state = lru_cache(_CACHE_SIZE)(self._compute_state)
        self._match_tail = lru_cache(_CACHE_SIZE)(self._run_forward_algorithm)

    def match_history(self, keys: Sequence[str]) -> tuple[NgramState, float]:
        """Return the n-gram's state after `keys`, and its interpolation weight."""
        return self._match_tail(tuple(keys[1 - self.ngram.order - self.config.window_length :]))

    def adjust_continuations(
        self, keys: Sequence[str], probabilities: dict[str, float]
    ) -> dict[str, float]:
        """Interpolate the `probabilities` of words after `keys` with this n-gram's best words."""
        _, previous_weight = self.match_history(keys[:-1])  # cached, and usually zero
        if not previous_weight:
            return probabilities
        state, weight = self.match_history(keys)
        adjusted = {key: (1 - weight) * value for key, value in probabilities.items()}
        for word_id, value in self.ngram.get_top_continuations(state, len(RESERVED_TOKENS)).items():
            key = self.words[word_id]
            adjusted[key] = adjusted.get(key, 0.0) + weight * value
        return adjusted

    def is_capitalized(self, keys: Sequence[str]) -> bool:
        """Whether letters capitalize the last of `keys` after the others: `Dear Sir or Madam`."""
        trigram = keys[-3:]
        if not SENTENCE_END_TOKENS.isdisjoint(trigram):
            trigram = list(mark_sentences(trigram))[-3:]
        return " ".join(trigram) in self._capitalized_trigrams

    def _run_forward_algorithm(self, tail: tuple[str, ...]) -> tuple[NgramState, float]:
        config, context_length = self.config, self.ngram.order - 1
        first_index = max(len(tail) - config.window_length, 1)
        is_start = tail[first_index - 1 : first_index] == (START_TOKEN,)
        probability = config.start_probability if is_start else config.sentence_entry_probability
        for index in range(first_index, len(tail)):
            key = tail[index]
            ratio = self._get_likelihood_ratio(tail[max(index - context_length, 0) : index + 1])
            probability = probability * ratio / (probability * ratio + 1 - probability)
            is_boundary = key in SENTENCE_END_TOKENS
            entry = config.sentence_entry_probability if is_boundary else config.entry_probability
            probability += (1 - probability) * entry - probability * config.exit_probability
        state = self._get_state(tail[-context_length:])
        weight = probability * self._get_ngram_weight(state)
        return state, weight if weight >= config.min_weight else 0.0

    def _get_ngram_weight(self, state: NgramState) -> float:
        weights = self.config.ngram_weights
        return weights[min(len(state), len(weights) - 1)]

    def _compute_state(self, keys: tuple[str, ...]) -> NgramState:
        return self.ngram.get_state(self._encode_context(keys))

    def _encode_context(self, keys: tuple[str, ...]) -> list[int]:
        return [self.ids.get(key, UNKNOWN_ID) for key in mark_sentences(keys)]

    def _compute_likelihood_ratio(self, keys: tuple[str, ...]) -> float:
        """Return P(last key | correspondence) / P(last key | general text), given the others."""
        context, key = keys[:-1], keys[-1]
        if not is_word(key):
            return 1.0
        state = self._get_state(context)
        weight = self._get_ngram_weight(state)
        if key not in self.ids:
            return 1 - weight
        probability = self.ngram.get_probability(self._encode_context(context), self.ids[key])
        general = self._general_ngram
        *general_context, general_id = (general.vocabulary.ids.get(k, UNKNOWN_ID) for k in keys)
        general_probability = general.ngram.get_probability(general_context, general_id)
        return 1 - weight + weight * probability / max(general_probability, _MIN_PROBABILITY)


@dataclass(frozen=True)
class CorrespondenceModel:
    """`base_model` interpolated with `correspondence`."""

    base_model: LanguageModel
    correspondence: CorrespondenceNgram

    def predict_next(self, history: History) -> NextWordDistribution:
        base_distribution = self.base_model.predict_next(history)
        state, weight = self.correspondence.match_history(history.keys)
        if not weight:
            return base_distribution
        return _InterpolatedDistribution(base_distribution, self.correspondence, state, weight)


@dataclass(frozen=True)
class _InterpolatedDistribution:
    base_distribution: NextWordDistribution
    correspondence: CorrespondenceNgram
    state: NgramState
    weight: float
    evidence_level = 1

    def get_probabilities(self, words: WordBatch) -> FloatArray:
        get_id = self.correspondence.ids.get
        ids = np.array([get_id(key, UNKNOWN_ID) for key in words.keys], np.intp)
        ngram_probabilities = self.correspondence.ngram.get_probabilities(self.state, ids)
        ngram_probabilities[ids == UNKNOWN_ID] = 0
        base_probabilities = self.base_distribution.get_probabilities(words)
        probabilities: FloatArray = (
            self.weight * ngram_probabilities + (1 - self.weight) * base_probabilities
        )
        return probabilities

    def propose_words(self, prefix: PrefixQuery) -> Iterable[str]:
        model = self.correspondence
        id_range = find_prefix_range(prefix.key, model.words, len(RESERVED_TOKENS))
        ids = model.ngram.find_continuations(self.state, [id_range], model.config.proposal_count)
        return chain(
            self.base_distribution.propose_words(prefix), map(model.words.__getitem__, ids)
        )
