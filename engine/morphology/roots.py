"""Extract a word's root: strip its affixes, match a pattern, and look up the resulting root.

    وباستقالتهم → وب + استقال + تهم → است_ا_ with the root _ي_ → قيل

This is Khoja's stemmer with two changes. The patterns are extracted from a dictionary, each with a
root template that restores weak or doubled radicals. And where Khoja takes the first match, every
match is scored by the probabilities of its affixes, pattern and root. The entry point is
`RootExtractor.find_root`.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from math import prod
from typing import NamedTuple

from ishara.engine.languages.arabic.inflection import (
    generate_affix_splits,
    get_lemma_stems,
    normalize_hamza,
)
from ishara.engine.languages.arabic.lemmas import Lemma
from ishara.engine.languages.arabic.orthography import CONJUNCTIONS, PRONOUNS
from ishara.engine.languages.base import combine_affixes
from ishara.engine.morphology.config import DEFAULT_ROOT_EXTRACTOR_CONFIG, RootExtractorConfig
from ishara.engine.storage.tensors import Arrays, decode_table

_RADICAL_SLOT = "_"
_REPEATED_RADICAL = "="  # in a root template: the preceding radical, which the stem writes once
_WEAK_LETTERS = "اوىيء"  # always literal in a pattern, even where they are radicals
_AUGMENT_LETTERS = "ستمندطه"  # radicals in some words, and part of the pattern in others
_HAMZA_VARIANTS = {"ا": "ء", "ء": "ا"}

_PRONOUN_HOSTS = "في من عن الي ءلي ب ل ءن ان لكن كءن لدي مع"
_PARTICLES = (
    "ءلى الى لدى حتى منذ ما ماذا لا لم لن لو لولا هل قد ءو او ءم ءي ءذا اذا ءذ ءلا الا ءما ءنما"
    " هو هي هم هن هما نحن ءنا ءنت ءنتم هذا هذه هذان هءلاء ذلك تلك ءولءك هنا هناك الذي التي الذين"
)
_ROOTLESS_WORDS = {
    conjunction + word
    for conjunction in ("", *CONJUNCTIONS.split())
    for word in (
        *_PARTICLES.split(),
        *(combine_affixes(_PRONOUN_HOSTS, PRONOUNS) - combine_affixes(PRONOUNS)),
    )
} - {"فلك", "وهم", "فهم", "وهن", "ولي"}  # equally likely to be nouns

DerivationChoice = tuple[str, str]
"""A condition and an outcome in the generative model of a word. Packs store these strings:

("root", root), (root template, "<word class> <pattern>"), ("<word class> prefix", prefix) and
("<word class> suffix", suffix).
"""
_StemCategories = dict[tuple[str, str], set[str]]
"""Lemma categories by stem and word class."""


class RootAnalysis(NamedTuple):
    root: str
    stem: str
    word_class: str
    choices: tuple[DerivationChoice, ...]
    """The root, the pattern, the prefix and the suffix."""
    penalty: float
    """A score multiplier in (0, 1], for a misspelled stem or one that the dictionary lacks."""


class RootExtractor:
    def __init__(
        self,
        lemmas: Iterable[Lemma],
        weights: Mapping[DerivationChoice, float],
        config: RootExtractorConfig = DEFAULT_ROOT_EXTRACTOR_CONFIG,
    ) -> None:
        self._weights, self._config = weights, config
        self._lemmas_by_root: dict[str, list[Lemma]] = defaultdict(list)
        for lemma in lemmas:
            self._lemmas_by_root[lemma.root].append(lemma)
        self._templates_by_pattern: dict[str, list[str]] = defaultdict(list)
        for condition, outcome in weights:
            if _RADICAL_SLOT in condition:
                self._templates_by_pattern[outcome].append(condition)
        self._stem_cache: dict[str, _StemCategories] = {}

    @classmethod
    def from_arrays(cls, lemmas: Iterable[Lemma], arrays: Arrays) -> RootExtractor:
        choices = ((condition, outcome) for condition, outcome in decode_table(arrays["choices"]))
        return cls(lemmas, dict(zip(choices, arrays["weights"].tolist(), strict=True)))

    def find_root(self, word: str) -> str | None:
        """Return the most probable root, with any hamza as `ء`, or None if there is no analysis."""
        analysis = self.find_best_analysis(word)
        return analysis.root if analysis else None

    def find_best_analysis(self, word: str) -> RootAnalysis | None:
        return max(self.generate_analyses(word), key=self._score_analysis, default=None)

    def get_categories(self, analysis: RootAnalysis) -> list[str]:
        """Return the categories of the dictionary lemmas that have the stem of `analysis`."""
        stem_categories = self._get_stem_categories(analysis.root)
        return sorted(stem_categories.get((analysis.stem, analysis.word_class), ()))

    def generate_analyses(self, word: str) -> Iterator[RootAnalysis]:
        """Yield every analysis with a known root. Particles and pronouns have none."""
        word = normalize_hamza(word)
        if len(word) > self._config.max_word_length or word in _ROOTLESS_WORDS:
            return
        for prefix, written_stem, suffix, word_class in generate_affix_splits(word):
            affix_choices = (f"{word_class} prefix", prefix), (f"{word_class} suffix", suffix)
            for stem, spelling_factor in self._generate_stem_spellings(written_stem):
                for root, pattern_choice in self._match_patterns(stem, word_class):
                    penalty = spelling_factor
                    if (stem, word_class) not in self._get_stem_categories(root):
                        penalty *= self._config.unlisted_stem_factor
                    choices = ("root", root), pattern_choice, *affix_choices
                    yield RootAnalysis(root, stem, word_class, choices, penalty)

    def _generate_stem_spellings(self, stem: str) -> Iterator[tuple[str, float]]:
        yield stem, 1.0
        if stem[0] in _HAMZA_VARIANTS:
            yield _HAMZA_VARIANTS[stem[0]] + stem[1:], self._config.misspelled_hamza_factor

    def _match_patterns(self, stem: str, word_class: str) -> Iterator[tuple[str, DerivationChoice]]:
        """Yield each known root that a pattern extracts from `stem`, with that pattern."""
        for pattern in map("".join, product(*map(_get_pattern_symbols, stem))):
            pattern_name = f"{word_class} {pattern}"
            for template in self._templates_by_pattern.get(pattern_name, ()):
                pairs = zip(stem, pattern, strict=True)
                radicals = [letter for letter, symbol in pairs if symbol == _RADICAL_SLOT]
                root = _fill_template(template, radicals)
                if root in self._lemmas_by_root:
                    yield root, (template, pattern_name)

    def _get_stem_categories(self, root: str) -> _StemCategories:
        if root not in self._stem_cache:
            categories: _StemCategories = {}
            for lemma in self._lemmas_by_root[root]:
                for stem_and_class in get_lemma_stems(lemma):
                    categories.setdefault(stem_and_class, set()).add(lemma.category)
            self._stem_cache[root] = categories
        return self._stem_cache[root]

    def _score_analysis(self, analysis: RootAnalysis) -> float:
        return analysis.penalty * prod(self._weights[choice] for choice in analysis.choices)


def extract_pattern(stem: str, word_class: str, root: str) -> DerivationChoice | None:
    """Align `stem` with `root` from the end, or return None if they do not align.

    The stem `استقال` and the root `قيل` give the root template `_ي_` and the pattern `است_ا_`.
    """
    pattern, template, search_end = list(stem), "", len(stem)
    for index, radical in reversed(list(enumerate(root))):
        is_doubled = index > 0 and radical == root[index - 1]
        if is_doubled and stem.count(radical, 0, search_end) < 2:
            template = _REPEATED_RADICAL + template
        elif radical in _WEAK_LETTERS or radical not in stem[:search_end]:
            template = radical + template
        else:
            search_end = stem.rindex(radical, 0, search_end)
            pattern[search_end] = _RADICAL_SLOT
            template = _RADICAL_SLOT + template
    is_aligned = (
        _RADICAL_SLOT in template
        and set(template) <= {_RADICAL_SLOT, _REPEATED_RADICAL, *_WEAK_LETTERS}
        and set(pattern) <= {_RADICAL_SLOT, *_WEAK_LETTERS, *_AUGMENT_LETTERS}
    )
    return (template, f"{word_class} {''.join(pattern)}") if is_aligned else None


def _get_pattern_symbols(letter: str) -> str:
    """Return the symbols that can represent a stem's `letter` in a pattern."""
    if letter in _WEAK_LETTERS:
        return letter
    return letter + _RADICAL_SLOT if letter in _AUGMENT_LETTERS else _RADICAL_SLOT


def _fill_template(template: str, radicals: list[str]) -> str:
    root, remaining_radicals = "", iter(radicals)
    for symbol in template:
        if symbol == _RADICAL_SLOT:
            root += next(remaining_radicals)
        else:
            root += root[-1] if symbol == _REPEATED_RADICAL else symbol
    return root
