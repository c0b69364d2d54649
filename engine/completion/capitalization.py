"""Condition on the case of the first typed letter: mid-sentence, `L` begins `London`, not `like`.

A lowercase letter is weaker evidence, because many users rely on the suggestion to add the capital.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ishara.engine.completion.config import CompletionConfig
from ishara.engine.languages.sentences import ends_with_title
from ishara.engine.lexicon.batches import PrefixQuery, WordBatch
from ishara.engine.lexicon.vocabulary import UNKNOWN_ID, Vocabulary
from ishara.engine.models.base import NextWordDistribution
from ishara.engine.models.context import Context
from ishara.engine.personalization.surface_forms import SurfaceFormResolver
from ishara.engine.storage.tensors import FloatArray


class CapitalizationModel:
    def __init__(
        self,
        vocabulary: Vocabulary,
        context: Context,
        surface_forms: SurfaceFormResolver,
        config: CompletionConfig,
    ) -> None:
        self._vocabulary = vocabulary
        self._context = context
        self._surface_forms = surface_forms
        self._config = config

    def condition_on_case(
        self, typed: str, distribution: NextWordDistribution
    ) -> NextWordDistribution:
        """Multiply each word's probability by P(case of the first letter of `typed` | word)."""
        if typed[:1].islower():
            row = int(self._surface_forms.is_after_capital)
            return _LowercaseDistribution(distribution, self._uppercase_rates[row], self._config)
        if not typed[:1].isupper() or self._is_uppercase_expected(typed):
            return distribution
        row = int(self._surface_forms.is_after_capital)
        return _UppercaseDistribution(
            distribution,
            self._uppercase_rates[row],
            self._uppercase_log_likelihoods[row],
            self._surface_forms,
            self._config,
        )

    def _is_uppercase_expected(self, typed: str) -> bool:
        """Return whether any word would be capitalized here, as in `Mr. Speaker`."""
        context = self._context
        # The text is uppercase only if the previous tokens are too: `NASA` alone is an acronym.
        recent_texts = [*(token.text for token in context.tokens[-2:]), typed]
        return (
            context.is_sentence_start
            or all(map(str.isupper, recent_texts))
            or ends_with_title(context.text)
        )

    @cached_property
    def _uppercase_rates(self) -> FloatArray:
        """(2, words): the fraction capitalized after a lowercase word and a capitalized one."""
        rates = self._vocabulary.surface_form_fractions.T / np.float32(255)
        rates[:, UNKNOWN_ID] = self._config.user_uppercase_probability
        return np.ascontiguousarray(rates)

    @cached_property
    def _uppercase_log_likelihoods(self) -> FloatArray:
        likelihoods = self._uppercase_rates + self._config.base_uppercase_probability
        log_likelihoods: FloatArray = np.log(likelihoods)
        return log_likelihoods


@dataclass(frozen=True)
class _LowercaseDistribution:
    base_distribution: NextWordDistribution
    uppercase_rates: FloatArray
    config: CompletionConfig
    evidence_level = 1

    def get_probabilities(self, words: WordBatch) -> FloatArray:
        lowercase_rates = 1 - self.uppercase_rates.take(words.ids)
        likelihoods = np.maximum(lowercase_rates, self.config.min_lowercase_probability)
        probabilities: FloatArray = self.base_distribution.get_probabilities(words) * likelihoods
        return probabilities

    def propose_words(self, prefix: PrefixQuery) -> Iterable[str]:
        return self.base_distribution.propose_words(prefix)


@dataclass(frozen=True)
class _UppercaseDistribution:
    base_distribution: NextWordDistribution
    uppercase_rates: FloatArray
    log_likelihoods: FloatArray
    surface_forms: SurfaceFormResolver
    config: CompletionConfig
    evidence_level = 1

    def get_probabilities(self, words: WordBatch) -> FloatArray:
        config = self.config
        forms = [self.surface_forms.get_user_form(key) or key for key in words.keys]
        likelihoods = np.maximum(
            self.uppercase_rates.take(words.ids) + config.base_uppercase_probability,
            [config.user_uppercase_probability * form[0].isupper() for form in forms],
        )
        probabilities: FloatArray = self.base_distribution.get_probabilities(words) * likelihoods
        return probabilities

    def propose_words(self, prefix: PrefixQuery) -> Iterable[str]:
        weighted_prefix = prefix._replace(log_likelihoods=self.log_likelihoods)
        return self.base_distribution.propose_words(weighted_prefix)
