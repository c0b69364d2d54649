"""Load a language's checker between keystrokes, because autocorrect runs during one."""

from collections.abc import Iterator

from PySide6.QtCore import QObject

from ishara.app.widgets.incremental_job import IncrementalJob
from ishara.engine import Assistant


class CheckerPreloader(QObject):
    """Errors are dropped: the first real check raises and reports them again."""

    def __init__(self, assistant: Assistant, parent: QObject) -> None:
        super().__init__(parent)
        self._assistant = assistant
        self._requested_codes: set[str] = set()
        self._pending_texts: list[str] = []
        self._job = IncrementalJob(self)

    def preload_language(self, text_before: str) -> None:
        """Start loading the checker for the language of `text_before`, once per language."""
        card = self._assistant.detect_current_language(text_before)
        if card.code not in self._requested_codes:
            self._requested_codes.add(card.code)
            self._pending_texts.append(f"{card.name}{card.name[-1] * 2} ")  # a misspelled word
            if not self._job.is_running:
                self._job.start(self._check_pending_texts())

    def _check_pending_texts(self) -> Iterator[object]:
        while self._pending_texts:
            yield from self._assistant.checking(self._pending_texts.pop())
