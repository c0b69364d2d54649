"""Generate the words that may complete a partial word, and rank them.

A word's score is P(word | context) · P(typed | word). There are three generators:

    prefix        words that start with the typed letters
    correction    words whose start may be misspelled so: `fizi` → `physics`, `الاسل` → `الإسلام`
    OOV           out-of-vocabulary forms, if the matches are few or improbable: `ومدرستهن`

Most keystrokes run the first two, with a narrow beam and one batch of words. Start reading
at `CandidateSearch.find_candidates`.
"""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

import numpy as np

from ishara.engine.completion.config import CompletionConfig
from ishara.engine.completion.corrections import CorrectionProposer, Likelihoods
from ishara.engine.completion.oov_candidates import OovGenerator
from ishara.engine.completion.suggestion_filter import SuggestionFilter
from ishara.engine.lexicon.lexicon import Lexicon
from ishara.engine.models.base import NextWordDistribution


class Candidate(NamedTuple):
    probability: float
    key: str


class CandidateSearch:
    def __init__(
        self,
        lexicon: Lexicon,
        corrections: CorrectionProposer,
        suggestion_filter: SuggestionFilter,
        oov_generator: OovGenerator | None,
        config: CompletionConfig,
    ) -> None:
        self._lexicon = lexicon
        self._corrections = corrections
        self._filter = suggestion_filter
        self._oov_generator = oov_generator
        self._config = config

    def find_candidates(
        self, distribution: NextWordDistribution, typed: str, limit: int
    ) -> list[Candidate]:
        """Return the best suggestible words for `typed`, other than `typed` itself."""
        language = self._lexicon.language
        prefix, final_suffixes = language.normalize_word(typed), language.get_final_suffixes(typed)
        if final_suffixes is not None:
            return self._complete_final_word(distribution, prefix, final_suffixes, limit)
        query = self._lexicon.get_prefix_query(prefix)
        prefix_words = dict.fromkeys(distribution.propose_words(query), 1.0)
        if not prefix:
            return self._select_words(self._rank_words(distribution, prefix_words), limit)

        config = self._config.corrections
        likelihoods = self._corrections.propose_words(prefix, config.narrow_beam) | prefix_words
        ranking = self._rank_words(distribution, likelihoods)
        exact_ranking = (word for word in ranking if word.key in prefix_words)
        matches = self._select_words(exact_ranking, limit + 1)  # one may equal `prefix`
        completions = [match for match in matches if match.key != prefix][:limit]
        best_probability = matches[0].probability if matches else 0.0
        if self._needs_oov_words(completions, best_probability, limit):
            oov_words = self._generate_oov_words(prefix, prefix_words)
            min_probability = self._config.min_fallback_ratio * best_probability
            oov_ranking = self._rank_words(distribution, oov_words, min_probability)
            completions += self._select_words(oov_ranking, limit)
        if best_probability < config.wide_beam_threshold:
            likelihoods = self._search_wide_beam(distribution, prefix, best_probability)
            ranking = self._rank_words(distribution, likelihoods)
        corrections = [word for word in ranking if not word.key.startswith(prefix)]
        return self._merge_corrections(completions, corrections, prefix, best_probability, limit)

    def _complete_final_word(
        self, distribution: NextWordDistribution, prefix: str, suffixes: tuple[str, ...], limit: int
    ) -> list[Candidate]:
        """Complete a word that only `suffixes` can extend, and correct it if it is misspelled."""
        if not suffixes:
            return []
        config, ids = self._config.corrections, self._lexicon.vocabulary.ids
        likelihoods = {key: 1.0 for suffix in suffixes if (key := prefix + suffix) in ids}
        beam = config.narrow_beam if likelihoods else config.wide_beam
        corrections = self._corrections.propose_whole_words(prefix + suffixes[0], beam)
        likelihoods |= {
            key: likelihood * self._corrections.get_fix_weight(key, prefix)
            for key, likelihood in corrections.items()
            if not key.startswith(prefix)
        }
        words = self._select_words(self._rank_words(distribution, likelihoods), limit + 1)
        min_probability = config.min_final_word_ratio * words[0].probability if words else 0.0
        selected = [word for word in words if word.probability > min_probability]
        return [word for word in selected if word.key != prefix][:limit]

    def _merge_corrections(
        self,
        completions: list[Candidate],
        corrections: list[Candidate],
        prefix: str,
        best_probability: float,
        limit: int,
    ) -> list[Candidate]:
        """`best_probability` is that of the best word that starts with `prefix` or equals it."""
        config = self._config.corrections
        completions = sorted(completions, reverse=True)[:limit]
        last_probability = completions[-1].probability if len(completions) == limit else 0.0
        if limit > 1 and best_probability < config.last_position_threshold:
            last_probability /= config.last_position_weight
        min_probability = max(last_probability, config.min_probability_ratio * best_probability)
        weighted_words = [
            Candidate(probability * self._corrections.get_fix_weight(key, prefix), key)
            for probability, key in corrections
            if probability > min_probability
        ]
        contenders = [word for word in weighted_words if word.probability > min_probability]
        if not (selected := self._select_words(sorted(contenders, reverse=True), limit)):
            return completions
        others = sorted(completions + selected[1:], reverse=True)[: limit - 1]
        return sorted([selected[0], *others], reverse=True)

    def _search_wide_beam(
        self, distribution: NextWordDistribution, prefix: str, best_probability: float
    ) -> Likelihoods:
        config, corrections = self._config.corrections, self._corrections
        likelihoods = corrections.propose_words(prefix, config.wide_beam)
        others = [*corrections.propose_context_words(prefix, distribution).items()]
        if best_probability < config.fix_threshold:
            others += corrections.propose_fixes(prefix).items()
        for key, likelihood in others:
            likelihoods[key] = max(likelihood, likelihoods.get(key, 0.0))
        return likelihoods

    def _needs_oov_words(
        self, completions: list[Candidate], best_probability: float, limit: int
    ) -> bool:
        config = self._config
        last_probability = completions[-1].probability if len(completions) == limit else 0.0
        return (
            last_probability < config.fallback_probability_threshold
            and config.min_fallback_ratio * best_probability < config.max_oov_probability
        )

    def _generate_oov_words(self, prefix: str, known_words: Likelihoods) -> Likelihoods:
        if self._oov_generator is None:
            return {}
        return {
            key: 1.0
            for key in self._oov_generator.generate_words(prefix, self._filter.is_suggestible)
            if key != prefix and key not in known_words
            if self._filter.is_valid_oov_word(key, prefix)
        }

    def _rank_words(
        self,
        distribution: NextWordDistribution,
        likelihoods: Likelihoods,
        min_probability: float = 0.0,
    ) -> list[Candidate]:
        """Return the words above `min_probability`, the best first."""
        if not likelihoods:
            return []
        keys = list(likelihoods)
        priors = distribution.get_probabilities(self._lexicon.encode_words(keys))
        probabilities = priors * np.fromiter(likelihoods.values(), float, len(keys))
        ranking = sorted(zip(probabilities.tolist(), keys, strict=True), reverse=True)
        return [Candidate._make(word) for word in ranking if word[0] > min_probability]

    def _select_words(self, ranking: Iterable[Candidate], limit: int) -> list[Candidate]:
        """Return the first `limit` suggestible words. The slow filter runs only until then."""
        is_suggestible = self._filter.is_suggestible
        return list(islice((word for word in ranking if is_suggestible(word.key)), limit))
