"""Diacritics as one class per letter: `كَتَّبَ` is `كتب` with fatha, shadda + fatha, and fatha."""

from functools import lru_cache
from operator import add
from typing import NamedTuple

import regex

from ishara.engine.languages.arabic.letters import araby
from ishara.engine.languages.arabic.orthography import ARABIC

_VOWELS = (araby.FATHA, araby.DAMMA, araby.KASRA, *araby.TANWIN)
DIACRITIC_CLASSES: tuple[str, ...] = (
    "",
    araby.SUKUN,
    *_VOWELS,
    *(vowel + araby.SHADDA for vowel in ("", *_VOWELS)),
)
"""The diacritics of each class id, in Unicode's canonical order."""
UNKNOWN_CLASS = len(DIACRITIC_CLASSES)
"""The class of a letter whose diacritics are unknown or match no class."""

_CLASS_IDS = {frozenset(marks): class_id for class_id, marks in enumerate(DIACRITIC_CLASSES)}
_HAMZA_SIGNS = r"\N{ARABIC HAMZA ABOVE}\N{ARABIC HAMZA BELOW}\N{ARABIC WAVY HAMZA BELOW}"
_QURANIC_SMALL_LETTERS = r"\N{ARABIC SMALL WAW}\N{ARABIC SMALL YEH}\N{ARABIC SMALL FARSI YEH}"
_DIACRITIC = regex.compile(
    r"[[\p{Mn}&&[\u0600-\u06ff\u0870-\u08ff\U00010ec0-\U00010eff]]"  # the Arabic blocks
    rf"{_QURANIC_SMALL_LETTERS}--[{_HAMZA_SIGNS}]]"
    r"(?<!ا\p{Mn}*\N{ARABIC MADDAH ABOVE})",  # on an alif, madda spells the letter آ
    regex.V1,
)
_BARE_WORD = regex.compile("[ء-غف-ي]+")  # its own key, with one letter per code point
_CLUSTER_CACHE_SIZE = 4096
_LETTER_WITH_MARKS = regex.compile(
    rf"[\p{{L}}--{araby.TATWEEL}][\P{{L}}{araby.TATWEEL}]*", regex.V1
)


class DiacritizedWord(NamedTuple):
    key: str
    classes: bytes
    """The class id of each letter of `key`."""


def remove_diacritics(text: str) -> str:
    """Remove vowels, tanwin, shadda, sukun and Quranic marks. Keep the signs of `أ` and `آ`."""
    return _DIACRITIC.sub("", text)


def parse_diacritics(word: str) -> DiacritizedWord:
    if _BARE_WORD.fullmatch(word):
        return DiacritizedWord(word, bytes(len(word)))
    clusters = list(map(_parse_cluster, _LETTER_WITH_MARKS.findall(word)))
    key = "".join(cluster.key for cluster in clusters)
    return DiacritizedWord(key, b"".join(cluster.classes for cluster in clusters))


def insert_diacritics(word: str, classes: bytes) -> str:
    """Insert the diacritics that `word` lacks, and change nothing else.

    `classes` has one id per letter of the word's key, and includes the existing diacritics.
    """
    if _BARE_WORD.fullmatch(word) and UNKNOWN_CLASS not in classes:
        return "".join(map(add, word, map(DIACRITIC_CLASSES.__getitem__, classes), strict=True))
    pieces, copied_length, letter_index = [], 0, 0
    for cluster in _LETTER_WITH_MARKS.finditer(word):
        letter_count = len(_parse_cluster(cluster[0]).key)
        if letter_count == 1 and classes[letter_index] != UNKNOWN_CLASS:
            marks = DIACRITIC_CLASSES[classes[letter_index]]
            pieces.append(word[copied_length : cluster.start() + 1])
            pieces += (mark for mark in marks if mark not in cluster[0])
            copied_length = cluster.start() + 1
        letter_index += letter_count
    return "".join(pieces) + word[copied_length:]


def is_class_compatible(typed_class: int, predicted_class: int) -> bool:
    """Return whether `predicted_class` equals `typed_class`, or completes its diacritics."""
    return typed_class == predicted_class or (
        UNKNOWN_CLASS not in (typed_class, predicted_class)
        and DIACRITIC_CLASSES[typed_class] in ("", araby.SHADDA)
        and DIACRITIC_CLASSES[typed_class] in DIACRITIC_CLASSES[predicted_class]
    )


@lru_cache(_CLUSTER_CACHE_SIZE)
def _parse_cluster(cluster: str) -> DiacritizedWord:
    """Parse one letter with its marks."""
    letters = ARABIC.normalize_word(cluster)
    if len(letters) != 1:  # a ligature
        return DiacritizedWord(letters, bytes([UNKNOWN_CLASS] * len(letters)))
    class_id = _CLASS_IDS.get(frozenset(_DIACRITIC.findall(cluster)), UNKNOWN_CLASS)
    return DiacritizedWord(letters, bytes([class_id]))
