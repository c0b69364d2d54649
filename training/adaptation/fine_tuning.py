"""Fine-tune a pack's network on the user's documents, in a minute or two on a laptop CPU.

All layers are trained, but only the embeddings of words that the user repeats. A fixed sample
represents the rest of the vocabulary in the softmax. The result is interpolated with the pack's
weights, which preserves the model of the general language (Wortsman et al., 2022).
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding
from torch.optim import Adam, Optimizer

from ishara.engine.errors import Message
from ishara.engine.lexicon.tokenizer import SPECIAL_TOKENS
from ishara.engine.lexicon.vocabulary import UNKNOWN_ID
from ishara.engine.models.scorer import Scorer
from ishara.engine.profile.records import FineTunedWeights
from ishara.engine.storage.tensors import FloatArray
from ishara.training.adaptation.user_corpus import UserCorpus
from ishara.training.data.token_dataset import TokenDataset
from ishara.training.network.export import EMBEDDING_KEY, quantize_layers, read_network
from ishara.training.network.model import FactoredLSTM
from ishara.training.network.sampled_softmax import SAMPLING_EXPONENT, SampledSoftmaxLoss
from ishara.training.optimization.optimizers import ADAM_BETAS
from ishara.training.optimization.schedules import WarmupStableDecay
from ishara.training.optimization.trainer import Trainer, TrainerConfig, select_device
from ishara.training.progress import ProgressCallback, ProgressTracker

_MIN_BATCH_SIZE = 2  # if the accelerator runs out of memory even at this size, the CPU is used


@dataclass(frozen=True)
class FineTuningConfig:
    """The hyperparameters of fine-tuning. All values are untuned."""

    epoch_count: float = 2.0
    min_token_count: int = 40_000
    """A small corpus is trained for up to twice `epoch_count` epochs to reach this total."""
    max_token_count: int = 350_000
    """A large corpus is trained for as little as one epoch to stay below this total."""
    window_length: int = 192
    """The sequence length, in tokens."""
    batch_size: int = 8
    sample_count: int = 2048
    """The number of negative samples per step."""
    background_word_count: int = 16_000
    """The expected number of words outside the user's corpus that are in the softmax."""
    max_tuned_word_count: int = 20_000
    layer_learning_rate: float = 4e-4
    embedding_learning_rate: float = 1e-2
    warmup_fraction: float = 0.05
    interpolation_weight: float = 0.65
    """The weight of the fine-tuned network, for up to `interpolation_token_count` tokens."""
    interpolation_token_count: int = 70_000
    """Longer training moves the weights further, so the weight then falls as 1/√tokens."""

    def get_token_budget(self, corpus_token_count: int) -> float:
        """Return the number of tokens to train on, summed over all epochs."""
        nominal_count = self.epoch_count * corpus_token_count
        clamped_count = min(max(nominal_count, self.min_token_count), self.max_token_count)
        return min(max(clamped_count, corpus_token_count), 2 * nominal_count)

    def get_interpolation_weight(self, corpus_token_count: int) -> float:
        budget_ratio = self.interpolation_token_count / self.get_token_budget(corpus_token_count)
        return self.interpolation_weight * min(math.sqrt(budget_ratio), 1)


class _FineTuningData(NamedTuple):
    """Token ids are those of the user's corpus, followed by the background words."""

    dataset: TokenDataset
    """Its `embedding_rows` are (row of `base_embeddings`, row of the trained deltas or 0)."""
    base_embeddings: FloatArray
    """(ids, width): the pack's embedding of every token id."""
    tuned_ids: list[int]
    """The token ids whose embeddings are trained, in the order of the deltas."""


def fine_tune_network(
    scorer: Scorer,
    user_corpus: UserCorpus,
    report: ProgressCallback,
    config: FineTuningConfig | None = None,
) -> FineTunedWeights:
    """Fine-tune on `user_corpus`. `scorer` must have the user's priors and the pack's network."""
    config = config or FineTuningConfig()
    data = _prepare_data(scorer, user_corpus, config)
    base_network = read_network(scorer.pack, scorer.vocabulary)
    network = _train_with_memory_fallback(base_network, data, config, report)

    weight = config.get_interpolation_weight(len(data.dataset.token_ids))
    base_weights, tuned_weights = base_network.export_weights(), network.cpu().export_weights()
    deltas = tuned_weights.pop(EMBEDDING_KEY)[1:].numpy()  # row 0 is padding
    layers = {
        key: base_weights[key].lerp(tensor, weight).numpy() for key, tensor in tuned_weights.items()
    }
    words = [user_corpus.keys[token_id] for token_id in data.tuned_ids]
    embeddings = data.base_embeddings[data.tuned_ids] + weight * deltas
    return FineTunedWeights(quantize_layers(layers), words, embeddings)


class _DeltaEmbeddingLSTM(FactoredLSTM):
    """A network whose word embedding is the pack's, frozen, plus a trained row of `embeddings`."""

    base_embeddings: Tensor

    def __init__(self, base_network: FactoredLSTM, data: _FineTuningData) -> None:
        super().__init__(base_network.config, len(data.tuned_ids) + 1)
        deltas = torch.zeros_like(self.embeddings)
        self.load_state_dict({**base_network.state_dict(), "embeddings": deltas})
        self.register_buffer(
            "base_embeddings", torch.from_numpy(data.base_embeddings), persistent=False
        )

    def embed_words(self, embedding_rows: Tensor) -> Tensor:
        base_rows, delta_rows = embedding_rows[..., 0], embedding_rows[..., 1]
        deltas = embedding(delta_rows, self.embeddings, padding_idx=0)
        return self.base_embeddings[base_rows] + deltas


class _FineTuningTask:
    """Next-word prediction. A batch is windows of token ids, (batch, time + 1)."""

    def __init__(
        self,
        network: FactoredLSTM,
        dataset: TokenDataset,
        config: FineTuningConfig,
        device: torch.device,
    ) -> None:
        self.module = SampledSoftmaxLoss(network, dataset, config.sample_count).to(device)
        self.window_length = min(config.window_length, len(dataset.token_ids) - 1)
        self._dataset = dataset
        self._config = config
        self._device = device

    def iterate_batches(self, start_step: int) -> Iterator[Tensor]:
        offsets = np.arange(self.window_length + 1)
        batches = self._dataset.iterate_batches(self._config.batch_size, self.window_length, seed=0)
        for window_starts in islice(batches, start_step, None):
            windows = self._dataset.token_ids[window_starts[:, None] + offsets]
            yield torch.from_numpy(windows).to(self._device).long()

    def compute_loss(self, batch: Tensor) -> Tensor:
        loss: Tensor = self.module(batch)[0]
        return loss

    def configure_optimizers(self) -> list[Optimizer]:
        deltas = self.module.network.embeddings
        layers = [parameter for parameter in self.module.parameters() if parameter is not deltas]
        groups = [
            {"params": layers, "lr": self._config.layer_learning_rate},
            {"params": [deltas], "lr": self._config.embedding_learning_rate},
        ]
        return [Adam(groups, betas=ADAM_BETAS, fused=True)]


def _prepare_data(
    scorer: Scorer, user_corpus: UserCorpus, config: FineTuningConfig
) -> _FineTuningData:
    vocabulary, pack_embeddings = scorer.vocabulary, scorer.network.embeddings
    user_words = scorer.lexicon.encode_words(user_corpus.keys)
    counts = np.bincount(user_corpus.ids, minlength=len(user_corpus.keys))

    # Sample the background words, and divide each prior by the word's inclusion probability.
    weights = np.exp(SAMPLING_EXPONENT * vocabulary.log_priors, dtype=float)
    weights[user_words.ids] = 0
    probabilities = np.minimum(weights * config.background_word_count / max(weights.sum(), 1e-9), 1)
    sample_ids = np.flatnonzero(np.random.default_rng(0).random(len(weights)) < probabilities)
    background_words = scorer.lexicon.encode_words(
        [vocabulary.words[word_id] for word_id in sample_ids]
    )
    background_log_priors = background_words.log_priors - np.log(probabilities[sample_ids])

    # An out-of-vocabulary word that occurs once is predicted as the unknown token.
    log_priors = np.concatenate([user_words.log_priors, background_log_priors])
    log_priors[np.flatnonzero((user_words.ids == UNKNOWN_ID) & (counts < 2))] = -np.inf
    log_priors[UNKNOWN_ID] = vocabulary.log_priors[UNKNOWN_ID]
    base_embeddings = np.concatenate(
        [pack_embeddings.embed_words(words) for words in (user_words, background_words)]
    )
    base_embeddings[UNKNOWN_ID] = pack_embeddings.common_words[UNKNOWN_ID]

    counts[: len(SPECIAL_TOKENS)] = 0
    frequent_ids = np.argsort(-counts, kind="stable")[: config.max_tuned_word_count]
    tuned_ids = [int(token_id) for token_id in frequent_ids if counts[token_id] > 1]
    embedding_rows = np.zeros((len(base_embeddings), 2), np.int32)
    embedding_rows[:, 0] = np.arange(len(embedding_rows))
    embedding_rows[tuned_ids, 1] = np.arange(len(tuned_ids)) + 1
    dataset = TokenDataset(
        token_ids=user_corpus.ids.astype(np.int32),
        document_starts=user_corpus.document_starts.astype(np.int64),
        document_weights=np.ones(len(user_corpus.document_starts), np.float32),
        embedding_rows=embedding_rows,
        log_priors=log_priors.astype(np.float32),
    )
    return _FineTuningData(dataset, base_embeddings, tuned_ids)


def _train_with_memory_fallback(
    base_network: FactoredLSTM,
    data: _FineTuningData,
    config: FineTuningConfig,
    report: ProgressCallback,
) -> FactoredLSTM:
    """Train, restarting after each out-of-memory error with half the batch, then on the CPU."""
    device = select_device()
    while True:
        network = _DeltaEmbeddingLSTM(base_network, data)
        try:
            _train_network(network, data.dataset, config, device, report)
        except RuntimeError as error:  # MPS does not raise torch.OutOfMemoryError
            if device.type == "cpu" or "out of memory" not in str(error):
                raise
        else:
            return network
        if config.batch_size > _MIN_BATCH_SIZE:
            config = replace(config, batch_size=config.batch_size // 2)
        else:
            config = replace(config, batch_size=FineTuningConfig.batch_size)
            device = torch.device("cpu")


def _train_network(
    network: FactoredLSTM,
    dataset: TokenDataset,
    config: FineTuningConfig,
    device: torch.device,
    report: ProgressCallback,
) -> None:
    stage = Message("Fine-tuning on {device}", device=_get_device_name(device))
    progress = ProgressTracker(report, stage)
    torch.manual_seed(0)
    task = _FineTuningTask(network, dataset, config, device)
    token_budget = config.get_token_budget(len(dataset.token_ids))
    step_count = math.ceil(token_budget / (config.batch_size * task.window_length))
    schedule = WarmupStableDecay(config.warmup_fraction, decay_fraction=1.0)
    for metrics in Trainer(task, TrainerConfig(step_count, schedule)).run_steps():
        progress.update_progress(metrics.fraction)


def _get_device_name(device: torch.device) -> str:
    if device.type == "cuda":
        return f"CUDA ({torch.cuda.get_device_name(device)})"
    return device.type.upper()
