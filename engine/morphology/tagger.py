"""A maximum-entropy Markov model that assigns universal part-of-speech tags to segments.

`كتب` is a verb in `كتب الطالب` and a noun in `في كتب التاريخ`. The features of a segment describe
its letters, its neighbors, its pattern, and the affixes that it takes in the pack's corpus. A tag's
logit is the sum of the feature weights and a transition weight, and Viterbi search decodes the
sequence. Packs store the feature strings, so changing one invalidates the trained weights.
"""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from ishara.engine.lexicon.tokenizer import START_TOKEN, is_word
from ishara.engine.morphology.roots import RootExtractor
from ishara.engine.morphology.segmenter import CLITIC_MARKER, Segmentation, get_free_forms, get_host
from ishara.engine.morphology.word_frequencies import WordFrequencies
from ishara.engine.storage.tensors import Arrays, decode_strings, decode_table

WEIGHT_SCALE = 1 / 24
"""The quantization step of the stored 8-bit weights."""

_ENDINGS = ("ية", "ات", "ين", "ة", "ي", "ا")
_AFFIX_TEMPLATES = "ال_ _ة ال_ة _ه _ت _ات _ين _ا _ي س_ ب_ و_"  # `_` is the stem
_NEIGHBOR_FEATURE_COUNT = 4  # the leading features of a segment, which its neighbors also receive


class TaggerFeatureExtractor:
    def __init__(self, root_extractor: RootExtractor, frequencies: WordFrequencies) -> None:
        self._root_extractor, self._get_frequency = root_extractor, frequencies.get_frequency
        self._get_word_features = lru_cache(maxsize=1 << 16)(self._extract_word_features)

    def __call__(self, words: Sequence[Segmentation], look_ahead: bool) -> Iterator[list[str]]:
        """Yield the features of each segment. Only `look_ahead` adds those of the next segment."""
        padding = [START_TOKEN]
        segments = [features for word in words for features in self._get_word_features(word)]
        segments = [padding, padding, *segments, padding]
        for index in range(2, len(segments) - 1):
            second_previous, previous, current, following = segments[index - 2 : index + 2]
            morph, shape = current[:2]
            features = [*current, f"-2 {second_previous[0]}", f"-1 {previous[0]} {shape}"]
            features += (f"-1 {feature}" for feature in previous[:_NEIGHBOR_FEATURE_COUNT])
            features.append(f"-1 {previous[1:2]} {shape}")
            if look_ahead:
                features += (f"+1 {feature}" for feature in following[:_NEIGHBOR_FEATURE_COUNT])
                features += f"+1 {following[1:2]} {shape}", f"+1 {following[1:2]} {morph}"
            yield features

    def _extract_word_features(self, word: Segmentation) -> list[list[str]]:
        """Return the context-free features of each segment, starting with its morph and shape."""
        host = get_host(word)
        return [
            [morph, *self._generate_host_features(word)]
            if morph == host and is_word(host)
            else [morph, morph + "."]
            for morph in word
        ]

    def _generate_host_features(self, word: Segmentation) -> Iterator[str]:
        form = max(get_free_forms(word), key=self._get_frequency)
        frequency = self._get_frequency(form)
        indefinite = form.removeprefix("ال") if len(form) > 3 else form
        is_definite = indefinite != form
        ending = next(filter(indefinite.endswith, _ENDINGS), "")
        analysis = self._root_extractor.find_best_analysis(form)
        categories = self._root_extractor.get_categories(analysis) if analysis else []

        yield f"shape {is_definite} {ending}"
        yield f"kind {analysis.word_class if analysis else None} {bool(categories)}"
        yield f"frequency {_get_log_bucket(frequency + 1e-9)}"
        yield from (f"category {category} {ending}" for category in categories)
        if analysis:
            yield from (f"{condition} {outcome}" for condition, outcome in analysis.choices[1:])
        yield f"bare {indefinite}"
        yield f"stem {indefinite.removesuffix(ending)}"
        yield f"length {min(len(indefinite), 8)}"
        yield f"attached {word[-1].startswith(CLITIC_MARKER)}"
        yield from (f"starts {indefinite[:length]}" for length in (1, 2, 3))
        yield from (f"ends {indefinite[-length:]}" for length in (1, 2, 3))
        stem = indefinite.removesuffix("ة")
        for template in _AFFIX_TEMPLATES.split():
            ratio = self._get_frequency(template.replace("_", stem)) / (frequency + 1e-8)
            # A form that does not occur has the value "0.0", which differs from bucket "0".
            yield f"frame {template} {is_definite} {_get_log_bucket(ratio) if ratio else 0.0}"


class Tagger:
    def __init__(self, arrays: Arrays, feature_extractor: TaggerFeatureExtractor) -> None:
        self._extract_features = feature_extractor
        self._tags = decode_strings(arrays["tags"])
        feature_rows = decode_table(arrays["clues"])
        self._feature_ids = {feature: index for index, (feature,) in enumerate(feature_rows)}
        weights = arrays["weights"] * np.float32(WEIGHT_SCALE)
        feature_count = len(self._feature_ids)
        self._feature_weights = weights[:feature_count]  # (features, tags)
        self._transition_weights = weights[feature_count:]  # (tags + start state, tags)

    def tag_words(
        self, words: Sequence[Segmentation], look_ahead: bool = True
    ) -> list[tuple[str, ...]]:
        """Return a tag per segment. Without `look_ahead`, no tag depends on later words."""
        is_tag_state = np.arange(len(self._transition_weights)) < len(self._tags)
        path_scores = np.where(is_tag_state, -np.inf, 0)
        backpointers, tag_ids = [], []
        known_ids = self._feature_ids
        for features in self._extract_features(words, look_ahead):
            feature_ids = [known_ids[feature] for feature in features if feature in known_ids]
            scores = self._feature_weights[feature_ids].sum(0) + self._transition_weights
            scores += (path_scores - np.log(np.exp(scores).sum(1)))[:, None]  # log-softmax per row
            backpointers.append(scores.argmax(0))
            path_scores = np.concatenate([scores.max(0), [-np.inf]])
            tag_ids.append(path_scores.argmax())
        if look_ahead:
            for index in reversed(range(1, len(tag_ids))):
                tag_ids[index - 1] = backpointers[index][tag_ids[index]]
        tags = (self._tags[tag_id] for tag_id in tag_ids)
        return [tuple(next(tags) for _ in word) for word in words]


def _get_log_bucket(value: float) -> int:
    return round(math.log(value, 6))
