"""Learn only the words that the user keeps.

A word is learned as soon as it ends, so that it can be suggested at once. An edit of that word
retracts its count, its surface form, and every n-gram and phrase that contains it.
"""

from collections.abc import Callable

from ishara.engine.assistant import Assistant
from ishara.engine.learning.undo_log import UndoEntry
from ishara.engine.session.buffer import TextContext


class LearningTracker:
    """One per document or input field. Offsets count from the start of its text."""

    def __init__(self, assistant: Assistant, get_length: Callable[[str], int] = len) -> None:
        """`get_length` measures text in the unit of the offsets. The default is code points."""
        self._assistant = assistant
        self._learner = assistant.create_learner(get_length)

    def record_word(self, text_before: str, caret_offset: int) -> None:
        """`text_before` ends at `caret_offset`, with a word and the character that ended it.

        Raises `IsharaError` once if the profile cannot be saved.
        """
        self._assistant.learn_word(self._learner, text_before, caret_offset)

    def record_correction(self, context: TextContext, typed: str, intended: str) -> None:
        """Report that `intended` has replaced `typed` between the two sides of `context`."""
        self._assistant.learn_correction(
            self._learner,
            context.text_before,
            typed,
            intended,
            context.caret_offset,
            context.text_after.partition("\n")[0],
        )

    def record_edit(self, offset: int, removed_count: int, inserted_count: int) -> None:
        """Call for every change of the text, before the `record_word` that it leads to."""
        if removed_count or inserted_count:
            self._learner.apply_edit(offset, removed_count, inserted_count)

    def record_undo_action(self, start: int, end: int, undo: Callable[[], None]) -> None:
        """Call `undo` if the text in `[start, end)` is edited, such as a selected conversion."""
        self._learner.add_undo_entry(UndoEntry(start, end, undo))

    def finish_document(self) -> None:
        """Make the learned words permanent, and reset the tracker for another text."""
        self._learner.flush_pending_word()
        self._learner.reset_state()
