"""Hyperparameters of the morphology models.

The bundled models were trained with these values, so a change to `RootExtractorConfig` or
`DiacriticFeatureConfig` requires rebuilding them.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class RootExtractorConfig:
    """Origin: untuned. `tests/benchmarks/roots.py` measures the effect."""

    max_word_length: int = 20
    """In letters, affixes included. A longer word has no root."""
    unlisted_stem_factor: float = 0.01
    """Score multiplier for a stem that the root could form, but that the dictionary lacks."""
    misspelled_hamza_factor: float = 0.03
    """Score multiplier for a stem whose initial hamza was omitted or wrongly added."""


@dataclass(frozen=True)
class SegmenterConfig:
    """Origin: untuned. `tests/benchmarks/tagging.py` measures the effect."""

    host_class_probability: float = 0.2
    """The approximate fraction of running text in each host class."""
    oov_host_probability: float = 0.0005
    """The probability mass for out-of-vocabulary hosts."""
    letter_probability: float = 0.1
    """Multiplies `oov_host_probability` once per letter of the host."""
    max_support_ratio: float = 30
    """A host is penalized if it is this many times more frequent than its affixed forms."""
    unsupported_host_factor: float = 0.003
    """Probability multiplier for a host that never occurs with other affixes."""


@dataclass(frozen=True)
class DiacriticFeatureConfig:
    """Origin: untuned. `tests/benchmarks/diacritics.py` measures the effect."""

    weight_per_stem_letter: float = 4.0
    """Multiplies the vote of a related word for each additional letter in the shared stem."""
    max_stem_length: int = 16
    """In letters. A longer stem adds no more weight."""
    count_exponent: float = 0.5
    """The vote of a related word is proportional to its count to this power."""


@dataclass(frozen=True)
class DiacritizerConfig:
    """Origin: untuned. `tests/benchmarks/diacritics.py` measures the effect."""

    passage_length: int = 128
    """In tokens. A longer line is split at the next punctuation, or at twice this length."""
    batch_token_count: int = 6000
    """A forward pass takes passages until it has this many tokens. It needs about 10 kB a token."""
    block_length: int = 1024
    """Letters that the per-letter layers process at once, which fit in the processor's cache."""
    max_thread_count: int = 2
    """Concurrent forward passes. More gain little, because the features need the GIL."""


DEFAULT_ROOT_EXTRACTOR_CONFIG = RootExtractorConfig()
DEFAULT_SEGMENTER_CONFIG = SegmenterConfig()
DEFAULT_DIACRITIC_FEATURE_CONFIG = DiacriticFeatureConfig()
DEFAULT_DIACRITIZER_CONFIG = DiacritizerConfig()
