"""Background checking: the visible passages first, then a sweep of the whole document.

Results are cached by a passage's text with its code masked, never by position. An edit therefore
has no offsets to shift, a stale result is never looked up, and undo needs no new check.
"""

import sys
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

import regex
from PySide6.QtCore import QObject
from PySide6.QtGui import QTextBlock

from ishara.app.editor.controllers.code_index import CodeIndex
from ishara.app.editor.controllers.mistakes import MistakeFilter, MistakeRange
from ishara.app.editor.controllers.scheduling import SCHEDULING
from ishara.app.editor.controllers.status_reporter import StatusReporter
from ishara.app.editor.text.passages import find_passages
from ishara.app.editor.text.positions import Utf16OffsetMap, get_utf16_prefix, select_range
from ishara.app.editor.view.text_view import TextView
from ishara.app.editor.view.viewport import VisibleParagraph, iterate_visible_paragraphs
from ishara.app.widgets.incremental_job import IncrementalJob
from ishara.engine import Assistant, IsharaError, Mistake, is_word_boundary
from ishara.engine.text.boundaries import MAX_WORD_LENGTH, WORD
from ishara.engine.text.code_masking import unmask_fixes
from ishara.engine.text.line_context import check_line, get_line_context, needs_line_context

_GRAMMAR_CONTEXT_LENGTH = 16  # code points before a grammar mistake that tell it from its twins
_NEXT_WORD = regex.compile(rf"\P{{L}}*(?:{WORD.pattern})", regex.V1)


class MaskedPassage(NamedTuple):
    text: str
    masked_text: str
    start: int  # document positions
    end: int
    context: str = ""
    """The end of the previous paragraph, if this one may continue its sentence."""

    @property
    def cache_key(self) -> int:
        return hash((self.context, self.masked_text))


class _Underline(NamedTuple):
    """What identifies an underlined mistake in a passage that has been edited since its check."""

    context: str
    """Empty for spelling. A grammar mistake such as `a` is wrong only at some occurrences."""
    word: str


class BackgroundChecker(QObject):
    def __init__(self, view: TextView, assistant: Assistant, reporter: StatusReporter) -> None:
        super().__init__(view)
        self.filter = MistakeFilter(view, assistant)
        self._view = view
        self._assistant = assistant
        self._reporter = reporter
        self._code_index = CodeIndex(view.document())
        self._cache: dict[int, tuple[Mistake, ...]] = {}  # by `MaskedPassage.cache_key`
        self._underlines: set[_Underline] = set()
        self._dirty_range = range(0)  # the document positions that the sweep has yet to check
        self._has_failed = False
        self._job = IncrementalJob(self)
        self._job.failed.connect(self._handle_failure)
        view.document().contentsChange.connect(self._handle_edit)

    @property
    def is_busy(self) -> bool:
        return self._job.is_running

    def restart_checking(self) -> None:
        """Clear the cache and check the whole document again."""
        self._cache.clear()
        self._has_failed = False
        self._dirty_range = range(self._view.document().characterCount())
        self.resume_checking()

    def resume_checking(self) -> None:
        """Schedule a check, or stop if spelling is off, the view is hidden or a check failed."""
        if self._view.options.spelling and self._view.isVisible() and not self._has_failed:
            self._job.start(self._check_document(), SCHEDULING.checking_delay_ms)
        else:
            self._job.stop()

    def pause_checking(self) -> None:
        """Stop background checking until the next edit, scroll or call of `resume_checking`."""
        self._job.stop()

    def is_caret_in_code_block(self) -> bool:
        return self._code_index.starts_in_code(self._view.textCursor().block())

    def get_passages(
        self, block: QTextBlock, start: int = 0, end: int = sys.maxsize
    ) -> list[MaskedPassage]:
        """Return the passages of `block` that overlap the document positions `start` to `end`."""
        text = block.text()
        if not (passages := find_passages(text, block.position(), start, end)):
            return []
        masked_text = self._code_index.mask_block(block, text)
        offset, context = passages[0].start - block.position(), ""
        if offset:
            offset = len(get_utf16_prefix(text, offset))
        elif needs_line_context(text):
            context = get_line_context(block.previous().text())
        masked_passages = []
        for passage in passages:
            part = masked_text[offset : offset + len(passage.text)]
            masked_passages.append(
                MaskedPassage(passage.text, part, passage.start, passage.end, context)
            )
            offset, context = offset + len(part), ""
        return masked_passages

    def check_passage(self, passage: MaskedPassage) -> Iterator[None]:
        """Cache the mistakes of `passage`, yielding after each short step."""
        if (key := passage.cache_key) not in self._cache:
            mistakes = []
            for mistake in check_line(
                self._assistant.checking, passage.context, passage.masked_text
            ):
                if mistake is None:
                    yield None
                else:
                    mistakes.append(mistake)
            self._cache[key] = tuple(sorted(mistakes, key=attrgetter("start")))
        yield None

    def find_mistakes(self, passage: MaskedPassage) -> list[MistakeRange]:
        """Return the mistakes of `passage`, checking it synchronously if it is not cached."""
        for _ in self.check_passage(passage):
            pass
        mistakes = self._cache[passage.cache_key]
        return [mistake for mistake, _ in self._locate_mistakes(passage, mistakes)]

    def get_visible_mistakes(self, paragraphs: list[VisibleParagraph]) -> list[list[MistakeRange]]:
        """Return the mistakes to underline in each of `paragraphs`, without waiting for a check.

        The word being typed is not underlined. Nor does it raise a grammar mistake before it.
        """
        typing_position = self._view.textCursor().position() if self._view.is_typing else -1
        mistakes_by_paragraph: list[list[MistakeRange]] = []
        underlines = set()
        for paragraph in paragraphs:
            mistakes_by_paragraph.append([])
            for passage in self._get_visible_passages(paragraph):
                for mistake, underline in self._get_provisional_mistakes(passage):
                    is_new = mistake.is_grammar and underline not in self._underlines
                    if is_new and self.is_at_last_word(mistake, typing_position):
                        continue
                    underlines.add(underline)
                    if not mistake.start < typing_position <= mistake.end:
                        mistakes_by_paragraph[-1].append(mistake)
        self._underlines = underlines
        return mistakes_by_paragraph

    def is_at_last_word(self, mistake: MistakeRange, position: int) -> bool:
        """Whether `mistake` is in the word that ends at `position`, or directly before it."""
        if not mistake.start < position <= mistake.end + MAX_WORD_LENGTH:
            return False
        if position <= mistake.end:
            return True
        text_after = select_range(self._view.document(), mistake.end, position).selectedText()
        return bool(_NEXT_WORD.fullmatch(text_after))

    def _get_visible_passages(self, paragraph: VisibleParagraph) -> list[MaskedPassage]:
        return self.get_passages(paragraph.block, paragraph.start, paragraph.end)

    def _get_provisional_mistakes(
        self, passage: MaskedPassage
    ) -> list[tuple[MistakeRange, _Underline]]:
        """Return the cached mistakes or, until the check finishes, those last underlined."""
        mistakes = self._cache.get(passage.cache_key)
        if mistakes is None:
            mistakes = tuple(
                mistake
                for underline in self._underlines
                for mistake in _find_occurrences(underline, passage.masked_text)
            )
        return self._locate_mistakes(passage, mistakes)

    def _locate_mistakes(
        self, passage: MaskedPassage, mistakes: tuple[Mistake, ...]
    ) -> list[tuple[MistakeRange, _Underline]]:
        """Map `mistakes` to the document, omitting those that `filter` rejects."""
        if not mistakes:
            return []
        offsets, located_mistakes = Utf16OffsetMap(passage.text), []
        for mistake in mistakes:
            mistake_range = MistakeRange(
                passage.start + offsets[mistake.start],
                passage.start + offsets[mistake.end],
                passage.text[mistake.start : mistake.end],
                unmask_fixes(mistake, passage.masked_text, passage.text),
                mistake.kind == "grammar",
                mistake.reason,
                mistake.is_certain,
            )
            if self.filter.is_reported(mistake_range):
                located_mistakes.append((mistake_range, _get_underline(mistake, passage)))
        return located_mistakes

    def _check_document(self) -> Iterator[None]:
        visible_passages = [
            passage
            for paragraph in iterate_visible_paragraphs(self._view)
            for passage in self._get_visible_passages(paragraph)
        ]
        for passage in visible_passages:
            if (key := passage.cache_key) not in self._cache:
                yield from self.check_passage(passage)
                if self._cache[key] or self._underlines:
                    self._view.viewport().update()
        if self._view.is_typing and len(self._dirty_range) > SCHEDULING.max_typing_sweep_length:
            self._job.start(self._sweep_document(), SCHEDULING.typing_sweep_delay_ms)
        else:
            yield from self._sweep_document()

    def _sweep_document(self) -> Iterator[None]:
        document = self._view.document()
        while self._dirty_range and document.characterCount() <= SCHEDULING.max_sweep_length:
            block = document.findBlock(self._dirty_range.start)
            for passage in self.get_passages(block):
                yield from self.check_passage(passage)
            self._dirty_range = range(block.position() + block.length(), self._dirty_range.stop)
            yield None

    def _handle_edit(self, start: int, removed_count: int, inserted_count: int) -> None:
        self._code_index.invalidate_from(start)
        end = start + inserted_count + 1
        if self._dirty_range:
            start = min(start, self._dirty_range.start)
            end = max(end, self._dirty_range.stop + inserted_count - removed_count)
        self._dirty_range = range(start, min(end, self._view.document().characterCount()))
        self.resume_checking()

    def _handle_failure(self, error: IsharaError) -> None:
        self._has_failed = True
        self._reporter.report_error(error)


def _get_underline(mistake: Mistake, passage: MaskedPassage) -> _Underline:
    text, start = passage.masked_text, mistake.start
    context = _get_context(text, start) if mistake.kind == "grammar" else ""
    return _Underline(context, text[start : mistake.end])


def _get_context(text: str, offset: int) -> str:
    """Return the text before `offset`, with a prefix so that it is never empty."""
    return "\n" + text[max(offset - _GRAMMAR_CONTEXT_LENGTH, 0) : offset]


def _find_occurrences(underline: _Underline, text: str) -> Iterator[Mistake]:
    """Yield a `Mistake` without fixes for each occurrence of `underline` in `text`."""
    start = -1
    while (start := text.find(underline.word, start + 1)) >= 0:
        end = start + len(underline.word)
        if underline.context:
            if underline.context == _get_context(text, start):
                yield Mistake(start, end, kind="grammar")
        elif all(map(is_word_boundary, text[max(start - 1, 0) : start] + text[end : end + 1])):
            yield Mistake(start, end)
