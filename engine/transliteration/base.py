"""The interface between a typing session and the transliteration rules of one language."""

from collections.abc import Callable, Iterator
from typing import Protocol

UndoAction = Callable[[], None]


class Transliterator(Protocol):
    """Converts source text, as typed in Latin letters, to the script of one language.

    `text_before` is the document up to the source text. Methods that need the language's models
    load them on first use, and raise `IsharaError` if the pack lacks them.
    """

    @property
    def language_code(self) -> str: ...

    def find_source_word(self, text: str) -> str:
        """Return the unconverted word at the end of `text`, or "". Loads no model."""

    def prepare_context(self, text_before: str) -> Iterator[None]:
        """Fill the caches for the next word, yielding after each short step."""

    def prefetch_words(self, source_text: str) -> None:
        """Do the context-free work for all words of `source_text` at once, which is faster."""

    def transliterate_word(self, text_before: str, source_word: str) -> str:
        """Return the most probable conversion of `source_word`. It is never a completion."""

    def transliterate_text(
        self, text_before: str, source_text: str, convert_word: Callable[[str, str], str]
    ) -> str:
        """Convert the words, digits and punctuation of `source_text`.

        Words go through `convert_word`, which is `transliterate_word` or a memoized wrapper of it.
        """

    def get_candidates(self, text_before: str, source_word: str, limit: int) -> list[str]:
        """Return the result of `transliterate_word`, then other conversions and completions.

        Up to two literal candidates, one of which is `source_word`, may follow the first `limit`.
        """

    def record_selection(
        self, text_before: str, source_word: str, selected_word: str
    ) -> UndoAction | None:
        """Store the user's choice in the profile. Return None if nothing was stored."""
