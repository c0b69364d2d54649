"""Collect the out-of-vocabulary words that a dictionary accepts, in a Bloom filter.

Hunspell only answers membership queries. So it is queried with the rare words of the corpus, its
headwords and their inflections, and the most probable forms of the morph model.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

import numpy as np

from ishara.engine.languages.confusion_rules import ConfusionRules
from ishara.engine.lexicon.morph_model import COST_UNIT_NATS
from ishara.engine.lexicon.vocabulary import RARE_STEM_ID, Vocabulary
from ishara.engine.packs.pack import LanguagePack
from ishara.engine.spelling.bloom_filter import BloomFilter
from ishara.engine.storage.tensors import Arrays
from ishara.training.spelling.hunspell import HunspellDictionary

_FORMS_PER_VOCABULARY_WORD = 4  # a language with more inflection has a larger vocabulary
_FRAMES_PER_STEM_CLASS = 400
_MAX_FILTER_WORD_COUNT = 850_000  # one byte each
_MIN_BASE_LENGTH = 2


def build_valid_form_filter(
    pack: LanguagePack,
    rare_words: Sequence[str],
    dictionary: HunspellDictionary,
    confusions: ConfusionRules,
) -> BloomFilter:
    if not dictionary:
        return BloomFilter.from_words([])
    vocabulary = Vocabulary(pack.read_arrays("vocabulary"))
    headwords = dict.fromkeys(map(pack.card.language.normalize_word, dictionary.read_headwords()))
    candidates = chain(
        rare_words,
        headwords,
        chain.from_iterable(map(confusions.generate_inflections, headwords)),
        _generate_probable_forms(vocabulary, pack.read_arrays("morphs")),
    )
    oov_words = (word for word in dict.fromkeys(candidates) if word not in vocabulary.ids)
    valid_words = (word for word in oov_words if is_listed(word, dictionary, confusions))
    return BloomFilter.from_words(list(islice(valid_words, _MAX_FILTER_WORD_COUNT)))


def is_listed(key: str, dictionary: HunspellDictionary, confusions: ConfusionRules) -> bool:
    """Return whether `dictionary` has `key`, with or without one regular ending."""
    if dictionary.has_word(key):
        return True
    return any(map(dictionary.has_word, confusions.strip_regular_endings(key, _MIN_BASE_LENGTH)))


def _generate_probable_forms(vocabulary: Vocabulary, morph_arrays: Arrays) -> Iterator[str]:
    """Yield stems in their (prefix, suffix) frames, by descending probability."""
    stem_classes, frame_costs = morph_arrays["classes"], morph_arrays["costs"]
    frame_ids = np.argsort(frame_costs, 1)[:, :_FRAMES_PER_STEM_CLASS]  # (classes, ranks)
    class_costs = np.take_along_axis(frame_costs, frame_ids, 1) * np.float32(COST_UNIT_NATS)
    stem_log_priors = morph_arrays["log_stems"].astype(np.float32)
    costs = class_costs[stem_classes] - stem_log_priors[:, None]  # (stems, ranks)
    costs[RARE_STEM_ID] = np.inf
    form_count = min(_FORMS_PER_VOCABULARY_WORD * len(vocabulary), costs[1:].size)
    indices = costs.ravel().argpartition(form_count)[:form_count]
    stem_ids, ranks = np.divmod(indices[np.argsort(costs.ravel()[indices])], costs.shape[1])
    frames = morph_arrays["frames"][frame_ids[stem_classes[stem_ids], ranks]].tolist()
    prefixes, stems, suffixes = vocabulary.prefixes, vocabulary.stems, vocabulary.suffixes
    for stem_id, (prefix_id, suffix_id) in zip(stem_ids.tolist(), frames, strict=True):
        yield prefixes[prefix_id] + stems[stem_id] + suffixes[suffix_id]
