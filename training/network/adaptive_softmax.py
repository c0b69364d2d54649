"""An adaptive softmax (Grave et al., 2017), as an exact alternative to sampling.

The head is a softmax over the frequent words and a few clusters of rarer words. A cluster's softmax
is computed only for the tokens whose target is in that cluster.

    P(rare word) = P(cluster) · exp(logit) / Σ exp(logits in the cluster)

The original has separate output embeddings, narrower for rarer words, which inference could not
use. This version keeps the factored embeddings, and also penalizes the difference between the
head's logit for a cluster and the log of that cluster's Σ. The two then cancel, so a word's
probability follows from its logit alone and the pack stores nothing about the clusters.
"""

from itertools import pairwise

import torch
from torch import Tensor, nn

from ishara.training.data.token_dataset import TokenDataset
from ishara.training.network.loss import LanguageModelLoss, SoftmaxOutput
from ishara.training.network.model import FactoredLSTM

_MAX_CLUSTER_SIZE = 8192  # words; untuned


class AdaptiveSoftmaxLoss(LanguageModelLoss):
    """The head has `head_size` words. Cluster sizes then double, up to `_MAX_CLUSTER_SIZE`."""

    ids_by_rank: Tensor
    ranks_by_id: Tensor
    cluster_log_priors: Tensor

    def __init__(self, network: FactoredLSTM, dataset: TokenDataset, head_size: int) -> None:
        super().__init__(network, dataset)
        ids_by_rank = self.log_priors.argsort(descending=True, stable=True)
        word_count = int(self.log_priors.isfinite().sum())
        cutoffs = [min(head_size, word_count)]
        while cutoffs[-1] < word_count:
            cutoffs.append(min(cutoffs[-1] + min(cutoffs[-1], _MAX_CLUSTER_SIZE), word_count))
        self._head_size = cutoffs[0]
        self._cluster_ranges = list(pairwise(cutoffs))
        cluster_log_priors = torch.tensor(
            [
                self.log_priors[ids_by_rank[start:end]].logsumexp(0)
                for start, end in self._cluster_ranges
            ]
        )
        self.register_buffer("ids_by_rank", ids_by_rank[:word_count], persistent=False)
        self.register_buffer("ranks_by_id", ids_by_rank.argsort(), persistent=False)
        self.register_buffer("cluster_log_priors", cluster_log_priors, persistent=False)
        self.cluster_embeddings = nn.Parameter(
            torch.zeros(len(self._cluster_ranges), network.config.width)
        )

    @property
    def embedding_tables(self) -> list[Tensor]:
        return [self.cluster_embeddings, *super().embedding_tables]

    def compute_softmax(self, query: Tensor, target_ids: Tensor) -> SoftmaxOutput:
        # Index 0 of `embeddings` and `log_priors` is the head, and the clusters follow.
        sizes = [self._head_size, *(end - start for start, end in self._cluster_ranges)]
        embeddings = torch.split(self.embed_tokens(self.ids_by_rank), sizes)
        log_priors = torch.split(self.log_priors[self.ids_by_rank], sizes)
        target_ranks = self.ranks_by_id[target_ids]

        cluster_logits = query @ self.cluster_embeddings.T + self.cluster_log_priors
        head_logits = torch.cat([query @ embeddings[0].T + log_priors[0], cluster_logits], 1)
        log_partition = head_logits.logsumexp(1)
        head_columns = target_ranks.clamp(max=self._head_size - 1)
        target_logits = head_logits.gather(1, head_columns[:, None])[:, 0]
        normalization_error = log_partition.square()

        for cluster, (start, end) in enumerate(self._cluster_ranges):
            rows = ((target_ranks >= start) & (target_ranks < end)).nonzero()[:, 0]
            word_logits = query[rows] @ embeddings[cluster + 1].T + log_priors[cluster + 1]
            correction = cluster_logits[rows, cluster] - word_logits.logsumexp(1)
            raw_logits = word_logits.gather(1, target_ranks[rows, None] - start)[:, 0]
            target_logits = target_logits.index_put((rows,), raw_logits + correction)
            normalization_error = normalization_error.index_add(0, rows, correction.square())
        return SoftmaxOutput(target_logits - log_partition, normalization_error)
