"""The Kneser-Ney model as a `LanguageModel`.

An out-of-vocabulary word has P(`<unknown>` | history) times its probability in the morph model.
"""

from dataclasses import dataclass

import numpy as np

from ishara.engine.lexicon.batches import PrefixQuery, WordBatch
from ishara.engine.lexicon.tokenizer import SPECIAL_TOKENS
from ishara.engine.lexicon.vocabulary import UNKNOWN_ID, Vocabulary
from ishara.engine.models.base import History
from ishara.engine.models.ngram import KneserNey, NgramState
from ishara.engine.storage.tensors import FloatArray


@dataclass(frozen=True)
class NgramSearchConfig:
    """The limits of the n-gram model's search for candidates. Both are untuned."""

    proposal_count: int = 4
    """Words proposed from the history, and from each tier by a standalone model."""
    max_sorted_count: int = 4096
    """Words. A standalone model skips a tier in which more than this match the prefix."""


_CONFIG = NgramSearchConfig()


@dataclass(frozen=True)
class WordNgram:
    ngram: KneserNey
    vocabulary: Vocabulary
    is_standalone: bool = False
    """Whether there is no network, so that lower orders and unigrams must propose words too."""

    def predict_next(self, history: History) -> NgramDistribution:
        return NgramDistribution(self, self._get_state(history.keys))

    def get_top_continuations(self, keys: list[str]) -> dict[str, float]:
        """Return a few words, including the most probable after `keys`, with probabilities."""
        probabilities = self.ngram.get_top_continuations(self._get_state(keys), len(SPECIAL_TOKENS))
        words = self.vocabulary.words
        return {words[word_id]: probability for word_id, probability in probabilities.items()}

    def _get_state(self, keys: list[str]) -> NgramState:
        get_id = self.vocabulary.ids.get
        history_ids = [get_id(key, UNKNOWN_ID) for key in keys[-self.ngram.order + 1 :]]
        return self.ngram.get_state(history_ids)


@dataclass(frozen=True)
class NgramDistribution:
    model: WordNgram
    state: NgramState

    @property
    def evidence_level(self) -> int:
        """The number of orders that match the history, including the unigram, up to 4."""
        return min(len(self.state), 3) + 1

    def get_probabilities(self, words: WordBatch) -> FloatArray:
        id_log_priors = self.model.vocabulary.log_priors.take(words.ids)
        oov_factors = np.exp(words.log_priors - id_log_priors, dtype=float)  # 1 for a known word
        id_probabilities = self.model.ngram.get_probabilities(self.state, words.ids)
        probabilities: FloatArray = id_probabilities * oov_factors
        return probabilities

    def propose_words(self, prefix: PrefixQuery) -> list[str]:
        model, limit = self.model, _CONFIG.proposal_count
        state = self.state if model.is_standalone else self.state[-1:]
        word_ids = model.ngram.find_continuations(state, prefix.id_ranges, limit)
        if model.is_standalone:
            for start, end in prefix.id_ranges:
                if end - start <= _CONFIG.max_sorted_count:
                    best_indices = model.vocabulary.log_priors[start:end].argsort()[-limit:]
                    word_ids += (start + best_indices).tolist()
        return [model.vocabulary.words[word_id] for word_id in word_ids]
