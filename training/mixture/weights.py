"""Fit the weights of `ishara.engine.models.mixture` to holdout text."""

from dataclasses import dataclass

import numpy as np

from ishara.engine.models.base import EVIDENCE_LEVEL_COUNT
from ishara.engine.models.mixture import compute_mixture_weights
from ishara.engine.models.scorer import Scorer
from ishara.engine.storage.tensors import Arrays, FloatArray, IdArray
from ishara.training.data.corpus import Corpus
from ishara.training.mixture.ranking_examples import build_ranking_examples
from ishara.training.mixture.reranker import train_reranker
from ishara.training.progress import ProgressCallback, ignore_progress


@dataclass(frozen=True)
class _RpropConfig:
    """All values are untuned. Step sizes are in logits."""

    iteration_count: int = 100
    l2_penalty: float = 2.0
    """Keeps a logit near 0 if few examples have its evidence level."""
    initial_step_size: float = 0.05
    max_step_size: float = 0.2
    growth_factor: float = 1.2
    """Multiplies a step size while its gradient keeps its sign."""
    shrink_factor: float = 0.6


_CONFIG = _RpropConfig()


def fit_mixture(
    scorer: Scorer, holdout_corpus: Corpus, report: ProgressCallback = ignore_progress
) -> Arrays:
    """Return the `mixture` model: gate logits with and without the network, and the reranker."""
    examples = build_ranking_examples(scorer, holdout_corpus, report)
    target_probabilities = examples.probabilities[:, :, 0].astype(float)
    evidence_levels = examples.evidence_levels
    gate_logits = _fit_gate_logits(target_probabilities, evidence_levels)
    is_count_model = [name != "network" for name in scorer.create_models()]
    return {
        "all": gate_logits,
        "without_network": _fit_gate_logits(
            target_probabilities[:, is_count_model], evidence_levels[:, is_count_model]
        ),
        **train_reranker(examples, compute_mixture_weights(gate_logits, evidence_levels)),
    }


def _fit_gate_logits(probabilities: FloatArray, evidence_levels: IdArray) -> FloatArray:
    """Maximize the penalized log likelihood by Rprop. Both arguments are (examples, models)."""
    example_count, model_count = probabilities.shape
    one_hot_levels = np.eye(EVIDENCE_LEVEL_COUNT)[evidence_levels].reshape(example_count, -1)
    logits = np.zeros((model_count, EVIDENCE_LEVEL_COUNT, model_count))
    step_sizes = np.full_like(logits, _CONFIG.initial_step_size)
    previous_gradient = np.zeros_like(logits)
    for _ in range(_CONFIG.iteration_count):
        weights = compute_mixture_weights(logits, evidence_levels)
        responsibilities = weights * (probabilities + 1e-30)
        responsibilities /= responsibilities.sum(1, keepdims=True)
        likelihood_gradient = one_hot_levels.T @ (responsibilities - weights)
        gradient = likelihood_gradient.reshape(logits.shape) - _CONFIG.l2_penalty * logits
        has_same_sign = gradient * previous_gradient > 0
        factors = np.where(has_same_sign, _CONFIG.growth_factor, _CONFIG.shrink_factor)
        step_sizes = np.minimum(step_sizes * factors, _CONFIG.max_step_size)
        logits += step_sizes * np.sign(gradient)
        previous_gradient = gradient
    return logits.astype(np.float32)
