"""The rules that turn typed text and accepted suggestions into edits, and into learning."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from enum import Enum, auto
from typing import TYPE_CHECKING

from ishara.engine.assistant import Assistant
from ishara.engine.errors import IsharaError
from ishara.engine.results import Suggestion
from ishara.engine.session.autocorrection import Autocorrector
from ishara.engine.session.buffer import TextBuffer, TextContext, TextEdit
from ishara.engine.session.learning_tracker import LearningTracker
from ishara.engine.session.ligatures import expand_presentation_forms
from ishara.engine.session.replacement import (
    count_replaced_after,
    ends_with_remainder,
    get_word_remainder,
    restore_diacritics,
)
from ishara.engine.session.spacing import Separator, needs_space
from ishara.engine.text.boundaries import get_partial_word, is_word_boundary

if TYPE_CHECKING:
    from ishara.engine.session.transliteration_state import TransliterationState
    from ishara.engine.transliteration.base import UndoAction

_INSIDE_WORD_SEARCH_LIMIT = 24  # completions searched for one that ends as the edited word does


class PrivacyMode(Enum):
    """What an input field permits. The profile's private mode also disables learning."""

    NORMAL = auto()
    CONVERT_ONLY = auto()  # transliteration works, but nothing is suggested or learned
    DISABLED = auto()  # the front end forwards every key without reading it


class TypingSession:
    """One per document or input field.

    The front end calls `insert_text`, `delete_backward` and `accept_suggestion`, which edit
    `buffer`. It reports every change of the text to `record_edit`, and calls `reset_state` when
    anything else moves the caret. An `IsharaError` during an edit goes to `on_error`, and the edit
    is still made.
    """

    def __init__(
        self, assistant: Assistant, buffer: TextBuffer, on_error: Callable[[IsharaError], None]
    ) -> None:
        self.privacy_mode = PrivacyMode.NORMAL
        self.autocorrector = Autocorrector(assistant, buffer)
        self._assistant, self._buffer, self._on_error = assistant, buffer, on_error
        self._tracker = LearningTracker(assistant, buffer.get_length)
        self._transliteration: TransliterationState | None = None
        self._separator: Separator | None = None
        self._reuses_space = False  # a space after the caret serves as the next typed space
        self._has_skipped_space = False  # the caret is just past that space
        self._began_inside_word: bool | None = None  # None until the first key at this position
        # The text that was last typed in front of. It stays a separate word after an undo.
        self._separate_text_after = ""

    @property
    def transliteration_language(self) -> str | None:
        return self._transliteration.language_code if self._transliteration else None

    @property
    def has_provisional_space(self) -> bool:
        """Whether a later key may still delete the space that followed an accepted word."""
        return bool(self._separator and self._separator.is_present and self._separator.is_automatic)

    def set_transliteration(self, language_code: str | None) -> None:
        """Convert Latin letters to the script of `language_code`. None disables conversion.

        Raises `ValueError` if the language has no `Transliterator`.
        """
        self._transliteration = None
        if language_code is not None:
            # Imported on first use, because most sessions never transliterate.
            from ishara.engine.session.transliteration_state import TransliterationState

            state = TransliterationState.from_language_code(self._assistant, language_code)
            self._transliteration = state

    def has_source_word(self, text_before: str) -> bool:
        """Return whether `text_before` ends with a word that transliteration would convert."""
        return bool(self._transliteration and self._transliteration.has_source_word(text_before))

    def insert_text(self, text: str) -> TextEdit:
        """Type `text`, the output of one key or input method commit. Return the applied edit."""
        text = expand_presentation_forms(text)
        self.autocorrector.prepare_insertion(text)
        if text.startswith(("\n", "\t")):
            self._reset_spacing()
        elif text == " " and self._absorb_space():
            return TextEdit()
        self._undo_space_skip()
        context = self._buffer.get_context()
        self._record_start_position(context)
        edit = self._adjust_spacing(context, self._convert_text(context, text))
        can_autocorrect = not (self._began_inside_word or self._transliteration)
        if any(map(is_word_boundary, text)):
            self._began_inside_word = False
        edit = self._apply_edit(context, edit)
        if not (can_autocorrect and self._autocorrect_word(context, text)):
            self._learn_words(edit)
        return edit

    def delete_backward(self) -> bool:
        """Undo a conversion or autocorrection just made. If False, the front end deletes."""
        self._reset_spacing()
        if self.autocorrector.revert_correction():
            return True
        context = self._buffer.get_context()
        self._record_start_position(context)
        state = self._transliteration
        edit = state.delete_backward(context.text_before) if state else None
        if not (edit and context.can_apply(edit)):
            return False
        self._buffer.apply_edit(edit.minimize(context.text_before))
        return True

    def accept_suggestion(self, suggestion: Suggestion, *, append_space: bool = True) -> TextEdit:
        """Replace the word at the caret with `suggestion`. Return the applied edit."""
        undo_selection = self._record_selection(suggestion)
        leading_space = " " * (self._has_skipped_space or self._has_deferred_space)
        self._undo_space_skip()
        context = self._buffer.get_context()
        is_inside_word = self._is_inside_word(context)
        text, delete_after = suggestion.text, 0
        is_conversion = self.has_source_word(context.text_before)
        if not is_conversion:
            text = restore_diacritics(context, text) if is_inside_word else text
            delete_after = count_replaced_after(context, text, is_inside_word)
        text = leading_space + text
        self.reset_state()
        self._began_inside_word = False
        edit = TextEdit(text, suggestion.replace_length, delete_after)
        text_after = context.text_after[delete_after:]
        splits_word = is_inside_word and text_after[:1].isalpha()
        self._reuses_space = text_after.startswith(" ")
        if append_space and not splits_word:
            edit = self._append_space(context, edit)
        applied_edit = self._apply_edit(context, edit)
        self._learn_words(applied_edit)
        if suggestion.replace_length and not (is_conversion or delete_after):
            self._record_completion(context, suggestion)
        if undo_selection:
            start = context.caret_offset - suggestion.replace_length  # Latin letters, 1 unit each
            end = start + self._buffer.get_length(text)
            self._tracker.record_undo_action(start, end, undo_selection)
        return applied_edit

    def preview_conversion(self) -> TextEdit:
        """Return the edit that `commit_conversion` would apply."""
        if self._transliteration:
            with self._report_errors():
                text_before = self._buffer.get_context().text_before
                return self._transliteration.preview_conversion(text_before)
        return TextEdit()

    def commit_conversion(self) -> None:
        """Convert the Latin word being typed, as a key that ends it would."""
        if (edit := self.preview_conversion()).delete_before:
            self._buffer.apply_edit(edit)

    def prepare_suggestions(self, context: TextContext) -> Iterator[None]:
        """Do the slow part of the next key in short steps. May raise `IsharaError`."""
        if self._transliteration and self.privacy_mode is not PrivacyMode.DISABLED:
            yield from self._transliteration.prepare_suggestions(context.text_before)
        elif self.privacy_mode is PrivacyMode.NORMAL:
            yield from self._assistant.prepare(context.text_before)

    def get_suggestions(self, context: TextContext, limit: int) -> list[Suggestion]:
        """Transliteration may exceed `limit` by two literal candidates. May raise `IsharaError`."""
        if self.privacy_mode is not PrivacyMode.NORMAL:
            return []
        if self._has_deferred_space and context == self._buffer.get_context():  # no preedit text
            context = replace(context, text_before=context.text_before + " ")
        suggestions = self._request_suggestions(context.text_before, limit)
        if self._is_inside_word(context) and not self.has_source_word(context.text_before):
            candidates = self._request_suggestions(context.text_before, _INSIDE_WORD_SEARCH_LIMIT)
            matches = [word for word in candidates if ends_with_remainder(context, word.text)]
            suggestions = list(dict.fromkeys(matches[:1] + suggestions))[:limit]
        return [
            suggestion
            for suggestion in suggestions
            if context.can_apply(TextEdit(suggestion.text, suggestion.replace_length))
        ]

    def record_edit(self, offset: int, removed_count: int, inserted_count: int) -> None:
        """Report a change of the text, which retracts the learned words that it overlaps."""
        with self._report_errors():
            self._tracker.record_edit(offset, removed_count, inserted_count)

    def record_fix(self, context: TextContext, typed: str, fix: str) -> None:
        """Report that the user chose `fix` for the misspelling `typed`, after `record_edit`.

        `context` has the text on either side of the fix, and the offset of its start.
        """
        if self.privacy_mode is PrivacyMode.NORMAL:
            with self._report_errors():
                self._tracker.record_correction(context, typed, fix)

    def reset_state(self) -> None:
        """Call when something other than typing has moved the caret or changed the text."""
        self._reset_spacing()
        self._began_inside_word = None
        self.autocorrector.reset_state()
        if self._transliteration:
            self._transliteration.reset_state()

    def finish(self) -> None:
        """Keep what was learned: the text is about to be closed, replaced or left."""
        self._separate_text_after = ""
        self.autocorrector.finish_document()
        with self._report_errors():
            self._tracker.finish_document()

    @property
    def _has_deferred_space(self) -> bool:
        """Whether an accepted word ends at the caret, and gets its space with the next word."""
        separator = self._separator
        if separator is None or self._has_skipped_space:
            return False
        return not (separator.is_present or separator.suffix)

    def _record_start_position(self, context: TextContext) -> None:
        self._began_inside_word = self._is_inside_word(context)

    def _is_inside_word(self, context: TextContext) -> bool:
        """Whether the letters after the caret belong to the word being typed."""
        if self._began_inside_word is None:
            is_separate = context.text_after == self._separate_text_after
            return not is_separate and bool(get_word_remainder(context))
        return self._began_inside_word

    def _request_suggestions(self, text_before: str, limit: int) -> list[Suggestion]:
        if self._transliteration:
            return self._transliteration.get_suggestions(text_before, limit)
        return self._assistant.suggest(text_before, limit)

    def _record_selection(self, suggestion: Suggestion) -> UndoAction | None:
        """Store a selected transliteration. Return the action that undoes that, if any."""
        if self._transliteration:
            with self._report_errors():
                text_before = self._buffer.get_context().text_before
                return self._transliteration.record_selection(text_before, suggestion)
        return None

    def _record_completion(self, context: TextContext, suggestion: Suggestion) -> None:
        """Report an accepted suggestion as a fix. The learner ignores a plain completion."""
        text_before, length = context.text_before, suggestion.replace_length
        typed = text_before[-length:]
        start = context.caret_offset - self._buffer.get_length(typed)
        fix_context = TextContext(text_before[:-length], context.text_after, start)
        self.record_fix(fix_context, typed, suggestion.text)

    def _autocorrect_word(self, context: TextContext, text: str) -> bool:
        """Fix the word that `text` has ended, and learn the result. Return False if unchanged."""
        if self.privacy_mode is PrivacyMode.NORMAL:
            with self._report_errors():
                if correction := self.autocorrector.correct_word(context.caret_offset, text):
                    self._learn_words(correction.edit)
                    return True
        return False

    def _convert_text(self, context: TextContext, text: str) -> TextEdit:
        if self._transliteration:
            text_before = context.text_before + " " * self._has_deferred_space
            with self._report_errors():
                edit = self._transliteration.insert_text(text_before, text)
                if edit and context.can_apply(edit):
                    return edit
        return TextEdit(text)

    def _append_space(self, context: TextContext, edit: TextEdit) -> TextEdit:
        """Return the `edit` of an accepted suggestion with its space: new, reused or deferred."""
        text_after = context.text_after[edit.delete_after :]
        self._separator = Separator(is_present=False)
        if self._reuses_space:
            self._has_skipped_space = True
            return replace(edit, caret_advance=1)
        text_before = context.text_before[: len(context.text_before) - edit.delete_before]
        if not edit.delete_after and needs_space(text_before + edit.text, text_after):
            self._separator.is_present = True
            return replace(edit, text=edit.text + " ")
        return edit

    def _absorb_space(self) -> bool:
        """Treat the automatic space as the typed one. Return False if there is none."""
        separator = self._separator
        if not (separator and separator.is_automatic and not separator.suffix):
            return False
        separator.is_automatic = not (separator.is_present or self._has_skipped_space)
        return not separator.is_automatic

    def _undo_space_skip(self) -> None:
        """Text is inserted before a reused space, which keeps it apart from the next word."""
        if self._has_skipped_space:
            self._has_skipped_space = False
            self._buffer.apply_edit(TextEdit(caret_advance=-1))

    def _adjust_spacing(self, context: TextContext, edit: TextEdit) -> TextEdit:
        separator, self._separator = self._separator, None
        if separator:
            adjusted_edit = separator.adjust_edit(context.text_before, edit)
            if context.can_apply(adjusted_edit):
                edit = adjusted_edit
                self._separator = separator if separator.is_undecided else None
        if self._reuses_space and edit.text.endswith(" ") and context.text_after.startswith(" "):
            self._separator = Separator(is_present=False, is_automatic=False)
            self._has_skipped_space = True
            return replace(edit, text=edit.text[:-1], caret_advance=1)
        return edit

    def _reset_spacing(self) -> None:
        self._separator = None
        self._reuses_space = self._has_skipped_space = False

    def _apply_edit(self, context: TextContext, edit: TextEdit) -> TextEdit:
        edit = edit.minimize(context.text_before)
        self._buffer.apply_edit(edit)
        if not self._began_inside_word:
            self._separate_text_after = context.text_after[edit.delete_after :]
        return edit

    def _learn_words(self, applied_edit: TextEdit) -> None:
        """Record each word that `applied_edit` ended."""
        inserted_text = applied_edit.text + " " * applied_edit.caret_advance
        is_word_ended = any(map(is_word_boundary, inserted_text))
        if self.privacy_mode is not PrivacyMode.NORMAL or not is_word_ended:
            return
        context = self._buffer.get_context()
        text = context.text_before
        for index in range(max(len(text) - len(inserted_text), 0), len(text)):
            if is_word_boundary(text[index]) and get_partial_word(text[:index]):
                end_offset = context.caret_offset - self._buffer.get_length(text[index + 1 :])
                with self._report_errors():
                    self._tracker.record_word(text[: index + 1], end_offset)

    @contextmanager
    def _report_errors(self) -> Iterator[None]:
        try:
            yield
        except IsharaError as error:
            self._on_error(error)
