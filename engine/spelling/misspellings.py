"""Distinguish the user's recurring misspellings from their names and terms.

Frequency cannot: a user who writes `nesesary` writes it every time. So the word competes, without
context, with its corrections. `nesesary` loses to `necessary` and `بسيطه` to `بسيطة`, however often
they are used. `Zarvik` and `الخنفشاري` are close to no word, and are learned. Start reading at
`MisspellingDetector.is_misspelling`.
"""

import math
from collections.abc import Callable, Container
from functools import lru_cache

from ishara.engine.personalization.casing import Casing, get_casing
from ishara.engine.personalization.user_model import UserModel
from ishara.engine.profile.records import Ngram
from ishara.engine.spelling.candidates import Candidate, CorrectionGenerator
from ishara.engine.spelling.config import MisspellingConfig
from ishara.engine.spelling.word_priors import is_name


class MisspellingDetector:
    def __init__(
        self, generator: CorrectionGenerator, user_model: UserModel, config: MisspellingConfig
    ) -> None:
        self._generator = generator
        self._user_model = user_model
        self._config = config
        self._priors = generator.priors
        self._confusions = generator.confusions
        self._vocabulary = generator.lexicon.vocabulary
        self._has_likelier_correction = lru_cache(maxsize=1 << 12)(self._compare_corrections)

    def is_misspelling(self, key: str, casing: Casing = Casing.PLAIN) -> bool:
        """Return whether `key` is wrong however often it is used. An added word never is.

        `casing` describes the current occurrence. The profile's casing applies if it is stronger.
        """
        if self._user_model.is_frequent(key) or self._user_model.is_added(key):
            return False
        return self._has_likelier_correction(key, max(casing, self._user_model.get_casing(key)))

    def is_accepted(self, key: str) -> bool:
        """Return whether `key` is a word of the user's that is exempt from the spelling check."""
        if not self._user_model.is_user_word(key):
            return False
        if key in self._generator.homophones:  # only the context can decide
            return self._user_model.is_added(key)
        return not self.is_misspelling(key)

    def is_copied_misspelling(
        self, key: str, document_keys: Container[str], get_form: Callable[[str], str | None]
    ) -> bool:
        """Return whether `key` repeats a misspelling from the document or the profile.

        An inflected form of one counts too. `get_form` returns how a key was last written inside a
        sentence, or None if it has only occurred at the start of one.
        """
        if self._user_model.is_frequent(key):
            return False
        bases = [key]
        if key not in self._vocabulary.ids:
            bases += self._confusions.strip_regular_endings(key, min_length=1)
        for base in bases:
            if base in document_keys or self._user_model.counts.get_count(Ngram("", base)):
                form = get_form(base)
                casing = get_casing(form or base.capitalize(), opens_sentence=not form)
                return self.is_misspelling(base, casing)
        return False

    def _compare_corrections(self, key: str, casing: Casing) -> bool:
        if self._priors.is_known_misspelling(key):
            return True
        prior = self._priors.get_prior(key)
        if prior.is_listed and self._generator.lexicon.language.is_verb_form(key):
            return False  # a literary form, such as `করিয়া`, is close to the modern one
        threshold = prior.log_prior + prior.margin
        if self._is_trusted(key):
            threshold += self._config.trusted_word_margin
        if casing is not Casing.PLAIN:
            threshold += self._confusions.thresholds.name_bonus
        return any(
            self._score_correction(key, fix) > threshold
            for fix in self._find_corrections(key)
            if casing is not Casing.NAME or self._is_frequent_name(fix.text)
        )

    def _find_corrections(self, key: str) -> list[Candidate]:
        generator = self._generator
        if self._is_trusted(key):  # only the confusion rules are tried, which needs no search
            words = self._vocabulary.ids.keys() & generator.invert_confusion_rules(key)
            fixes = [
                generator.create_fix(word, generator.get_error_cost(word, key)) for word in words
            ]
        else:
            fixes = [candidate for candidate in generator.get_candidates(key) if candidate.is_fix]
        return [fix for fix in fixes if not generator.are_variants(fix.text, key)]

    def _score_correction(self, key: str, fix: Candidate) -> float:
        config = self._config
        score = fix.score - max(fix.cost - config.distant_edit_cost, 0.0)
        if " " in fix.text:
            log_prior = max(self._priors.get_prior(part).log_prior for part in fix.text.split(" "))
            has_function_word = log_prior > config.function_word_log_prior
            return score - config.split_penalty if has_function_word else -math.inf
        if self._user_model.is_frequent(fix.text):
            return score
        if key.startswith(fix.text):  # an inflected term: `sarcomas`, `মিতসুবিশির`
            return -math.inf
        follows_rule = fix.cost <= config.confusion_rule_cost
        return score if follows_rule else score - config.rare_correction_penalty

    def _is_trusted(self, key: str) -> bool:
        """Return whether the dictionary has `key`, and either is complete or the word is common."""
        word_id = self._vocabulary.ids.get(key)
        if word_id is None or not self._priors.get_prior(key).is_listed:
            return False
        is_common = word_id < self._vocabulary.common_word_count
        return is_common or self._confusions.has_complete_dictionary

    def _is_frequent_name(self, key: str) -> bool:
        """Only such a word corrects a name: `Tusday` is misspelled, `Peoplw` may be a surname."""
        vocabulary = self._vocabulary
        return self._user_model.is_frequent(key) and is_name(vocabulary, vocabulary.ids[key])
