"""Rank the readings of a word with an apostrophe, which joins a host and its ending.

The two parts are chosen together. `du'jon` is দু'জন because the vocabulary has দুজন, although `du`
alone is more often ডা. Any other host takes a suffix more readily than a word: `bbc'r` is বিবিসি'র.
"""

from collections.abc import Sequence
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from ishara.engine.languages.bengali.letters import HASANTA
from ishara.engine.lexicon.lexicon import Lexicon
from ishara.engine.transliteration.bengali.candidates import TransliterationSearch
from ishara.engine.transliteration.bengali.config import RankingConfig

_DETACHED_SUFFIXES = frozenset(["এ", "এর", "এই", "এও", "স"])  # ে and ের as letters, and English 's


class Host(NamedTuple):
    key: str
    likelihood: float
    """P(source | host)."""
    score: float
    """P(source | host) · P(host)."""


class ApostropheRanker:
    def __init__(
        self, search: TransliterationSearch, lexicon: Lexicon, config: RankingConfig
    ) -> None:
        self._search, self._lexicon, self._config = search, lexicon, config

    def find_hosts(self, source_word: str) -> list[Host]:
        candidates = self._search.get_candidates(source_word)
        scores = candidates.scores + candidates.loanword_scores
        hosts = map(Host, candidates.words.keys, candidates.likelihoods, scores, strict=True)
        return [host for host in hosts if not host.key.endswith(HASANTA)]  # half of a conjunct

    def create_host(self, word: str) -> Host:
        """Return the host for a `word` that is already written."""
        key = self._lexicon.language.normalize_word(word)
        return Host(key, 1.0, np.exp(self._lexicon.encode_words([key]).log_priors.item()))

    def rank_pairs(self, hosts: Sequence[Host], source_ending: str) -> list[tuple[str, str]]:
        """Return the best pairs of a host's key and an ending's key, best first."""
        config, endings = self._config, self.find_hosts(source_ending)
        # The scores of the candidates favor acronyms and omitted vowels, which a suffix lacks.
        keys = [ending.key for ending in endings]
        likelihoods = self._search.compute_likelihoods(source_ending, keys).full
        scores = {}
        for ending, likelihood in zip(endings, likelihoods.tolist(), strict=True):
            ending_score = ending.score * config.apostrophe_word_factor
            if ending.key in self._lexicon.language.suffixes or ending.key in _DETACHED_SUFFIXES:
                ending_score += likelihood * config.apostrophe_suffix_probability
            for host in hosts:
                words = host.key + ending.key, f"{host.key}'{ending.key}"
                prior = sum(map(self._search.get_prior, words))
                word_score = host.likelihood * likelihood * prior
                scores[host.key, ending.key] = word_score + host.score * ending_score
        return nlargest(config.completion_limit, scores, key=scores.__getitem__)
