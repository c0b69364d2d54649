"""Mistakes at document positions, and the filter for those that the user has dismissed."""

from dataclasses import dataclass

from PySide6.QtGui import QTextCursor

from ishara.app.editor.text.positions import select_range
from ishara.app.editor.view.text_view import TextView
from ishara.engine import Assistant
from ishara.engine.errors import Message


@dataclass(frozen=True)
class MistakeRange:
    """A `Mistake` whose `start` and `end` are document positions, and `word` its text."""

    start: int
    end: int
    word: str
    fixes: tuple[str, ...]
    is_grammar: bool = False
    reason: Message | None = None
    is_certain: bool = False


class MistakeFilter:
    """Applied to cached results, so that ignoring a mistake needs no new check."""

    def __init__(self, view: TextView, assistant: Assistant) -> None:
        self._view = view
        self._assistant = assistant
        self._ignored_words: set[str] = set()
        self._ignored_templates: set[str] = set()  # a reason's template identifies its rule
        self._ignored_occurrences: list[tuple[QTextCursor, str]] = []  # start, word

    def ignore_word(self, word: str) -> None:
        self._ignored_words.add(word)

    def ignore_rule(self, reason: Message) -> None:
        self._ignored_templates.add(reason.template)

    def ignore_occurrence(self, start: int, word: str) -> None:
        """Ignore the grammar mistake `word` at `start`, wherever later edits move it."""
        self._ignored_occurrences.append((select_range(self._view.document(), start, start), word))

    def is_reported(self, mistake: MistakeRange) -> bool:
        word = mistake.word
        if not mistake.is_grammar:
            return word not in self._ignored_words and not self._assistant.profile.is_added(word)
        return (
            self._view.options.grammar
            and not (mistake.reason and mistake.reason.template in self._ignored_templates)
            and not any(
                (anchor.position(), ignored_word) == (mistake.start, word)
                for anchor, ignored_word in self._ignored_occurrences
            )
        )
