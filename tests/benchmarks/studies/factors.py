"""The input features (factors) of each token. All are causal: none depends on a later token."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import batched

import numpy as np
from numpy.typing import NDArray

from ishara.engine.models.neural.embeddings import EmbeddingLayout
from ishara.engine.morphology import Morphology
from ishara.engine.morphology.diacritizer import parse_token
from ishara.engine.morphology.segmenter import CLITIC_MARKER, Segmentation
from studies.study import Study, decode_corpus

type FactorEncoder = Callable[[Sequence[str]], NDArray[np.intp]]
"""Maps tokens to embedding rows, with shape (tokens, factors)."""

# The columns of `MorphologicalFactors`.
WORD_COLUMNS = [0]
SEGMENT_COLUMNS = [1, 2, 3]
TAG_COLUMNS = [4, 5, 6]
DIACRITIC_COLUMNS = [7]
_COLUMN_COUNT = 8

_PASSAGE_TOKEN_COUNT = 256  # the diacritizer's sequence length
_PASSAGES_PER_BATCH = 64


def create_word_encoder(study: Study) -> FactorEncoder:
    return lambda keys: study.encode_keys(keys)[:, None]


def create_morph_encoder(study: Study) -> FactorEncoder:
    """Encode the word and its prefix, stem and suffix, which out-of-vocabulary words also have."""
    layout = EmbeddingLayout.from_vocabulary(study.vocabulary)

    def encode_factors(keys: Sequence[str]) -> NDArray[np.intp]:
        index_by_key: dict[str, int] = {}
        indices = [index_by_key.setdefault(key, len(index_by_key)) for key in keys]
        words = study.lexicon.encode_words(list(index_by_key))
        return layout.get_row_indices(words.ids, words.morph_ids)[indices]

    return encode_factors


def count_morph_rows(study: Study) -> int:
    """Return the size of the embedding table that `create_morph_encoder` indexes."""
    return EmbeddingLayout.from_vocabulary(study.vocabulary).row_count


class MorphologicalFactors:
    """The word; its proclitics, host and enclitic; their tags; and the diacritized word."""

    def __init__(self, study: Study, morphology: Morphology) -> None:
        self._morphology = morphology
        # Several networks encode the same three splits.
        self._get_features = lru_cache(maxsize=3)(self._extract_features)
        token_counts = Counter(self._get_features(tuple(decode_corpus(study.training_corpus))))
        feature_counts: Counter[tuple[int, str]] = Counter()
        for features, count in token_counts.items():
            feature_counts.update(dict.fromkeys(enumerate(features), count))
        # Row N is the fallback of column N, for singletons and for features absent from training.
        repeated_features = (feature for feature, count in feature_counts.items() if count > 1)
        self._rows = {feature: row for row, feature in enumerate(repeated_features, _COLUMN_COUNT)}
        self.row_count = _COLUMN_COUNT + len(self._rows)

    def create_encoder(self, columns: list[int]) -> FactorEncoder:
        def encode_factors(keys: Sequence[str]) -> NDArray[np.intp]:
            tokens = self._get_features(tuple(keys))
            rows = [
                [self._rows.get((column, features[column]), column) for features in tokens]
                for column in columns
            ]
            return np.array(rows).T

        return encode_factors

    def _extract_features(self, keys: tuple[str, ...]) -> list[tuple[str, ...]]:
        segmentations = self._morphology.segmenter.segment_words(keys, look_ahead=False)
        word_tags = self._morphology.tagger.tag_words(segmentations, look_ahead=False)
        tokens = zip(keys, segmentations, word_tags, self._diacritize_words(keys), strict=True)
        return [
            (key, *_group_by_slot(morphs, morphs), *_group_by_slot(morphs, tags), diacritized)
            for key, morphs, tags, diacritized in tokens
        ]

    def _diacritize_words(self, keys: Sequence[str]) -> Iterator[str]:
        words = (parse_token(key, key) for key in keys)
        passages = map(list, batched(words, _PASSAGE_TOKEN_COUNT, strict=False))
        diacritizer = self._morphology.diacritizer
        for batch in batched(passages, _PASSAGES_PER_BATCH, strict=False):
            for word in diacritizer.restore_diacritics(list(batch), look_ahead=False):
                yield word.key + word.classes.hex()


def _group_by_slot(morphs: Segmentation, labels: Sequence[str]) -> tuple[str, str, str]:
    """Group one label per morph into those of the proclitics, the host and the enclitic."""
    host_index = sum(morph.endswith(CLITIC_MARKER) for morph in morphs)
    return " ".join(labels[:host_index]), labels[host_index], " ".join(labels[host_index + 1 :])
