"""Propose the words that a misspelled partial word may stand for, each with P(typed | word).

`PrefixSearch` explains the typed letters, and each explanation contributes its most frequent words.
The typed letters may also be the whole word, which adds homophones and word-final errors. These
results do not depend on the context, so they are cached for each partial word.
"""

import math
from collections.abc import Iterator
from functools import cached_property, lru_cache

from rapidfuzz.distance import Levenshtein

from ishara.engine.completion.config import BeamConfig, CorrectionConfig
from ishara.engine.completion.prefix_search import Hypothesis, PrefixSearch
from ishara.engine.completion.prefix_trie import PrefixTrie
from ishara.engine.languages.confusion_rules import WORD_END, WORD_START
from ishara.engine.models.base import NextWordDistribution
from ishara.engine.spelling.checker import SpellChecker
from ishara.engine.spelling.config import DEFAULT_SPELLING_CONFIG
from ishara.engine.spelling.error_model import ErrorModel
from ishara.engine.spelling.habits import align_prefix

_CACHE_SIZE = 1024  # partial words

type Likelihoods = dict[str, float]
"""Candidate keys, each with P(typed | word)."""
type _Costs = dict[str, float]
"""The same as -log P(typed | word), for a typical user."""


class CorrectionProposer:
    def __init__(self, checker: SpellChecker, config: CorrectionConfig) -> None:
        self._generator, self._habits = checker.generator, checker.habits
        self._vocabulary = checker.generator.lexicon.vocabulary
        self._config = config
        self._trie = PrefixTrie(self._vocabulary, config.prior_weight)
        self._error_model: ErrorModel | None = None
        self._get_costs = lru_cache(_CACHE_SIZE)(self._compute_costs)

    def prepare_search(self, typed: str) -> Iterator[None]:
        """Fill the caches in short steps, if the searches for `typed` are likely to be slow."""
        generator, vocabulary = self._generator, self._vocabulary
        self._update_channel()
        if "_search" not in vars(self):  # the first call, or the first with new habits
            yield
            self._trie.get_children(WORD_START)
            yield
            self._search.find_hypotheses("", self._config.narrow_beam)
            yield
        if vocabulary.has_prefix(typed, tier_count=-1):  # a common word starts with it
            return
        for end in range(1, len(typed) + 1):
            self._search.find_hypotheses(typed[:end], self._config.wide_beam)
            yield
        if generator.sound_model:
            yield from generator.edit_index.build_incrementally()
            if not vocabulary.has_prefix(typed):
                generator.get_candidates(typed)
                yield

    def propose_words(self, typed: str, beam: BeamConfig) -> Likelihoods:
        """Return words that do not start with `typed`."""
        self._update_channel()
        return self._convert_costs(self._get_costs(typed, beam))

    def propose_whole_words(self, typed: str, beam: BeamConfig) -> Likelihoods:
        """Return the words that `typed` may stand for if no letter follows it."""
        self._update_channel()
        hypotheses = self._find_errors(typed, beam)
        return self._convert_costs(self._find_whole_words(typed, hypotheses))

    def propose_context_words(self, typed: str, distribution: NextWordDistribution) -> Likelihoods:
        """Return rare and unknown words of the document or the profile, which the trie misses."""
        config, generator = self._config, self._generator
        initials = typed[: config.context_prefix_length]
        hypotheses = self._find_errors(initials, config.narrow_beam)[: config.context_prefix_count]
        costs = {}
        for prefix in (initials, *(hypothesis.node[1:] for hypothesis in hypotheses)):
            for key in distribution.propose_words(generator.lexicon.get_prefix_query(prefix)):
                if key not in self._vocabulary.common_ids and not key.startswith(typed):
                    intended = align_prefix(key, typed)
                    if Levenshtein.distance(intended, typed) <= len(typed) // 2:
                        cost = generator.error_model.get_cost(intended, typed)
                        costs[key] = self._scale_cost(cost, typed)
        return self._convert_costs(costs)

    def propose_fixes(self, typed: str) -> Likelihoods:
        """Return the speller's fixes of `typed`, if it has pronunciations: `larf` → `laugh`.

        Without them, the slow search for fixes finds little that the beam does not.
        """
        generator, bonus = self._generator, self._config.whole_word_bonus
        if generator.sound_model is None:
            return {}
        costs = {
            fix.text: self._scale_cost(fix.cost, typed) - bonus
            for fix in generator.get_candidates(typed)
            if fix.is_fix and fix.text in self._vocabulary.ids
        }
        return self._convert_costs(costs)

    def get_fix_weight(self, key: str, typed: str) -> float:
        """Return a factor that is below 1 for a doubtful word, and 0 for a variant of `typed`."""
        if typed in self._vocabulary.ids and self._generator.are_variants(key, typed):
            return 0.0
        if key not in self._vocabulary.ids:
            return 1.0
        return math.exp(-self._generator.priors.get_prior(key).fix_penalty)

    @cached_property
    def _search(self) -> PrefixSearch:
        generator = self._generator
        return PrefixSearch(self._trie, generator.error_model, generator.priors.alphabet)

    def _update_channel(self) -> None:
        """Follow the user's habits, and discard the results of a previous error model."""
        self._habits.update_channel()
        if self._error_model is not self._generator.error_model:
            self._error_model = self._generator.error_model
            vars(self).pop("_search", None)  # reset the cached property
            self._get_costs.cache_clear()

    def _find_errors(self, typed: str, beam: BeamConfig) -> list[Hypothesis]:
        """Return the hypotheses other than `typed`, its extensions, and the empty prefix."""
        typed_node = WORD_START + typed
        return [
            hypothesis
            for hypothesis in self._search.find_hypotheses(typed, beam)
            if hypothesis.node != WORD_START and not hypothesis.node.startswith(typed_node)
        ]

    def _compute_costs(self, typed: str, beam: BeamConfig) -> _Costs:
        """Return the costs of the words with the highest prior times likelihood."""
        hypotheses, ids = self._find_errors(typed, beam), self._vocabulary.ids
        costs = self._find_whole_words(typed, hypotheses)
        log_priors = {key: self._trie.get_log_prior(ids[key]) for key in costs}
        for _, channel_cost, node in hypotheses[: beam.expanded_count]:
            cost = self._scale_cost(channel_cost, typed)
            for key, log_prior in self._trie.get_top_words(node, self._config.words_per_prefix):
                if cost < costs.get(key, math.inf):
                    costs[key], log_priors[key] = cost, log_prior
        keys = [key for key in costs if not key.startswith(typed)]
        keys.sort(key=lambda key: costs[key] - log_priors[key])
        return {key: costs[key] for key in keys[: beam.word_count]}

    def _find_whole_words(self, typed: str, hypotheses: list[Hypothesis]) -> _Costs:
        homophone_cost = DEFAULT_SPELLING_CONFIG.candidates.homophone_cost
        costs = dict.fromkeys(self._generator.homophones.get(typed, ()), homophone_cost)
        for _, cost, node in hypotheses:
            key = node[1:].removesuffix(WORD_END)
            if cost < costs.get(key, math.inf) and key in self._vocabulary.ids:
                costs[key] = cost
        bonus = self._config.whole_word_bonus
        return {key: self._scale_cost(cost, typed) - bonus for key, cost in costs.items()}

    def _scale_cost(self, channel_cost: float, typed: str) -> float:
        config = self._config
        base_cost = config.base_cost + config.first_letter_cost * (len(typed) == 1)
        return base_cost + config.channel_weight * channel_cost

    def _convert_costs(self, costs: _Costs) -> Likelihoods:
        ratio, max_likelihood = self._habits.error_rate_ratio, self._config.max_likelihood
        return {key: min(math.exp(-cost) * ratio, max_likelihood) for key, cost in costs.items()}
