"""Load every language while the user pauses, so that the first word in another script is fast."""

from collections.abc import Iterator
from weakref import WeakSet

from PySide6.QtCore import QObject

from ishara.app.widgets.incremental_job import IncrementalJob
from ishara.app.window.documents.document import Document
from ishara.app.window.documents.tabs import DocumentTabs
from ishara.engine import Assistant, Engine, IsharaError, Mistake

_IDLE_DELAY_MS = 600
"""Longer than a gap between keystrokes, because opening a pack is one step of up to 0.1 s."""


class PackPreloader(QObject):
    """Every edit or caret move suspends the work, which resumes after the next pause."""

    def __init__(self, assistant: Assistant, tabs: DocumentTabs) -> None:
        super().__init__(tabs)
        self._assistant = assistant
        self._job = IncrementalJob(self)
        self._loaded_engines: WeakSet[Engine] = WeakSet()
        self._failed_codes: set[str] = set()
        for document in tabs.documents:
            self._watch_document(document)
        tabs.document_added.connect(self._watch_document)
        self._restart_job()

    @property
    def is_running(self) -> bool:
        return self._job.is_running

    def _watch_document(self, document: Document) -> None:
        document.editor.cursorPositionChanged.connect(self._restart_job)

    def _restart_job(self) -> None:
        self._job.start(self._load_languages(), _IDLE_DELAY_MS)

    def _load_languages(self) -> Iterator[Mistake | None]:
        assistant = self._assistant
        for script in dict.fromkeys(card.script for card in assistant.languages):
            code = assistant.get_preferred_language(script).code
            if code not in self._failed_codes:
                try:
                    yield from self._load_engine(assistant.get_engine(code))
                except IsharaError:  # it is raised again, and shown, if the user needs the pack
                    self._failed_codes.add(code)

    def _load_engine(self, engine: Engine) -> Iterator[Mistake | None]:
        if engine in self._loaded_engines:
            return
        yield None
        yield from engine.scorer.network.build_incrementally()
        # The language's name is a word in its script, which runs every stage once.
        yield from engine.checking(engine.card.name)
        if not engine.completer.context.text:  # otherwise this would discard the user's context
            yield None
            engine.suggest(engine.card.name[:2])
        self._loaded_engines.add(engine)
