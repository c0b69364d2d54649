"""Select one segmentation for each word type, among those that its language allows.

`كتاب` may be one stem, or `ك + تاب`. `الكتاب` and `وكتابه` can only have the stem `كتاب`, so that
stem is more probable and the word stays whole. A segmentation scores P(prefix) P(stem) P(suffix),
re-estimated from expected counts over word types. The stem count leaves out the word itself;
otherwise no word would be segmented.
"""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from ishara.engine.languages.base import Parts
from ishara.training.lexicon.config import DEFAULT_SEGMENTATION_CONFIG, SegmentationConfig

SegmentationGenerator = Callable[[str], Iterable[Parts]]


def select_segmentations(
    words: Sequence[str],
    generate_segmentations: SegmentationGenerator,
    config: SegmentationConfig = DEFAULT_SEGMENTATION_CONFIG,
) -> list[Parts]:
    candidates = [
        (index, parts) for index, word in enumerate(words) for parts in generate_segmentations(word)
    ]
    word_ids = np.array([index for index, _ in candidates])
    prefix_ids = _assign_ids(parts.prefix for _, parts in candidates)
    stem_ids = _assign_ids(parts.stem for _, parts in candidates)
    suffix_ids = _assign_ids(parts.suffix for _, parts in candidates)
    is_short = [len(parts.stem) < config.min_stem_length for _, parts in candidates]
    priors = np.where(is_short, config.short_stem_factor, 1.0)

    scores = priors
    for _ in range(config.iteration_count):
        posteriors = scores / _sum_by_id(word_ids, scores)
        stem_counts = np.maximum(_sum_by_id(stem_ids, posteriors) - posteriors, 0)
        stem_counts += config.stem_pseudocount
        affix_counts = _sum_by_id(prefix_ids, posteriors) * _sum_by_id(suffix_ids, posteriors)
        scores = priors * stem_counts * affix_counts**config.affix_exponent

    order = np.lexsort((-scores, word_ids))
    best_indices = order[np.unique(word_ids[order], return_index=True)[1]]
    return [candidates[index][1] for index in best_indices.tolist()]


def _assign_ids(morphs: Iterable[str]) -> NDArray[np.intp]:
    ids: dict[str, int] = {}
    return np.array([ids.setdefault(morph, len(ids)) for morph in morphs], np.intp)


def _sum_by_id(ids: NDArray[np.intp], values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return, for each element, the sum of `values` over the elements with the same id."""
    return np.bincount(ids, values)[ids].astype(np.float64, copy=False)
