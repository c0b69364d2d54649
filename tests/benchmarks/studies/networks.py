"""The papers' networks. Each reads embedding rows with shape (batch, time, factors)."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import dropout, pad

from studies.output_layers import AdaptiveOutputLayer, ClassOutputLayer, OutputLayer

_DROPOUT_RATE = 0.15


class Predictor(nn.Module):
    """A network that predicts the next token at every time step."""

    output_layer: OutputLayer

    def compute_states(self, factors: Tensor) -> Tensor:
        """Return the hidden states, with shape (batch, time, hidden size)."""
        raise NotImplementedError

    def forward(self, factors: Tensor, target_ids: Tensor) -> Tensor:
        """Return (batch, time) log probabilities, with 0 for an id outside the output layer."""
        states = dropout(self.compute_states(factors), _DROPOUT_RATE, self.training)
        is_in_output = target_ids < len(self.output_layer.frequency_ranks)
        scores: Tensor = self.output_layer(states[is_in_output], target_ids[is_in_output])
        return scores.new_zeros(target_ids.shape).masked_scatter(is_in_output, scores)

    def predict_log_probabilities(self, factors: Tensor) -> Tensor:
        """Return the distribution over the output layer's ids after (time, factors) rows."""
        last_state = self.compute_states(factors[None])[0, -1]
        return self.output_layer.predict_log_probabilities(last_state)


class SigmoidRNN(Predictor):
    """Mikolov's RNN: state = sigmoid(sum of factor embeddings + matrix · previous state)."""

    def __init__(
        self, embedding_count: int, word_counts: NDArray[np.intp], hidden_size: int = 160
    ) -> None:
        super().__init__()
        self.embeddings = _create_embedding_table(embedding_count, hidden_size)
        self.recurrent_projection = nn.Linear(hidden_size, hidden_size)
        self.output_layer = ClassOutputLayer(hidden_size, word_counts)

    def compute_states(self, factors: Tensor) -> Tensor:
        # The scalings only reparameterize the model, so that it trains as fast as a tanh network.
        inputs = 4 * self.embeddings(factors).sum(2)
        states = [torch.zeros_like(inputs[:, 0])]
        for step_input in inputs.unbind(1):
            activation = step_input + 2 * self.recurrent_projection(states[-1])
            states.append(2 * torch.sigmoid(activation) - 1)
        return torch.stack(states[1:], 1)


class FeedForwardNetwork(Predictor):
    """Bengio's model: one hidden layer over the last words' concatenated factor embeddings."""

    def __init__(
        self,
        embedding_count: int,
        word_counts: NDArray[np.intp],
        factor_count: int,
        context_length: int = 5,
    ) -> None:
        super().__init__()
        embedding_size, hidden_size = 32, 100
        self.embeddings = _create_embedding_table(embedding_count, embedding_size)
        self.hidden_layer = nn.Linear(context_length * factor_count * embedding_size, hidden_size)
        self.output_layer = ClassOutputLayer(hidden_size, word_counts)
        self._context_length = context_length

    def compute_states(self, factors: Tensor) -> Tensor:
        embeddings = dropout(self.embeddings(factors).flatten(2), _DROPOUT_RATE, self.training)
        shifted_embeddings = [
            pad(embeddings, (0, 0, lag, 0))[:, : factors.shape[1]]
            for lag in range(self._context_length)
        ]
        return torch.tanh(self.hidden_layer(torch.cat(shifted_embeddings, -1)))


class FrozenEmbeddingLSTM(Predictor):
    """An LSTM over pretrained word vectors, which training does not update."""

    def __init__(
        self,
        word_vectors: NDArray[np.float32],
        word_counts: NDArray[np.intp],
        hidden_size: int = 192,
    ) -> None:
        super().__init__()
        centered_vectors = torch.tensor(word_vectors - word_vectors.mean(0))
        self.embeddings = nn.Embedding(*word_vectors.shape).requires_grad_(False)
        self.embeddings.weight.copy_(centered_vectors / centered_vectors.std())
        self.lstm = nn.LSTM(word_vectors.shape[1], hidden_size, batch_first=True)
        self.output_layer = AdaptiveOutputLayer(hidden_size, word_counts)

    def compute_states(self, factors: Tensor) -> Tensor:
        return torch.as_tensor(self.lstm(self.embeddings(factors[..., 0]))[0])


def _create_embedding_table(row_count: int, embedding_size: int) -> nn.Embedding:
    table = nn.Embedding(row_count, embedding_size)
    nn.init.normal_(table.weight, std=0.03)
    return table
