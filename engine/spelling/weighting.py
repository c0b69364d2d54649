"""Adjust a word's candidates for ranking in context, by the language's `RankingWeights`.

The noisy channel overlooks some evidence: a long unknown word is more often correct than a short
one, letters are more often omitted than added, and a typo tends to sound like the intended word.
"""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ishara.engine.lexicon.vocabulary import UNKNOWN_ID
from ishara.engine.spelling.candidates import Candidate, CorrectionGenerator
from ishara.engine.spelling.config import WeightingConfig


class CandidateWeighter:
    def __init__(self, generator: CorrectionGenerator, config: WeightingConfig) -> None:
        self._generator = generator
        self._config = config
        self._weights = generator.ranking_weights
        self._word_ids = generator.lexicon.vocabulary.ids
        self._get_weighted = lru_cache(maxsize=1 << 12)(self._weigh_candidates)

    def get_candidates(self, typed: str, *, use_search: bool = True) -> Sequence[Candidate]:
        """Without `use_search`, the fixes come only from confusion rules and homophones."""
        generator = self._generator
        get_candidates = generator.get_candidates if use_search else generator.get_rule_candidates
        return self._get_weighted(typed, tuple(get_candidates(typed)))

    def _weigh_candidates(self, typed: str, candidates: Sequence[Candidate]) -> list[Candidate]:
        margin = self.get_margin(typed)
        return [
            candidate.add_cost(
                self._get_fix_penalty(candidate.text, typed, sound_penalty)
                if candidate.is_fix
                else -margin
            )
            for candidate, sound_penalty in zip(
                candidates, self._get_sound_penalties(candidates, typed), strict=True
            )
        ]

    def get_margin(self, typed: str) -> float:
        """Return the amount, in nats, that is added to the margin of `WordPrior`."""
        config, weights = self._config, self._weights
        prior = self._generator.priors.get_prior(typed)
        if typed in self._word_ids:
            margin = weights.dictionary_word if prior.is_listed else weights.corpus_word
            return margin + weights.frequency_margin * (prior.log_prior - config.typical_log_prior)
        margin = weights.valid_form if prior.is_listed else weights.unknown_word
        return margin + weights.length_margin * math.log(len(typed) / config.typical_length)

    def _get_fix_penalty(self, fix: str, typed: str, sound_penalty: float) -> float:
        generator, weights = self._generator, self._weights
        if " " in fix:
            return weights.split_penalty
        penalty = sound_penalty - weights.omission_bonus * (len(fix) - len(typed))
        if weights.same_stem_bonus and generator.have_same_stem(fix, typed):
            penalty -= weights.same_stem_bonus
        if fix.startswith(typed) or typed.startswith(fix):
            penalty += weights.ending_penalty
        if not generator.priors.get_prior(fix).is_listed:
            penalty += weights.unlisted_penalty
        return penalty

    def _get_sound_penalties(self, candidates: Sequence[Candidate], typed: str) -> list[float]:
        sound_model = self._generator.sound_model
        if sound_model is None or not any(candidate.is_fix for candidate in candidates):
            return [0.0] * len(candidates)
        word_ids = [self._word_ids.get(candidate.text, UNKNOWN_ID) for candidate in candidates]
        min_cost, max_cost = self._config.sound_cost_range
        costs = sound_model.get_costs(np.array(word_ids), typed).tolist()
        weight = self._weights.sound_weight
        return [weight * (min(max(cost, min_cost), max_cost) - min_cost) for cost in costs]
