"""A sampled softmax: the partition function is estimated from a sample of the vocabulary.

Frequent words are in every sample. A rare word is included with probability p and weighted by 1/p.
Each group of tokens in a batch draws its own sample, so that a rare word receives many small
negative gradients instead of a few large ones.
"""

import math
from typing import Any

import torch
from torch import Tensor

from ishara.training.data.token_dataset import TokenDataset
from ishara.training.network.loss import LanguageModelLoss, SoftmaxOutput
from ishara.training.network.model import FactoredLSTM

SAMPLING_EXPONENT = 0.75
"""Words are sampled in proportion to this power of their unigram probability, as in word2vec."""
_MIN_GROUP_SIZE = 2048  # tokens that share one sample; untuned
_FIXED_POINT_ONE = 2**32  # cumulative probabilities are integers, because MPS has no float64
_ROUNDING_MARGIN = 2**16  # keeps the last sampling point below the rounded total


class SampledSoftmaxLoss(LanguageModelLoss):
    """With a `sample_count` of at least the vocabulary size, the softmax is exact."""

    inclusion_probabilities: Tensor
    cumulative_probabilities: Tensor

    def __init__(self, network: FactoredLSTM, dataset: TokenDataset, sample_count: int) -> None:
        super().__init__(network, dataset)
        probabilities = _compute_inclusion_probabilities(self.log_priors.double(), sample_count)
        cumulative = (probabilities.cumsum(0) * _FIXED_POINT_ONE).round().long()
        self._sample_count = round(float(probabilities.sum()))
        self.register_buffer("inclusion_probabilities", probabilities.float(), persistent=False)
        self.register_buffer("cumulative_probabilities", cumulative, persistent=False)

    def compute_softmax(self, query: Tensor, target_ids: Tensor) -> SoftmaxOutput:
        group_size = max(self._sample_count, _MIN_GROUP_SIZE)
        sample_ids = self._draw_samples(math.ceil(len(target_ids) / group_size), query.device)
        target_embeddings, sample_embeddings = torch.split(
            self.embed_tokens(torch.cat([target_ids, sample_ids.flatten()])),
            [len(target_ids), sample_ids.numel()],
        )
        target_logits = (query * target_embeddings).sum(-1) + self.log_priors[target_ids]

        groups = zip(
            torch.split(query, group_size),
            torch.split(target_ids, group_size),
            sample_embeddings.to(query.dtype).view(*sample_ids.shape, -1),
            sample_ids,
            strict=True,
        )
        negative_sums = torch.cat([self._sum_negatives(*group) for group in groups])
        log_partition = torch.logaddexp(target_logits, (negative_sums + 1e-30).log())
        return SoftmaxOutput(target_logits - log_partition, log_partition.square())

    def _draw_samples(self, group_count: int, device: torch.device) -> Tensor:
        """Return (groups, samples) word ids, sorted within a group, by systematic sampling."""
        points = torch.arange(self._sample_count, device=device) * _FIXED_POINT_ONE
        offsets = torch.randint(
            _FIXED_POINT_ONE - _ROUNDING_MARGIN, (group_count, 1), device=device
        )
        return torch.searchsorted(self.cumulative_probabilities, points + offsets, right=True)

    def _sum_negatives(
        self, query: Tensor, target_ids: Tensor, sample_embeddings: Tensor, sample_ids: Tensor
    ) -> Tensor:
        """Estimate Σ exp(logit) over all words but the target, for each token of one group."""
        bias = self.log_priors[sample_ids] - self.inclusion_probabilities[sample_ids].log()
        target_columns = torch.searchsorted(sample_ids, target_ids).clamp(max=len(sample_ids) - 1)
        is_negative = sample_ids[target_columns] != target_ids
        sums: Tensor = _NegativeExpSum.apply(
            query, sample_embeddings, bias.to(query.dtype), target_columns, is_negative
        )
        return sums


class _NegativeExpSum(torch.autograd.Function):
    """The row sums of exp(query · sample_embeddingsᵀ + bias), excluding accidental hits.

    `target_columns` is the only column in which each token's target can be, and `is_negative` is
    false where it is there. The (tokens, samples) matrix is most of a step's memory traffic. This
    function allocates one, where autograd would allocate five.
    """

    @staticmethod
    def forward(
        ctx: Any,
        query: Tensor,
        sample_embeddings: Tensor,
        bias: Tensor,
        target_columns: Tensor,
        is_negative: Tensor,
    ) -> Tensor:
        terms = torch.addmm(bias, query, sample_embeddings.T).exp_()
        terms[torch.arange(len(terms), device=terms.device), target_columns] *= is_negative
        ctx.save_for_backward(query, sample_embeddings, terms)
        return terms.sum(-1, dtype=torch.float32)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        query, sample_embeddings, terms = ctx.saved_tensors
        scale = gradient[:, None].to(terms.dtype)
        return scale * (terms @ sample_embeddings), terms.T @ (scale * query), None, None, None


def _compute_inclusion_probabilities(log_priors: Tensor, sample_count: int) -> Tensor:
    """Return each word's probability of being sampled: at most 1, and `sample_count` in total."""
    weights = (SAMPLING_EXPONENT * log_priors).exp()
    if weights.count_nonzero() <= sample_count:
        return (weights > 0).to(weights.dtype)
    # scales[k] makes the total right if exactly the k heaviest words are clamped to 1.
    tail_sums = weights.sort(descending=True).values.flip(0).cumsum(0).flip(0)
    scales = (sample_count - torch.arange(sample_count)) / tail_sums[:sample_count]
    return (weights * scales.max()).clamp(max=1)
