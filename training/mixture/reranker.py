"""Train `ishara.engine.models.reranker` to rank the target first among the words with its prefix.

The reranker is a network with one hidden layer that outputs a log factor for each candidate's
mixture probability. The loss is the cross-entropy of the target among the candidates of a prefix.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim import AdamW, Optimizer

from ishara.engine.models.base import EVIDENCE_LEVEL_COUNT
from ishara.engine.models.reranker import build_reranker_inputs
from ishara.engine.storage.tensors import Arrays, FloatArray
from ishara.training.mixture.ranking_examples import RankingExamples
from ishara.training.optimization.schedules import LinearDecay
from ishara.training.optimization.trainer import Trainer, TrainerConfig


@dataclass(frozen=True)
class _RerankerConfig:
    """All values are untuned."""

    hidden_size: int = 24
    epoch_count: int = 8
    batch_size: int = 256
    learning_rate: float = 2e-2
    weight_decay: float = 0.05
    normalization_weight: float = 0.3
    """The penalty for changing the candidates' total, so that the outputs stay probabilities."""
    suggestion_count: int = 3
    """The number of suggestions that the simulated user sees."""


_CONFIG = _RerankerConfig()


def train_reranker(examples: RankingExamples, mixture_weights: FloatArray) -> Arrays:
    """Return the reranker's tensors. `mixture_weights` is (examples, models)."""
    task = _RerankingTask(examples, mixture_weights)
    step_count = _CONFIG.epoch_count * len(mixture_weights) // _CONFIG.batch_size
    config = TrainerConfig(step_count, LinearDecay(), max_gradient_norm=None, use_autocast=False)
    for _ in Trainer(task, config).run_steps():
        pass
    return task.export_arrays()


class _RerankerNetwork(nn.Module):
    def __init__(self, feature_count: int, model_count: int, generator: torch.Generator) -> None:
        super().__init__()
        size = _CONFIG.hidden_size
        self.hidden_weight = nn.Parameter(
            torch.randn(feature_count, size, generator=generator) * 0.2
        )
        self.evidence_biases = nn.Parameter(torch.zeros(model_count * EVIDENCE_LEVEL_COUNT, size))
        self.output_weight = nn.Parameter(torch.zeros(size))

    def forward(self, features: Tensor, bias_rows: Tensor) -> Tensor:
        """Return (batch, candidates) log factors.

        `features` is (batch, candidates, features). `bias_rows` is (batch, models): each model
        contributes the bias of its evidence level.
        """
        hidden = features @ self.hidden_weight + self.evidence_biases[bias_rows].sum(
            1, keepdim=True
        )
        return hidden.tanh() @ self.output_weight


class _RerankingTask:
    """A batch is the indices of examples, drawn with replacement."""

    def __init__(self, examples: RankingExamples, mixture_weights: FloatArray) -> None:
        self._model_count = mixture_weights.shape[1]
        mixture_probabilities = np.einsum(
            "em,emc->ec", mixture_weights.astype(np.float32), examples.probabilities
        )
        inputs = build_reranker_inputs(  # (features, examples, candidates)
            examples.probabilities.swapaxes(0, 1),
            mixture_probabilities,
            examples.word_features.swapaxes(0, 1),
        )
        self._feature_means, self._feature_scales = inputs.mean((1, 2)), inputs.std((1, 2)) + 0.1
        self._features = torch.from_numpy(
            (np.moveaxis(inputs, 0, 2) - self._feature_means) / self._feature_scales
        )
        self._probabilities = torch.from_numpy(mixture_probabilities + 1e-20)
        self._candidate_mask = torch.from_numpy(examples.candidate_mask)
        self._prefix_mask = _compute_prefix_mask(self._probabilities, self._candidate_mask)
        self._bias_rows = torch.from_numpy(
            examples.evidence_levels + np.arange(self._model_count) * EVIDENCE_LEVEL_COUNT
        )
        self._generator = torch.Generator().manual_seed(0)
        self.module = _RerankerNetwork(len(inputs), self._model_count, self._generator)

    def iterate_batches(self, start_step: int) -> Iterator[Tensor]:
        while True:
            yield torch.randint(
                len(self._features), (_CONFIG.batch_size,), generator=self._generator
            )

    def compute_loss(self, batch: Tensor) -> Tensor:
        log_factors: Tensor = self.module(self._features[batch], self._bias_rows[batch])
        probabilities = self._probabilities[batch]
        stacked = torch.stack([probabilities, probabilities * log_factors.exp()], -1)
        totals = self._candidate_mask[batch].float() @ stacked + 1e-30  # (batch, prefixes, 2)
        original_log_total, reranked_log_total = totals.log().unbind(-1)
        cross_entropy = reranked_log_total - log_factors[:, :1]  # up to a constant
        penalty = _CONFIG.normalization_weight * (reranked_log_total - original_log_total).square()
        return ((cross_entropy + penalty) * self._prefix_mask[batch]).sum() / len(batch)

    def configure_optimizers(self) -> list[Optimizer]:
        parameters = self.module.parameters()
        return [AdamW(parameters, _CONFIG.learning_rate, weight_decay=_CONFIG.weight_decay)]

    def export_arrays(self) -> Arrays:
        """Return the stored tensors, with the feature standardization folded into the weights."""
        hidden_weight = self.module.hidden_weight.detach().numpy().T / self._feature_scales
        bias_shift = hidden_weight @ self._feature_means / self._model_count
        return {
            "hidden": hidden_weight,
            "biases": self.module.evidence_biases.detach().numpy() - bias_shift,
            "output": self.module.output_weight.detach().numpy(),
        }


def _compute_prefix_mask(probabilities: Tensor, candidate_mask: Tensor) -> Tensor:
    """Return the (examples, prefix lengths) that count in the loss.

    The target must be a candidate, and the mixture must have shown it at most twice so far.
    """
    outranks_target = probabilities > probabilities[:, :1]
    target_ranks = (candidate_mask & outranks_target[:, None]).sum(-1)
    is_proposed = candidate_mask[:, :, 0]
    is_shown = is_proposed & (target_ranks < _CONFIG.suggestion_count)
    return is_proposed & (is_shown.cumsum(1) <= 2)
