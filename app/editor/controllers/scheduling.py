"""Time budgets and delays of the work that the controllers do between keystrokes."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SchedulingConfig:
    """A `foreground_seconds` budget blocks the event loop; the rest runs in the background.

    All values are untuned. `tests/benchmarks/editor.py` measures the resulting keystroke latency.
    """

    completion_foreground_seconds: float = 0.003
    """How long a keystroke waits for the engine to process the context."""
    completion_move_delay_ms: int = 300
    """Between a caret move and suggestions, so that the list does not flicker with arrow keys."""
    checking_delay_ms: int = 150
    """Between an edit or a scroll and background checking."""
    max_sweep_length: int = 2_000_000
    """In UTF-16 units. Background checking covers only the visible part of a longer document."""
    max_typing_sweep_length: int = 10_000
    """In UTF-16 units. A longer sweep waits for a pause in typing, so that it delays no key."""
    typing_sweep_delay_ms: int = 1000
    """The length of that pause."""
    mistake_search_foreground_seconds: float = 0.01
    fix_all_foreground_seconds: float = 0.05
    fix_all_restart_delay_ms: int = 500
    """After an edit, so that Fix all does not change the text during typing."""
    diacritics_foreground_seconds: float = 0.1


SCHEDULING = SchedulingConfig()
