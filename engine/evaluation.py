"""Evaluate a predictor on text: keystroke savings of a simulated ideal typist, and perplexity.

The typist reads the suggestions before every letter, and accepts the longest one that matches the
upcoming words, ignoring case. Accepting costs one keystroke and includes the following space. Any
other code point costs one keystroke.
"""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
import regex

from ishara.engine.lexicon.lexicon import Lexicon
from ishara.engine.lexicon.vocabulary import UNKNOWN_ID
from ishara.engine.models.base import LanguageModel
from ishara.engine.models.context import Context
from ishara.engine.results import Suggestion
from ishara.engine.text.boundaries import WORD
from ishara.engine.text.context_window import get_context_start

type SuggestFunction = Callable[[str, int], Sequence[Suggestion]]
"""Takes the text before the caret and the maximum number of suggestions."""


@dataclass
class KeystrokeSavings:
    character_count: int = 0
    saved_count: int = 0
    word_savings: list[tuple[str, int]] = field(default_factory=list)
    """Each word of the text, with the keystrokes saved on it and its space."""
    consistent_count: int = 0
    """Suggestions that still matched the partial word after the next letter."""
    withdrawn_count: int = 0
    """Consistent suggestions that were no longer shown after that letter."""
    latencies_seconds: list[float] = field(default_factory=list)

    @property
    def percent(self) -> float:
        return 100 * self.saved_count / max(self.character_count, 1)

    def get_percent_for_words(self, is_selected: Callable[[str], bool]) -> float:
        """Return the savings on the selected words, counting one space with each."""
        selected = [(word, count) for word, count in self.word_savings if is_selected(word)]
        character_count = sum(len(word) + 1 for word, _ in selected)
        return 100 * sum(count for _, count in selected) / max(character_count, 1)


@dataclass(frozen=True)
class Perplexity:
    in_vocabulary: float
    """The perplexity over in-vocabulary words, or NaN if there are none."""
    oov_percent: float


def split_documents(text: str) -> list[str]:
    """Split `text` at blank lines."""
    return [part.strip("\n") for part in regex.split(r"\n\s*\n", text) if part.strip()]


def measure_keystroke_savings(
    suggest: SuggestFunction, documents: Iterable[str], limit: int = 3
) -> KeystrokeSavings:
    typist = _SimulatedTypist(suggest, limit)
    for document in documents:
        typist.type_document(document)
    return typist.savings


def measure_perplexity(
    model: LanguageModel, lexicon: Lexicon, documents: Iterable[str]
) -> Perplexity:
    context = Context(lexicon)
    losses, oov_count = [], 0
    for text in documents:
        for token in lexicon.tokenize_text(text):
            if not token.is_word:
                continue
            batch = lexicon.encode_words([token.key])
            if batch.ids[0] == UNKNOWN_ID:
                oov_count += 1
                continue
            context.update_text(text[get_context_start(token.start) : token.start])
            probability = model.predict_next(context.history).get_probabilities(batch).item()
            losses.append(-math.log(probability))
    perplexity = math.exp(np.mean(losses)) if losses else math.nan
    return Perplexity(perplexity, 100 * oov_count / max(oov_count + len(losses), 1))


class _SimulatedTypist:
    def __init__(self, suggest: SuggestFunction, limit: int) -> None:
        self._suggest = suggest
        self._limit = limit
        self.savings = KeystrokeSavings()

    def type_document(self, text: str) -> None:
        self.savings.character_count += len(text)
        spans = [word.span() for word in WORD.finditer(text)]
        word_ends = {end for _, end in spans}
        inserted_start = inserted_end = 0
        for start, end in spans:
            if end > inserted_end:  # otherwise an accepted phrase included this word
                inserted_start, inserted_end = self._type_word(text, start, end, word_ends)
            saved_count = 0
            if inserted_start < end:
                has_separator = text.startswith(" ", end) or end < inserted_end
                saved_count = end - max(inserted_start, start) + has_separator
                if inserted_start >= start:
                    saved_count -= 1  # the keystroke that accepted the suggestion
            self.savings.word_savings.append((text[start:end], saved_count))
            self.savings.saved_count += saved_count

    def _type_word(self, text: str, start: int, end: int, word_ends: set[int]) -> tuple[int, int]:
        """Return the range that the accepted suggestion inserts, or (end, end) if none matches."""
        previous: set[str] = set()
        for caret in range(start, end):
            suggestions = self._get_timed_suggestions(text[get_context_start(caret) : caret])
            current = set(map(_normalize_text, suggestions))
            self._count_withdrawals(_normalize_text(text[start:caret]), previous, current)
            previous = current
            match_ends = [
                match_end
                for suggestion in suggestions
                if (match_end := start + len(suggestion)) in word_ends
                and _normalize_text(text[start:match_end]) == _normalize_text(suggestion)
            ]
            if match_ends:
                return caret, max(match_ends)
        return end, end

    def _get_timed_suggestions(self, text_before: str) -> list[str]:
        start_time = time.perf_counter()
        suggestions = [suggestion.text for suggestion in self._suggest(text_before, self._limit)]
        self.savings.latencies_seconds.append(time.perf_counter() - start_time)
        return suggestions

    def _count_withdrawals(self, typed: str, previous: set[str], current: set[str]) -> None:
        consistent = {text for text in previous if text.startswith(typed) and text != typed}
        self.savings.consistent_count += len(consistent)
        self.savings.withdrawn_count += len(consistent - current)


def _normalize_text(text: str) -> str:
    """Fold case and apostrophes. `İ` is replaced first because it lowercases to two code points."""
    return text.replace("İ", "i").lower().replace("’", "'")
