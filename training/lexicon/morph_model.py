"""Estimate `ishara.engine.lexicon.morph_model`: cluster stems by the affixes that they take.

A frame is a (prefix, suffix) pair, and each stem class has a multinomial distribution over frames.
Estimation counts word types, not tokens, because unseen words resemble the many rare words and not
the few frequent ones.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ishara.engine.lexicon.morph_model import COST_UNIT_NATS
from ishara.engine.lexicon.tokenizer import SPECIAL_TOKENS
from ishara.engine.lexicon.vocabulary import RARE_STEM_ID, Vocabulary
from ishara.engine.storage.tensors import Arrays
from ishara.training.lexicon.config import DEFAULT_MORPH_MODEL_CONFIG, MorphModelConfig


def estimate_morph_model(
    vocabulary: Vocabulary, seed: int = 0, config: MorphModelConfig = DEFAULT_MORPH_MODEL_CONFIG
) -> Arrays:
    prefix_ids, stem_ids, suffix_ids = vocabulary.morph_ids[len(SPECIAL_TOKENS) :].astype(np.intp).T
    frames, frame_ids, frame_counts = np.unique(
        prefix_ids << 16 | suffix_ids, return_inverse=True, return_counts=True
    )
    is_kept_frame = np.zeros(len(frames), bool)
    is_kept_frame[np.argsort(-frame_counts, kind="stable")[: config.max_frame_count]] = True
    is_kept_word = is_kept_frame[frame_ids]
    stem_ids = stem_ids[is_kept_word]
    frame_ids = (np.cumsum(is_kept_frame) - 1)[frame_ids[is_kept_word]]
    frames, frame_counts = frames[is_kept_frame], frame_counts[is_kept_frame]

    stem_count = len(vocabulary.stems)
    classes, log_frame_probabilities = _cluster_stems(
        stem_ids, frame_ids, stem_count, frame_counts / frame_counts.sum(), seed, config
    )

    # The model generates only out-of-vocabulary words, so renormalize without the known ones.
    form_counts = np.bincount(stem_ids, minlength=stem_count)
    stem_priors = np.maximum(form_counts - config.stem_discount, 1 - config.stem_discount)
    stem_priors /= stem_priors.sum()
    frame_probabilities = np.exp(log_frame_probabilities[classes[stem_ids], frame_ids])
    known_mass = (stem_priors[stem_ids] * frame_probabilities)[stem_ids != RARE_STEM_ID].sum()
    return {
        "log_stems": np.log(stem_priors / max(1 - known_mass, 0.01)).astype(np.float16),
        "classes": classes.astype(np.uint8),
        "frames": np.column_stack([frames >> 16, frames & 0xFFFF]).astype(np.uint16),
        "costs": quantize_costs(log_frame_probabilities),
    }


def quantize_costs(log_probabilities: NDArray[Any]) -> NDArray[np.uint8]:
    """Return the negative log probabilities as multiples of `COST_UNIT_NATS`."""
    costs = np.round(-log_probabilities / COST_UNIT_NATS)
    quantized: NDArray[np.uint8] = costs.clip(0, 255).astype(np.uint8)
    return quantized


def _cluster_stems(
    stem_ids: NDArray[np.intp],
    frame_ids: NDArray[np.intp],
    stem_count: int,
    frame_priors: NDArray[np.float64],
    seed: int,
    config: MorphModelConfig,
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """Fit a mixture of multinomials by expectation maximization, on one row per word.

    Return the class of each stem, and log P(frame | class). `RARE_STEM_ID` stands for many
    different stems, so it is excluded from the mixture and gets an additional last class.
    """
    frame_count = len(frame_priors)
    is_rare = stem_ids == RARE_STEM_ID
    rare_counts = np.bincount(frame_ids[is_rare], minlength=frame_count)
    stem_ids, frame_ids = stem_ids[~is_rare], frame_ids[~is_rare]
    concentrations = np.full(config.class_count, config.initial_concentration)
    generator = np.random.default_rng(seed)
    posteriors = generator.dirichlet(concentrations, stem_count).T  # (classes, stems)
    for _ in range(config.iteration_count):
        class_counts = [np.bincount(frame_ids, row[stem_ids], frame_count) for row in posteriors]
        counts = np.vstack([*class_counts, rare_counts]) + config.smoothing_count * frame_priors
        log_probabilities = np.log(counts / counts.sum(1, keepdims=True))
        log_likelihoods = np.array(
            [np.bincount(stem_ids, row[frame_ids], stem_count) for row in log_probabilities[:-1]]
        )
        log_joint = log_likelihoods + np.log(posteriors.mean(1, keepdims=True) + 1e-9)
        posteriors = np.exp(log_joint - log_joint.max(0))
        posteriors /= posteriors.sum(0)
    classes = posteriors.argmax(0)
    classes[RARE_STEM_ID] = config.class_count
    return classes, log_probabilities
