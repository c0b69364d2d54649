"""The context-free evidence for a spelling: its log prior, and the margin that a fix must exceed.

A vocabulary word has a label from the build. Any other word gets its prior from the morph model and
a letter n-gram, and a wider margin if it is a valid form, such as `وبمدرستهن` or `fossilising`.
"""

import math
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from ishara.engine.languages.confusion_rules import ConfusionRules
from ishara.engine.lexicon.lexicon import Lexicon
from ishara.engine.lexicon.tokenizer import SPECIAL_TOKENS
from ishara.engine.lexicon.vocabulary import RARE_STEM_ID, UNKNOWN_ID, Vocabulary
from ishara.engine.models.ngram import KneserNey
from ishara.engine.spelling.bloom_filter import BloomFilter
from ishara.engine.spelling.config import WordPriorConfig
from ishara.engine.storage.tensors import Arrays, decode_strings

# A word's label is one byte. The high bit is set if no dictionary has the word. The low seven bits
# hold its penalty for being rarer in proofread text than in all text.
UNLISTED_FLAG = 128
MISSPELLED_LABEL = 255
PENALTY_UNIT_NATS = 0.1

LETTER_MODEL_PREFIX = "letters."
BOUNDARY_ID, UNKNOWN_LETTER_ID, FIRST_LETTER_ID = range(3)  # token ids of the letter n-gram

_MIN_NAME_FORM_FRACTION = 0.7
_MIN_BASE_LENGTH = 3


class WordPrior(NamedTuple):
    log_prior: float
    margin: float
    """The score, in nats, by which a fix must exceed this word when it is the typed word."""
    fix_penalty: float
    """The extra cost, in nats, of this word as a fix."""
    is_listed: bool = False
    """Whether the dictionary has the word."""
    is_implausible: bool = False
    """Whether the word is flagged even if it has no fix."""


def is_name(vocabulary: Vocabulary, word_id: int) -> bool:
    """Return whether the word is usually capitalized. `I` and `I'm` are not names."""
    form, fraction, _ = vocabulary.get_surface_form(word_id)
    return form[:1].isupper() and form[1:2].isalpha() and fraction > _MIN_NAME_FORM_FRACTION


class WordPriorModel:
    def __init__(
        self, arrays: Arrays, lexicon: Lexicon, confusions: ConfusionRules, config: WordPriorConfig
    ) -> None:
        self._arrays = arrays
        self._lexicon = lexicon
        self._vocabulary = lexicon.vocabulary
        self._confusions = confusions
        self._config = config
        self._labels = arrays["marks"].data
        self.dictionary_forms = BloomFilter(arrays["well_formed"])
        self.alphabet = "".join(decode_strings(arrays["alphabet"]))
        self._letter_ids = {
            letter: letter_id for letter_id, letter in enumerate(self.alphabet, FIRST_LETTER_ID)
        }
        self.get_prior = lru_cache(maxsize=1 << 12)(self._compute_prior)

    def is_known_misspelling(self, key: str) -> bool:
        """Return whether the build or the language's pattern identifies `key` as a misspelling."""
        word_id = self._vocabulary.ids.get(key)
        if word_id is not None:
            return self._labels[word_id] == MISSPELLED_LABEL
        return (
            key in self._vocabulary.corrections
            or key in self._oov_misspellings
            or bool(self._confusions.misspelling_pattern.fullmatch(key))
        )

    def is_valid_form(self, key: str) -> bool:
        """Return whether an out-of-vocabulary key is a dictionary form, affixed or compounded."""
        if key in self.dictionary_forms:
            return True
        return self._find_base_id(key) is not None or self._is_compound(key)

    @cached_property
    def _oov_misspellings(self) -> frozenset[str]:
        return frozenset(decode_strings(self._arrays["misspelt"]))

    @cached_property
    def _min_log_prior(self) -> float:
        return float(self._vocabulary.log_priors[len(SPECIAL_TOKENS) :].min())

    @cached_property
    def _letter_model(self) -> KneserNey:
        arrays = {
            name.removeprefix(LETTER_MODEL_PREFIX): array
            for name, array in self._arrays.items()
            if name.startswith(LETTER_MODEL_PREFIX)
        }
        return KneserNey(arrays)

    def _compute_prior(self, key: str) -> WordPrior:
        if self.is_known_misspelling(key):
            return WordPrior(self._min_log_prior, margin=-math.inf, fix_penalty=math.inf)
        word_id = self._vocabulary.ids.get(key)
        if word_id is None:
            return self._compute_oov_prior(key)
        thresholds = self._confusions.thresholds
        log_prior, label = self._vocabulary.log_priors.item(word_id), self._labels[word_id]
        penalty = label % UNLISTED_FLAG * PENALTY_UNIT_NATS
        if label < UNLISTED_FLAG:
            penalty *= thresholds.proofreading_weight
            margin = thresholds.dictionary_word - penalty
            return WordPrior(log_prior, margin, penalty, is_listed=True)
        margin = thresholds.corpus_word - penalty
        return WordPrior(log_prior, margin, self._config.unlisted_fix_penalty + penalty)

    def _compute_oov_prior(self, key: str) -> WordPrior:
        config, thresholds = self._config, self._confusions.thresholds
        log_priors = self._vocabulary.log_priors
        batch = self._lexicon.encode_words([key])
        letter_score = self._score_letters(key)
        letter_log_prior = letter_score + log_priors.item(UNKNOWN_ID)
        morph_log_prior = batch.log_priors.item()
        log_prior = float(np.logaddexp(letter_log_prior, morph_log_prior)) - math.log(2)
        if (base_id := self._find_base_id(key)) is not None:
            # The form is out of vocabulary, so shrink its estimate toward the rarest word's.
            affixed = log_priors.item(base_id) - config.affix_penalty
            log_prior = max(log_prior, min(affixed, (affixed + self._min_log_prior) / 2))

        if self.is_valid_form(key):
            penalty = config.unlisted_fix_penalty
            return WordPrior(log_prior, thresholds.valid_form, penalty, is_listed=True)
        prior = WordPrior(log_prior, thresholds.unknown_word, config.unknown_fix_penalty)
        if self._confusions.has_complete_dictionary:
            return prior._replace(is_implausible=True)
        if morph_log_prior > letter_log_prior and batch.morph_ids.item(1) != RARE_STEM_ID:
            return prior._replace(margin=(thresholds.unknown_word + thresholds.valid_form) / 2)
        max_cost = thresholds.max_letter_cost * (len(key) + 1)
        return prior._replace(is_implausible=-letter_score > max_cost)

    def _score_letters(self, key: str) -> float:
        """Return the log probability of the letters of `key` and of the word's end."""
        letter_ids = [self._letter_ids.get(letter, UNKNOWN_LETTER_ID) for letter in key]
        sequence = np.array([BOUNDARY_ID, *letter_ids, BOUNDARY_ID])
        return float(np.log(self._letter_model.score_sequence(sequence)[1:]).sum())

    def _is_compound(self, key: str) -> bool:
        ids, min_length = self._vocabulary.ids, self._config.min_compound_part_length
        return self._confusions.allows_compounds and any(
            key[:offset] in ids and key[offset:] in ids
            for offset in range(min_length, len(key) - min_length + 1)
        )

    def _find_base_id(self, key: str) -> int | None:
        """Return the id of a listed word that a conjunction or regular ending turns into `key`."""
        vocabulary, conjunctions = self._vocabulary, self._confusions.conjunctions
        bases = self._confusions.strip_regular_endings(key, _MIN_BASE_LENGTH)
        if key[:1] in conjunctions and key[1:] in vocabulary.ids:
            prefix = vocabulary.prefixes[vocabulary.morph_ids.item(vocabulary.ids[key[1:]], 0)]
            if prefix[:1] not in conjunctions:  # a word takes at most one conjunction
                bases.append(key[1:])
        base_ids = filter(None, map(vocabulary.ids.get, bases))
        listed_ids = (base_id for base_id in base_ids if self._labels[base_id] < UNLISTED_FLAG)
        return next(listed_ids, None)
