"""The persons of a finite Bengali verb: `খায়` → `খাই`, `খাও`, `খাস`, `খায়`, `খান`.

The ending gives the tense. A word is a verb if the vocabulary has its other persons too.
"""

from enum import IntEnum

import regex

from ishara.engine.grammar.config import CONFIG
from ishara.engine.grammar.statistics import CorpusStatistics, cache_by_word


class Person(IntEnum):
    FIRST = 0
    FAMILIAR = 1
    INTIMATE = 2
    THIRD = 3
    HONORIFIC = 4


type Conjugation = tuple[tuple[str, ...], ...]
"""For each `Person`, its accepted spellings, the standard one first."""

# The endings of each tense, by person. A slash separates alternatives. Imperatives are included.
_TENSES: list[list[tuple[str, ...]]] = [
    [tuple(ending.replace("-", "") for ending in person.split("/")) for person in tense.split()]
    for tense in (
        "ছি ছ/ছো ছিস ছে ছেন",
        "লাম/লুম/লেম লে লি ল/লো লেন",
        "ব/বো বে বি বে বেন",
        "তাম/তুম/তেম তে তিস/তি ত/তো তেন",
    )
]
_CONSONANT_PRESENT: list[tuple[str, ...]] = [("ি",), ("ো", ""), ("িস", ""), ("ে",), ("েন",)]
_VOWEL_PRESENT: list[tuple[str, ...]] = [("ই",), ("ও",), ("স",), ("য়",), ("ন",)]
_IRREGULAR_PRESENTS: list[Conjugation] = [
    (("দিই", "দেই", "দি"), ("দাও", "দিও"), ("দিস", "দে"), ("দেয়",), ("দেন", "দিন")),
    (("নিই", "নেই"), ("নাও", "নিও"), ("নিস", "নে"), ("নেয়",), ("নেন", "নিন")),
]
_NEGATIVE_SUFFIX = regex.compile("(?<=..)ন[িা]$")
# The root vowel is high before `ি` and in compound tenses, and mid elsewhere: `লিখি`, `লেখে`.
_ROOT_VOWEL = regex.compile("[িুেোউও](?=ঁ?[^া-ৌ]+$)")
_ALTERNATE_VOWEL = str.maketrans("িুেোউও", "েোিুওউ")


@cache_by_word
def get_conjugations(statistics: CorpusStatistics, key: str) -> tuple[Conjugation, ...]:
    """Return each tense that `key` may belong to."""
    conjugations = _conjugate(statistics, key)
    if not conjugations and (match := _NEGATIVE_SUFFIX.search(key)):
        return tuple(
            tuple(tuple(form + match[0] for form in forms) for forms in conjugation)
            for conjugation in _conjugate(statistics, key[: match.start()])
        )
    return conjugations


def _conjugate(statistics: CorpusStatistics, key: str) -> tuple[Conjugation, ...]:
    if irregular := [
        tense for tense in _IRREGULAR_PRESENTS if any(key in forms for forms in tense)
    ]:
        return tuple(irregular)
    conjugations = []
    for tense in (_CONSONANT_PRESENT, _VOWEL_PRESENT, *_TENSES):
        for ending in {ending for endings in tense for ending in endings if key.endswith(ending)}:
            if not ending or not (stem := key.removesuffix(ending)):
                continue
            stems = [stem]
            if tense is _CONSONANT_PRESENT:
                stems.append(
                    _ROOT_VOWEL.sub(lambda match: match[0].translate(_ALTERNATE_VOWEL), stem)
                )
                if not any(_is_root(statistics, root, "ছেন") for root in stems):
                    continue
            elif tense is _VOWEL_PRESENT and not _is_root(statistics, stem, "চ্ছে"):
                continue
            conjugation = tuple(_get_spellings(statistics, stems, endings) for endings in tense)
            first, *_, honorific = (statistics.get_frequency(forms[0]) for forms in conjugation)
            if first and honorific > CONFIG.min_honorific_ratio * statistics.get_frequency(key):
                conjugations.append(conjugation)
    return tuple(conjugations)


def _is_root(statistics: CorpusStatistics, root: str, continuous_ending: str) -> bool:
    return root + continuous_ending in statistics and root + "বেন" in statistics


def _get_spellings(
    statistics: CorpusStatistics, stems: list[str], endings: tuple[str, ...]
) -> tuple[str, ...]:
    return tuple(
        form
        for ending in endings
        for form in sorted({stem + ending for stem in stems}, key=statistics.get_frequency)[::-1]
    )
