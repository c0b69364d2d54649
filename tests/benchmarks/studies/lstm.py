"""The product's network, trained on a study's data and evaluated with an exact softmax."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ishara.engine.lexicon.tokenizer import SPECIAL_TOKENS, START_TOKEN, is_word
from ishara.training.config.recipe import NetworkConfig, ScheduleConfig
from ishara.training.data.token_dataset import TokenDataset
from ishara.training.network.model import FactoredLSTM
from ishara.training.network.task import create_trainer
from ishara.training.optimization.trainer import select_device
from studies.factors import count_morph_rows, create_morph_encoder
from studies.networks import Predictor
from studies.neural import NeuralModel
from studies.study import Study


class _ExactSoftmaxLSTM(Predictor):
    """A token's factors are its id, whether the pointer can copy it, and its embedding rows."""

    def __init__(self, network: FactoredLSTM, dataset: TokenDataset, vocabulary_size: int) -> None:
        super().__init__()
        self.network = network
        device = network.embeddings.device
        embedding_rows = torch.tensor(dataset.embedding_rows[:vocabulary_size], device=device)
        self._output_embeddings = network.embed_words(embedding_rows).detach()
        self._log_priors = torch.tensor(dataset.log_priors[:vocabulary_size], device=device)

    def forward(self, factors: Tensor, target_ids: Tensor) -> Tensor:
        probabilities = self._compute_probabilities(factors, slice(None))
        return probabilities.gather(2, target_ids[..., None])[..., 0].log()

    def predict_log_probabilities(self, factors: Tensor) -> Tensor:
        return self._compute_probabilities(factors[None], slice(-1, None))[0, 0].log()

    def _compute_probabilities(self, factors: Tensor, steps: slice) -> Tensor:
        """Return the softmax mixed with the pointer, with shape (batch, steps, vocabulary)."""
        token_ids, is_copyable = factors[..., 0], factors[..., 1].bool()
        document_ids = (token_ids == SPECIAL_TOKENS.index(START_TOKEN)).cumsum(1)
        query, pointer_log_probabilities = self.network(
            self.network.embed_words(factors[..., 2:]), document_ids, is_copyable
        )
        pointer = pointer_log_probabilities[:, steps].exp()
        copy_probabilities, no_copy_probability = pointer[..., :-1], pointer[..., -1:]
        softmax = (query[:, steps] @ self._output_embeddings.T + self._log_priors).softmax(-1)
        source_ids = token_ids[:, None].expand(-1, softmax.shape[1], -1)
        return torch.scatter_add(softmax * no_copy_probability, 2, source_ids, copy_probabilities)


def train_lstm(study: Study, config: NetworkConfig, schedule: ScheduleConfig) -> NeuralModel:
    corpus, vocabulary_size = study.training_corpus, len(study.vocabulary)
    encode_morphs = create_morph_encoder(study)
    log_priors = np.full(len(corpus.types), -np.inf, np.float32)
    log_priors[:vocabulary_size] = study.vocabulary.log_priors
    dataset = TokenDataset(
        token_ids=corpus.token_ids,
        document_starts=corpus.document_starts,
        document_weights=np.ones(len(corpus.document_starts), np.float32),
        embedding_rows=encode_morphs(corpus.types).astype(np.int32),
        log_priors=log_priors,
    )
    torch.manual_seed(schedule.seed)
    network = FactoredLSTM(config, count_morph_rows(study))
    for _ in create_trainer(network, dataset, schedule, select_device()).run_steps():
        pass

    def encode_factors(keys: Sequence[str]) -> NDArray[np.intp]:
        is_copyable = [is_word(key) for key in keys]
        return np.column_stack([study.encode_keys(keys), is_copyable, encode_morphs(keys)])

    predictor = _ExactSoftmaxLSTM(network, dataset, vocabulary_size).eval()
    return NeuralModel(study, predictor, encode_factors, schedule.window)
