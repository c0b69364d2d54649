"""Two hierarchical output layers that cost less than a softmax over the whole vocabulary."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

_CLASS_COUNT = 50


class OutputLayer(nn.Module):
    """Maps (tokens, hidden size) states and their target ids to the targets' log probabilities."""

    frequency_ranks: Tensor

    def __init__(self, word_counts: NDArray[np.intp]) -> None:
        super().__init__()
        ranks = torch.tensor(np.argsort(-word_counts, kind="stable").argsort())
        self.register_buffer("frequency_ranks", ranks, persistent=False)

    def predict_log_probabilities(self, state: Tensor) -> Tensor:
        """Return the distribution over all ids for one `state`."""
        raise NotImplementedError


class ClassOutputLayer(OutputLayer):
    """P(word) = P(class) · P(word | class), where a class is a frequency band."""

    class_ids: Tensor
    """Indexed by frequency rank, as are the word embeddings and biases."""

    def __init__(self, hidden_size: int, word_counts: NDArray[np.intp]) -> None:
        super().__init__(word_counts)
        counts = np.sort(word_counts)[::-1] + 0.5
        bands = np.cumsum(np.sqrt(counts)) / np.sqrt(counts).sum() * (_CLASS_COUNT - 0.5)
        _, class_ids, sizes = np.unique(bands.astype(int), return_inverse=True, return_counts=True)
        self._class_sizes = sizes.tolist()
        self._class_offsets = (np.cumsum(sizes) - sizes).tolist()
        self.register_buffer("class_ids", torch.tensor(class_ids), persistent=False)
        self.class_projection = nn.Linear(hidden_size, len(sizes))
        self.word_embeddings = nn.Embedding(len(word_counts), hidden_size)
        nn.init.zeros_(self.word_embeddings.weight)
        self.word_biases = nn.Parameter(torch.tensor(np.log(counts / counts.mean())).float())
        class_log_priors = np.log(np.bincount(class_ids, counts) / counts.sum())
        self.class_projection.bias.data = torch.tensor(class_log_priors).float()

    def forward(self, states: Tensor, target_ids: Tensor) -> Tensor:
        ranks, order = self.frequency_ranks[target_ids].sort()
        class_ids, states = self.class_ids[ranks], states.float().index_select(0, order)
        target_counts = class_ids.bincount(minlength=len(self._class_sizes)).tolist()
        groups = zip(
            states.split_with_sizes(target_counts),
            ranks.split_with_sizes(target_counts),
            self._class_offsets,
            self._split_parameters(),
            strict=True,
        )
        # Under autocast, a kernel would be compiled for every new group shape.
        with torch.autocast(states.device.type, enabled=False):
            word_losses = [
                cross_entropy(
                    torch.addmm(biases, group_states, embeddings.T),
                    group_ranks - offset,
                    reduction="none",
                )
                for group_states, group_ranks, offset, (embeddings, biases) in groups
            ]
            class_losses = cross_entropy(self.class_projection(states), class_ids, reduction="none")
            losses = class_losses + torch.cat(word_losses)
        return -losses[order.argsort()]

    def predict_log_probabilities(self, state: Tensor) -> Tensor:
        word_scores = [
            (embeddings @ state + biases).log_softmax(0)
            for embeddings, biases in self._split_parameters()
        ]
        class_scores: Tensor = self.class_projection(state).log_softmax(0)
        return (class_scores[self.class_ids] + torch.cat(word_scores))[self.frequency_ranks]

    def _split_parameters(self) -> list[tuple[Tensor, Tensor]]:
        """Return the word embeddings and biases of each class."""
        embeddings = self.word_embeddings.weight.split_with_sizes(self._class_sizes)
        biases = self.word_biases.split_with_sizes(self._class_sizes)
        return list(zip(embeddings, biases, strict=True))


class AdaptiveOutputLayer(OutputLayer):
    """Grave's adaptive softmax: rare words are in tail clusters with smaller embeddings."""

    def __init__(self, hidden_size: int, word_counts: NDArray[np.intp]) -> None:
        super().__init__(word_counts)
        vocabulary_size = len(word_counts)
        cutoffs = [vocabulary_size // 24, vocabulary_size // 4]
        self.softmax = nn.AdaptiveLogSoftmaxWithLoss(
            hidden_size, vocabulary_size, cutoffs, head_bias=True
        )

    def forward(self, states: Tensor, target_ids: Tensor) -> Tensor:
        with torch.autocast(states.device.type, enabled=False):
            ranks = self.frequency_ranks[target_ids]
            return torch.as_tensor(self.softmax(states.float(), ranks).output)

    def predict_log_probabilities(self, state: Tensor) -> Tensor:
        return self.softmax.log_prob(state[None])[0, self.frequency_ranks]
