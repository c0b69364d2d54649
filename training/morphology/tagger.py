"""Fit `ishara.engine.morphology.tagger`, a maximum entropy Markov model, by L-BFGS."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, embedding_bag

from ishara.engine.morphology.tagger import WEIGHT_SCALE, TaggerFeatureExtractor
from ishara.engine.storage.tensors import Arrays, encode_strings, encode_table
from ishara.training.morphology.readers import TaggedSentence


@dataclass(frozen=True)
class _TaggerConfig:
    """All values are untuned."""

    min_feature_count: int = 2
    """The number of segments that must have a feature for it to get weights."""
    l2_penalty: float = 0.5
    max_iteration_count: int = 80


_CONFIG = _TaggerConfig()


def train_tagger(
    sentences: Sequence[TaggedSentence], extract_features: TaggerFeatureExtractor
) -> Arrays:
    """Train on each sentence with and without look-ahead, so that the tagger supports both.

    The weight matrix has a row per feature, then a row per previous tag, then one for the start of
    a sentence.
    """
    tags = sorted({tag for sentence in sentences for word in sentence.tags for tag in word})
    feature_counts = Counter(
        feature
        for sentence in sentences
        for segment_features in extract_features(sentence.words, True)
        for feature in segment_features
    )
    features = sorted(
        feature for feature, count in feature_counts.items() if count >= _CONFIG.min_feature_count
    )
    feature_ids = {feature: feature_id for feature_id, feature in enumerate(features)}

    active_rows: list[int] = []
    offsets: list[int] = []
    targets: list[int] = []
    for sentence in sentences:
        tag_ids = [tags.index(tag) for word in sentence.tags for tag in word]
        previous_tag_ids = [len(tags), *tag_ids]
        for look_ahead in (True, False):
            targets += tag_ids
            segments = extract_features(sentence.words, look_ahead)
            for segment_features, previous_tag_id in zip(segments, previous_tag_ids, strict=False):
                offsets.append(len(active_rows))
                active_rows += (
                    feature_ids[name] for name in segment_features if name in feature_ids
                )
                active_rows.append(len(features) + previous_tag_id)

    row_count = len(features) + len(tags) + 1
    weights = _fit_weights(row_count, *map(torch.tensor, (active_rows, offsets, targets)))
    return {
        "tags": encode_strings(tags),
        "clues": encode_table([feature] for feature in features),
        "weights": (weights / WEIGHT_SCALE).round().clip(-127, 127).numpy().astype(np.int8),
    }


def _fit_weights(row_count: int, active_rows: Tensor, offsets: Tensor, targets: Tensor) -> Tensor:
    """Return (rows, tags) weights. `offsets` has the start of each example in `active_rows`."""
    weights = torch.zeros(row_count, int(targets.max()) + 1, requires_grad=True)
    optimizer = torch.optim.LBFGS(
        [weights],
        max_iter=_CONFIG.max_iteration_count,
        history_size=10,
        line_search_fn="strong_wolfe",
    )

    def compute_loss() -> Tensor:
        optimizer.zero_grad()
        logits = embedding_bag(active_rows, weights, offsets, mode="sum")
        loss = cross_entropy(logits, targets, reduction="sum")
        loss = loss + _CONFIG.l2_penalty * weights.square().sum()
        torch.autograd.backward(loss)
        return loss

    optimizer.step(compute_loss)  # type: ignore[no-untyped-call]
    return weights.detach()
