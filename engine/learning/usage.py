"""Reversible counts of the n-grams and sentences that the user types."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from ishara.engine.engine import Engine
from ishara.engine.personalization.phrase_filter import split_typed_sentence
from ishara.engine.profile.profile import Profile
from ishara.engine.profile.records import Ngram, Phrase

MIN_SEQUENCE_COUNT = 2
"""Uses before a sentence, or an n-gram of three or more tokens, is stored."""
_MAX_GATED_NGRAM_COUNT = 100_000
_MAX_SENTENCE_COUNT = 5_000
_COMPARED_SENTENCE_COUNT = 100  # recent sentences that are searched for variants of a repeated one


@dataclass(slots=True)
class _GatedCount:
    """A count that stays in memory until it reaches `min_count`."""

    min_count: int
    count: int = 0

    @property
    def stored_count(self) -> int:
        return self.count if self.count >= self.min_count else 0

    def add_count(self, delta: int) -> int:
        """Return the resulting change of `stored_count`."""
        previous_count = self.stored_count
        self.count = max(self.count + delta, 0)
        return self.stored_count - previous_count


@dataclass(slots=True)
class _SentenceCount(_GatedCount):
    phrases: list[Phrase] = field(default_factory=list)
    """The parts of the sentence that are stored."""
    new_texts: list[str] = field(default_factory=list)
    """The texts of those phrases that were not in the phrase index before."""


class UsageCounter:
    """Updates the loaded model and the profile together. All open documents share one.

    Each `add_` method counts one use, and returns a function that retracts it.
    """

    def __init__(self, profile: Profile, get_loaded_engine: Callable[[str], Engine | None]) -> None:
        """`get_loaded_engine` takes a language code."""
        self._profile, self._get_loaded_engine = profile, get_loaded_engine
        self._generation = profile.generation
        self._gated_ngrams: dict[tuple[str, Ngram], _GatedCount] = {}
        self._sentences: dict[tuple[str, str], _SentenceCount] = {}

    @property
    def is_stale(self) -> bool:
        """Whether any process has erased or replaced the profile since this counter was created."""
        self._profile.refresh_if_changed()
        return self._generation != self._profile.generation

    def add_ngram(self, engine: Engine, ngram: Ngram, min_count: int) -> Callable[[], None]:
        """Count `ngram`. It reaches the model and the profile once it has `min_count` uses."""
        language = engine.card.code
        if min_count > 1:
            if len(self._gated_ngrams) >= _MAX_GATED_NGRAM_COUNT:
                self._gated_ngrams.clear()
            self._gated_ngrams.setdefault((language, ngram), _GatedCount(min_count))
        self._count_ngram(language, ngram, 1)
        return partial(self._count_ngram, language, ngram, -1)

    def add_sentence(self, engine: Engine, text: str) -> Callable[[], None]:
        """Count `text`. Once repeated, it is split into phrases at digits, secrets and slots."""
        language, phrase_index = engine.card.code, engine.user_model.phrase_index
        sentence = self._sentences.pop((language, text), None)
        sentence = sentence or _SentenceCount(1 if text in phrase_index else MIN_SEQUENCE_COUNT)
        if sentence.count + 1 == sentence.min_count:
            recent_texts = (
                other_text for code, other_text in reversed(self._sentences) if code == language
            )
            parts = split_typed_sentence(
                text, islice(recent_texts, _COMPARED_SENTENCE_COUNT), engine.scorer.lexicon
            )
            trigger_length = engine.user_model.config.default_trigger_length
            sentence.phrases = [Phrase(part, trigger_length, MIN_SEQUENCE_COUNT) for part in parts]
            sentence.new_texts = [part for part in parts if part not in phrase_index]
            for phrase in sentence.phrases:
                phrase_index.add_phrase(phrase)
        self._sentences[language, text] = sentence
        if len(self._sentences) > _MAX_SENTENCE_COUNT:
            del self._sentences[next(iter(self._sentences))]
        self._count_phrases(language, sentence, 1)
        return partial(self._remove_sentence, language, text, sentence)

    def _count_ngram(self, language: str, ngram: Ngram, delta: int) -> None:
        if gated_count := self._gated_ngrams.get((language, ngram)):
            delta = gated_count.add_count(delta)
            if not gated_count.count:
                del self._gated_ngrams[language, ngram]
        if delta:
            self._profile.write_buffer.add_count(language, ngram, delta)
            if engine := self._get_loaded_engine(language):
                engine.user_model.counts.add_count(ngram, delta)

    def _count_phrases(self, language: str, sentence: _SentenceCount, delta: int) -> None:
        if delta := sentence.add_count(delta):
            for phrase in sentence.phrases:
                self._profile.write_buffer.add_count(language, phrase, delta)

    def _remove_sentence(self, language: str, text: str, sentence: _SentenceCount) -> None:
        self._count_phrases(language, sentence, -1)
        if not sentence.count:
            self._sentences.pop((language, text), None)
        if not sentence.stored_count and (engine := self._get_loaded_engine(language)):
            while sentence.new_texts:
                engine.user_model.phrase_index.remove_phrase(sentence.new_texts.pop())
