"""Autocorrect: apply a certain fix when a space or closing punctuation ends the word.

    teh␣  →  the␣        a egg␣  →  an egg␣        teh.  →  the.  →  teh.c

Punctuation may turn out to be inside an address or a password, as in the last example. The next key
then reverts the fix, as Backspace does.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import islice

import regex

from ishara.engine.assistant import Assistant
from ishara.engine.errors import Message
from ishara.engine.privacy.redaction import ends_in_secret
from ishara.engine.results import Mistake
from ishara.engine.session.buffer import TextBuffer, TextContext, TextEdit
from ishara.engine.text.boundaries import is_closing_punctuation
from ishara.engine.text.code_masking import ends_in_code

_CHECKED_RUN_COUNT = 6  # runs of non-space characters; the checkers' rules look back no further
_RUN = regex.compile(r"(?r)\S+")
_RUN_CONTINUATION = regex.compile(r"[^\s\p{Pe}\p{Pf}\p{Terminal_Punctuation}…\"'*_]")


@dataclass(frozen=True)
class Autocorrection:
    typed: str
    fix: str
    suffix: str
    """The text between the fix and the caret."""
    start: int
    """The offset of the fix in the buffer."""

    @property
    def edit(self) -> TextEdit:
        return TextEdit(self.fix + self.suffix, len(self.typed + self.suffix))

    @property
    def inverse_edit(self) -> TextEdit:
        return TextEdit(self.typed + self.suffix, len(self.fix + self.suffix))


class Autocorrector:
    """Edits `buffer` on behalf of a `TypingSession`. It is disabled while `kinds` is empty."""

    def __init__(self, assistant: Assistant, buffer: TextBuffer) -> None:
        self.kinds: Collection[str] = ()
        """The values of `Mistake.kind` to fix."""
        self.is_in_code_block: Callable[[], bool] = lambda: False
        """For a front end that can see a block that starts before the context window."""
        self.revertible_correction: Autocorrection | None = None
        """The correction that the last key made, if any."""
        self._assistant, self._buffer = assistant, buffer
        self._excluded_texts: set[str] = set()
        self._excluded_templates: set[str] = set()  # a reason's template identifies its rule
        self._last_corrected_word: tuple[int, str] | None = None  # start, typed
        self._typing_start: int | None = None  # the offset from which the user has typed

    def exclude_text(self, typed: str) -> None:
        """Never correct `typed` again in this document."""
        self._excluded_texts.add(typed.casefold())

    def exclude_rule(self, reason: Message) -> None:
        """Never apply the grammar rule that gives `reason` again in this document."""
        self._excluded_templates.add(reason.template)

    def prepare_insertion(self, text: str) -> None:
        """Call before `text` is typed. It reverts a correction whose run `text` continues."""
        correction, self.revertible_correction = self.revertible_correction, None
        if correction and not correction.suffix[-1].isspace() and _RUN_CONTINUATION.match(text):
            self._last_corrected_word = None
            self._buffer.apply_edit(correction.inverse_edit)

    def correct_word(self, old_caret_offset: int, text: str) -> Autocorrection | None:
        """Call after `text` was typed at `old_caret_offset`. May raise `IsharaError`.

        The fix is a separate edit, so that Undo restores what was typed.
        """
        if self._typing_start is None or old_caret_offset < self._typing_start:
            self._typing_start = old_caret_offset
        if not (self.kinds and (text[-1:].isspace() or is_closing_punctuation(text[-1:]))):
            return None
        context = self._buffer.get_context()
        correction = self._find_correction(context, self._typing_start)
        if not (correction and context.can_apply(correction.edit)):
            return None
        self._buffer.apply_edit(correction.edit)
        self.revertible_correction = correction
        self._last_corrected_word = correction.start, correction.typed
        return correction

    def revert_correction(self) -> bool:
        """Restore what the user typed, if the last key corrected it. Return whether it did."""
        correction, self.revertible_correction = self.revertible_correction, None
        if correction:
            self.exclude_text(correction.typed)
            self._buffer.apply_edit(correction.inverse_edit)
        return correction is not None

    def reset_state(self) -> None:
        """Call when something other than typing has moved the caret or changed the text."""
        self.revertible_correction = self._typing_start = None

    def finish_document(self) -> None:
        self.reset_state()
        self._excluded_texts.clear()
        self._excluded_templates.clear()
        self._last_corrected_word = None

    def _find_correction(self, context: TextContext, typing_start: int) -> Autocorrection | None:
        text_before = context.text_before
        line = text_before[text_before.rfind("\n", 0, -1) + 1 :]
        runs = list(islice(_RUN.finditer(line), _CHECKED_RUN_COUNT))  # the last first
        if not runs or runs[0].end() < len(line) - 1:
            return None  # an earlier key ended the last run
        offset = runs[-1].start()
        text = line[offset:]
        # The last word can also decide the grammar of the one before it.
        min_ends = {"spelling": runs[0].start() - offset, "grammar": runs[:2][-1].start() - offset}
        for mistake in filter(None, self._assistant.checking(text)):
            typed, suffix = text[mistake.start : mistake.end], text[mistake.end :]
            end = context.caret_offset - self._buffer.get_length(suffix)
            is_new = bool(suffix) and mistake.end > min_ends[mistake.kind] and end > typing_start
            if is_new and self._is_correctable(mistake, typed, text_before[: -len(suffix)]):
                start = end - self._buffer.get_length(typed)
                if (start, typed) != self._last_corrected_word:  # unless Undo has restored it
                    return Autocorrection(typed, mistake.fixes[0], suffix, start)
        return None

    def _is_correctable(self, mistake: Mistake, typed: str, text_through_mistake: str) -> bool:
        return (
            mistake.is_certain
            and mistake.kind in self.kinds
            and typed.casefold() not in self._excluded_texts
            and not (mistake.reason and mistake.reason.template in self._excluded_templates)
            and not ends_in_secret(text_through_mistake)
            and not ends_in_code(text_through_mistake)
            and not self.is_in_code_block()
        )
