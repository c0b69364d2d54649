"""A model of the text at the caret in another application: its committed text and the preedit."""

from collections.abc import Callable
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from ishara.app.ibus.panel import Panel
from ishara.engine import get_context_start
from ishara.engine.session import TextContext, TextEdit

_MATCH_LENGTH = 16  # code points on each side that identify the caret's position


class SurroundingText(NamedTuple):
    """The text of the focused field, as the application reports it."""

    text_before: str
    selection: str = ""
    text_after: str = ""


class PreeditBuffer:
    """Implements `TextBuffer`. Inserted text stays in the preedit until `commit_preedit`."""

    def __init__(
        self,
        panel: Panel,
        record_edit: Callable[[int, int, int], None],
        has_source_word: Callable[[str], bool],
    ) -> None:
        """`record_edit` and `has_source_word` are the `TypingSession` methods of those names."""
        self.committed_text = ""
        """The application's text before the caret, from its reports and from our own commits."""
        self.preedit_text = ""
        self.has_surrounding_text = False
        """Only an application that reports its text is asked to delete any."""
        self._panel = panel
        self._record_edit, self._has_source_word = record_edit, has_source_word
        self._selection = self._text_after = ""
        self._committed_end = 0  # the offset at which `committed_text` ends
        # IBus cannot move the caret, so a skipped space is only reported as being before it.
        self._skipped_count = 0

    def get_context(self) -> TextContext:
        # A virtual space keeps committed letters out of the word that is being transliterated.
        boundary = " " if self._has_source_word(self.committed_text) else ""
        pending_text = self.preedit_text + self._text_after[: self._skipped_count]
        can_delete = self.has_surrounding_text and not self._selection
        return TextContext(
            text_before=self.committed_text + boundary + pending_text,
            text_after=self._text_after[self._skipped_count :],
            caret_offset=self._committed_end + len(pending_text),
            max_delete_count=None if can_delete else len(pending_text),
        )

    def get_length(self, text: str) -> int:
        return len(text)

    def apply_edit(self, edit: TextEdit) -> None:
        start = self._committed_end + len(self.preedit_text) - edit.delete_before
        committed_delete_count = max(edit.delete_before - len(self.preedit_text), 0)
        if committed_delete_count or edit.delete_after:
            self._panel.delete_surrounding_text(committed_delete_count, edit.delete_after)
            self._drop_committed_text(committed_delete_count)
            self._text_after = self._text_after[edit.delete_after :]
        self.preedit_text = self.preedit_text[: start - self._committed_end] + edit.text
        self._skipped_count += edit.caret_advance
        self._record_edit(start, edit.delete_before + edit.delete_after, len(edit.text))

    def commit_preedit(self, end: int | None = None) -> None:
        """Send `preedit_text[:end]` to the application."""
        text = self.preedit_text[:end]
        self._panel.update_preedit("")
        if text:
            self._panel.commit_text(text)
        self.mark_committed(len(text))

    def mark_committed(self, count: int) -> None:
        """Record that the application has received the first `count` code points of the preedit."""
        text = self.committed_text + self.preedit_text[:count]
        self.committed_text = _trim_to_context_window(text)
        self.preedit_text = self.preedit_text[count:]
        self._committed_end += count

    def record_deletion(self, count: int) -> None:
        """Record that an unhandled key makes the application delete `count` code points."""
        self._drop_committed_text(count)
        self._record_edit(self._committed_end, count, 0)

    def cancel_skip(self) -> None:
        self._skipped_count = 0

    def clear_text(self) -> None:
        self.committed_text = self.preedit_text = self._selection = self._text_after = ""
        self.has_surrounding_text = False

    def matches_caret(self, reported: SurroundingText) -> bool:
        """Return whether the text before the reported caret ends as `committed_text` does."""
        expected, actual = self.committed_text, reported.text_before
        length = min(len(expected), len(actual), _MATCH_LENGTH)
        return expected == actual or (length > 0 and expected[-length:] == actual[-length:])

    def is_ahead_of(self, reported: SurroundingText) -> bool:
        """Return whether `reported` lacks only the end of `committed_text`."""
        is_prefix = self.committed_text.startswith(reported.text_before)
        return is_prefix and self._matches_text_after(reported)

    def synchronize_text(self, reported: SurroundingText) -> bool:
        """Adopt `reported` and record the difference. Return False if the texts are unrelated."""
        text_before = _trim_to_context_window(reported.text_before)
        is_related = True
        if not (self.matches_caret(reported) and self._matches_text_after(reported)):
            new_text = text_before + reported.selection + reported.text_after
            is_related = self._record_difference(new_text)
            self._committed_end += len(text_before) - len(self.committed_text)
        self.committed_text = text_before
        self._selection, self._text_after = reported.selection, reported.text_after
        self.has_surrounding_text = True
        return is_related

    def _drop_committed_text(self, count: int) -> None:
        self.committed_text = self.committed_text[: max(len(self.committed_text) - count, 0)]
        self._committed_end -= count

    def _matches_text_after(self, reported: SurroundingText) -> bool:
        expected = self._selection + self._text_after
        actual = reported.selection + reported.text_after
        return expected[:_MATCH_LENGTH] == actual[:_MATCH_LENGTH]

    def _record_difference(self, new_text: str) -> bool:
        """Record one edit between the common prefix and suffix. Return False if both are empty."""
        old_text = self.committed_text + self._selection + self._text_after
        prefix_length = Prefix.similarity(old_text, new_text)
        suffix_length = Postfix.similarity(old_text[prefix_length:], new_text[prefix_length:])
        common_length = prefix_length + suffix_length
        if new_text and not common_length:
            return False
        start = self._committed_end - len(self.committed_text) + prefix_length
        self._record_edit(start, len(old_text) - common_length, len(new_text) - common_length)
        return True


def _trim_to_context_window(text: str) -> str:
    return text[get_context_start(len(text)) :]
