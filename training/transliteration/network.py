"""The channel network, which predicts the chunk of a letter from a window of its neighbors."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, embedding_bag
from torch.optim import Optimizer

from ishara.engine.languages.bengali.letters import ALPHABET, LETTER_IDS, MASKED_LETTER
from ishara.engine.transliteration.bengali.channel_model import (
    CONTEXT_RADIUS,
    WINDOW_SIZE,
    RomanizationStyle,
)
from ishara.training.optimization.optimizers import create_muon_optimizers
from ishara.training.optimization.stored_module import StoredModule
from ishara.training.optimization.trainer import Trainer, TrainerConfig
from ishara.training.progress import ProgressTracker


@dataclass(frozen=True)
class _ChannelConfig:
    """All values are untuned."""

    hidden_size: int = 128
    batch_size: int = 1024
    epoch_count: int = 6
    min_step_count: int = 150
    learning_rate: float = 8e-3
    search_context_probability: float = 0.15
    """The fraction of examples masked as in beam search: to a letter and its predecessor."""
    mask_probability_slope: float = 0.06
    """A neighbor at distance d is masked with probability (d - 1) times this."""


_CONFIG = _ChannelConfig()


class ChannelExamples(NamedTuple):
    windows: Tensor
    """(examples, WINDOW_SIZE) letter ids."""
    styles: Tensor
    """(examples,) `RomanizationStyle` values."""
    chunk_ids: Tensor
    """(examples,) targets."""


class ChannelNetwork(StoredModule):
    """`ishara.engine.transliteration.bengali.channel_model` has the same layers in NumPy."""

    STORED_NAMES: ClassVar[Mapping[str, str]] = {
        "letter_embedding": "letters",
        "style_embedding": "styles",
        "hidden_layer": "inner",
        "output_layer": "outer",
    }

    def __init__(self, chunk_count: int) -> None:
        # The construction order determines the weights that a seed produces.
        super().__init__()
        self.letter_embedding = nn.Embedding(WINDOW_SIZE * len(ALPHABET), _CONFIG.hidden_size)
        self.style_embedding = nn.Embedding(len(RomanizationStyle), _CONFIG.hidden_size)
        self.hidden_layer = nn.Linear(_CONFIG.hidden_size, _CONFIG.hidden_size)
        self.output_layer = nn.Linear(_CONFIG.hidden_size, chunk_count)
        for embedding in (self.letter_embedding, self.style_embedding):
            nn.init.normal_(embedding.weight, std=0.1)

    def forward(self, windows: Tensor, styles: Tensor) -> Tensor:
        """Return (examples, chunks) logits. Each window position has separate letter embeddings."""
        rows = windows + torch.arange(WINDOW_SIZE) * len(ALPHABET)
        context = embedding_bag(rows, self.letter_embedding.weight, mode="sum")
        hidden = (context + self.style_embedding(styles)).relu()
        logits: Tensor = self.output_layer(hidden + self.hidden_layer(hidden).relu())
        return logits


def train_channel_network(
    examples: ChannelExamples, chunk_count: int, progress: ProgressTracker
) -> ChannelNetwork:
    """Train a new network with a fixed seed, and restore torch's global generator afterward."""
    step_count = max(
        _CONFIG.epoch_count * len(examples.chunk_ids) // _CONFIG.batch_size, _CONFIG.min_step_count
    )
    with torch.random.fork_rng([]):
        torch.manual_seed(0)
        task = _ChannelTask(ChannelNetwork(chunk_count), examples)
        for metrics in Trainer(task, TrainerConfig(step_count)).run_steps():
            progress.update_progress(metrics.fraction)
    return task.module


@dataclass(frozen=True)
class _ChannelTask:
    """A batch is examples drawn with replacement, with some of their neighbors masked."""

    module: ChannelNetwork
    examples: ChannelExamples

    def iterate_batches(self, start_step: int) -> Iterator[ChannelExamples]:
        batch_size = _CONFIG.batch_size
        offsets = torch.arange(WINDOW_SIZE) - CONTEXT_RADIUS
        mask_probabilities = (offsets.abs() - 1).clamp(0) * _CONFIG.mask_probability_slope
        is_outside_search_context = (offsets < -1) | (offsets > 0)
        while True:
            rows = torch.randint(len(self.examples.chunk_ids), (batch_size,))
            is_masked = torch.rand(batch_size, WINDOW_SIZE) < mask_probabilities
            has_search_context = torch.rand(batch_size, 1) < _CONFIG.search_context_probability
            is_masked |= has_search_context & is_outside_search_context
            windows = self.examples.windows[rows].long()
            yield ChannelExamples(
                windows.masked_fill(is_masked, LETTER_IDS[MASKED_LETTER]),
                self.examples.styles[rows],
                self.examples.chunk_ids[rows],
            )

    def compute_loss(self, batch: ChannelExamples) -> Tensor:
        return cross_entropy(self.module(batch.windows, batch.styles), batch.chunk_ids)

    def configure_optimizers(self) -> list[Optimizer]:
        return create_muon_optimizers(self.module, _CONFIG.learning_rate)
