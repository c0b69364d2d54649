from dataclasses import dataclass


@dataclass(frozen=True)
class SuggestionItem:
    """A displayed completion or fix, which replaces the text from position `start` to the caret."""

    text: str
    start: int
    language: str  # a language code
    is_fix: bool = False
