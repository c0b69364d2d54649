"""The hyperparameters of personalization.

Every value is untuned, in that no parameter search is on record for it.
`tests/benchmarks/learning.py` measures their combined effect on keystroke savings.
"""

from dataclasses import dataclass
from typing import NamedTuple


class SmoothingConfig(NamedTuple):
    """The smoothing of one order of the user n-gram. `user_ngram` gives the formula."""

    discount: float
    """d, in occurrences: subtracted from each successor's count."""
    concentration: float
    """θ, in occurrences: the pseudo-count of the lower order."""
    concentration_per_type: float
    """κ, in occurrences: added to θ for each distinct successor."""


@dataclass(frozen=True)
class PersonalizationConfig:
    # The user n-gram
    smoothing: tuple[SmoothingConfig, ...] = (
        SmoothingConfig(0.5, 2000, 120),
        SmoothingConfig(0.7, 10, 30),
        SmoothingConfig(0.7, 5, 15),
        SmoothingConfig(0.7, 3, 6),
    )
    """Indexed by context length."""
    fine_tuned_smoothing: tuple[SmoothingConfig, ...] = (
        SmoothingConfig(0.5, 2000, 600),
        SmoothingConfig(0.75, 8, 90),
        SmoothingConfig(0.7, 4, 40),
        SmoothingConfig(0.8, 2, 12),
    )
    """Replaces `smoothing` when the network was fine-tuned on the same documents as the counts."""
    continuation_prior_counts: tuple[float, ...] = (4.0, 2.0)
    """Occurrences: the lower order's weight after one and two words, when extending a phrase."""
    min_user_word_count: int = 2
    """Occurrences after which a word is part of the user's vocabulary."""
    added_word_count: int = 20
    """Occurrences credited to a word that the user adds to the dictionary."""

    # Word priors
    max_prior_weight: float = 0.15
    """The interpolation weight of the user's unigrams, in the limit of a large corpus."""
    half_weight_word_count: int = 10_000
    """Words: the corpus size at which that weight is half of `max_prior_weight`."""
    segment_word_count: int = 220
    """Words: the length of the text segments in which a word is counted at most once."""
    min_spelling_preference_ratio: float = 10
    """The count ratio above which one accepted spelling of a word is preferred to another."""
    variant_penalty_nats: float = 4.0
    """Subtracted from the log prior of the spelling that is not preferred."""

    # Surface forms
    min_user_form_fraction: float = 0.7
    """The fraction of a word's occurrences in the profile at which a form is the user's default."""
    min_document_form_fraction: float = 0.2
    """The pack's fraction for a form above which one occurrence in the document is followed."""
    min_forced_capital_fraction: float = 0.9
    """The pack's fraction for a capitalized form at which it replaces a typed lowercase letter."""
    variant_window_length: int = 5
    """Words: how many of the document's latest orthographic variants vote for the next one."""

    # Phrases
    phrase_match_length: int = 4
    """Tokens of a phrase that the text must end with, if as many precede the suggested part."""
    default_trigger_length: int = 2
    """Tokens: the `Phrase.trigger_length` of a typed phrase, or of a part of a stored one."""


DEFAULT_CONFIG = PersonalizationConfig()
