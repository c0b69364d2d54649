"""The language modeling loss of the factored LSTM. Subclasses supply the softmax.

The probability of the next word is the pointer's probability of copying it, plus the probability of
not copying times the softmax. A self-normalization penalty drives the softmax's partition function
toward 1, so that inference can use `exp(logit)` as a probability without summing the vocabulary.
"""

import math
from abc import ABC, abstractmethod
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ishara.engine.lexicon.tokenizer import SPECIAL_TOKENS, START_TOKEN
from ishara.engine.lexicon.vocabulary import UNKNOWN_ID
from ishara.training.data.token_dataset import TokenDataset
from ishara.training.network.model import FactoredLSTM

SELF_NORMALIZATION_WEIGHT = 0.1  # untuned
_OOV_WORD_LOG_PROBABILITY = math.log(1e-5)  # log P(a particular word | the unknown token)


class SoftmaxOutput(NamedTuple):
    log_probabilities: Tensor
    """(tokens,): the log probability of each target."""
    normalization_error: Tensor
    """(tokens,): the squared error from using the unnormalized logit as the log probability."""


class LanguageModelLoss(nn.Module, ABC):
    embedding_rows: Tensor
    log_priors: Tensor

    def __init__(self, network: FactoredLSTM, dataset: TokenDataset) -> None:
        super().__init__()
        self.network = network
        self.register_buffer(
            "embedding_rows", torch.tensor(dataset.embedding_rows), persistent=False
        )
        self.register_buffer("log_priors", torch.tensor(dataset.log_priors), persistent=False)

    @property
    def embedding_tables(self) -> list[Tensor]:
        """The embedding tables, which AdamW updates even when Muon updates the layer matrices."""
        return [self.network.embeddings]

    def forward(self, token_ids: Tensor, dropout_rate: float = 0.0) -> tuple[Tensor, Tensor]:
        """Return the total loss and its cross-entropy term, in nats per token.

        `token_ids` is (batch, time + 1). A target whose log prior is -inf is predicted as the
        unknown token, but the pointer can still copy it.
        """
        inputs, targets = token_ids[:, :-1], token_ids[:, 1:]
        is_known = self.log_priors[targets].isfinite()
        target_classes = torch.where(is_known, targets, UNKNOWN_ID)
        document_ids = (inputs == SPECIAL_TOKENS.index(START_TOKEN)).cumsum(1)
        is_copyable = inputs >= len(SPECIAL_TOKENS)
        query, pointer = self.network(
            self.embed_tokens(inputs), document_ids, is_copyable, dropout_rate
        )

        softmax = self.compute_softmax(query.flatten(0, 1), target_classes.flatten())
        generation_log_probabilities = (
            softmax.log_probabilities.view_as(targets)
            + pointer[..., -1]
            + ~is_known * _OOV_WORD_LOG_PROBABILITY
        )
        is_match = targets[:, :, None] == inputs[:, None, :]  # (batch, time, time)
        copy_probabilities = (pointer[..., :-1].exp() * is_match).sum(-1)
        cross_entropy = -torch.logaddexp(
            generation_log_probabilities, (copy_probabilities + 1e-30).log()
        ).mean()
        penalty = SELF_NORMALIZATION_WEIGHT * softmax.normalization_error.mean()
        return cross_entropy + penalty, cross_entropy.detach()

    def embed_tokens(self, token_ids: Tensor) -> Tensor:
        return self.network.embed_words(self.embedding_rows[token_ids])

    @abstractmethod
    def compute_softmax(self, query: Tensor, target_ids: Tensor) -> SoftmaxOutput:
        """Score `target_ids`, (tokens,), against `query`, (tokens, width)."""
