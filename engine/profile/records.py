"""The records that a profile stores for a language, learned from typing or from documents."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ishara.engine.storage.tensors import Arrays, FloatArray

MAX_CONTEXT_LENGTH = 3  # tokens
SINGLETONS_WORD = "<others>"
"""The pseudo-word that counts the pruned successors, which followed a long context only once."""
VARIANT_CONTEXT = "<habit>"
"""The pseudo-context that counts the results of `Language.detect_orthographic_variant`."""
SPELLINGS_CONTEXT = "<spellings>"
"""The pseudo-context of pairs of the user's spelling and another accepted one: `colour color`."""
CORRECTIONS_CONTEXT = "<corrections>"
"""The pseudo-context of the edits in accepted corrections, as `intended>typed`: `ph>f`."""
CORRECTION_TOTAL_WORD = "<total>"
"""The pseudo-word of that context that counts the corrections. No corrected word is stored."""
FORM_CONTEXT_PREFIX = "<form> "
"""Followed by a key, the pseudo-context that counts the surface forms of that key."""

_MAX_WEIGHT_MAGNITUDE = 1e3  # far above any trained weight, and too small to overflow float32


class Ngram(NamedTuple):
    context: str
    """The space-separated keys of the preceding tokens. Empty for a unigram."""
    word: str


class Phrase(NamedTuple):
    text: str
    trigger_length: int
    """The number of leading tokens that must match before the remainder is suggested."""
    use_count: int


@dataclass(frozen=True)
class FineTunedWeights:
    """The fine-tuned network: the only record that depends on a specific pack."""

    layers: Arrays
    """The tensors, with the keys and the encoding of a pack's `layers` file."""
    words: list[str]
    embeddings: FloatArray
    """(word_count, embedding_size). Each row replaces the pack's embedding of its word."""

    def validate_tensors(self, pack_layers: Arrays) -> None:
        """Raise `ValueError` unless the weights are finite and have the shapes of `pack_layers`."""
        shapes = {name: tensor.shape for name, tensor in self.layers.items()}
        expected_shapes = {name: tensor.shape for name, tensor in pack_layers.items()}
        embedding_size = expected_shapes["lstm.weight_ih_l0"][1]
        if shapes != expected_shapes or self.embeddings.shape[1] != embedding_size:
            raise ValueError("the shapes of the fine-tuned tensors differ from pack_layers")
        for tensor in (self.embeddings, *self.layers.values()):
            if tensor.dtype.kind not in "if" or not np.abs(tensor).max() <= _MAX_WEIGHT_MAGNITUDE:
                raise ValueError(f"a fine-tuned weight is NaN or exceeds {_MAX_WEIGHT_MAGNITUDE}")


@dataclass(frozen=True)
class TrainingRecord:
    """The result of training one language on the user's documents."""

    language: str
    pack_identity: str = ""
    """The `PackCard.identity` of the pack that the training used."""
    sources: list[str] = field(default_factory=list)
    """The paths of the documents. Their text is not stored."""
    ngram_counts: Mapping[Ngram, int] = field(default_factory=dict)
    phrases: list[Phrase] = field(default_factory=list)
    weights: FineTunedWeights | None = None
    """None keeps any weights that the profile already has for `pack_identity`."""


class TrainingMetadata(NamedTuple):
    """The fields of a stored training that are cheap to read on every refresh."""

    timestamp: float
    pack_identity: str
    sources: list[str]


@dataclass(frozen=True)
class LanguageData:
    """The stored data that personalizes one language's engine. The default is an empty profile."""

    ngram_lines: list[str] = field(default_factory=list)
    """The trained and the typed n-grams, in the line format of `NgramCounts`."""
    phrases: list[Phrase] = field(default_factory=list)
    """The trained and the typed phrases, in decreasing order of saved keystrokes."""
    word_counts: Mapping[str, int] = field(default_factory=dict)
    """The unigram counts of the training documents only."""
    spelling_pairs: list[str] = field(default_factory=list)
    """The entries of `SPELLINGS_CONTEXT`."""
    weights: FineTunedWeights | None = None
