"""Rank the candidates of each span by the words on both sides.

A candidate is substituted into the passage and scored by the probability of itself and the next few
words. The n-gram scores every candidate. The much slower network rescores only those within
`rescoring_margin` of the best. Neighboring spans are replaced by their current best candidates.
"""

import math
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from functools import cached_property
from itertools import batched, chain
from typing import NamedTuple

import numpy as np

from ishara.engine.lexicon.batches import WordBatch
from ishara.engine.lexicon.tokenizer import START_TOKEN, Token
from ishara.engine.lexicon.vocabulary import UNKNOWN_ID
from ishara.engine.models.neural.model import SequenceState
from ishara.engine.models.scorer import Scorer
from ishara.engine.spelling.candidates import Candidate, CorrectionGenerator, get_best_candidate
from ishara.engine.spelling.config import RankingConfig
from ishara.engine.spelling.spans import CandidateSpan
from ishara.engine.text.incremental import get_shared_prefix_length

# The work between two yields.
_NGRAM_SPANS_PER_STEP = 12
_NETWORK_TOKENS_PER_STEP = 12

_PROBABILITY_EPSILON = 1e-30

type _Ranking = list[tuple[float, Candidate]]
"""Candidates with their scores in context, the best first."""


class RankedSpan(NamedTuple):
    token_index: int
    candidates: list[Candidate]
    """The best first. Empty for a mistake that has no fix."""
    lead: float
    """The score of the best candidate minus that of the second, in nats."""

    @property
    def is_mistake(self) -> bool:
        return not self.candidates or self.candidates[0].is_fix


class _CorrectedPassage:
    """The current best keys for each token. A split has two, and a join leaves the next none."""

    def __init__(self, tokens: Sequence[Token], spans: Sequence[CandidateSpan]) -> None:
        self.keys_by_token = [[token.key] for token in tokens]
        for index, candidates in spans:
            if unjoined := [candidate for candidate in candidates if candidate.token_count == 1]:
                self.apply_candidate(index, get_best_candidate(unjoined))
        self.initial_key_counts = Counter(chain.from_iterable(self.keys_by_token))

    def apply_candidate(self, index: int, candidate: Candidate) -> None:
        self.keys_by_token[index] = candidate.text.split(" ")
        if candidate.token_count == 2:
            self.keys_by_token[index + 1] = []

    def get_keys(self, start: int, end: int) -> list[str]:
        """Return the keys of a range of tokens. A negative `start` prepends the start token."""
        keys = list(chain.from_iterable(self.keys_by_token[max(start, 0) : end]))
        return [START_TOKEN, *keys] if start < 0 else keys

    def get_window(self, index: int, length: int, candidate: Candidate) -> list[str]:
        """Return the keys of `length` tokens from `index`, with `candidate` substituted."""
        next_keys = self.get_keys(index + candidate.token_count, index + length)
        return candidate.text.split(" ") + next_keys


class CandidateRanker:
    def __init__(
        self, scorer: Scorer, generator: CorrectionGenerator, config: RankingConfig
    ) -> None:
        self._scorer = scorer
        self._priors = generator.priors
        self._confusions = generator.confusions
        self._weights = generator.ranking_weights
        self._config = config

    def rank_spans(
        self, tokens: Sequence[Token], spans: Sequence[CandidateSpan]
    ) -> Iterator[RankedSpan | None]:
        """Yield each span that no preceding join consumed, and None between steps of work."""
        passage = _CorrectedPassage(tokens, spans)
        next_index = last_rescored_index = context_start = 0
        for batch in batched(spans, _NGRAM_SPANS_PER_STEP, strict=False):
            rankings = self._rank_with_ngram(passage, batch)
            yield None
            for (index, _), ranking in zip(batch, rankings, strict=True):
                if index < next_index:
                    continue
                if contenders := self._select_contenders(ranking):
                    # Nearby spans keep the same `context_start`, which reuses the network's state.
                    if index - self._config.network_context_length > last_rescored_index:
                        context_start = index - self._config.network_context_length
                    last_rescored_index = index
                    history = passage.get_keys(context_start or -1, index)
                    ranking[: len(contenders)] = yield from self._rescore_with_network(
                        passage, index, history, contenders
                    )
                candidates = [candidate for _, candidate in ranking]
                if candidates:
                    passage.apply_candidate(index, candidates[0])
                    next_index = index + candidates[0].token_count
                lead = ranking[0][0] - max(ranking[1:])[0] if len(ranking) > 1 else math.inf
                yield RankedSpan(index, candidates, lead)

    def _rank_with_ngram(
        self, passage: _CorrectedPassage, spans: Sequence[CandidateSpan]
    ) -> list[_Ranking]:
        """Score all candidates in one n-gram call, on their concatenated contexts and windows."""
        config = self._config
        keys: list[str] = []
        windows, oov_log_probabilities, repeat_counts = [], [], []
        for index, candidates in spans:
            history = passage.get_keys(index - config.left_context_length, index)
            for candidate in candidates:
                window = passage.get_window(index, config.window_length, candidate)
                keys += history + window
                windows.append((len(keys) - len(window), len(keys)))
                oov_log_probabilities.append(self._score_oov_spelling(candidate.text))
                count = passage.initial_key_counts[window[0]]
                count -= window[0] in passage.keys_by_token[index]
                repeat_counts.append(max(count, 0) if candidate.is_fix else 0)
        if not windows:
            return [[] for _ in spans]

        word_ids = self._scorer.vocabulary.ids
        ids_by_key = {key: word_ids.get(key, UNKNOWN_ID) for key in set(keys)}
        ids = np.fromiter(map(ids_by_key.__getitem__, keys), np.intp, len(keys))
        probabilities = self._scorer.ngram.ngram.score_sequence(ids).astype(float)
        starts, ends = np.array(windows).T
        cache_length = max(len(passage.keys_by_token), config.min_cache_length)
        probabilities[starts] *= np.exp(oov_log_probabilities)
        probabilities[starts] += np.array(repeat_counts) * config.cache_weight / cache_length
        cumulative_sums = np.log(probabilities).cumsum()
        log_probabilities = cumulative_sums[ends - 1] - cumulative_sums[starts - 1]
        log_probability_iterator = iter(log_probabilities.tolist())
        rankings = [
            [
                (self._get_score(candidate, next(log_probability_iterator)), candidate)
                for candidate in span.candidates
            ]
            for span in spans
        ]
        return [sorted(ranking, reverse=True) for ranking in rankings]

    def _get_score(self, candidate: Candidate, log_probability: float) -> float:
        weights = self._weights
        discount = weights.frequency_discount * candidate.log_prior
        return weights.language_model_weight * log_probability - discount - candidate.cost

    def _score_oov_spelling(self, text: str) -> float:
        """Return log P(spelling | unknown token), summed over the OOV words of `text`."""
        vocabulary, get_prior = self._scorer.vocabulary, self._priors.get_prior
        unknown_log_prior = vocabulary.log_priors.item(UNKNOWN_ID)
        oov_keys = [key for key in text.split(" ") if key not in vocabulary.ids]
        return sum([get_prior(key).log_prior - unknown_log_prior for key in oov_keys], 0.0)

    def _select_contenders(self, ranking: _Ranking) -> _Ranking:
        """Return the leading entries that the network should rescore, if there are any."""
        if not ranking:
            return []
        min_score = ranking[0][0] - self._confusions.thresholds.rescoring_margin
        leaders = ranking[: self._config.max_rescored_count]
        contenders = [(score, candidate) for score, candidate in leaders if score > min_score]
        has_fix = any(candidate.is_fix for _, candidate in contenders)
        return contenders if has_fix and len(contenders) > 1 else []

    def _rescore_with_network(
        self, passage: _CorrectedPassage, index: int, history: list[str], contenders: _Ranking
    ) -> Generator[None, None, _Ranking]:
        """Return `contenders` reranked, with the same best score. Yield between steps of work."""
        config, step = self._config, _NETWORK_TOKENS_PER_STEP
        shared_count = get_shared_prefix_length(self._network_state.keys, history)
        for end in range(shared_count + step, len(history), step):
            self._network_state.update_tokens(history[:end])
            yield
        windows = [
            passage.get_window(index, config.network_window_length, candidate)
            for _, candidate in contenders
        ]
        ranking = []
        log_probabilities = self._score_windows(history, windows)
        for (score, candidate), log_probability in zip(contenders, log_probabilities, strict=True):
            network_score = self._get_score(candidate, log_probability)
            ranking.append((score + config.network_weight * (network_score - score), candidate))
        yield
        ranking.sort(reverse=True)
        offset = contenders[0][0] - ranking[0][0]
        return [(score + offset, candidate) for score, candidate in ranking]

    def _score_windows(self, history: list[str], windows: list[list[str]]) -> list[float]:
        """Return the network's log probability of each of `windows` after `history`."""
        # The last token of `history` starts every branch, so one batch predicts all tokens.
        self._network_state.update_tokens(history[:-1])
        branches = [[history[-1], *window[:-1]] for window in windows]
        distributions = self._network_state.predict_branches(branches)
        words = self._encode_words(list(dict.fromkeys(chain.from_iterable(windows))))
        return [
            sum(
                math.log(
                    distribution.get_probabilities(words).item(words.keys.index(key))
                    + _PROBABILITY_EPSILON
                )
                for distribution, key in zip(window_distributions, window, strict=True)
            )
            for window_distributions, window in zip(distributions, windows, strict=True)
        ]

    def _encode_words(self, keys: list[str]) -> WordBatch:
        """Return one batch for all windows, so that each word is embedded once."""
        words = self._scorer.lexicon.encode_words(keys)
        for index in (words.ids == UNKNOWN_ID).nonzero()[0].tolist():
            words.log_priors[index] = self._priors.get_prior(keys[index]).log_prior
        return words

    @cached_property
    def _network_state(self) -> SequenceState:
        return SequenceState(self._scorer.network)
