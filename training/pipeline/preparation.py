"""The first stage of a build: from a raw corpus to a vocabulary and a token dataset."""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from ishara.engine.errors import Message
from ishara.engine.installation.validation import get_size_ratio
from ishara.engine.languages.base import Language, Parts
from ishara.engine.lexicon.tokenizer import SPECIAL_TOKENS
from ishara.engine.lexicon.vocabulary import RARE_STEM_ID, UNKNOWN_ID, Vocabulary
from ishara.engine.models.neural.embeddings import EmbeddingLayout
from ishara.training.base_pack import BasePack
from ishara.training.config.recipe import Recipe, SourceConfig
from ishara.training.data.corpus import Corpus
from ishara.training.data.prepared_corpus import PreparedCorpus
from ishara.training.data.token_dataset import TokenDataset
from ishara.training.lexicon.affixes import create_segmentation_generator
from ishara.training.lexicon.segmentation import select_segmentations
from ishara.training.lexicon.vocabulary import (
    build_vocabulary,
    compute_part_ids,
    encode_misspellings,
    estimate_surface_forms,
)
from ishara.training.progress import ProgressCallback, ProgressTracker
from ishara.training.spelling.hunspell import HunspellDictionary
from ishara.training.spelling.misspellings import find_misspellings

_VOCABULARY_TARGET_SIZE_RATIO = 0.98  # of the size limit, when an oversized vocabulary is rebuilt


def prepare_corpus(
    raw_corpus: Corpus,
    language: Language,
    recipe: Recipe,
    sources: Sequence[SourceConfig],
    report: ProgressCallback,
    base: BasePack | None = None,
) -> PreparedCorpus:
    """Normalize and correct `raw_corpus`, split off the holdout set, and build the vocabulary.

    `sources` has one entry per file of the corpus.
    """
    ProgressTracker(report, Message("Detecting misspellings"))
    raw_words = raw_corpus.types[len(SPECIAL_TOKENS) :]
    keys = [*SPECIAL_TOKENS, *map(language.normalize_word, raw_words)]
    normalized = raw_corpus.rename_types(keys, base.vocabulary.words if base else SPECIAL_TOKENS)
    is_proofread = np.array([source.proofread for source in sources])[normalized.source_indices]
    dictionary = HunspellDictionary(recipe.dictionaries)
    corrections = find_misspellings(normalized, is_proofread, language, dictionary)
    if base:
        corrections = base.merge_corrections(corrections)
    misspellings = {
        word: (corrections[word], count)
        for word, count in zip(normalized.types, normalized.count_types().tolist(), strict=True)
        if word in corrections
    }
    corrected = normalized.rename_types(corrections.get(word, word) for word in normalized.types)
    training, holdout = corrected.split_holdout(recipe.schedule.seed)

    ProgressTracker(report, Message("Segmenting words"))
    words = corrected.types[len(SPECIAL_TOKENS) :]
    segmentations = _segment_words(words, language, recipe.schedule.seed, base)
    source_weights = np.array([source.weight for source in sources], np.float32)
    document_weights = source_weights[training.source_indices]
    base_counts = _get_base_counts(training, base)
    while True:  # with long words, `recipe.words` entries can exceed the size limit
        arrays = build_vocabulary(training, base_counts, segmentations, recipe, document_weights)
        vocabulary = Vocabulary(arrays)
        surface_forms = estimate_surface_forms(raw_corpus, keys, vocabulary.words)
        if base:
            surface_forms = base.merge_surface_forms(surface_forms, training, vocabulary.words)
        arrays = {**arrays, **surface_forms, **encode_misspellings(corrections, vocabulary)}
        size_ratio = get_size_ratio(arrays)
        if size_ratio <= 1:
            break
        word_count = len(vocabulary) - len(SPECIAL_TOKENS)
        max_word_count = int(word_count * _VOCABULARY_TARGET_SIZE_RATIO / size_ratio)
        recipe = structs.replace(recipe, words=max_word_count)

    # Renumber both corpora so that their first ids are those of the vocabulary.
    training = training.rename_types(training.types, vocabulary.words)
    holdout = holdout.rename_types(holdout.types, vocabulary.words)
    counts = training.count_types() + _get_base_counts(training, base)
    dataset = TokenDataset(
        token_ids=training.token_ids,
        document_starts=training.document_starts,
        document_weights=document_weights,
        embedding_rows=_compute_embedding_rows(training.types, segmentations, vocabulary, language),
        log_priors=_compute_target_log_priors(counts, vocabulary),
    )
    return PreparedCorpus(arrays, training, holdout, dataset, misspellings)


def _segment_words(
    words: Sequence[str], language: Language, seed: int, base: BasePack | None
) -> dict[str, Parts]:
    """Segment `words`. The words of `base` keep their existing segmentations."""
    base_vocabulary = base.vocabulary if base else None
    generator = create_segmentation_generator(language, words, seed, base_vocabulary)
    segmentations = dict(zip(words, select_segmentations(words, generator), strict=True))
    return segmentations | base.get_segmentations() if base else segmentations


def _get_base_counts(corpus: Corpus, base: BasePack | None) -> NDArray[np.int64]:
    """Return the count of each type of `corpus` in the corpus of `base`, or zeros."""
    if base:
        return base.estimate_word_counts(corpus.types)
    return np.zeros(len(corpus.types), np.int64)


def _compute_embedding_rows(
    types: Sequence[str],
    segmentations: Mapping[str, Parts],
    vocabulary: Vocabulary,
    language: Language,
) -> NDArray[np.int32]:
    """Return (types, 5) table rows: prefix, stem, suffix, whole word and stem class.

    The stems of a class with several members share one extra row, after those of `EmbeddingLayout`.
    `write_network` adds that row to the row of each stem.
    """
    layout = EmbeddingLayout.from_vocabulary(vocabulary)
    morph_inventories = [vocabulary.prefixes, vocabulary.stems, vocabulary.suffixes]
    morph_ids = compute_part_ids(types, segmentations, morph_inventories)
    rows = layout.get_row_indices(np.arange(len(types)), morph_ids)

    stem_classes = [language.get_stem_class(stem) for stem in vocabulary.stems]
    _, class_ids, class_sizes = np.unique(stem_classes, return_inverse=True, return_counts=True)
    is_shared = class_sizes > 1
    rows_by_class = np.where(is_shared, np.cumsum(is_shared) + layout.row_count - 1, 0)
    class_rows_by_stem = rows_by_class[class_ids]
    class_rows_by_stem[RARE_STEM_ID] = 0
    return np.column_stack([rows, class_rows_by_stem[morph_ids[:, 1]]]).astype(np.int32)


def _compute_target_log_priors(
    counts: NDArray[np.int64], vocabulary: Vocabulary
) -> NDArray[np.float32]:
    """Return the log prior of each type, or -inf if the network predicts it as the unknown token.

    That includes the words seen once, from which the network learns where unknown words occur.
    """
    log_priors = np.full(len(counts), -np.inf, np.float32)
    log_priors[: len(vocabulary)] = vocabulary.log_priors
    singleton_ids = np.flatnonzero(counts[: len(vocabulary)] == 1)
    log_priors[singleton_ids[singleton_ids >= len(SPECIAL_TOKENS)]] = -np.inf
    log_priors[UNKNOWN_ID] = vocabulary.log_priors[UNKNOWN_ID]
    return log_priors
