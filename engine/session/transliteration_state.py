"""Keystroke-by-keystroke transliteration, for any `Transliterator`.

A source word stays in the text until a key ends it. The whole run since the last space is then
converted again, so a later key can change the meaning of an earlier one. In Bengali:

    3.  →  ৩।    3.5  →  ৩.৫        bbc.  →  বিবিসি।    bbc.com  →  bbc.com

Typing a section of text therefore gives the same result as `transliterate_text`.
"""

from collections.abc import Iterator
from typing import NamedTuple, Self

import regex

from ishara.engine.assistant import Assistant
from ishara.engine.results import Suggestion
from ishara.engine.session.buffer import TextEdit
from ishara.engine.transliteration.base import Transliterator, UndoAction
from ishara.engine.transliteration.registry import create_transliterator

_MAX_RUN_LENGTH = 200  # code points without a space; bounds the work per keystroke
# Code points. A section of a file is converted without the text before it: in a longer context, the
# network would read each block twice.
_SECTION_LENGTH = 2000
_PART_LENGTH = 4 * _SECTION_LENGTH  # code points whose words are prefetched together
_LAST_SPACE = regex.compile(r"(?r)\s")
_RUN_PATTERN = regex.compile(rf"\s*\S{{1,{_MAX_RUN_LENGTH}}}|\s+")


class _Run(NamedTuple):
    """The input since the last space."""

    source_text: str = ""
    displayed_text: str = ""


class _Conversion(NamedTuple):
    """The effect of a key that converted a word, which Backspace reverts."""

    displayed_text: str
    previous_run: _Run


class TransliterationState:
    """In all methods, `text_before` is the text before the caret."""

    def __init__(self, assistant: Assistant, transliterator: Transliterator) -> None:
        self._assistant, self._transliterator = assistant, transliterator
        self._run = _Run()
        self._last_conversion: _Conversion | None = None
        self._converted_words: dict[tuple[int, str], str] = {}  # by offset and source word

    @classmethod
    def from_language_code(cls, assistant: Assistant, language_code: str) -> Self:
        """Raise `ValueError` if `language_code` has no transliterator."""
        return cls(assistant, create_transliterator(language_code, assistant.get_engine))

    @property
    def language_code(self) -> str:
        return self._transliterator.language_code

    def has_source_word(self, text_before: str) -> bool:
        """Return whether `text_before` ends with a word that a suggestion would convert."""
        return bool(self._transliterator.find_source_word(text_before))

    def prepare_suggestions(self, text_before: str) -> Iterator[None]:
        """Do the slow part of `get_suggestions` in short steps."""
        context, _ = self._split_source_word(text_before)
        yield from self._transliterator.prepare_context(context)

    def get_suggestions(self, text_before: str, limit: int) -> list[Suggestion]:
        """The first suggestion is what Space would write. Literal ones may exceed `limit`."""
        context, source_word = self._split_source_word(text_before)
        if source_word:
            words = self._transliterator.get_candidates(context, source_word, limit)
            return [Suggestion(word, len(source_word), self.language_code) for word in words]
        source_text, displayed_text = self._run
        is_converted_number = source_text[-1:].isdigit() and source_text != displayed_text
        if is_converted_number and text_before.endswith(displayed_text):
            texts = displayed_text, source_text
            return [Suggestion(text, len(displayed_text), self.language_code) for text in texts]
        return self._assistant.get_engine(self.language_code).suggest(text_before, limit)

    def insert_text(self, text_before: str, text: str) -> TextEdit | None:
        """Return the edit for a key that types `text`, or None to insert `text` unchanged."""
        run = self._run
        if not (run.source_text and text_before.endswith(run.displayed_text)):
            run = self._start_run(text_before, text)
        source_text = run.source_text + text
        finished_text, source_word = self._split_source_word(source_text)
        context = text_before.removesuffix(run.displayed_text)
        displayed_text = (
            self._transliterator.transliterate_text(context, finished_text, self._convert_word)
            + source_word
        )
        is_unchanged = displayed_text == run.displayed_text + text
        has_converted = not (source_word or is_unchanged) and self.has_source_word(run.source_text)
        self._last_conversion = _Conversion(displayed_text, run) if has_converted else None
        ends_run = text[-1].isspace() or (len(source_text) > _MAX_RUN_LENGTH and not source_word)
        self._run = _Run() if ends_run else _Run(source_text, displayed_text)
        return None if is_unchanged else _create_replacement(run.displayed_text, displayed_text)

    def delete_backward(self, text_before: str) -> TextEdit | None:
        """Return the edit that reverts the last key's conversion, or None for a plain Backspace."""
        (source_text, displayed_text), conversion = self._run, self._last_conversion
        self.reset_state()
        if conversion and text_before.endswith(conversion.displayed_text):
            self._run = conversion.previous_run
            return _create_replacement(conversion.displayed_text, self._run.displayed_text)
        if source_text[-1:] == displayed_text[-1:] and text_before.endswith(displayed_text):
            self._run = _Run(source_text[:-1], displayed_text[:-1])
        return None

    def record_selection(self, text_before: str, suggestion: Suggestion) -> UndoAction | None:
        """End the run with the accepted `suggestion`. Return None if nothing was stored."""
        self.reset_state()
        context, source_word = self._split_source_word(text_before)
        if not source_word:
            return None
        return self._transliterator.record_selection(context, source_word, suggestion.text)

    def reset_state(self) -> None:
        """Call when something other than typing has moved the caret or changed the text."""
        self._run, self._converted_words, self._last_conversion = _Run(), {}, None

    def preview_conversion(self, text_before: str) -> TextEdit:
        """Return the edit that converts the source word being typed. It is empty without one."""
        if not self.has_source_word(self._run.source_text):
            return TextEdit()
        context, source_word = self._split_source_word(text_before)
        word = source_word and self._transliterator.transliterate_word(context, source_word)
        return TextEdit(word, len(source_word))

    def transliterate_text(self, text: str) -> Iterator[str]:
        """Yield `text` one run at a time, as if each section were typed in an empty document."""
        transliterator = self._transliterator
        for part in split_text(text):
            transliterator.prefetch_words(part)
            for section in split_text(part, _SECTION_LENGTH):
                context = ""
                for run in _RUN_PATTERN.findall(section):
                    converted_text = transliterator.transliterate_text(
                        context, run, transliterator.transliterate_word
                    )
                    yield converted_text
                    context += converted_text

    def _start_run(self, text_before: str, text: str) -> _Run:
        """An existing source word joins the new run only if `text` extends it."""
        self._converted_words = {}
        if not self.has_source_word(text_before + text):
            return _Run()
        source_word = self._transliterator.find_source_word(text_before)
        return _Run(source_word, source_word)

    def _split_source_word(self, text: str) -> tuple[str, str]:
        """Return `text` without its trailing source word, and that word."""
        source_word = self._transliterator.find_source_word(text)
        return text.removesuffix(source_word), source_word

    def _convert_word(self, text_before: str, source_word: str) -> str:
        """Convert each word of a run only once, although every key converts the run again."""
        cache_key = len(text_before), source_word
        if cache_key not in self._converted_words:
            word = self._transliterator.transliterate_word(text_before, source_word)
            self._converted_words[cache_key] = word
        return self._converted_words[cache_key]


def split_text(text: str, max_length: int = _PART_LENGTH) -> Iterator[str]:
    """Yield parts of up to `max_length` code points that end after a line, or else a word."""
    start = 0
    while (limit := start + max_length) < len(text):
        end = text.rfind("\n", start, limit) + 1
        if not end:
            space = _LAST_SPACE.search(text, start, limit)
            end = space.end() if space else limit
        yield text[start:end]
        start = end
    yield text[start:]


def _create_replacement(old_text: str, new_text: str) -> TextEdit:
    return TextEdit(new_text, len(old_text)).minimize(old_text)
