"""Let the language models veto a rule's proposal.

The gain of a fix is the log probability of its words and the next few, less that of the typed ones.
The n-gram rejects most proposals. The slower network scores the rest, in short steps.
"""

from collections.abc import Generator
from functools import cached_property

import numpy as np

from ishara.engine.grammar.config import CONFIG
from ishara.engine.grammar.sentence import Proposal, Sentence
from ishara.engine.lexicon.tokenizer import START_TOKEN
from ishara.engine.lexicon.vocabulary import UNKNOWN_ID
from ishara.engine.models.neural.model import SequenceState
from ishara.engine.models.scorer import Scorer

_NETWORK_TOKENS_PER_STEP = 4
_MIN_PROBABILITY = 1e-30


class ProposalVerifier:
    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer

    def select_fixes(
        self, sentence: Sentence, proposal: Proposal
    ) -> Generator[None, None, tuple[str, ...]]:
        """Return the fixes that gain at least `proposal.min_gain`. Yield between steps."""
        if proposal.min_gain is None:
            return proposal.fixes
        start, end = proposal.start_index, proposal.start_index + proposal.token_count
        history = [START_TOKEN, *sentence.keys[:start]][-CONFIG.left_context_length :]
        next_keys = sentence.keys[end : end + CONFIG.right_context_length]
        typed_keys = sentence.keys[start:end] + next_keys
        typed_ngram_score, typed_network_score = self._score_with_ngram(history, typed_keys), None
        fixes = []
        for fix in proposal.fixes:
            keys = [token.key for token in self._scorer.lexicon.tokenize_text(fix)] + next_keys
            ngram_gain = self._score_with_ngram(history, keys) - typed_ngram_score
            if ngram_gain < proposal.min_gain - CONFIG.ngram_margin:
                continue
            if typed_network_score is None:
                typed_network_score = yield from self._score_with_network(history, typed_keys)
            network_score = yield from self._score_with_network(history, keys)
            network_gain = network_score - typed_network_score
            gain = ngram_gain + CONFIG.network_weight * (network_gain - ngram_gain)
            if gain >= proposal.min_gain:
                fixes.append(fix)
        return tuple(fixes)

    def _score_with_ngram(self, history: list[str], keys: list[str]) -> float:
        words = self._scorer.lexicon.encode_words(history + keys)
        probabilities = self._scorer.ngram.ngram.score_sequence(words.ids)
        # An unknown word has only a fraction of the probability of the unknown token.
        oov_scores = words.log_priors - self._scorer.vocabulary.log_priors.item(UNKNOWN_ID)
        scores = np.log(probabilities) + np.where(words.ids == UNKNOWN_ID, oov_scores, 0.0)
        return float(scores[len(history) :].sum())

    def _score_with_network(
        self, history: list[str], keys: list[str]
    ) -> Generator[None, None, float]:
        state, sequence = self._network_state, history + keys[:-1]
        if state.keys[: len(history)] != history:
            for end in range(_NETWORK_TOKENS_PER_STEP, len(history) + 1, _NETWORK_TOKENS_PER_STEP):
                yield None
                state.update_tokens(history[:end])
        yield None
        state.update_tokens(sequence)
        encode_words = self._scorer.lexicon.encode_words
        probabilities = [
            distribution.get_probabilities(encode_words([key])).item()
            for distribution, key in zip(state.predict_distributions(len(keys)), keys, strict=True)
        ]
        return float(np.log(np.maximum(probabilities, _MIN_PROBABILITY)).sum())

    @cached_property
    def _network_state(self) -> SequenceState:
        return SequenceState(self._scorer.network)
