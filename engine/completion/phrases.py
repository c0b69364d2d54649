"""Extend a suggested word while the next word is highly probable: `الأمم` → `الأمم المتحدة`.

The network has not consumed the suggestion, and running it for each added word would double the
latency of a keystroke. So the n-gram predicts, interpolated with the profile and document counts.
"""

from collections.abc import Callable
from typing import NamedTuple

from ishara.engine.completion.config import CompletionConfig
from ishara.engine.models.caches import PhraseCache, interpolate_counts
from ishara.engine.models.scorer import Scorer
from ishara.engine.personalization.user_model import UserModel


class Continuation(NamedTuple):
    keys: tuple[str, ...]
    probability: float

    @property
    def expected_savings(self) -> float:
        """In keystrokes. Accepting each word separately would take one."""
        return self.probability * len(self.keys)


class PhraseExtender:
    def __init__(
        self,
        scorer: Scorer,
        caches: list[PhraseCache],
        user_model: UserModel,
        is_suggestible: Callable[[str], bool],
        config: CompletionConfig,
    ) -> None:
        """`caches` are the document's bigram and trigram caches, in that order."""
        self._scorer = scorer
        self._caches = caches
        self._user_model = user_model
        self._is_suggestible = is_suggestible
        self._config = config

    def find_continuation(self, history: list[str]) -> Continuation:
        """Decode greedily after `history`, and stop at the highest expected savings."""
        config = self._config
        best = current = Continuation((), 1.0)
        while len(current.keys) < config.max_continuation_length:
            probability, key = self._predict_best_word([*history, *current.keys])
            current = Continuation((*current.keys, key), current.probability * probability)
            is_improbable = current.probability < config.min_continuation_probability
            if is_improbable or not self._is_suggestible(key):
                break
            if current.expected_savings > best.expected_savings:
                best = current
        return best

    def _predict_best_word(self, history: list[str]) -> tuple[float, str]:
        probabilities = self._scorer.get_top_continuations(history)
        probabilities = self._user_model.adjust_continuations(history, probabilities)
        for cache, prior_count in zip(self._caches, self._config.cache_prior_counts, strict=True):
            cached = cache.predict_continuation(history)
            if cached.total_count:
                probabilities = interpolate_counts(
                    probabilities, cached.counts, cached.total_count, prior_count
                )
        return max(zip(probabilities.values(), probabilities, strict=True), default=(0.0, ""))
