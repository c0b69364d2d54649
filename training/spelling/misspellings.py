"""Find the frequent misspellings in the training text, so that no model learns them.

`إلى`, `الى` and `إلي` share a skeleton. `الى` is corrected to `إلى`, because the dictionary lacks
it, it is rare in proofread text, and the two have similar context distributions. If the dictionary
has no spelling in the group, the thresholds are stricter.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ishara.engine.languages.base import Language
from ishara.engine.lexicon.tokenizer import SPECIAL_TOKENS
from ishara.training.data.corpus import Corpus
from ishara.training.spelling.context_similarity import compute_context_similarity
from ishara.training.spelling.hunspell import HunspellDictionary


@dataclass(frozen=True)
class _Thresholds:
    """The conditions for correcting a spelling to another with the same skeleton. Untuned."""

    max_count_ratio: float
    """Of the misspelling to the correction, in proofread text."""
    min_correction_count: int
    """In proofread text."""
    min_context_similarity: float
    min_comparable_count: int
    """A misspelling with fewer occurrences is exempt from `min_context_similarity`."""


_LISTED_CORRECTION_THRESHOLDS = _Thresholds(
    max_count_ratio=0.25,
    min_correction_count=0,
    min_context_similarity=0.35,
    min_comparable_count=8,
)
_UNLISTED_CORRECTION_THRESHOLDS = _Thresholds(
    max_count_ratio=0.05,
    min_correction_count=20,
    min_context_similarity=0.6,
    min_comparable_count=0,
)


def find_misspellings(
    corpus: Corpus,
    proofread_mask: NDArray[np.bool_],
    language: Language,
    dictionary: HunspellDictionary,
) -> dict[str, str]:
    """Map each misspelling in a normalized corpus to its correction.

    `proofread_mask` has one entry per document.
    """
    counts = proofread_counts = corpus.count_types().tolist()
    if proofread_mask.any():
        proofread_counts = corpus.select_documents(proofread_mask).count_types().tolist()

    suspects: dict[tuple[int, int], _Thresholds] = {}
    for group in _group_by_skeleton(corpus, language):
        listed_ids = [word_id for word_id in group if dictionary.has_word(corpus.types[word_id])]
        thresholds = (
            _LISTED_CORRECTION_THRESHOLDS if listed_ids else _UNLISTED_CORRECTION_THRESHOLDS
        )
        correction_id = max(
            listed_ids or group, key=lambda word_id: (proofread_counts[word_id], counts[word_id])
        )
        max_proofread_count = thresholds.max_count_ratio * (proofread_counts[correction_id] + 1)
        max_count = counts[correction_id] + proofread_counts[correction_id]
        for word_id in group:
            is_rare = (
                proofread_counts[word_id] < max_proofread_count and counts[word_id] < max_count
            )
            if is_rare and word_id not in listed_ids:
                suspects[word_id, correction_id] = thresholds

    corrections = {}
    similarities = compute_context_similarity(corpus, list(suspects))
    for (word_id, correction_id), similarity in zip(suspects, similarities, strict=True):
        thresholds = suspects[word_id, correction_id]
        is_attested = proofread_counts[correction_id] >= thresholds.min_correction_count
        is_similar = (
            similarity >= thresholds.min_context_similarity
            or counts[word_id] < thresholds.min_comparable_count
        )
        if word_id != correction_id and is_attested and is_similar:
            corrections[corpus.types[word_id]] = corpus.types[correction_id]
    return corrections


def _group_by_skeleton(corpus: Corpus, language: Language) -> list[list[int]]:
    """Return the groups of two or more word ids that share a skeleton."""
    groups = defaultdict(list)
    for word_id in range(len(SPECIAL_TOKENS), len(corpus.types)):
        groups[language.get_skeleton(corpus.types[word_id])].append(word_id)
    return [group for group in groups.values() if len(group) > 1]
