"""The interface of every language model: P(word | history).

    distribution = model.predict_next(History(["<start>", "ذهبت", "إلى"]))
    distribution.get_probabilities(lexicon.encode_words(["المدرسة", "البيت"]))

Mixing, completion, spelling and rescoring are each written once, against these protocols.
"""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from ishara.engine.lexicon.batches import PrefixQuery, WordBatch
from ishara.engine.storage.tensors import FloatArray

EVIDENCE_LEVEL_COUNT = 6


class History(NamedTuple):
    keys: list[str]
    """The keys of the preceding tokens. There is at least one."""
    start_index: int = 0
    """The index in `keys` at which a recurrent model starts from its initial state."""


class NextWordDistribution(Protocol):
    """A distribution over the next word, valid until its model's next `predict_next` call."""

    @property
    def evidence_level(self) -> int:
        """How much data supports it, in `range(EVIDENCE_LEVEL_COUNT)`. At 0 the model abstains."""

    def get_probabilities(self, words: WordBatch) -> FloatArray:
        """Return the probability of each of `words`, with shape (words,)."""

    def propose_words(self, prefix: PrefixQuery) -> Iterable[str]:
        """Return the keys of a few of the most probable words that start with `prefix`."""


class LanguageModel(Protocol):
    def predict_next(self, history: History) -> NextWordDistribution: ...
