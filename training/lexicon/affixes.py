"""Learn the affixes of a language that has no affix lists, with Morfessor Baseline.

Morfessor segments `epäselvissä` as `epä + selv + i + ssä`. The morph with the lowest word count
is the stem, and the morphs on each side of it form one affix, so this word counts for `epä` and
`issä`. Words are then segmented by the frequent affixes, as in a language with affix lists.

Training uses word types. With token counts, Morfessor would leave every frequent word unsegmented.
"""

import random
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import morfessor

from ishara.engine.languages.base import Language
from ishara.engine.lexicon.vocabulary import Vocabulary
from ishara.training.lexicon.config import DEFAULT_AFFIX_CONFIG, AffixConfig
from ishara.training.lexicon.segmentation import SegmentationGenerator


def create_segmentation_generator(
    language: Language,
    words: Sequence[str],
    seed: int = 0,
    base_vocabulary: Vocabulary | None = None,
    config: AffixConfig = DEFAULT_AFFIX_CONFIG,
) -> SegmentationGenerator:
    """Use the affixes of `language`, else those of `base_vocabulary`, else learn from `words`."""
    if language.suffixes:
        return language.generate_segmentations
    if base_vocabulary:
        prefixes = frozenset(base_vocabulary.prefixes)
        suffixes = frozenset(base_vocabulary.suffixes)
    else:
        prefixes, suffixes = _learn_affixes(language, words, seed, config)
    return partial(language.segment_by_affixes, prefixes=prefixes, suffixes=suffixes)


def segment_with_morfessor(
    language: Language,
    words: Sequence[str],
    seed: int = 0,
    config: AffixConfig = DEFAULT_AFFIX_CONFIG,
) -> list[list[str]]:
    """Return the morphs of each of the distinct `words`. No grapheme cluster is split.

    This seeds the global `random` generator, with which Morfessor shuffles.
    """
    clustered_words = [_split_clusters(language, word) for word in words]
    morfessor.utils.show_progress_bar = False
    random.seed(seed)
    model = morfessor.BaselineModel()
    model.load_data((1, word) for word in clustered_words)
    model.train_batch(max_epochs=config.epoch_count)
    return [["".join(morph) for morph in model.segment(word)] for word in clustered_words]


def _split_clusters(language: Language, word: str) -> tuple[str, ...]:
    offsets = [0, *language.get_split_offsets(word), len(word)]
    return tuple(word[start:end] for start, end in pairwise(offsets))


def _learn_affixes(
    language: Language, words: Sequence[str], seed: int, config: AffixConfig
) -> tuple[frozenset[str], frozenset[str]]:
    """Return the prefixes and the suffixes."""
    sample = random.Random(seed).sample(words, min(len(words), config.max_sample_size))
    segmentations = segment_with_morfessor(language, sample, seed, config)
    morph_counts = Counter(morph for morphs in segmentations for morph in morphs)
    prefix_counts, suffix_counts = Counter[str](), Counter[str]()
    for morphs in segmentations:
        stem_index = morphs.index(min(morphs, key=lambda morph: (morph_counts[morph], -len(morph))))
        prefix_counts["".join(morphs[:stem_index])] += 1
        suffix_counts["".join(morphs[stem_index + 1 :])] += 1
    word_start_counts = Counter(word[:end] for word in sample for end in range(len(word)))
    min_count = config.min_word_count
    prefixes = frozenset(
        prefix
        for prefix, count in prefix_counts.items()
        if count >= max(min_count, config.min_prefix_fraction * word_start_counts[prefix])
    )
    suffixes = frozenset(suffix for suffix, count in suffix_counts.items() if count >= min_count)
    return prefixes, suffixes
