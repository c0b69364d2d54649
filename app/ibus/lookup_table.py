"""The suggestion list. Slow preparation runs in time slices between key events."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager

from ishara.app.ibus.panel import Panel
from ishara.engine import Suggestion
from ishara.engine.session import TextContext, TypingSession

_SUGGESTION_COUNT = 3
_KEY_EVENT_BUDGET_SECONDS = 0.003  # how long the reply to a key event waits for the suggestions
_SLICE_SECONDS = 0.001


class LookupTable:
    def __init__(
        self,
        panel: Panel,
        session: TypingSession,
        report_errors: Callable[[], AbstractContextManager[None]],
    ) -> None:
        self.suggestions: list[Suggestion] = []
        self.selected_index: int | None = None
        """None until the user moves the selection with an arrow key."""
        self._panel, self._session, self._report_errors = panel, session, report_errors
        self._next_slice: asyncio.Handle | None = None

    def update_suggestions(self, context: TextContext) -> None:
        """Show the suggestions for `context`. The list is hidden until they are ready."""
        if not self._run_steps(self._generate_update_steps(context), _KEY_EVENT_BUDGET_SECONDS):
            self._show_suggestions([])

    def prepare_suggestions(self, context: TextContext) -> None:
        """Hide the list, and fill the caches for the next key in `context`."""
        self._show_suggestions([])
        self._run_steps(self._session.prepare_suggestions(context), _SLICE_SECONDS)

    def hide_suggestions(self) -> None:
        self._cancel_steps()
        self._show_suggestions([])

    def move_selection(self, offset: int) -> None:
        if self.suggestions:
            index = ((self.selected_index or 0) + offset) % len(self.suggestions)
            self._show_suggestions(self.suggestions, index)

    def _generate_update_steps(self, context: TextContext) -> Iterator[None]:
        yield from self._session.prepare_suggestions(context)
        self._show_suggestions(self._session.get_suggestions(context, _SUGGESTION_COUNT))

    def _show_suggestions(
        self, suggestions: list[Suggestion], selected_index: int | None = None
    ) -> None:
        self.suggestions, self.selected_index = suggestions, selected_index
        texts = [suggestion.text for suggestion in suggestions]
        self._panel.update_lookup_table(texts, selected_index or 0)

    def _run_steps(self, steps: Iterator[None], budget_seconds: float) -> bool:
        """Replace any scheduled work with `steps`. Return whether they finished within the budget.

        Steps that remain are scheduled on the event loop.
        """
        self._cancel_steps()
        deadline = time.perf_counter() + budget_seconds
        with self._report_errors():
            for _ in steps:
                if time.perf_counter() > deadline:
                    loop = asyncio.get_running_loop()
                    self._next_slice = loop.call_soon(self._run_steps, steps, _SLICE_SECONDS)
                    return False
            return True
        return False

    def _cancel_steps(self) -> None:
        if self._next_slice:
            self._next_slice.cancel()
