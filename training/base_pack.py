"""The pack that a build continues from, and what the new pack inherits from it.

The base pack's corpus is unavailable, but its word counts can be recovered from the priors, and its
phrase counts from the n-gram model. The merged vocabulary and n-gram model therefore approximate
those of both corpora together. Word ids differ between the packs, so entries are matched by word.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from ishara.engine.installation.validation import validate_pack
from ishara.engine.languages.base import Parts
from ishara.engine.lexicon.tokenizer import SPECIAL_TOKENS
from ishara.engine.lexicon.vocabulary import Vocabulary
from ishara.engine.packs.pack import LanguagePack
from ishara.engine.storage.tensors import Arrays, decode_strings, encode_strings
from ishara.training.config.recipe import Recipe
from ishara.training.data.corpus import Corpus
from ishara.training.lexicon.vocabulary import COUNT_DISCOUNT, find_indices
from ishara.training.ngram.merging import NgramComponent, merge_ngram_models

_LEARNING_RATE_SCALE = 0.25  # limits catastrophic forgetting; untuned


class BasePack:
    def __init__(self, pack: LanguagePack) -> None:
        validate_pack(pack)
        self.pack = pack
        self._vocabulary_arrays = pack.read_arrays("vocabulary")
        self.vocabulary = Vocabulary(self._vocabulary_arrays)
        self.token_count: int = pack.card.training.get("tokens", len(self.vocabulary))

    def estimate_word_counts(self, words: Sequence[str]) -> NDArray[np.int64]:
        """Return the approximate count of each word in the base corpus, or 0 if it is unknown."""
        priors = np.exp(self.vocabulary.log_priors.astype(float))
        counts = np.round(priors * self.token_count + COUNT_DISCOUNT)
        word_ids = find_indices(words, self.vocabulary.words)  # -1 selects the appended 0
        return np.append(counts, 0).astype(np.int64)[word_ids]

    def merge_corrections(self, new_corrections: Mapping[str, str]) -> dict[str, str]:
        """Return the base pack's corrections, with the new ones that do not contradict the pack."""
        base_corrections = self.vocabulary.corrections
        compatible_corrections = {
            misspelling: correction
            for misspelling, correction in new_corrections.items()
            if misspelling not in self.vocabulary.ids and correction not in base_corrections
        }
        return compatible_corrections | base_corrections

    def get_segmentations(self) -> dict[str, Parts]:
        """Return the segmentation of each word. The inherited embeddings depend on it."""
        vocabulary = self.vocabulary
        segmentations = {}
        entries = list(zip(vocabulary.words, vocabulary.morph_ids.tolist(), strict=True))
        for word, (prefix_id, stem_id, suffix_id) in entries[len(SPECIAL_TOKENS) :]:
            prefix, suffix = vocabulary.prefixes[prefix_id], vocabulary.suffixes[suffix_id]
            # A rare stem is not stored, so it is recovered from the word.
            stem = vocabulary.stems[stem_id] or word.removeprefix(prefix).removesuffix(suffix)
            segmentations[word] = Parts(prefix, stem, suffix)
        return segmentations

    def adjust_recipe(self, recipe: Recipe) -> Recipe:
        """Raise the size limits of `recipe` to fit this pack, and shorten and slow its training."""
        vocabulary = self.vocabulary
        schedule = structs.replace(
            recipe.schedule,
            passes=max(recipe.schedule.passes / 2, 1),
            learning_rate=recipe.schedule.learning_rate * _LEARNING_RATE_SCALE,
            weight_decay=0,
        )
        ngram_count = count_ngrams(self.pack.read_arrays("ngram"), len(vocabulary))
        return structs.replace(
            recipe,
            words=len(vocabulary) + recipe.words,
            common_words=max(recipe.common_words, vocabulary.common_word_count),
            stems=max(recipe.stems, len(vocabulary.stems)),
            ngrams=max(recipe.ngrams, ngram_count),
            schedule=schedule,
        )

    def merge_surface_forms(
        self, new_arrays: Arrays, new_corpus: Corpus, words: Sequence[str]
    ) -> Arrays:
        """Take the surface form of each word from the corpus in which it is more frequent."""
        base_ids = find_indices(words, self.vocabulary.words)
        new_counts = new_corpus.count_types()[find_indices(words, new_corpus.types)]
        use_base = (base_ids >= 0) & (self.estimate_word_counts(words) >= new_counts)
        base_forms = np.array(decode_strings(self._vocabulary_arrays["forms"]), object)[base_ids]
        new_forms = np.array(decode_strings(new_arrays["forms"]), object)
        base_fractions = self._vocabulary_arrays["form_shares"][base_ids]
        return {
            "forms": encode_strings(np.where(use_base, base_forms, new_forms)),
            "form_shares": np.where(use_base[:, None], base_fractions, new_arrays["form_shares"]),
        }

    def merge_ngram(
        self, new_arrays: Arrays, new_token_count: int, vocabulary: Vocabulary, max_ngram_count: int
    ) -> Arrays:
        """Merge this pack's n-gram model with `new_arrays`, which uses the ids of `vocabulary`."""
        id_map = find_indices(self.vocabulary.words, vocabulary.words)
        components = [
            NgramComponent(self.pack.read_arrays("ngram"), self.token_count, id_map),
            NgramComponent(new_arrays, new_token_count, np.arange(len(vocabulary))),
        ]
        return merge_ngram_models(components, len(vocabulary), max_ngram_count)


def count_ngrams(arrays: Arrays, vocabulary_size: int) -> int:
    """Return the number of stored n-grams above the unigrams, which `Recipe.ngrams` limits."""
    total = sum(len(array) for key, array in arrays.items() if key.startswith("grams"))
    return total - vocabulary_size
