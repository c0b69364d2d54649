"""Learn from typing, a word at a time.

A word is evaluated when its run of non-space characters has ended: `Tr` looks harmless until it has
become `Tr0ub4dor&3`. Only words that were typed one after another make a sequence, so nothing is
learned from a pasted or private neighbor. Sequences of three words or more, and whole sentences,
are stored only when they are repeated.

Each count is logged with its range in the document. It is retracted when that range is edited, or
when later words show it to be a secret: `tulip is the password`.

The entry point is `OnlineLearner.observe_text`.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import NamedTuple

import regex

from ishara.engine.engine import Engine
from ishara.engine.languages.sentences import ends_with_abbreviation
from ishara.engine.learning.policy import (
    MIN_TYPO_USE_COUNT,
    create_correction_ngrams,
    generate_form_ngrams,
    is_learnable,
)
from ishara.engine.learning.undo_log import UndoEntry, UndoLog
from ishara.engine.learning.usage import MIN_SEQUENCE_COUNT, UsageCounter
from ishara.engine.lexicon.tokenizer import (
    ATTACHED_MARKER,
    SENTENCE_END_TOKENS,
    START_TOKEN,
    Token,
    is_sentence_start,
    is_word,
)
from ishara.engine.personalization.casing import get_casing
from ishara.engine.privacy.line_structure import Span
from ishara.engine.privacy.redaction import ends_in_secret, find_unlearnable_spans
from ishara.engine.profile.blocklist import normalize_spelling
from ishara.engine.profile.records import MAX_CONTEXT_LENGTH, Ngram

_LAST_RUN = regex.compile(r"(?r)\S+(?=\s*$)")
_REST_OF_RUN = regex.compile(r"\S*\s")
_CLOSING_PUNCTUATION = tuple(".,;?،؛؟।")  # an abandoned run that ends in one is complete
_PHRASE_WORD_COUNTS = range(6, 100)
_OVERLAP_LENGTH = 100  # code points by which a text is recognized as continuing the previous one
_WINDOW_LENGTH = 600  # code points in which a sentence or a deferred word is searched for
_CONTEXT_LENGTH = 100  # code points before a run that are tokenized for its n-grams


@dataclass(frozen=True)
class _TypedText:
    """Text that ends at `end_offset` in its document."""

    text: str
    end_offset: int


class Correction(NamedTuple):
    """The user replaced `typed` with `intended`, between `text_before` and `text_after`."""

    text_before: str
    typed: str
    intended: str
    text_after: str = ""


class OnlineLearner:
    """Learns from one stream of typing: a document or an input field."""

    def __init__(
        self,
        get_engine: Callable[[str], Engine | None],
        get_counter: Callable[[], UsageCounter],
        get_length: Callable[[str], int] = len,
    ) -> None:
        """`get_engine` takes a word. `get_length` measures text in the unit of the offsets.

        `get_counter` returns a new counter after the profile is switched or erased.
        """
        self._get_engine, self._get_counter, self._get_length = get_engine, get_counter, get_length
        self._counter = get_counter()
        self._undo_log = UndoLog()
        self._correction_log = UndoLog()  # separate, since learning a run again keeps these
        self._previous = _TypedText("", 0)
        self._is_run_open = False  # whether `_previous` ends in a run that is not evaluated yet
        self._history: dict[int, str] = {}  # the keys of the last learned words, by serial number
        self._serial_numbers = count()
        self._deferred_keys: dict[int, str] = {}  # the line's unlearnable words, by end offset

    def observe_text(self, text_before: str, end_offset: int | None = None) -> None:
        """Learn from `text_before`, which ends at `end_offset` with a word and its delimiter.

        Without `end_offset`, the position is inferred from the text of the previous call.
        """
        self._update_counter()
        previous, overlap = self._previous, self._previous.text[-_OVERLAP_LENGTH:]
        match_index = text_before.rfind(overlap, -_WINDOW_LENGTH, -1) if overlap else -1
        resume_index = match_index + len(overlap)
        if match_index < 0:
            self.flush_pending_word()
            if end_offset is None:
                self._undo_log.clear()
                self._correction_log.clear()
                self._deferred_keys.clear()
        elif self._is_run_open:
            run_remainder = _REST_OF_RUN.match(text_before, resume_index)
            if run_remainder and run_remainder.end() < len(text_before):
                run_end = previous.end_offset + self._get_length(run_remainder[0])
                self._learn_run(_TypedText(text_before[: run_remainder.end()], run_end))
        if end_offset is None:
            end_offset = previous.end_offset + self._get_length(text_before[max(resume_index, 0) :])
        self._previous = _TypedText(text_before, end_offset)
        self._is_run_open = not text_before[-1:].isspace()
        if not self._is_run_open:
            self._learn_run(self._previous)

    def observe_correction(self, correction: Correction, start_offset: int) -> None:
        """Count `correction`, whose intended text is now at `start_offset` in the document."""
        self._update_counter()
        text_before, typed, intended, text_after = correction
        if not (engine := self._get_engine(intended)):
            return
        ngrams = create_correction_ngrams(typed, intended, engine.scorer.language)
        if not ngrams or normalize_spelling(typed) in engine.profile.dictionary.abbreviations:
            return
        start, end = len(text_before), len(text_before) + len(intended)
        text = text_before + intended + (text_after[:_WINDOW_LENGTH] or " ")
        spans = find_unlearnable_spans(text, partial(_is_known_word, engine), start)
        if (
            ends_in_secret(text_before + typed)
            or any(span.start < end for span in spans)
            or engine.profile.dictionary.blocklist.matches_text(f"{typed} {intended}")
        ):
            return
        undo_actions = [self._counter.add_ngram(engine, ngram, 1) for ngram in ngrams]
        end_offset = start_offset + self._get_length(intended.partition(" ")[0])
        self._correction_log.add_entries(
            [UndoEntry(start_offset, end_offset, undo) for undo in undo_actions]
        )

    def apply_edit(self, offset: int, removed_count: int, inserted_count: int) -> None:
        """Retract what was learned from the words that the edit changes."""
        self._update_counter()
        if offset < self._previous.end_offset:
            self.flush_pending_word()
        self._deferred_keys = {end: key for end, key in self._deferred_keys.items() if end < offset}
        self._undo_log.apply_edit(offset, removed_count, inserted_count)
        self._correction_log.apply_edit(offset, removed_count, inserted_count)

    def add_undo_entry(self, entry: UndoEntry) -> None:
        """Register how to retract other data that was learned from a range of the document."""
        self._update_counter()
        self._undo_log.add_entries([entry])

    def flush_pending_word(self) -> None:
        """Learn a final run that ends in punctuation, because typing has stopped or moved."""
        self._update_counter()
        text, was_open = self._previous.text, self._is_run_open
        self._is_run_open = False
        if was_open and text.endswith(_CLOSING_PUNCTUATION):
            self._learn_run(_TypedText(text + " ", self._previous.end_offset + 1))

    def interrupt_sequence(self) -> None:
        """End the current word sequence, because the next words must not be learned."""
        self._previous, self._is_run_open = replace(self._previous, text=""), False
        self._history.clear()
        self._deferred_keys.clear()

    def reset_state(self) -> None:
        """Start a new text. What was learned from the previous one can no longer be retracted."""
        self.interrupt_sequence()
        self._undo_log.clear()
        self._correction_log.clear()

    def _update_counter(self) -> None:
        if (counter := self._get_counter()) is not self._counter:
            self._counter = counter
            self.reset_state()

    def _get_offset(self, typed: _TypedText, index: int) -> int:
        """Convert an index into `typed.text` to an offset in the document."""
        return typed.end_offset - self._get_length(typed.text[index:])

    def _learn_run(self, typed: _TypedText) -> None:
        """Learn the last run of `typed.text`, which ends with a space."""
        text, get_offset = typed.text, partial(self._get_offset, typed)
        start = max(len(text) - _WINDOW_LENGTH, 0)
        if not ((run := _LAST_RUN.search(text, start)) and (engine := self._get_engine(run[0]))):
            return
        spans = find_unlearnable_spans(text, partial(_is_known_word, engine), start)
        for span in (*spans, Span(*run.span())):  # a run that was extended is learned again
            self._undo_log.undo_range(get_offset(span.start), get_offset(span.end))
        for span in spans:
            self._correction_log.undo_range(get_offset(span.start), get_offset(span.end))
        tokens = _tokenize_text(engine, text, max(run.start() - _CONTEXT_LENGTH, 0))
        if self._deferred_keys or _is_sentence_end(text, tokens[-1]):
            tokens = _tokenize_text(engine, text, start)
        entries: list[UndoEntry] = []
        for index, token in enumerate(tokens):
            is_new = token.start >= run.start()
            if not (token.is_word and (is_new or token.key in self._deferred_keys.values())):
                continue
            if any(span.start < token.end and token.start < span.end for span in spans):
                if is_new:
                    self._deferred_keys[get_offset(token.end)] = token.key
            elif self._deferred_keys.pop(get_offset(token.end), None) == token.key or is_new:
                context = tokens[max(index - MAX_CONTEXT_LENGTH, 0) : index]
                entries += self._learn_word(engine, context, token)
                if is_new and engine.user_model.counts.get_count(Ngram("", token.key)):
                    entries += self._learn_ngrams(engine, context, token, spans)
        entries += self._learn_sentence(engine, text, tokens)
        self._undo_log.add_entries(
            [UndoEntry(get_offset(start), get_offset(end), undo) for start, end, undo in entries]
        )
        if text.endswith("\n") or len(self._deferred_keys) > _PHRASE_WORD_COUNTS.stop:
            self._deferred_keys.clear()

    def _learn_word(self, engine: Engine, context: list[Token], word: Token) -> Iterator[UndoEntry]:
        """Count the word, its form and its variant. The entries index into the typed text."""
        user_model, unigram = engine.user_model, Ngram("", word.key)
        opens_sentence = is_sentence_start(context[-1].key, context[-2:][0].key)
        can_learn = partial(
            is_learnable,
            word.key,
            casing=get_casing(word.text, opens_sentence),
            user_model=user_model,
            spell_checker=engine.spell_checker,
        )
        if not can_learn(MIN_TYPO_USE_COUNT):
            return
        use_count = user_model.counts.get_count(unigram) + 1
        min_count = 1 if can_learn(use_count) else MIN_TYPO_USE_COUNT
        for ngram in (unigram, *generate_form_ngrams(word, opens_sentence, engine.scorer.lexicon)):
            if ngram is unigram or user_model.counts.get_count(unigram):
                undo = self._counter.add_ngram(engine, ngram, min_count if ngram is unigram else 1)
                yield _create_entry(word, word, undo)

    def _learn_ngrams(
        self, engine: Engine, context: list[Token], word: Token, spans: list[Span]
    ) -> Iterator[UndoEntry]:
        """Count the n-grams that end in `word`, as far back as their words were typed."""
        min_start = max((span.end for span in spans if span.end <= word.start), default=0)
        for length, first_token in enumerate(reversed(context), 1):
            keys = [token.key for token in context[-length:]]
            if first_token.start < min_start or not self._is_typed_sequence(keys):
                break
            ngram = Ngram(" ".join(keys), word.key)
            is_gated = length > 1 and not engine.user_model.counts.get_count(ngram)
            undo = self._counter.add_ngram(engine, ngram, MIN_SEQUENCE_COUNT if is_gated else 1)
            yield _create_entry(first_token, word, undo)
        serial_number = next(self._serial_numbers)
        self._history[serial_number] = word.key
        if len(self._history) > _PHRASE_WORD_COUNTS.stop:
            del self._history[next(iter(self._history))]
        yield _create_entry(word, word, partial(self._history.pop, serial_number, None))

    def _learn_sentence(
        self, engine: Engine, text: str, tokens: list[Token]
    ) -> Iterator[UndoEntry]:
        """Count the sentence that `tokens` end with, if it is complete and was all typed."""
        if not _is_sentence_end(text, tokens[-1]):
            return
        words: list[Token] = []
        for token in reversed(tokens):
            if token.is_word:
                words.insert(0, token)
            elif words and _is_sentence_end(text, token):
                break
        if len(words) in _PHRASE_WORD_COUNTS and self._is_typed_sequence(
            [word.key for word in words]
        ):
            undo = self._counter.add_sentence(engine, text[words[0].start : words[-1].end])
            yield _create_entry(words[0], words[-1], undo)

    def _is_typed_sequence(self, keys: list[str]) -> bool:
        words = list(filter(is_word, keys))
        return not words or list(self._history.values())[-len(words) :] == words


def _tokenize_text(engine: Engine, text: str, start: int) -> list[Token]:
    return [Token(START_TOKEN, "", start), *engine.scorer.lexicon.tokenize_text(text, start)]


def _create_entry(first: Token, last: Token, undo: Callable[[], object]) -> UndoEntry:
    """The range includes the character that ended `last`: without it, the word may continue."""
    return UndoEntry(first.start, last.end + 1, undo)


def _is_sentence_end(text: str, token: Token) -> bool:
    """Return whether `token` ends a sentence. Neither period of `e.g.` does."""
    if token.text != ".":
        return token.key in SENTENCE_END_TOKENS
    return not (token.key.endswith(ATTACHED_MARKER) or ends_with_abbreviation(text[: token.end]))


def _is_known_word(engine: Engine, word: str) -> bool:
    """Return whether `word` is known. A word in another script is assumed to be."""
    language = engine.scorer.language
    key = language.normalize_word(word)
    return (
        not language.matches_script(word)
        or key in engine.scorer.vocabulary.ids
        or engine.user_model.is_user_word(key)
    )
