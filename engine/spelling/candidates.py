"""Generate and score the candidates for one typed word, without context.

`لاتعرف` may stand for itself, for `لا تعرف` or for `لتعرف`. Fixes come from the language's
confusion rules, splits into two words, the edit-distance search and homophone groups. Start
reading at `CorrectionGenerator._generate_candidates`.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA

from ishara.engine.languages.confusion_rules import WORD_END, WORD_START, RankingWeights
from ishara.engine.languages.registry import get_confusion_rules
from ishara.engine.lexicon.lexicon import Lexicon
from ishara.engine.lexicon.vocabulary import RARE_STEM_ID
from ishara.engine.spelling.config import SpellingConfig
from ishara.engine.spelling.edit_search import EditDistanceIndex
from ishara.engine.spelling.error_model import ErrorModel, RuleCosts, decode_rules
from ishara.engine.spelling.sound_model import SOUND_TENSOR_NAMES, SoundModel
from ishara.engine.spelling.word_priors import WordPriorModel
from ishara.engine.storage.tensors import Arrays, IdArray


class Candidate(NamedTuple):
    text: str
    """One key, or two separated by a space."""
    cost: float
    """-log P(typed | text) plus penalties, or the negated margin of the typed word. In nats."""
    log_prior: float
    is_fix: bool = True
    """False for the typed word and its accepted variants."""
    token_count: int = 1
    """The number of typed tokens that it replaces: 2 if it joins this word and the next."""

    @property
    def score(self) -> float:
        return self.log_prior - self.cost

    def add_cost(self, cost: float) -> Candidate:
        return Candidate(self.text, self.cost + cost, self.log_prior, self.is_fix, self.token_count)


def get_best_candidate(candidates: Iterable[Candidate]) -> Candidate:
    return max(candidates, key=lambda candidate: candidate.score)


class CorrectionGenerator:
    def __init__(self, arrays: Arrays, lexicon: Lexicon, config: SpellingConfig) -> None:
        self._arrays = arrays
        self._spelling_config = config
        self._config = config.candidates
        self._vocabulary = lexicon.vocabulary
        self._user_rules: RuleCosts = {}
        self.lexicon = lexicon
        self.has_dictionary = bool(arrays["well_formed"].any())
        self.confusions = get_confusion_rules(lexicon.language, has_dictionary=self.has_dictionary)
        self._has_sounds = arrays.keys() >= SOUND_TENSOR_NAMES
        is_complete = self._has_sounds or not self.confusions.sound_spellings
        self.ranking_weights = self.confusions.ranking_weights if is_complete else RankingWeights()
        self.priors = WordPriorModel(arrays, lexicon, self.confusions, config.priors)
        self.get_candidates = lru_cache(maxsize=1 << 12)(self._generate_candidates)
        self.get_rule_candidates = lru_cache(maxsize=1 << 12)(self._generate_rule_candidates)
        self._get_split_parts = lru_cache(maxsize=1 << 12)(self._generate_split_parts)
        self._get_stem_id = lru_cache(maxsize=1 << 7)(self._find_stem_id)
        self._standardize_spelling = lru_cache(maxsize=1 << 12)(
            self.confusions.standardize_spelling
        )

    @cached_property
    def error_model(self) -> ErrorModel:
        return ErrorModel(self.pack_rules | self._user_rules, self._spelling_config.error_model)

    @cached_property
    def pack_rules(self) -> RuleCosts:
        return decode_rules(self._arrays)

    @cached_property
    def edit_index(self) -> EditDistanceIndex:
        config = self._spelling_config.edit_search
        return EditDistanceIndex(self._vocabulary, self.confusions, self.priors.alphabet, config)

    @cached_property
    def sound_model(self) -> SoundModel | None:
        return SoundModel(self._arrays) if self._has_sounds else None

    @cached_property
    def homophones(self) -> dict[str, list[str]]:
        """The vocabulary words in the homophone groups of each word, including itself."""
        homophones: dict[str, list[str]] = defaultdict(list)
        for group in self.confusions.homophones.split():
            words = group.split("/")
            known_words = [word for word in words if word in self._vocabulary.ids]
            for word in words:
                homophones[word] += known_words
        return dict(homophones)

    def set_user_rules(self, rules: RuleCosts) -> None:
        """Override the costs of `pack_rules`. A change replaces `error_model`."""
        if rules != self._user_rules:
            self._user_rules = dict(rules)
            vars(self).pop("error_model", None)
            self.get_candidates.cache_clear()
            self.get_rule_candidates.cache_clear()

    def are_variants(self, text: str, other_text: str) -> bool:
        """Return whether the two are accepted spellings of one word: `colour` and `color`."""
        return self._standardize_spelling(text) == self._standardize_spelling(other_text)

    def is_trusted(self, key: str) -> bool:
        """Return whether the dictionary has `key`, and proofread text does not avoid it."""
        prior = self.priors.get_prior(key)
        return prior.is_listed and prior.fix_penalty < self._config.max_trusted_penalty

    def have_same_stem(self, key: str, other_key: str) -> bool:
        return self._get_stem_id(key) == self._get_stem_id(other_key) != RARE_STEM_ID

    def invert_confusion_rules(self, typed: str) -> Iterator[str]:
        """Yield each string, word or not, that one confusion rule turns into `typed`."""
        padded = WORD_START + typed + WORD_END
        for substring, replacements in self._inverse_rules.items():
            offset = padded.find(substring)
            while offset >= 0:
                for replacement in replacements:
                    yield (padded[:offset] + replacement + padded[offset + len(substring) :])[1:-1]
                offset = padded.find(substring, offset + 1)

    def get_error_cost(self, intended: str, typed: str) -> float:
        """Return the error model's cost, plus penalties for the edits that it underestimates."""
        config = self._config
        cost = self.error_model.get_cost(intended, typed)
        if cost <= config.unusual_edit_cost:
            return cost
        if " " in intended:
            is_listed = self.priors.get_prior(typed).is_listed
            return math.inf if is_listed else cost + config.split_penalty
        if self.have_same_stem(intended, typed):
            cost += config.same_stem_penalty
        get_sound_ids = self.edit_index.get_sound_ids
        if get_sound_ids(intended[0]) != get_sound_ids(typed[0]):
            cost += config.first_letter_penalty
        inserted_sounds = get_sound_ids(typed) - get_sound_ids(intended)
        return cost + config.inserted_sound_penalty * len(inserted_sounds)

    def create_fix(self, text: str, cost: float = 0.0) -> Candidate:
        """Return `text` as a fix, with the priors of its words and `cost` plus their penalties."""
        bonus = self._config.collocation_bonus
        log_prior = -bonus  # the first word gets no bonus
        for prior in map(self.priors.get_prior, text.split(" ")):
            log_prior += prior.log_prior + bonus
            cost += prior.fix_penalty
        return Candidate(text, cost, log_prior)

    def _generate_candidates(self, typed: str) -> list[Candidate]:
        """Return `typed` unless it is a known misspelling, its variants, then its best fixes."""
        fixes = self._search_fixes(typed)
        if fixes and self.sound_model and not self.is_trusted(typed):
            fixes |= self._extend_best_fix(typed, fixes)
        return self._select_candidates(typed, fixes)

    def _generate_rule_candidates(self, typed: str) -> list[Candidate]:
        """Like `_generate_candidates`, but with only the confusion rules and the homophones."""
        prior = self.priors.get_prior(typed)
        min_score = prior.log_prior + prior.margin - self._config.rule_beam_width
        fixes = self._score_fixes(typed, self._generate_rule_fixes(typed), min_score)
        return self._select_candidates(typed, fixes)

    def _select_candidates(
        self, typed: str, fixes_by_text: dict[str, Candidate]
    ) -> list[Candidate]:
        for text in self.homophones.get(typed, ()):
            fixes_by_text[text] = self.create_fix(text, self._config.homophone_cost)
        fixes_by_text.pop(typed, None)
        fixes = sorted(fixes_by_text.values(), key=lambda fix: -fix.score)

        prior = self.priors.get_prior(typed)
        original = Candidate(typed, -prior.margin, prior.log_prior, is_fix=False)
        candidates = [original] if original.cost < math.inf else []
        can_be_variant = prior.is_listed or not self.confusions.has_complete_dictionary
        for fix in fixes[: self._config.max_fix_count]:
            if can_be_variant and self.are_variants(fix.text, typed):
                margin = self.confusions.thresholds.dictionary_word
                candidates.append(fix._replace(cost=-margin, is_fix=False))
            elif fix.cost < math.inf:
                candidates.append(fix)
        return sorted(candidates, key=lambda candidate: candidate.is_fix)

    def _search_fixes(self, typed: str) -> dict[str, Candidate]:
        """Try the cheap sources first, so that their scores narrow the edit-distance search."""
        config, prior = self._config, self.priors.get_prior(typed)
        is_trusted = self.is_trusted(typed)
        widening = self.ranking_weights.search_widening
        trusted_beam_width = self.ranking_weights.trusted_beam_width
        beam_width = trusted_beam_width if is_trusted else config.untrusted_beam_width + widening
        min_score = max(prior.log_prior + prior.margin - beam_width, config.min_score)

        texts = [*self._generate_rule_fixes(typed), *self._generate_splits(typed)]
        fixes = self._score_fixes(typed, texts, min_score)
        if fixes and not is_trusted:  # the word may have a second error
            spellings = self.invert_confusion_rules(get_best_candidate(fixes.values()).text)
            texts = [text for text in spellings if text in self._vocabulary.ids]
            fixes |= self._score_fixes(typed, texts, min_score)

        min_score += config.neighbor_beam_reduction
        best_score = max((fix.score for fix in fixes.values()), default=-math.inf)
        min_score = max(min_score, best_score - config.beam_width - widening)
        limit = config.trusted_neighbor_count if is_trusted else config.neighbor_count
        matches = self.edit_index.match_keys(typed, min_score)
        neighbors = self.edit_index.select_neighbors(typed, matches, min_score, limit)
        soundalikes = self._find_soundalikes(typed, matches.word_ids, min_score)
        neighbors += (
            text for text in soundalikes if OSA.distance(text, typed) <= config.max_slip_count
        )
        texts = [text for text in dict.fromkeys(neighbors) if text not in fixes]
        fixes |= self._score_fixes(typed, texts, min_score)
        for text, cost in soundalikes.items():
            fix = self.create_fix(text, cost)
            if other := fixes.get(text):  # either channel may explain the error
                fix = fix._replace(cost=-float(np.logaddexp(-fix.cost, -other.cost)))
            fixes[text] = fix
        return fixes

    def _extend_best_fix(self, typed: str, fixes: dict[str, Candidate]) -> dict[str, Candidate]:
        """Apply the confusion rules to the best of `fixes`: `wosh` → `wash` → `washed`.

        Neither the error model nor the sound model alone explains such a pair of errors.
        """
        best_fix = get_best_candidate(fixes.values())
        if " " in best_fix.text or best_fix.cost == math.inf:
            return {}
        base_cost, extensions = best_fix.cost - self._config.second_error_bonus, {}
        for text in self._generate_rule_fixes(best_fix.text):
            if text not in (typed, best_fix.text):
                fix = self.create_fix(
                    text, base_cost + self.error_model.get_cost(text, best_fix.text)
                )
                if text not in fixes or fix.score > fixes[text].score:
                    extensions[text] = fix
        return extensions

    def _score_fixes(
        self, typed: str, texts: Iterable[str], min_score: float
    ) -> dict[str, Candidate]:
        fixes = {}
        for text in texts:
            fix = self.create_fix(text)
            if fix.score > min_score and text != typed:  # prune before the slow error model
                fix = fix.add_cost(self.get_error_cost(text, typed))
                if fix.score > min_score:
                    fixes[text] = fix
        return fixes

    def _find_soundalikes(
        self, typed: str, word_ids: IdArray, min_score: float
    ) -> dict[str, float]:
        """Return the best of `word_ids`, each with the cost of spelling it by ear as `typed`."""
        if self.sound_model is None:
            return {}
        config, vocabulary = self._config, self._vocabulary
        costs = config.sound_cost + self.sound_model.get_costs(word_ids, typed)
        scores = vocabulary.log_priors.take(word_ids) - costs
        return {
            vocabulary.words[word_ids.item(index)]: costs.item(index)
            for index in np.argsort(-scores, kind="stable")[: config.soundalike_count].tolist()
            if scores.item(index) > min_score
        }

    def _generate_rule_fixes(self, typed: str) -> Iterator[str]:
        ids, corrections = self._vocabulary.ids, self._vocabulary.corrections
        for text in self.invert_confusion_rules(typed):
            if text in ids or (
                typed not in ids
                and self.priors.is_valid_form(text)
                and self._get_stem_id(text) != RARE_STEM_ID
            ):
                yield text
        if typed in corrections:
            yield corrections[typed]

    def _generate_splits(self, typed: str) -> Iterator[str]:
        ids, corrections = self._vocabulary.ids, self._vocabulary.corrections
        for offset in range(1, len(typed)):
            left, right = typed[:offset], typed[offset:]
            if (left in ids or left in corrections) and (right in ids or right in corrections):
                pairs = product(self._get_split_parts(left), self._get_split_parts(right))
                yield from map(" ".join, pairs)

    def _generate_split_parts(self, key: str) -> list[str]:
        """Return `key`, and any much more frequent word that a confusion rule turns into it."""
        vocabulary, get_prior = self._vocabulary, self.priors.get_prior
        key = vocabulary.corrections.get(key, key)
        log_prior, min_log_priors = get_prior(key).log_prior, self._config.min_short_part_log_priors
        is_too_rare = len(key) <= len(min_log_priors) and log_prior < min_log_priors[len(key) - 1]
        if is_too_rare or key in self.confusions.clitics:
            return []
        threshold = log_prior + self._config.min_part_gain
        words = (text for text in self.invert_confusion_rules(key) if text in vocabulary.ids)
        return [key, *(word for word in words if get_prior(word).log_prior > threshold)]

    def _find_stem_id(self, key: str) -> int:
        word_id = self._vocabulary.ids.get(key)
        if word_id is None:
            return int(self.lexicon.encode_words([key]).morph_ids[0, 1])
        return int(self._vocabulary.morph_ids.item(word_id, 1))

    @cached_property
    def _inverse_rules(self) -> dict[str, list[str]]:
        """The intended substrings of each typed substring, for the frequent confusion rules."""
        inverse_rules = defaultdict(list)
        for intended, typed, probability in self.confusions.generate_rules(self.priors.alphabet):
            if probability >= self._config.min_rule_probability and typed and " " not in intended:
                inverse_rules[typed].append(intended)
        return inverse_rules
