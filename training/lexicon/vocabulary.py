"""Select a pack's words, and build the arrays that `ishara.engine.lexicon.vocabulary` reads."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ishara.engine.errors import IsharaError
from ishara.engine.languages.base import Parts
from ishara.engine.lexicon.tokenizer import SPECIAL_TOKENS, is_sentence_start
from ishara.engine.lexicon.vocabulary import UNKNOWN_ID, Vocabulary
from ishara.engine.storage.tensors import Arrays, encode_strings
from ishara.training.config.recipe import Recipe
from ishara.training.data.corpus import Corpus
from ishara.training.lexicon.config import DEFAULT_VOCABULARY_CONFIG, VocabularyConfig

COUNT_DISCOUNT = 0.6
"""A word that occurs n times in one corpus occurs about n - 0.6 times in another. The stored priors
include this discount, and a build that continues from a pack adds it back."""
_MAX_MORPH_COUNT = (1 << 16) - 1  # ids are uint16, and id 0 is the empty morph
_SPECIAL_COUNT = len(SPECIAL_TOKENS)


def build_vocabulary(
    corpus: Corpus,
    inherited_counts: NDArray[np.int64],
    segmentations: Mapping[str, Parts],
    recipe: Recipe,
    document_weights: NDArray[np.float32] | None = None,
    config: VocabularyConfig = DEFAULT_VOCABULARY_CONFIG,
) -> Arrays:
    """Return the vocabulary arrays, except the surface forms and the misspellings.

    `corpus` holds normalized words, and `segmentations` covers all of them. `inherited_counts` has
    the count of each type in the base pack. `document_weights` affect the ranking and the priors,
    but not `recipe.min_documents`.
    """
    if document_weights is None:
        document_weights = np.ones(len(corpus.document_starts), np.float32)
    counts = (
        corpus.count_chunk_frequencies(config.chunk_length, document_weights) + inherited_counts
    )
    is_widespread = corpus.count_document_frequencies() >= recipe.min_documents
    eligible_ids = np.flatnonzero(is_widespread | (inherited_counts > 0))
    eligible_ids = eligible_ids[eligible_ids >= _SPECIAL_COUNT]
    if not len(eligible_ids):
        raise IsharaError(
            "No word is in {count} documents, as the recipe's min_documents requires. "
            "An empty line ends a document.",
            count=recipe.min_documents,
        )

    # Tiers are frequency ranges, and each is sorted alphabetically for prefix search.
    ranked_ids = eligible_ids[np.argsort(-counts[eligible_ids], kind="stable")][: recipe.words]
    is_common = counts[ranked_ids] >= config.min_common_word_count
    common_count = min(recipe.common_words, int(np.count_nonzero(is_common)))
    leading_ends = [min(end, common_count) for end in config.leading_tier_ends]
    tier_bounds = [0, *leading_ends, common_count, len(ranked_ids)]
    type_ids = list(range(_SPECIAL_COUNT))
    for start, end in pairwise(tier_bounds):
        type_ids += sorted(ranked_ids[start:end].tolist(), key=corpus.types.__getitem__)
    words = [corpus.types[type_id] for type_id in type_ids[_SPECIAL_COUNT:]]

    weights = np.maximum(counts[type_ids] - COUNT_DISCOUNT, 0.1)
    weights[UNKNOWN_ID] = counts.sum() - weights.sum()
    morph_lists = _select_morphs(corpus.types, counts, segmentations, recipe.stems, config)
    prefixes, stems, suffixes = morph_lists
    return {
        "words": encode_strings(words),
        "tiers": np.array(tier_bounds) + _SPECIAL_COUNT,
        "log_priors": np.log(np.maximum(weights, 1e-2) / weights.sum()).astype(np.float16),
        "parts": compute_part_ids([*SPECIAL_TOKENS, *words], segmentations, morph_lists),
        "prefixes": encode_strings(prefixes),
        "stems": encode_strings(stems),
        "suffixes": encode_strings(suffixes),
    }


def compute_part_ids(
    words: Sequence[str], segmentations: Mapping[str, Parts], morph_lists: Sequence[Sequence[str]]
) -> NDArray[np.uint16]:
    """Return (words, 3): prefix, stem and suffix indices in `morph_lists`, or 0 if unlisted."""
    part_ids = np.zeros((len(words), 3), np.uint16)
    for column, morphs in enumerate(morph_lists):
        morph_ids = {morph: morph_id for morph_id, morph in enumerate(morphs)}
        part_ids[:, column] = [
            morph_ids.get(segmentations[word][column], 0) if word in segmentations else 0
            for word in words
        ]
    return part_ids


def estimate_surface_forms(corpus: Corpus, keys: Sequence[str], words: Sequence[str]) -> Arrays:
    """Estimate how each of `words` is written inside a sentence, such as `London` for `london`.

    `corpus` holds surface forms, and `keys` has the normalized form of each of its types. A variant
    is a surface form that differs from its key. The result has each word's most frequent variant,
    and the probability of a variant after a plain word and after another variant.
    """
    is_variant = np.array([form != key for form, key in zip(corpus.types, keys, strict=True)])
    form_counts = _count_mid_sentence_forms(corpus, is_variant)

    ids_by_word = {word: word_id for word_id, word in enumerate(words)}
    word_ids = np.array([ids_by_word.get(key, UNKNOWN_ID) for key in keys])
    word_counts, variant_counts = np.zeros((2, len(words), 2))
    np.add.at(word_counts, word_ids, form_counts)
    np.add.at(variant_counts, word_ids[is_variant], form_counts[is_variant])
    word_totals = np.maximum(word_counts.sum(1, keepdims=True), 1)
    variant_priors = variant_counts.sum(1, keepdims=True) / word_totals
    variant_fractions = (variant_counts + variant_priors) / (word_counts + 1)
    variant_fractions[:_SPECIAL_COUNT] = 0

    forms = [""] * len(words)
    for type_id in np.argsort(form_counts.sum(1), kind="stable").tolist():  # most frequent last
        if is_variant[type_id] and variant_fractions[word_ids[type_id]].any():
            forms[word_ids[type_id]] = corpus.types[type_id]
    return {
        "forms": encode_strings(forms),
        "form_shares": np.round(variant_fractions * 255).astype(np.uint8),
    }


def encode_misspellings(corrections: Mapping[str, str], vocabulary: Vocabulary) -> Arrays:
    """Return the arrays of those misspellings whose correction is in `vocabulary`."""
    misspellings = sorted(word for word in corrections if corrections[word] in vocabulary.ids)
    word_ids = np.array([vocabulary.ids[corrections[word]] for word in misspellings], np.uint32)
    return {"misspellings": encode_strings(misspellings), "mended": word_ids}


def find_indices(values: Sequence[str], sequence: Sequence[str]) -> NDArray[np.intp]:
    """Return the index of each of `values` in `sequence`, or -1."""
    indices = {value: index for index, value in enumerate(sequence)}
    return np.array([indices.get(value, -1) for value in values], np.intp)


def _count_mid_sentence_forms(corpus: Corpus, is_variant: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Return (types, 2): the counts after a plain word, and after a mid-sentence variant."""
    symbols = [*SPECIAL_TOKENS, "word"]  # all ordinary words share the last symbol
    starts_sentence = np.array(  # (second previous symbol, previous symbol)
        [[is_sentence_start(previous, earlier) for previous in symbols] for earlier in symbols]
    )
    token_ids, type_count = corpus.token_ids, len(corpus.types)
    symbol_ids = np.minimum(token_ids, _SPECIAL_COUNT)
    positions = np.flatnonzero(~starts_sentence[symbol_ids[:-2], symbol_ids[1:-1]]) + 2
    is_after_variant = is_variant[token_ids[positions - 1]]
    is_after_variant &= np.isin(positions - 1, positions, kind="table")
    bins = token_ids[positions] + type_count * is_after_variant
    return np.bincount(bins, minlength=2 * type_count).reshape(2, type_count).T


def _select_morphs(
    words: Sequence[str],
    counts: NDArray[np.float64],
    segmentations: Mapping[str, Parts],
    max_stem_count: int,
    config: VocabularyConfig,
) -> list[list[str]]:
    """Return the sorted prefixes, stems and suffixes that are frequent enough for an embedding."""
    morph_lists = []
    limits = _MAX_MORPH_COUNT, min(max_stem_count, _MAX_MORPH_COUNT), _MAX_MORPH_COUNT
    for column, limit in enumerate(limits):
        morph_counts: Counter[str] = Counter()
        for word, count in zip(words, counts.tolist(), strict=True):
            if word in segmentations:
                morph_counts[segmentations[word][column]] += count
        ranked = morph_counts.most_common(limit)
        morphs = {morph for morph, count in ranked if count >= config.min_morph_count}
        morph_lists.append(sorted({"", *morphs}))
    return morph_lists
