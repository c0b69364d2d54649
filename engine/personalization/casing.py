"""Classify the case of a word as evidence of whether it is a name."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from enum import IntEnum

_MAX_ACRONYM_LENGTH = 4  # a longer word in capitals may be a heading or emphasis


class Casing(IntEnum):
    """In increasing order of evidence for a name."""

    PLAIN = 0
    """Lowercase, all capitals, or in a script without case."""
    SENTENCE_INITIAL = 1
    """Capitalized where any word would be."""
    NAME = 2
    """`Zarvik` inside a sentence, `iOS`, `NHS`."""


def get_casing(word: str, opens_sentence: bool = False) -> Casing:
    if word == word.lower() or (word.isupper() and len(word) > _MAX_ACRONYM_LENGTH):
        return Casing.PLAIN
    is_initial = opens_sentence and word[1:] == word[1:].lower()
    return Casing.SENTENCE_INITIAL if is_initial else Casing.NAME


def get_usual_casing(counts: Mapping[Casing, int]) -> Casing:
    """Return `NAME` if at least half of the uses inside a sentence are written as a name."""
    name_count, plain_count = counts.get(Casing.NAME, 0), counts.get(Casing.PLAIN, 0)
    if not (name_count or plain_count):
        return Casing.SENTENCE_INITIAL
    return Casing.NAME if name_count >= plain_count else Casing.PLAIN


def get_casings(word_counts: Mapping[tuple[str, str, bool], int]) -> dict[str, Casing]:
    """Return each key's usual casing, from counts of `(key, word, opens_sentence)`."""
    counts: dict[str, Counter[Casing]] = defaultdict(Counter)
    for (key, word, opens_sentence), count in word_counts.items():
        counts[key][get_casing(word, opens_sentence)] += count
    return {key: get_usual_casing(casing_counts) for key, casing_counts in counts.items()}
