"""The lemma dictionary that root extraction, tagging and diacritization share."""

from collections.abc import Iterable
from typing import NamedTuple

from ishara.engine.storage.tensors import Arrays, decode_table, encode_table

VERB = "verb"


class Lemma(NamedTuple):
    vocalized: str
    """With diacritics: `مَدْرَسَةٌ`. A verb is given in the perfect: `دَرَسَ`."""
    root: str
    """Empty for a loanword."""
    category: str
    """`verb`, or the name of a noun class."""


def encode_lemmas(lemmas: Iterable[Lemma]) -> Arrays:
    # Sorting by root gives the best compression.
    sorted_lemmas = sorted(set(lemmas), key=lambda lemma: (lemma.root, lemma))
    return {"lemmas": encode_table(sorted_lemmas)}


def decode_lemmas(arrays: Arrays) -> list[Lemma]:
    return [Lemma(*row) for row in decode_table(arrays["lemmas"])]
