"""Train a `Predictor`, and adapt it to the language model protocol."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.optim import Optimizer

from ishara.engine.models.base import History
from ishara.engine.storage.tensors import FloatArray
from ishara.training.data.token_dataset import TokenDataset
from ishara.training.optimization.optimizers import create_muon_optimizers
from ishara.training.optimization.trainer import Trainer, TrainerConfig, select_device
from studies.factors import FactorEncoder
from studies.networks import Predictor
from studies.ngrams import ClassNgram
from studies.study import DenseDistribution, Study, decode_corpus

# All untuned.
_BATCH_SIZE = 64
_WINDOW_LENGTH = 40
_LEARNING_RATE = 8e-3
_INFERENCE_BATCH_TOKEN_COUNT = 2048


@dataclass(frozen=True)
class NeuralModel:
    study: Study
    network: Predictor
    encode_factors: FactorEncoder
    window_length: int = _WINDOW_LENGTH
    """The maximum context in tokens. `score_sequence` gives each token at least half of it."""

    @torch.inference_mode()
    def predict_next(self, history: History) -> DenseDistribution:
        factors = self._to_tensor(self.encode_factors(history.keys[-self.window_length :]))
        log_probabilities = self.network.predict_log_probabilities(factors)
        return DenseDistribution(self.study.vocabulary, _to_probabilities(log_probabilities))

    @torch.inference_mode()
    def score_sequence(self, keys: list[str]) -> FloatArray:
        factors = self._to_tensor(self.encode_factors(keys))
        token_ids = self._to_tensor(self.study.encode_keys(keys))
        stride = self.window_length // 2
        window_starts = torch.arange(0, max(len(keys) - stride, 1), stride)
        windows = (window_starts[:, None] + torch.arange(2 * stride)).clamp(max=len(keys) - 2)
        batch_count = windows.numel() // _INFERENCE_BATCH_TOKEN_COUNT + 1
        batches = windows.to(token_ids.device).chunk(batch_count)
        scores = torch.cat(
            [self.network(factors[batch], token_ids[batch + 1]) for batch in batches]
        )
        # Windows overlap by half. After the first, only the second half of each is new.
        log_probabilities = torch.cat([scores[0, :stride], scores[:, stride:].flatten()])
        return _to_probabilities(log_probabilities[: len(keys) - 1])

    def _to_tensor(self, array: NDArray[np.intp]) -> Tensor:
        return torch.tensor(array, device=next(self.network.parameters()).device)


class _PredictorTask:
    """Next-token prediction for the `Trainer`. A batch is (batch, time) token positions."""

    def __init__(self, module: Predictor, study: Study, encode_factors: FactorEncoder) -> None:
        self._device = select_device()
        corpus = study.training_corpus
        self.module = module.to(self._device)
        self._factors = torch.tensor(encode_factors(decode_corpus(corpus)), device=self._device)
        self._token_ids = torch.tensor(study.training_ids, device=self._device).long()
        # The dataset only samples windows, so it needs no embedding rows and no priors.
        self._dataset = TokenDataset(
            token_ids=corpus.token_ids,
            document_starts=corpus.document_starts,
            document_weights=np.ones(len(corpus.document_starts), np.float32),
            embedding_rows=np.empty(0, np.int32),
            log_priors=np.empty(0, np.float32),
        )

    def iterate_batches(self, start_step: int) -> Iterator[Tensor]:
        batches = self._dataset.iterate_batches(_BATCH_SIZE, _WINDOW_LENGTH, seed=0)
        for starts in islice(batches, start_step, None):
            yield torch.tensor(starts[:, None] + np.arange(_WINDOW_LENGTH), device=self._device)

    def compute_loss(self, batch: Tensor) -> Tensor:
        return -torch.mean(self.module(self._factors[batch], self._token_ids[batch + 1]))

    def configure_optimizers(self) -> list[Optimizer]:
        return create_muon_optimizers(self.module, learning_rate=_LEARNING_RATE)


def train_predictor(
    study: Study, encode_factors: FactorEncoder, network: Predictor, epoch_count: float
) -> NeuralModel:
    task = _PredictorTask(network, study, encode_factors)
    step_count = math.ceil(epoch_count * len(study.training_ids) / (_BATCH_SIZE * _WINDOW_LENGTH))
    for _ in Trainer(task, TrainerConfig(step_count)).run_steps():
        pass
    return NeuralModel(study, network.eval(), encode_factors)


@dataclass(frozen=True)
class Shortlist:
    """The first `size` vocabulary ids, and the n-gram model that normalizes them."""

    ngram_model: ClassNgram
    size: int
    _mass_by_history: dict[tuple[int, ...], float] = field(default_factory=dict)

    def get_mass(self, history: tuple[int, ...]) -> float:
        """Return the n-gram model's total probability for the shortlist after `history`."""
        if history not in self._mass_by_history:
            ngram = self.ngram_model.ngram
            probabilities = ngram.get_probabilities(ngram.get_state(history), np.arange(self.size))
            self._mass_by_history[history] = float(probabilities.sum())
        return self._mass_by_history[history]


@dataclass(frozen=True)
class ShortlistModel:
    """A network redistributes the shortlist's mass. Other words keep their n-gram probability."""

    neural_model: NeuralModel
    shortlist: Shortlist

    def predict_next(self, history: History) -> DenseDistribution:
        probabilities = self.shortlist.ngram_model.predict_next(history).probabilities
        neural_probabilities = self.neural_model.predict_next(history).probabilities
        size = self.shortlist.size
        probabilities[:size] = neural_probabilities * probabilities[:size].sum()
        return DenseDistribution(self.neural_model.study.vocabulary, probabilities)

    def score_sequence(self, keys: list[str]) -> FloatArray:
        ngram_model = self.shortlist.ngram_model
        token_ids = self.neural_model.study.encode_keys(keys).tolist()
        probabilities = ngram_model.score_sequence(keys)
        neural_probabilities = self.neural_model.score_sequence(keys)
        for index in range(1, len(token_ids)):
            if token_ids[index] < self.shortlist.size:
                history = tuple(token_ids[max(index - ngram_model.ngram.order + 1, 0) : index])
                mass = self.shortlist.get_mass(history)
                probabilities[index - 1] = neural_probabilities[index - 1] * mass
        return probabilities


def _to_probabilities(log_probabilities: Tensor) -> FloatArray:
    return log_probabilities.cpu().double().exp().numpy()
