"""The inflected and cliticized forms of a word, by affix rules that run in both directions.

    zarvik → zarvik's, zarviks      زرقاوش → لزرقاوش, وزرقاوشها      রহিম → রহিমের, রহিমকেও

The rules need no vocabulary, so they cover names that no pack has seen. They also overgenerate:
`news` is not a plural of `new`, nor is the name `بسام` a form of `سام`. `find_unrelated_forms`
identifies such words from a pack's word frequencies.
"""

from collections.abc import Iterable
from functools import cache
from typing import ClassVar, Protocol

import regex

type AffixRules = frozenset[tuple[str, str]]
"""Each rule is the base's edge and the text that replaces it in the form: `("y", "ies")`."""

MAX_FREQUENCY_RATIO = 5  # of a form to its base: `details` has 2.7, `বাজার` to `বাজা` has 100
RARE_FREQUENCY = 5e-7  # a rarer form may be in the vocabulary even though its base is not


def build_affix_rules(edges: str, affixes: Iterable[str], *, keep_edge: bool = False) -> AffixRules:
    """Return rules that replace, or append to, each of the space-separated `edges`."""
    return frozenset(
        (edge, edge * keep_edge + affix) for affix in affixes for edge in edges.split() or [""]
    )


class WordStatistics(Protocol):
    """The corpus statistics of a pack's vocabulary, by normalized form."""

    def __contains__(self, word: str) -> bool: ...

    def get_frequency(self, word: str) -> float:
        """Return the relative frequency of `word`, or 0 if it is out of vocabulary."""

    def is_proper_noun(self, word: str) -> bool: ...


class Paradigm:
    """The affix rules of one language, over forms as `Language.normalize_word` returns them."""

    language_code: ClassVar[str]
    letter_pattern: ClassVar[regex.Pattern[str]]
    min_base_length: ClassVar[int] = 3
    prefix_rules: ClassVar[AffixRules] = frozenset()
    suffix_rules: ClassVar[AffixRules] = frozenset()

    def generate_forms(self, base: str) -> set[str]:
        if len(base) < self.min_base_length:
            return set()
        return _apply_rules(base, self.prefix_rules, self.suffix_rules)

    def get_bases(self, form: str) -> set[str]:
        """Return every base for which `generate_forms` would generate `form`."""
        bases = _apply_rules(
            form, _invert_rules(self.prefix_rules), _invert_rules(self.suffix_rules)
        )
        return {base for base in bases if len(base) >= self.min_base_length}

    def find_unrelated_forms(self, base: str, statistics: WordStatistics) -> set[str]:
        """Return the generated forms of `base` that `statistics` attributes to another lexeme."""
        forms = {form for form in self.generate_forms(base) if form in statistics}
        lexemes = {form for form in forms if self._is_lexeme(form, base, statistics)}
        return {form for form in forms if form in lexemes or self.get_bases(form) & lexemes}

    def _is_lexeme(self, form: str, base: str, statistics: WordStatistics) -> bool:
        """Return whether `form`, which is in `statistics`, is a lexeme distinct from `base`."""
        ratio_limit = MAX_FREQUENCY_RATIO * statistics.get_frequency(base)
        return statistics.get_frequency(form) > max(ratio_limit, RARE_FREQUENCY)


def _apply_rules(word: str, prefix_rules: AffixRules, suffix_rules: AffixRules) -> set[str]:
    """Return the other words that result from applying at most one rule of each set to `word`."""
    words = {word} | {new + word[len(old) :] for old, new in prefix_rules if word.startswith(old)}
    endings = [(old, new) for old, new in suffix_rules if word.endswith(old)]
    words |= {stem.removesuffix(old) + new for stem in words for old, new in endings}
    return words - {word}


@cache
def _invert_rules(rules: AffixRules) -> AffixRules:
    return frozenset((new, old) for old, new in rules)
