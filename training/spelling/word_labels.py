"""Label each vocabulary word as listed, unlisted or misspelled. `word_priors` defines the format.

`recieve` is misspelled: the dictionary lacks it, the much more frequent `receive` is one cheap edit
away, and the two have similar context distributions. `lsc` is as close to `la`, but its contexts
differ. `alot` is misspelled because `a lot` is much more frequent.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ishara.engine.languages.confusion_rules import ConfusionRules
from ishara.engine.lexicon.tokenizer import SPECIAL_TOKENS
from ishara.engine.lexicon.vocabulary import UNKNOWN_ID, Vocabulary
from ishara.engine.spelling.config import DEFAULT_SPELLING_CONFIG
from ishara.engine.spelling.edit_search import EditDistanceIndex
from ishara.engine.spelling.error_model import ErrorModel, RuleCosts
from ishara.engine.spelling.word_priors import (
    MISSPELLED_LABEL,
    PENALTY_UNIT_NATS,
    UNLISTED_FLAG,
    is_name,
)
from ishara.training.data.corpus import Corpus
from ishara.training.progress import ProgressTracker
from ishara.training.spelling.context_similarity import compute_context_similarity
from ishara.training.spelling.hunspell import HunspellDictionary
from ishara.training.spelling.valid_forms import is_listed


@dataclass(frozen=True)
class LabelingConfig:
    """Untuned."""

    min_typo_length: int = 3
    """In letters."""
    min_log_prior_gap: float = 2.5
    """In nats. A correction must be this much more frequent than its misspelling."""
    max_excess_log_prior: float = 2.0
    """In nats. A typo may be this much more frequent than the error model predicts."""
    neighbor_count: int = 4
    """The number of corrections that are tried per word."""
    min_typo_similarity: float = 0.55
    """The context similarity to its correction above which a word is a typo."""
    max_distinct_similarity: float = 0.25
    """The context similarity below which it is a distinct word, and is labeled as listed."""
    min_distinct_count: int = 10
    """The occurrences that such a distinct word needs."""
    min_listed_count: int = 40
    """The occurrences that make a word listed in a build with no dictionary."""
    min_split_ratio: int = 10
    """A word is misspelled if its split into two words is this many times more frequent."""
    unproofread_weight: float = 0.03
    """The weight of a word's overall frequency as evidence, relative to its proofread frequency."""


_DEFAULT_CONFIG = LabelingConfig()


class WordLabeler:
    """Accumulates `labels`, one byte per vocabulary word. Every word starts as unlisted."""

    def __init__(
        self,
        corpus: Corpus,
        vocabulary: Vocabulary,
        confusions: ConfusionRules,
        config: LabelingConfig = _DEFAULT_CONFIG,
    ) -> None:
        """The first ids of `corpus` must be those of `vocabulary`."""
        self._corpus = corpus
        self._vocabulary = vocabulary
        self._confusions = confusions
        self._config = config
        self._counts = corpus.count_types()[: len(vocabulary)]
        self._is_frozen = np.arange(len(vocabulary)) < len(SPECIAL_TOKENS)
        self.labels = np.full(len(vocabulary), UNLISTED_FLAG, np.uint8)

    def assign_penalties(self, proofread_mask: NDArray[np.bool_]) -> None:
        """Penalize each word by the log ratio of its expected to its actual proofread count."""
        if not proofread_mask.any():
            return
        proofread_corpus = self._corpus.select_documents(proofread_mask)
        proofread_fraction = len(proofread_corpus.token_ids) / len(self._corpus.token_ids)
        expected_counts = self._counts * proofread_fraction
        proofread_counts = proofread_corpus.count_types()[: len(expected_counts)]
        smoothed_counts = proofread_counts + self._config.unproofread_weight * expected_counts
        penalties = np.log(np.maximum((expected_counts + 1) / (smoothed_counts + 1), 1))
        self.labels |= np.round(penalties / PENALTY_UNIT_NATS).astype(np.uint8)

    def label_listed_words(self, dictionary: HunspellDictionary) -> None:
        """Label the words of `dictionary` as listed or, if it is empty, the frequent words."""
        if dictionary:
            words = self._vocabulary.words
            mask = np.array([is_listed(key, dictionary, self._confusions) for key in words])
        else:
            mask = self._counts >= self._config.min_listed_count
        self._clear_unlisted_flags(np.flatnonzero(mask).tolist())

    def copy_labels(self, base_vocabulary: Vocabulary, base_labels: NDArray[np.uint8]) -> None:
        """Copy the labels of a base pack's words, and exclude them from misspelling detection."""
        for word_id, key in enumerate(self._vocabulary.words):
            if key in base_vocabulary.ids:
                self.labels[word_id] = base_labels[base_vocabulary.ids[key]]
                self._is_frozen[word_id] = True

    def label_typos(
        self, rules: RuleCosts, alphabet: str, progress: ProgressTracker
    ) -> list[tuple[str, str]]:
        """Label the typos of listed words, and return their (typed, intended) pairs."""
        config, words = self._config, self._vocabulary.words
        error_model = ErrorModel(rules, DEFAULT_SPELLING_CONFIG.error_model)
        edit_index = EditDistanceIndex(
            self._vocabulary, self._confusions, alphabet, DEFAULT_SPELLING_CONFIG.edit_search
        )
        suspect_ids, pairs = self._find_suspects(), []
        for done_count, word_id in enumerate(suspect_ids):
            progress.update_progress(done_count / len(suspect_ids))
            if correction_id := self._find_correction(word_id, edit_index, error_model):
                pairs.append((word_id, correction_id))

        typos = []
        similarities = compute_context_similarity(self._corpus, pairs).tolist()
        for (word_id, correction_id), similarity in zip(pairs, similarities, strict=True):
            is_frequent = self._counts[word_id] >= config.min_distinct_count
            if similarity > config.min_typo_similarity:
                self.labels[word_id] = MISSPELLED_LABEL
                typos.append((words[word_id], words[correction_id]))
            elif similarity < config.max_distinct_similarity and is_frequent:
                self._clear_unlisted_flags([word_id])
        return typos

    def label_joined_words(self) -> None:
        """Label the concatenations of two words that the corpus nearly always separates."""
        ids, token_ids = self._vocabulary.ids, self._corpus.token_ids
        type_count = len(self._corpus.types)
        splits = []  # (word id, bigram code)
        for word_id in self._find_suspects():
            key = self._vocabulary.words[word_id]
            for offset in range(1, len(key) - 1):
                left, right = key[:offset], key[offset:]
                is_split = left in ids and right in ids and left not in self._confusions.clitics
                if is_split and not self._can_be_variants(key, f"{left} {right}"):
                    splits.append((word_id, ids[left] * type_count + ids[right]))
        word_ids, queries = np.array(splits, np.int64).reshape(-1, 2).T
        bigrams = token_ids[:-1].astype(np.int64) * type_count + token_ids[1:]
        bigrams.sort()
        split_counts = bigrams.searchsorted(queries, "right") - bigrams.searchsorted(queries)
        is_misspelled = split_counts > self._config.min_split_ratio * self._counts[word_ids]
        self.labels[word_ids[is_misspelled]] = MISSPELLED_LABEL

    def label_known_misspellings(self, pairs: Iterable[tuple[str, str]]) -> None:
        """Label the (typed, intended) pairs that frequency confirms, and the pattern's matches."""
        ids, log_priors = self._vocabulary.ids, self._vocabulary.log_priors
        suspect_ids, min_gap = set(self._find_suspects()), self._config.min_log_prior_gap
        for typed, intended in pairs:
            word_id = ids.get(typed, UNKNOWN_ID)
            if (
                word_id in suspect_ids
                and intended in ids
                and log_priors[ids[intended]] > log_priors[word_id] + min_gap
            ):
                self.labels[word_id] = MISSPELLED_LABEL
        matches = filter(self._confusions.misspelling_pattern.fullmatch, self._vocabulary.words)
        self.labels[[ids[key] for key in matches]] = MISSPELLED_LABEL

    def _clear_unlisted_flags(self, word_ids: list[int]) -> None:
        self.labels[word_ids] &= UNLISTED_FLAG - 1

    def _find_suspects(self) -> list[int]:
        """Return the ids of the unlisted words that are neither frozen nor names."""
        word_ids = np.flatnonzero((self.labels >= UNLISTED_FLAG) & ~self._is_frozen).tolist()
        return [word_id for word_id in word_ids if not is_name(self._vocabulary, word_id)]

    def _can_be_variants(self, suspect: str, correction: str) -> bool:
        if self._confusions.has_complete_dictionary:  # it would list an accepted variant
            return False
        standardize = self._confusions.standardize_spelling
        return standardize(suspect) == standardize(correction)

    def _find_correction(
        self, word_id: int, edit_index: EditDistanceIndex, error_model: ErrorModel
    ) -> int | None:
        """Return the listed word whose typos best explain the frequency of `word_id`, if any."""
        config, vocabulary = self._config, self._vocabulary
        key, log_prior = vocabulary.words[word_id], vocabulary.log_priors.item(word_id)
        if len(key) < config.min_typo_length:
            return None
        corrections = []
        min_score = log_prior - config.max_excess_log_prior
        for neighbor in edit_index.find_neighbors(key, min_score, config.neighbor_count):
            neighbor_id = vocabulary.ids[neighbor]
            neighbor_log_prior = vocabulary.log_priors.item(neighbor_id)
            is_more_frequent = neighbor_log_prior > log_prior + config.min_log_prior_gap
            if self.labels[neighbor_id] < UNLISTED_FLAG and is_more_frequent:
                excess = log_prior - neighbor_log_prior + error_model.get_cost(neighbor, key)
                if excess < config.max_excess_log_prior and not self._can_be_variants(
                    key, neighbor
                ):
                    corrections.append((excess, neighbor_id))
        return min(corrections)[1] if corrections else None
