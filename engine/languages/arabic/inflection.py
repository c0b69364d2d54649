"""The stem allomorphs of a lemma, and the affixes that each stem type takes.

`قال` is `قال` in `قالوا`, `قل` in `قلنا` and `قول` in `سيقولون`. Every hamza is written `ء` here,
because its seat changes with the vowels around it. The rules overgenerate; the weights in
`morphology.roots` select the probable analysis.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ishara.engine.languages.arabic.lemmas import VERB, Lemma
from ishara.engine.languages.arabic.letters import araby
from ishara.engine.languages.arabic.orthography import ARABIC, ARTICLES, CONJUNCTIONS, PRONOUNS
from ishara.engine.languages.base import combine_affixes

_HAMZA_TABLE = str.maketrans({**dict.fromkeys("أإؤئ", "ء"), "آ": "ءا"})


class StemType(NamedTuple):
    name: str
    prefixes: frozenset[str]
    suffixes: frozenset[str]


def _combine_optional(*slots: str) -> frozenset[str]:
    """Return `combine_affixes(*slots)` and the empty affix."""
    return combine_affixes(*slots) | {""}


def _concatenate_pairs(starts: Iterable[str], ends: Iterable[str]) -> frozenset[str]:
    return frozenset(start + end for start in starts for end in ends)


_OPTIONAL_PRONOUNS = _combine_optional(PRONOUNS)
_NOUN_PREFIXES = ARTICLES | _combine_optional(CONJUNCTIONS, "ب ك ل") | {"ءل"}
_NISBA_SUFFIXES = _concatenate_pairs(
    ["ي", "وي", "اني"],
    _combine_optional("ة ات ون ين ان ا تان تين") | _concatenate_pairs("ت", _OPTIONAL_PRONOUNS),
)
_FEMININE_SUFFIXES = _concatenate_pairs(["ت", "ات", "تا", "تي"], _OPTIONAL_PRONOUNS) - {"ت"}
_FEMININE_SUFFIXES |= {"ة", "ه", "تان", "تين"}
_SUBJECT_MARKERS = ["ت", "تا", "نا", "تم", "تما", "تمو", "تن", "ن", "و"]
_SUBJECT_SUFFIXES = _concatenate_pairs(_SUBJECT_MARKERS, _OPTIONAL_PRONOUNS) | {"وا"}
_IMPERFECT_PREFIXES = _concatenate_pairs(_combine_optional("ء", CONJUNCTIONS, "س ل"), "يتنء")
_IMPERFECT_PREFIXES |= _concatenate_pairs(_combine_optional(CONJUNCTIONS), "ا")

NOUN = StemType(
    "noun",
    _NOUN_PREFIXES,
    _combine_optional("ا و ي", PRONOUNS)
    | {"ون", "ين", "ان"}
    | _FEMININE_SUFFIXES
    | _NISBA_SUFFIXES,
)
FEMININE = StemType("feminine", _NOUN_PREFIXES, _FEMININE_SUFFIXES | _NISBA_SUFFIXES)
PERFECT = StemType(
    "perfect",
    _combine_optional("ء", CONJUNCTIONS, "ل"),
    _combine_optional("ا", PRONOUNS) | _SUBJECT_SUFFIXES,
)
BOUND_PERFECT = StemType("bound perfect", PERFECT.prefixes, _SUBJECT_SUFFIXES)
IMPERFECT = StemType(
    "imperfect", _IMPERFECT_PREFIXES, _combine_optional("ون ين ان ن و ا ي", PRONOUNS) | {"وا"}
)
JUSSIVE = StemType("short imperfect", _IMPERFECT_PREFIXES, _combine_optional("ن", PRONOUNS))
STEM_TYPES = (NOUN, FEMININE, PERFECT, BOUND_PERFECT, IMPERFECT, JUSSIVE)

# A pattern in a stem, and its space-separated replacements. `-` is the empty string.
type _Alternations = dict[str, str]
_NOUN_ALTERNATIONS: _Alternations = {
    "ى$": "ا ي -",
    "ي$": "ى -",
    "اء$": "او ا",
    "(?<=..)ا$": "ى و -",
}
_FEMININE_ALTERNATIONS: _Alternations = {"(?<=..)ا$": "و ي", "(?<=...)ي$": "-", "(?<=^..)$": "و"}
_PERFECT_ALTERNATIONS: _Alternations = {
    "[اى]$": "ا ي",
    "ي$": "ى",
    "(?<=.)ا(?=.$)": "ي",
    "(?<=^.)ا(?=..$)": "و",
}
_BOUND_ALTERNATIONS: _Alternations = {"[اىي]$": "ي و -", "(?<=.)ا(?=.$)": "-"}
_ONSET_ALTERNATIONS: _Alternations = {"^و(?=..$)": "-", "^رء(?=ى)": "ر"}
_IMPERFECT_ALTERNATIONS: _Alternations = {"[اىي]$": "ي و ى ا -", "(?<=.)ا(?=.$)": "و ي"}
_JUSSIVE_ALTERNATIONS: _Alternations = {"(?<=.)ا(?=.$)": "-"}
_PERFECT_AUGMENT = re.compile("(?<=^ء)ا(?=..$)|^[اء](?=...)(?!ا..$)")


def normalize_hamza(word: str) -> str:
    """Return `word` as stems, affixes and roots are stored: no diacritics, and one hamza."""
    return ARABIC.normalize_word(word).translate(_HAMZA_TABLE)


def get_lemma_stems(lemma: Lemma) -> set[tuple[str, str]]:
    """Return each stem of `lemma`, with the name of its stem type."""
    stem = normalize_hamza(lemma.vocalized)
    if lemma.category == VERB:
        return _get_verb_stems(stem, is_geminate=araby.SHADDA in lemma.vocalized[-2:])
    if stem.endswith("ة"):
        return _label_stems(FEMININE, _generate_allomorphs(stem[:-1], _FEMININE_ALTERNATIONS))
    return _label_stems(NOUN, _generate_allomorphs(stem, _NOUN_ALTERNATIONS))


def generate_affix_splits(word: str) -> Iterator[tuple[str, str, str, str]]:
    """Yield each (prefix, stem, suffix, stem type name) of a result of `normalize_hamza`."""
    for stem_type in STEM_TYPES:
        starts = [offset for offset in range(len(word)) if word[:offset] in stem_type.prefixes]
        ends = [offset for offset in range(len(word) + 1) if word[offset:] in stem_type.suffixes]
        for start in starts:
            for end in ends:
                if start < end:
                    yield word[:start], word[start:end], word[end:], stem_type.name
                # The article and the stem share a letter: ل + ال + لغة is written للغة.
                if word[:start].endswith("لل") and start <= end:
                    yield word[:start], word[start - 1 : end], word[end:], stem_type.name


def _get_verb_stems(stem: str, *, is_geminate: bool) -> set[tuple[str, str]]:
    degeminated = [stem + stem[-1]] if is_geminate else []
    bound_stems = {*degeminated, *_generate_allomorphs(stem, _BOUND_ALTERNATIONS)} - {stem}
    stems = _label_stems(PERFECT, _generate_allomorphs(stem, _PERFECT_ALTERNATIONS))
    stems |= _label_stems(BOUND_PERFECT, bound_stems)
    for perfect in (stem, *degeminated):
        for base in _generate_allomorphs(_PERFECT_AUGMENT.sub("", perfect), _ONSET_ALTERNATIONS):
            jussive_stems = _generate_allomorphs(base, _JUSSIVE_ALTERNATIONS) - {base}
            stems |= _label_stems(IMPERFECT, _generate_allomorphs(base, _IMPERFECT_ALTERNATIONS))
            stems |= _label_stems(JUSSIVE, jussive_stems)
    return stems


def _label_stems(stem_type: StemType, stems: Iterable[str]) -> set[tuple[str, str]]:
    return {(stem, stem_type.name) for stem in stems if stem}


def _generate_allomorphs(stem: str, alternations: _Alternations) -> set[str]:
    """Return `stem`, and the result of applying each single alternation to it."""
    return {stem} | {
        stem[: match.start()] + replacement.strip("-") + stem[match.end() :]
        for pattern, replacements in alternations.items()
        if (match := re.search(pattern, stem))
        for replacement in replacements.split()
    }
