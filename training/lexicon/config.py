"""Hyperparameters of the lexicon estimators.

Origin of all values: untuned. `ishara eval` measures the keystroke savings of a built pack.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class VocabularyConfig:
    leading_tier_ends: tuple[int, ...] = (2048, 12_000)
    """The frequency ranks at which the first tiers end. The recipe sets the later ones."""
    chunk_length: int = 256
    """In tokens. A word counts once per chunk, because the cache model predicts its repeats."""
    min_common_word_count: int = 3
    """The chunks that a word must occur in to be a common word."""
    min_morph_count: int = 3
    """The occurrences that a prefix, stem or suffix needs to get an embedding."""


@dataclass(frozen=True)
class AffixConfig:
    max_sample_size: int = 20_000
    """Word types given to Morfessor. Affixes are frequent, so a sample is enough."""
    epoch_count: int = 3
    min_word_count: int = 3
    """The sampled words that must have an affix."""
    min_prefix_fraction: float = 0.25
    """Of the words that begin with a prefix's letters. Below this, it is only a syllable."""


@dataclass(frozen=True)
class SegmentationConfig:
    iteration_count: int = 6
    affix_exponent: float = 0.3
    """The power of the affix counts in a score. At 1, the frequent empty affix always wins."""
    stem_pseudocount: float = 0.02
    """In word types: the count of a stem that no other word has."""
    min_stem_length: int = 3
    """In letters. A shorter stem is often a coincidence."""
    short_stem_factor: float = 0.01
    """Score multiplier for a stem below `min_stem_length`."""


@dataclass(frozen=True)
class MorphModelConfig:
    class_count: int = 48
    """Latent stem classes."""
    max_frame_count: int = 6000
    """The most frequent (prefix, suffix) pairs that are kept."""
    iteration_count: int = 20
    initial_concentration: float = 0.1
    """The Dirichlet parameter of the random initial class posteriors."""
    smoothing_count: float = 0.5
    """In word types: the mass of the overall frame distribution that each class receives."""
    stem_discount: float = 0.9
    """Subtracted from a stem's number of forms: a stem with one form rarely gains another."""


@dataclass(frozen=True)
class DerivationConfig:
    max_ending_count: int = 3000
    max_tail_count: int = 200
    """A tail is the last letters of a base word, on which its ending is conditioned."""
    min_word_count: int = 3
    """The words that must have an ending or a tail. A rarer one is a typo or part of a name."""
    discount: float = 1.5
    """In words: the count that each (tail, ending) pair gives to the overall distribution."""
    base_length_exponent: int = 3
    """The power of a base's length in the weight of a split: a long base is no coincidence."""
    base_frequency_exponent: float = 0.3
    """The power of a base's prior probability in the weight of a split."""


DEFAULT_VOCABULARY_CONFIG = VocabularyConfig()
DEFAULT_AFFIX_CONFIG = AffixConfig()
DEFAULT_SEGMENTATION_CONFIG = SegmentationConfig()
DEFAULT_MORPH_MODEL_CONFIG = MorphModelConfig()
DEFAULT_DERIVATION_CONFIG = DerivationConfig()
