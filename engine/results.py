"""The result types of the engine's public methods."""

from dataclasses import dataclass, field
from typing import Literal

from ishara.engine.errors import Message


@dataclass(frozen=True)
class Suggestion:
    text: str
    """A word or a phrase, in the surface form to insert."""
    replace_length: int = 0
    """The number of code points before the caret that `text` replaces: the partial word."""
    language: str = ""


@dataclass(frozen=True)
class Mistake:
    """A span of the checked text, in code points, and its corrections, best first."""

    start: int
    end: int
    fixes: tuple[str, ...] = ()
    kind: Literal["spelling", "grammar"] = "spelling"
    reason: Message | None = field(default=None, compare=False)
    """A one-line explanation. `str(reason)` is English, and front ends translate its template."""
    is_certain: bool = False
    """Whether the first fix is reliable enough to apply without asking."""
