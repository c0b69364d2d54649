"""The thresholds of the grammar rules.

They were set by reading the alarms on proofread text that the packs were not trained on. A gain is
log P(sentence with the fix) - log P(sentence as typed), in nats.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class GainThresholds:
    """The gain that a fix needs, by how often the rule's pattern also matches correct text."""

    near_certain_pattern: float = -3.5
    reliable_pattern: float = -1.0
    probable_pattern: float = 1.0
    ambiguous_pattern: float = 2.5


@dataclass(frozen=True)
class GrammarConfig:
    gains: GainThresholds = GainThresholds()
    ngram_margin: float = 4.0
    """Nats. The network is skipped if the n-gram's gain is this far below the threshold."""
    network_weight: float = 0.6
    """The network's fraction of the gain. The n-gram has the rest."""
    left_context_length: int = 8
    """Tokens."""
    right_context_length: int = 3
    """Tokens."""
    unfinished_word_ratio: float = 3.0
    """A word that ends the text is ignored if its completions are this many times as frequent."""

    frequent_word_frequency: float = 1e-4
    """A word this frequent would occur in the corpus in every common construction."""
    max_repetition_association: float = 1.0
    """P(word | same word) / P(word), above which the corpus shows that a word may be repeated."""
    min_certain_association: float = 2.0
    """P(word | `an`) / P(word), above which the fix of `a` before the word is certain."""
    max_verse_length: int = 80
    """Code points in a line that may be verse."""
    min_sentence_opener_probability: float = 2e-4
    """P(word | period), above which a capitalized word after a period is no attribute name."""
    max_abbreviation_length: int = 4
    """Letters, for an abbreviation that the language does not list."""
    max_period_probability: float = 0.6
    """P(period | word), above which the word is an abbreviation."""

    name_fraction: float = 0.93
    """The fraction of its mid-sentence occurrences in which a name is capitalized."""
    rare_name_fraction: float = 0.985
    """The same, for a word that is rarer than `rare_name_frequency`."""
    rare_name_frequency: float = 4e-6
    surname_fraction: float = 0.75
    """The fraction for a word that follows a title."""
    min_name_frequency: float = 4e-7
    """Below this, about ten occurrences, the fractions are unreliable."""
    min_inflection_ratio: float = 0.01
    """The frequency of `marched` relative to `march`, above which `march` is a common word."""
    compound_part_fraction: float = 0.85
    """The capitalized fraction of at least one word of a two-word name."""
    compound_name_fraction: float = 0.04
    """The fraction of `York` that follows `New`, above which the two words are one name."""

    gender_ratio: float = 5.0
    """How many times more often a noun follows the demonstratives of its gender than the others."""
    max_adjective_form_ratio: float = 30.0
    """The ratio between the frequencies of an adjective's masculine and feminine forms."""
    max_adjective_head_fraction: float = 0.05
    """The fraction of an adjective's occurrences that follow a preposition or a demonstrative."""
    min_definite_ratio: float = 0.2
    """The frequency of an Arabic noun with the article, relative to that without it."""
    min_construct_definite_ratio: float = 0.02
    """The same, for a word that may head a construct, where it never has the article."""
    min_possessive_ratio: float = 0.2
    """The frequency of `نفسه` relative to `نفسي`, above which the ending may mean "my"."""
    min_perfect_ratio: float = 0.15
    """The frequency of `صورت` relative to `يصور`, above which the `و` may be a consonant."""
    min_indicative_ratio: float = 0.05
    """The frequency of `يأتي` relative to `يأت`, above which the final vowel is a root letter."""
    max_hollow_jussive_fraction: float = 0.015
    """The fraction of a verb that follows `لم`, above which the verb is correct there."""
    min_determiner_association: float = 3.0
    """The association of `সে` and `সেই` with a noun, above which `সে` means "that"."""
    min_honorific_ratio: float = 0.005
    """The frequency of a Bengali verb's honorific form, relative to that of any other person."""
    max_reliable_subject_distance: int = 3
    """Words between a Bengali pronoun that opens a sentence and a verb that must be its own."""
    max_subject_distance: int = 7
    """Words between a Bengali pronoun and its verb."""


CONFIG = GrammarConfig()
GAINS = CONFIG.gains
