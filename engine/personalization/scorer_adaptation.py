"""Build a `Scorer` that includes a profile's training, at no additional cost per keystroke.

A word's logit is `query · embedding + log prior`. The priors become an interpolation of the pack's
and the user's, which turns `GitHub` from a rare word into a frequent one. Fine-tuning replaces the
layers that compute the query, and the embeddings of the words that the user repeats.

The entry point is `personalize_scorer`.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from ishara.engine.lexicon.batches import WordBatch
from ishara.engine.lexicon.lexicon import Lexicon
from ishara.engine.lexicon.vocabulary import UNKNOWN_ID, Vocabulary
from ishara.engine.models.neural.embeddings import FactoredEmbeddings
from ishara.engine.models.neural.model import NeuralLanguageModel
from ishara.engine.models.scorer import Scorer
from ishara.engine.personalization.config import DEFAULT_CONFIG, PersonalizationConfig
from ishara.engine.profile.records import LanguageData


def personalize_scorer(
    scorer: Scorer, data: LanguageData, config: PersonalizationConfig = DEFAULT_CONFIG
) -> Scorer:
    """Return a new scorer with the priors and weights of `data`. `scorer` is not modified.

    The candidate search keeps the pack's tier bounds: a word whose prior now exceeds the bound of
    its tier is proposed by the user n-gram instead.
    """
    lexicon = scorer.lexicon
    if data.word_counts:
        log_priors, oov_log_priors = _interpolate_priors(
            scorer.vocabulary, data.word_counts, config
        )
        _apply_spelling_preferences(log_priors, scorer.vocabulary.ids, data, config)
        lexicon = _UserLexicon(lexicon, log_priors, oov_log_priors)
    network = None
    if weights := data.weights:
        overrides = dict(zip(weights.words, weights.embeddings, strict=True))
        arrays = scorer.pack.read_arrays("vectors")
        embeddings = FactoredEmbeddings(arrays, lexicon.vocabulary, overrides)
        network = NeuralLanguageModel(weights.layers, embeddings, lexicon)
    return scorer.replace_models(lexicon, network)


def _interpolate_priors(
    vocabulary: Vocabulary, word_counts: Mapping[str, int], config: PersonalizationConfig
) -> tuple[NDArray[np.float32], dict[str, float]]:
    """Return new log priors by word id, and those of the user's out-of-vocabulary words by key."""
    counts = np.fromiter(word_counts.values(), np.float32)
    total_count = counts.sum()
    weight = config.max_prior_weight * total_count / (total_count + config.half_weight_word_count)
    # As in the pack's priors, a word counts once for each text segment that contains it. This is
    # the expected number of such segments, with the word's first occurrence discounted.
    segment_count = total_count / config.segment_word_count + 1
    segment_frequencies = -segment_count * np.expm1(-(counts[counts > 1] - 1) / segment_count)
    user_priors = segment_frequencies * weight / (segment_frequencies.sum() + len(counts))
    user_log_priors = np.log(user_priors)

    repeated_words = [word for word, count in word_counts.items() if count > 1]
    word_ids = np.array([vocabulary.ids.get(word, UNKNOWN_ID) for word in repeated_words], np.intp)
    is_known = word_ids != UNKNOWN_ID
    known_ids = word_ids[is_known]
    log_priors = vocabulary.log_priors.copy()
    first_word_id = vocabulary.tiers[0][0]  # special tokens keep their priors
    log_priors[first_word_id:] += np.log1p(-user_priors.sum())
    log_priors[known_ids] = np.logaddexp(log_priors[known_ids], user_log_priors[is_known])
    oov_log_priors = {
        repeated_words[index]: user_log_priors.item(index) for index in np.flatnonzero(~is_known)
    }
    return log_priors, oov_log_priors


def _apply_spelling_preferences(
    log_priors: NDArray[np.float32],
    word_ids: Mapping[str, int],
    data: LanguageData,
    config: PersonalizationConfig,
) -> None:
    """Move the prior of `color` to `colour`, in place, if the user clearly prefers the latter."""
    for pair in data.spelling_pairs:
        spelling, _, variant = pair.partition(" ")
        threshold = config.min_spelling_preference_ratio * data.word_counts.get(variant, 0)
        is_preferred = data.word_counts.get(spelling, 0) > threshold
        if is_preferred and spelling in word_ids and variant in word_ids:
            spelling_id, variant_id = word_ids[spelling], word_ids[variant]
            log_priors[spelling_id] = np.logaddexp(log_priors[spelling_id], log_priors[variant_id])
            log_priors[variant_id] -= config.variant_penalty_nats


class _UserLexicon(Lexicon):
    """`base_lexicon` with other log priors, including some for out-of-vocabulary words."""

    def __init__(
        self,
        base_lexicon: Lexicon,
        log_priors: NDArray[np.float32],
        oov_log_priors: dict[str, float],
    ) -> None:
        vocabulary = base_lexicon.vocabulary.replace_log_priors(log_priors)
        super().__init__(base_lexicon.language, vocabulary, base_lexicon.morph_model)
        self._oov_log_priors = oov_log_priors

    def encode_words(self, keys: Sequence[str]) -> WordBatch:
        words = super().encode_words(keys)
        for key in self._oov_log_priors.keys() & keys:
            words.log_priors[keys.index(key)] = self._oov_log_priors[key]
        return words
