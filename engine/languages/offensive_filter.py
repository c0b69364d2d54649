"""Words that are never suggested, and never flagged or replaced when typed.

Each language's `offensive_words` module lists obscenities and slurs. The lists omit medical terms
and words with a common inoffensive sense.
"""

import re
import unicodedata

from ishara.engine.languages.registry import get_offensive_pattern


class OffensiveWordFilter:
    """The keys that fully match a language's pattern. Whitespace in the pattern is ignored."""

    def __init__(self, language_code: str) -> None:
        pattern = unicodedata.normalize("NFC", get_offensive_pattern(language_code))
        self._match_key = re.compile(re.sub(r"\s", "", pattern)).fullmatch

    def __contains__(self, key: str) -> bool:
        return self._match_key(key) is not None
