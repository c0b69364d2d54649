"""Batches of words and prefix queries: the inputs of a `NextWordDistribution`."""

from collections.abc import Sequence
from typing import NamedTuple

from ishara.engine.lexicon.vocabulary import IdRange
from ishara.engine.storage.tensors import FloatArray, IdArray


class WordBatch(NamedTuple):
    """Words to score, in or out of the vocabulary."""

    keys: Sequence[str]
    ids: IdArray
    """(words,): vocabulary ids, with `UNKNOWN_ID` for an out-of-vocabulary word."""
    morph_ids: IdArray
    """(words, 3): the ids of the prefix, the stem and the suffix."""
    log_priors: FloatArray
    """(words,): unigram log probabilities."""


class PrefixQuery(NamedTuple):
    """A normalized partial word, and the vocabulary words that complete it."""

    key: str
    id_ranges: list[IdRange]
    """For each tier, the ids of the words that start with `key`."""
    log_likelihoods: FloatArray | None = None
    """(vocabulary size,): log P(what normalization removed | word), such as a typed capital."""
