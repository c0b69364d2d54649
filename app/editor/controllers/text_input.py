"""The editor's side of a `TypingSession`: document edits, undo steps and keystroke savings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from ishara.app.editor.controllers.checker_preloader import CheckerPreloader
from ishara.app.editor.controllers.deletion import get_backspace_range, get_delete_range
from ishara.app.editor.controllers.mistakes import MistakeRange
from ishara.app.editor.controllers.status_reporter import StatusReporter
from ishara.app.editor.controllers.suggestion_item import SuggestionItem
from ishara.app.editor.text.context_reader import ContextReader
from ishara.app.editor.text.line_endings import insert_unformatted_text
from ishara.app.editor.text.positions import (
    get_text_after,
    get_text_before,
    get_utf16_length,
    group_edits,
    select_range,
)
from ishara.app.editor.view.text_view import TextView
from ishara.app.i18n import tr
from ishara.engine import Assistant, Suggestion, is_word_boundary
from ishara.engine.session.buffer import TextContext, TextEdit
from ishara.engine.session.typing_session import TypingSession

_MAX_LEARNED_FIX_COUNT = 20  # distinct fixes of one command; each is scanned for secrets


class _UndoGroup(Enum):
    """A kind of keystroke. Consecutive keystrokes of one kind share an undo step."""

    WORD = auto()
    DELETION = auto()


@dataclass(frozen=True)
class _Acceptance:
    undo_step_count: int  # once the document has fewer, the suggestion has been undone
    inserted_count: int


class _DocumentState(NamedTuple):
    """A point in the undo history."""

    undo_step_count: int
    length: int


type _Edit = tuple[int, int, int]  # offset, removed_count, inserted_count


class TextInputController(QObject):
    """The `TextBuffer` of the editor's `session`, with offsets in UTF-16 units."""

    savings_changed = Signal(int, int)  # saved_keystroke_count, written_character_count

    def __init__(self, view: TextView, assistant: Assistant, reporter: StatusReporter) -> None:
        super().__init__(view)
        self.session = TypingSession(assistant, self, reporter.report_error)
        self.saved_keystroke_count = 0
        self.written_character_count = 0
        self._view = view
        self._reporter = reporter
        self._context_reader = ContextReader(view.document())
        self._checker_preloader = CheckerPreloader(assistant, self)
        self._acceptances: list[_Acceptance] = []
        self._undo_group: _UndoGroup | None = None
        self._added_space_count = 0  # net, by the edits of the current keystroke
        self._is_replacing = False
        self._state = self._get_state()
        # The exact edits of each `replace_ranges` and of its undo, by the states before and after.
        self._range_edits: dict[tuple[_DocumentState, _DocumentState], list[_Edit]] = {}
        view.document().contentsChange.connect(self._record_change)

    def get_context(self) -> TextContext:
        cursor = self._view.textCursor()
        text_before = self._context_reader.get_text_before(cursor)
        return TextContext(text_before, get_text_after(cursor), cursor.selectionStart())

    def get_length(self, text: str) -> int:
        return get_utf16_length(text)

    def apply_edit(self, edit: TextEdit) -> None:
        cursor = self._view.textCursor()
        start, end = cursor.selectionStart(), cursor.selectionEnd()
        if edit.delete_before:
            deleted_text = self._context_reader.get_text_before(cursor)[-edit.delete_before :]
            start -= get_utf16_length(deleted_text)
            self._added_space_count -= deleted_text.count(" ")
        if edit.delete_after:
            end += get_utf16_length(get_text_after(cursor)[: edit.delete_after])
        self._added_space_count += edit.text.count(" ")
        join_previous = self._can_extend_undo_step(_UndoGroup.WORD) and not edit.delete_before
        end = self._replace_range(start, end, edit.text, join_previous)
        if cursor.hasSelection() or cursor.position() != end + edit.caret_advance:
            cursor.setPosition(end + edit.caret_advance)
            self._view.setTextCursor(cursor)

    def prepare_autocorrect(self) -> None:
        """If autocorrect is on, load the checker for the language at the caret while idle."""
        if self.session.autocorrector.kinds:
            self._checker_preloader.preload_language(self.get_context().text_before)

    def type_text(self, text: str) -> None:
        """Type the output of one keystroke. A word and the key that ends it are one undo step."""
        self._added_space_count = 0
        with self._view.track_keystroke():
            self.session.insert_text(text)
        automatic_space_count = self._added_space_count - text.count(" ")
        self._add_savings(automatic_space_count, len(text) + automatic_space_count)
        self._undo_group = None if is_word_boundary(text[-1]) else _UndoGroup.WORD
        self.prepare_autocorrect()
        if correction := self.session.autocorrector.revertible_correction:
            word, fix = correction.typed, correction.fix
            self._reporter.post_message(
                tr("Changed {word} to {fix}. Backspace changes it back.", word=word, fix=fix)
            )

    def delete_text(self, forward: bool) -> None:
        """Perform Delete if `forward`, and otherwise Backspace."""
        cursor = self._view.textCursor()
        join_previous = self._can_extend_undo_step(_UndoGroup.DELETION)
        self._undo_group = None
        with self._view.track_keystroke():
            if forward or cursor.hasSelection():
                self.session.reset_state()
            elif self.session.delete_backward():
                return
            if not cursor.hasSelection():
                cursor = get_delete_range(cursor) if forward else get_backspace_range(cursor)
            if cursor.hasSelection():
                start, end = cursor.selectionStart(), cursor.selectionEnd()
                self._replace_range(start, end, "", join_previous)
                self._undo_group = _UndoGroup.DELETION

    def accept_suggestion(self, item: SuggestionItem, append_space: bool) -> None:
        """Insert the completion `item`. Any preedit text must already be committed."""
        document, caret_position = self._view.document(), self._view.textCursor().position()
        typed_text = select_range(document, item.start, caret_position).selectedText()
        self._undo_group = None
        with self._view.track_keystroke():
            suggestion = Suggestion(item.text, len(typed_text), item.language)
            edit = self.session.accept_suggestion(suggestion, append_space=append_space)
        inserted_count = len(edit.text) - edit.delete_before - edit.delete_after
        self._acceptances.append(_Acceptance(document.availableUndoSteps(), inserted_count))
        self._add_savings(inserted_count - 1, inserted_count)

    def replace_ranges(self, ranges: Iterable[tuple[int, int]], text: str) -> None:
        """Replace each `(start, end)` with `text`, as one undo step that is not typing."""
        self._apply_replacements((start, end, text) for start, end in ranges)

    def apply_fixes(self, fixes: Sequence[tuple[MistakeRange, str]]) -> None:
        """Apply `fixes`, which are in order, as one undo step. Spelling fixes are learned."""
        self._apply_replacements((mistake.start, mistake.end, fix) for mistake, fix in fixes)
        ranges: dict[tuple[str, str], tuple[int, int]] = {}  # of each first occurrence
        shift = 0
        for mistake, fix in fixes:
            start, end = mistake.start + shift, mistake.start + shift + get_utf16_length(fix)
            if not mistake.is_grammar and len(ranges) < _MAX_LEARNED_FIX_COUNT:
                ranges.setdefault((mistake.word, fix), (start, end))
            shift = end - mistake.end
        for (word, fix), (start, end) in ranges.items():
            cursor = select_range(self._view.document(), start, end)
            context = TextContext(get_text_before(cursor), get_text_after(cursor), start)
            self.session.record_fix(context, word, fix)

    def reset_state(self) -> None:
        """Call when something other than typing has moved the caret or changed the text."""
        self._undo_group = None
        self.session.reset_state()
        undo_step_count = self._view.document().availableUndoSteps()
        while self._acceptances and self._acceptances[-1].undo_step_count > undo_step_count:
            inserted_count = self._acceptances.pop().inserted_count
            self._add_savings(1 - inserted_count, -inserted_count)

    def finish_document(self) -> None:
        """Call before the text is replaced by another document's."""
        self._acceptances.clear()
        self._range_edits.clear()
        self.session.finish()

    def _apply_replacements(self, replacements: Iterable[tuple[int, int, str]]) -> None:
        document, old_state = self._view.document(), self._get_state()
        edits: list[_Edit] = []
        self._is_replacing = True  # Qt reports one range, which includes the words in between
        try:
            with group_edits(self._view.textCursor()):
                for start, end, text in sorted(replacements, reverse=True):
                    # Inserting first keeps a caret at either end of the range on its side.
                    cursor = select_range(document, end, end)
                    insert_unformatted_text(cursor, text)
                    edits.append((start, end - start, cursor.position() - end))
                    select_range(document, start, end).removeSelectedText()
                    self.session.record_edit(*edits[-1])
        finally:
            self._is_replacing = False
        if len(edits) > 1:
            self._range_edits[old_state, self._state] = edits
            self._range_edits[self._state, old_state] = [
                (offset, inserted_count, removed_count)
                for offset, removed_count, inserted_count in reversed(edits)
            ]

    def _replace_range(self, start: int, end: int, text: str, join_previous: bool) -> int:
        """Replace `start` to `end` with `text`, and return the position at which `text` ends."""
        target = select_range(self._view.document(), start, end)
        if text or target.hasSelection():
            with group_edits(self._view.textCursor(), join_previous):
                insert_unformatted_text(target, text)
            self.session.record_edit(start, end - start, target.position() - start)
        return target.position()

    def _record_change(self, offset: int, _removed_count: int, inserted_count: int) -> None:
        """Report undo, paste and other edits whose exact range is not reported at their source."""
        old_state, new_state = self._state, self._get_state()
        self._state = new_state
        if self._view.is_in_keystroke or self._is_replacing:
            return
        # Qt overstates both counts at the end of the document, but the lengths are exact.
        inserted_count = max(min(inserted_count, new_state.length - 1 - offset), 0)
        merged_edit = offset, old_state.length + inserted_count - new_state.length, inserted_count
        for edit in self._range_edits.get((old_state, new_state), [merged_edit]):
            self.session.record_edit(*edit)

    def _get_state(self) -> _DocumentState:
        document = self._view.document()
        return _DocumentState(document.availableUndoSteps(), document.characterCount())

    def _can_extend_undo_step(self, group: _UndoGroup) -> bool:
        return self._undo_group is group and self._view.document().isModified()

    def _add_savings(self, saved_count: int, written_count: int) -> None:
        self.saved_keystroke_count += saved_count
        self.written_character_count += written_count
        self.savings_changed.emit(self.saved_keystroke_count, self.written_character_count)
