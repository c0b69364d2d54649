"""Propose the user's own words as fixes: `Zarvk` may be `Zarvik`, which no pack has."""

from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from ishara.engine.personalization.user_model import UserModel
from ishara.engine.spelling.candidates import Candidate, CorrectionGenerator
from ishara.engine.spelling.config import UserWordConfig
from ishara.engine.spelling.misspellings import MisspellingDetector


class UserWordFixer:
    def __init__(
        self,
        generator: CorrectionGenerator,
        user_model: UserModel,
        misspellings: MisspellingDetector,
        config: UserWordConfig,
    ) -> None:
        self._generator = generator
        self._user_model = user_model
        self._misspellings = misspellings
        self._config = config
        self._keys: list[str] = []
        self._revision: object = None

    def find_fixes(self, typed: str) -> list[Candidate]:
        """Return the added and the repeatedly used words near `typed`, unless it is listed."""
        config, generator = self._config, self._generator
        max_distance = sum(len(typed) >= length for length in config.min_lengths)
        if not max_distance or generator.priors.get_prior(typed).is_listed:
            return []
        matches = extract(
            typed, self._get_keys(), scorer=OSA.distance, score_cutoff=max_distance, limit=None
        )
        return [
            self._create_fix(key, typed)
            for key, _, _ in matches[: config.max_match_count]
            if not generator.are_variants(key, typed) and self._misspellings.is_accepted(key)
        ]

    def _create_fix(self, key: str, typed: str) -> Candidate:
        """The language models use the pack's prior, so the cost makes up for its difference."""
        generator, weights = self._generator, self._generator.ranking_weights
        log_prior = generator.priors.get_prior(key).log_prior
        prior_weight = weights.language_model_weight - weights.frequency_discount
        bonus = prior_weight * max(self._config.log_prior - log_prior, 0.0)
        return Candidate(key, generator.get_error_cost(key, typed) - bonus, log_prior)

    def _get_keys(self) -> list[str]:
        user_model = self._user_model
        if self._revision != user_model.revision:
            self._revision = user_model.revision
            normalize_word = self._generator.lexicon.language.normalize_word
            added_keys = set(map(normalize_word, user_model.get_added_words()))
            counts = user_model.counts.get_successors("").counts
            min_count = user_model.config.min_user_word_count
            self._keys = sorted(added_keys)
            self._keys += [
                key for key, count in counts.items() if count >= min_count and key not in added_keys
            ]
        return self._keys
