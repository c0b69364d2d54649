"""Third-party normalizers for a language's training text."""

import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

from ishara.engine.languages.base import Language
from ishara.training.data.offline_imports import disable_ipv6_probe
from ishara.training.dependencies import explain_missing_extras

Cleaner = Callable[[str], str]


def get_cleaner(language: Language) -> Cleaner:
    """Return the cleaner that `language.cleaner_name` selects, or the identity function."""
    factories = {"bnlp": _create_bnlp_cleaner}
    return factories[language.cleaner_name]() if language.cleaner_name else str


@cache
@explain_missing_extras()
def _create_bnlp_cleaner() -> Cleaner:
    import nltk

    # Importing bnlp downloads an unused sentence splitter, unless NLTK finds its directory.
    with tempfile.TemporaryDirectory() as data_directory:
        Path(data_directory, "tokenizers", "punkt", "PY3").mkdir(parents=True)
        nltk.data.path.append(data_directory)
        try:
            with disable_ipv6_probe():
                from bnlp import CleanText
        finally:
            nltk.data.path.remove(data_directory)
    cleaner: Cleaner = CleanText(fix_unicode=True, unicode_norm=True, remove_emoji=True)
    return cleaner
