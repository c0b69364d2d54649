"""The network's training data, as arrays that are independent of text and language."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from itertools import count

import numpy as np
from numpy.typing import NDArray

from ishara.engine.storage.tensors import Arrays


@dataclass(frozen=True)
class TokenDataset:
    token_ids: NDArray[np.int32]
    """(tokens,). Ids from the vocabulary size up are out-of-vocabulary words."""
    document_starts: NDArray[np.int64]
    """(documents,): indices in `token_ids`."""
    document_weights: NDArray[np.float32]
    """(documents,): the expected number of times that one epoch samples each token."""
    embedding_rows: NDArray[np.int32]
    """(ids, factors): the rows of the embedding table that sum to each word. Row 0 is padding."""
    log_priors: NDArray[np.float32]
    """(ids,): unigram log probabilities, or -inf for an id whose target is `<unknown>`."""

    def count_tokens_per_epoch(self) -> float:
        document_lengths = np.diff(self.document_starts, append=len(self.token_ids))
        return float(document_lengths @ self.document_weights)

    def iterate_batches(
        self, batch_size: int, window_length: int, seed: int
    ) -> Iterator[NDArray[np.int64]]:
        """Yield the start indices of `batch_size` windows at a time, over endless epochs."""
        pending_starts = np.empty(0, np.int64)
        for epoch in count():
            epoch_starts = self._sample_windows(window_length, np.random.default_rng([seed, epoch]))
            pending_starts = np.concatenate([pending_starts, epoch_starts])
            while len(pending_starts) >= batch_size:
                yield pending_starts[:batch_size]
                pending_starts = pending_starts[batch_size:]

    def to_arrays(self) -> Arrays:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def _sample_windows(
        self, window_length: int, generator: np.random.Generator
    ) -> NDArray[np.int64]:
        """Return the shuffled window starts of one epoch, on a grid with a random offset."""
        last_start = len(self.token_ids) - window_length - 1
        offset = generator.integers(window_length)
        starts = np.arange(-offset, last_start + window_length, window_length).clip(0, last_start)
        # A window repeats by the weight of the document at its center, rounded stochastically.
        documents = self.document_starts.searchsorted(starts + window_length // 2, "right") - 1
        weights = self.document_weights[documents]
        repeat_counts = (weights + generator.random(len(starts))).astype(np.intp)
        return generator.permutation(starts.repeat(repeat_counts))
