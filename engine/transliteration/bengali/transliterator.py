"""The `Transliterator` for Bengali."""

from collections.abc import Callable, Iterator

from ishara.engine.engine import Engine
from ishara.engine.languages.bengali.script_conversion import (
    convert_to_bengali,
    find_latin_words,
    get_trailing_latin_word,
)
from ishara.engine.transliteration.base import UndoAction
from ishara.engine.transliteration.bengali.config import DEFAULT_CONFIG, TransliterationConfig
from ishara.engine.transliteration.bengali.ranking import TransliterationRanker


class BengaliTransliterator:
    """Implements `Transliterator`. Digits, punctuation and links need no model."""

    language_code = "bn"

    def __init__(
        self, get_engine: Callable[[str], Engine], config: TransliterationConfig = DEFAULT_CONFIG
    ) -> None:
        self._get_engine, self._config = get_engine, config
        self._ranker: TransliterationRanker | None = None

    def find_source_word(self, text: str) -> str:
        return get_trailing_latin_word(text)

    def prepare_context(self, text_before: str) -> Iterator[None]:
        yield from self._get_ranker().prepare_context(text_before)

    def prefetch_words(self, source_text: str) -> None:
        if source_words := find_latin_words(source_text):
            self._get_ranker().prefetch_words(source_words)

    def transliterate_word(self, text_before: str, source_word: str) -> str:
        return self._get_ranker().find_best_word(text_before, source_word)

    def transliterate_text(
        self, text_before: str, source_text: str, convert_word: Callable[[str, str], str]
    ) -> str:
        return convert_to_bengali(text_before, source_text, convert_word)

    def get_candidates(self, text_before: str, source_word: str, limit: int) -> list[str]:
        return self._get_ranker().rank_candidates(text_before, source_word, limit)

    def record_selection(
        self, text_before: str, source_word: str, selected_word: str
    ) -> UndoAction | None:
        return self._get_ranker().record_selection(text_before, source_word, selected_word)

    def _get_ranker(self) -> TransliterationRanker:
        engine = self._get_engine(self.language_code)  # replaced when the profile changes
        if self._ranker is None or self._ranker.engine is not engine:
            self._ranker = TransliterationRanker(engine, self._config)
        return self._ranker
