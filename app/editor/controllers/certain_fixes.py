"""Find every fix that the engine is certain of, and apply those that the user leaves selected.

A position is valid only until the next edit. An edit therefore discards the fixes and searches
again, and nothing can be applied until that search is complete.
"""

from collections.abc import Iterator
from typing import NamedTuple, override

from PySide6.QtCore import QObject, Signal

from ishara.app.editor.controllers.background_checker import MaskedPassage
from ishara.app.editor.controllers.fix_job import FixJob, FixJobContext
from ishara.app.editor.controllers.mistakes import MistakeRange
from ishara.app.editor.text.positions import get_utf16_prefix, iterate_blocks
from ishara.engine.privacy.redaction import find_secrets

_CONTEXT_WORD_COUNT = 3  # on each side of a mistake


class ProposedFix(NamedTuple):
    mistake: MistakeRange
    excerpt: str
    """The mistake and the words around it. It also identifies the fix after an edit."""
    is_secret: bool


class CertainFixJob(FixJob):
    """A job that starts when constructed, and lives until `apply_selected` or `close_job`."""

    fixes_discarded = Signal()
    fix_found = Signal(int)  # its index in `fixes`
    progress_changed = Signal()

    def __init__(self, context: FixJobContext, parent: QObject) -> None:
        super().__init__(context, parent)
        self.fixes: list[ProposedFix] = []
        self.progress = 0.0  # the checked fraction of the document; 1 only once it is complete
        self._selections: list[bool] = []  # by index in `fixes`
        self._choices: dict[tuple[str, str], bool] = {}  # the user's, by word and excerpt
        self.start(self._search_document())

    @property
    def is_complete(self) -> bool:
        return self.progress == 1

    @property
    def selected_count(self) -> int:
        return sum(self._selections)

    def is_selected(self, index: int) -> bool:
        return self._selections[index]

    def set_selected(self, index: int, is_selected: bool) -> None:
        fix = self.fixes[index]
        self._selections[index] = self._choices[fix.mistake.word, fix.excerpt] = is_selected

    def apply_selected(self) -> None:
        if self.is_complete:
            pairs = zip(self.fixes, self._selections, strict=True)
            mistakes = [fix.mistake for fix, is_selected in pairs if is_selected]
            self._apply_fixes([(mistake, mistake.fixes[0]) for mistake in mistakes])

    @override
    def _restart_search(self) -> Iterator[None]:
        self.fixes, self._selections = [], []
        self.fixes_discarded.emit()
        self._set_progress(0)
        return self._search_document()

    def _search_document(self) -> Iterator[None]:
        checker, length = self._context.checker, self._document.characterCount()
        for block in iterate_blocks(self._document.firstBlock()):
            for passage in checker.get_passages(block):
                for mistake in (yield from self._find_mistakes(passage)):
                    previous_end = self.fixes[-1].mistake.end if self.fixes else 0
                    if mistake.is_certain and mistake.fixes and mistake.start >= previous_end:
                        self._add_fix(_create_proposal(mistake, passage))
                        yield None
                self._set_progress(passage.end / length)  # below 1: Qt counts a final separator
            yield None
        self._set_progress(1)

    def _add_fix(self, fix: ProposedFix) -> None:
        self.fixes.append(fix)
        choice = self._choices.get((fix.mistake.word, fix.excerpt), not fix.is_secret)
        self._selections.append(choice)
        self.fix_found.emit(len(self.fixes) - 1)

    def _set_progress(self, progress: float) -> None:
        self.progress = progress
        self.progress_changed.emit()


def _create_proposal(mistake: MistakeRange, passage: MaskedPassage) -> ProposedFix:
    text = passage.text
    start = len(get_utf16_prefix(text, mistake.start - passage.start))
    end = start + len(mistake.word)
    words_before = text[:start].split(" ")[-_CONTEXT_WORD_COUNT - 1 :]
    words_after = text[end:].split(" ")[: _CONTEXT_WORD_COUNT + 1]
    excerpt = " ".join(words_before) + mistake.word + " ".join(words_after)
    is_secret = any(secret.start < end and start < secret.end for secret in find_secrets(text))
    return ProposedFix(mistake, excerpt.strip(), is_secret)
