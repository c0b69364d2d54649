"""The languages that have a `Transliterator`. Each implementation is imported on first use."""

from collections.abc import Callable

from ishara.engine.engine import Engine
from ishara.engine.transliteration.base import Transliterator

EngineProvider = Callable[[str], Engine]
"""Returns the current `Engine` for a language code. It changes with the profile or the pack."""


def _create_bengali_transliterator(get_engine: EngineProvider) -> Transliterator:
    from ishara.engine.transliteration.bengali.transliterator import BengaliTransliterator

    return BengaliTransliterator(get_engine)


_FACTORIES = {"bn": _create_bengali_transliterator}
TRANSLITERATED_LANGUAGES = frozenset(_FACTORIES)


def create_transliterator(language_code: str, get_engine: EngineProvider) -> Transliterator:
    """Raise `ValueError` unless `language_code` is in `TRANSLITERATED_LANGUAGES`."""
    if language_code not in _FACTORIES:
        raise ValueError(f"language_code {language_code!r} has no transliteration")
    return _FACTORIES[language_code](get_engine)
