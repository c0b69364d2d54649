"""The words of a pack, with their ids, unigram priors, morphs and surface forms.

Words are grouped into frequency tiers, and sorted within each tier. So the completions of `المد`
are one id range per tier, and the frequent ones can be searched without the rest.
"""

import zlib
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ishara.engine.lexicon.string_table import StringIndex, StringTable
from ishara.engine.lexicon.tokenizer import SPECIAL_TOKENS, UNKNOWN_TOKEN
from ishara.engine.storage.tensors import Arrays, decode_strings

UNKNOWN_ID = SPECIAL_TOKENS.index(UNKNOWN_TOKEN)
RARE_STEM_ID = 0
"""The id of every stem that is too rare to have an embedding."""

_MAX_CHARACTER = chr(0x10FFFF)

IdRange = tuple[int, int]
"""A half-open range: (start, end)."""


def find_prefix_range(
    prefix: str, strings: Sequence[str], start: int = 0, end: int | None = None
) -> IdRange:
    """Return the indices of the items that start with `prefix`. `strings[start:end]` is sorted."""
    start = bisect_left(strings, prefix, start, end)
    return start, bisect_left(strings, prefix + _MAX_CHARACTER, start, end)


class Vocabulary:
    def __init__(self, arrays: Arrays) -> None:
        tier_bounds = arrays["tiers"].tolist()
        self.tiers: list[IdRange] = list(pairwise(tier_bounds))
        self.common_word_count: int = tier_bounds[-2]
        """The ids below this, which are all tiers but the last, have a whole-word embedding."""
        text = "\n".join([*SPECIAL_TOKENS, ""]).encode() + zlib.decompress(arrays["words"].data)
        self.words = StringTable(text, self.common_word_count)
        """Normalized keys, by id."""
        self.common_words = self.words.head
        """The first `common_word_count` of `words`, as a list, which is faster."""
        self.log_priors: NDArray[np.float32] = arrays["log_priors"].astype(np.float32)
        """(ids,): unigram log probabilities. Read-only: use `replace_log_priors`."""
        self.log_priors.flags.writeable = False
        self.morph_ids: NDArray[np.uint16] = arrays["parts"]
        """(ids, 3): each word's index in `prefixes`, `stems` and `suffixes`."""
        self.prefixes = decode_strings(arrays["prefixes"])
        self.stems = decode_strings(arrays["stems"])
        self.suffixes = decode_strings(arrays["suffixes"])
        self._arrays = arrays

    def __len__(self) -> int:
        return len(self.words)

    @property
    def frequent_word_count(self) -> int:
        """The ids below this, which are the first two tiers, are the language's core vocabulary."""
        return self.tiers[1][1]

    @cached_property
    def ids(self) -> StringIndex:
        for _ in self._index.build_incrementally():
            pass
        return self._index

    @property
    def common_ids(self) -> dict[str, int]:
        """The ids of `common_words`, as a dictionary, which is faster than `ids`."""
        return self._index.head_indices

    @cached_property
    def corrections(self) -> dict[str, str]:
        """The frequent misspellings of the training corpus, mapped to their correct keys."""
        words, common_words = self.words, self.common_words
        correct_keys = [
            common_words[word_id] if word_id < len(common_words) else words[word_id]
            for word_id in self._arrays["mended"].tolist()
        ]
        return dict(zip(decode_strings(self._arrays["misspellings"]), correct_keys, strict=True))

    @cached_property
    def max_log_priors(self) -> list[float]:
        """The pack's highest log prior in each tier, which bounds the search for candidates."""
        return [float(self.log_priors[start:end].max(initial=-np.inf)) for start, end in self.tiers]

    @cached_property
    def surface_form_fractions(self) -> NDArray[np.uint8]:
        """(ids, 2): the two fractions of `get_surface_form`, in units of 1/255."""
        return self._arrays["form_shares"]

    def build_incrementally(self) -> Iterator[None]:
        """Build the lookup tables in short steps. Otherwise each is built on its first use."""
        yield from self._index.build_incrementally()
        for name in ("corrections", "_surface_forms"):
            if name not in vars(self):
                getattr(self, name)
                yield

    def replace_log_priors(self, log_priors: NDArray[np.float32]) -> Self:
        """Return a copy that has `log_priors`, and shares the word tables and `max_log_priors`."""
        _ = self.ids, self.corrections, self.max_log_priors  # cache them, so that they are copied
        vocabulary = copy(self)
        vocabulary.log_priors = log_priors
        return vocabulary

    def find_prefix_ranges(self, prefix: str) -> list[IdRange]:
        """Return, for each tier, the ids of the words that start with `prefix`."""
        words, limit = self.common_words, prefix + _MAX_CHARACTER
        ranges = [
            (bisect_left(words, prefix, start, end), bisect_left(words, limit, start, end))
            for start, end in self.tiers[:-1]
        ]
        start, word = self.words.bisect_tail(prefix)
        end = self.words.bisect_tail(limit)[0] if word.startswith(prefix) else start
        return [*ranges, (start, end)]

    def has_prefix(self, prefix: str, tier_count: int | None = None) -> bool:
        """Whether a word starts with `prefix`, in the first `tier_count` tiers or in all."""
        words = self.common_words
        for start, end in self.tiers[:tier_count]:
            if end > len(words):
                return self.words.bisect_tail(prefix)[1].startswith(prefix)
            word_id = bisect_left(words, prefix, start, end)
            if word_id < end and words[word_id].startswith(prefix):
                return True
        return False

    def get_surface_form(self, word_id: int) -> tuple[str, float, float]:
        """Return a word's surface form, where it differs from the key: `London`, `NASA`, `أيضاً`.

        The two numbers are the fractions of the word's mid-sentence occurrences that have this
        form: after a word that is written as its key, and after one that is not (`United States`).
        """
        after_key, after_surface_form = self.surface_form_fractions[word_id].tolist()
        return self._surface_forms[word_id], after_key / 255, after_surface_form / 255

    @cached_property
    def _index(self) -> StringIndex:
        return StringIndex(self.words)

    @cached_property
    def _surface_forms(self) -> StringTable:
        return StringTable(zlib.decompress(self._arrays["forms"].data), self.frequent_word_count)
