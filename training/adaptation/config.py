"""The thresholds of profile training. Those of the network are in `fine_tuning`.

Origin: every value is untuned.
"""

from dataclasses import dataclass

MIN_REPEAT_COUNT = 3
"""Occurrences from which a word sequence is a phrase, and a frame can have a slot."""


@dataclass(frozen=True)
class LanguageDetectionConfig:
    min_word_count: int = 40
    """A shorter text is assigned to the most preferred pack of its script."""
    sample_length: int = 5000
    """Leading code points of a text from which its script and language are detected."""
    frequent_word_count: int = 12_000
    """The most frequent words of a pack, with which coverage is measured."""
    min_coverage: float = 0.45
    """The fraction of a text's words that a pack must cover to be assigned the text."""


@dataclass(frozen=True)
class DeduplicationConfig:
    shingle_length: int = 6
    """Consecutive words per shingle."""
    max_overlap_fraction: float = 0.5
    """A document that shares a larger fraction of its shingles is a near duplicate."""
    min_draft_word_count: int = 100
    """A shorter near duplicate is kept whole: a note that is written twice is a real repetition."""
    min_boilerplate_document_count: int = 5
    """A paragraph that occurs in this many documents is boilerplate, and keeps its repetitions."""


@dataclass(frozen=True)
class HoldoutConfig:
    """The target size of the held-out set, in words, is the smallest of the first three limits."""

    max_total_fraction: float = 0.15
    """Of all words."""
    max_new_fraction: float = 0.3
    """Of the words in documents that are new to the profile."""
    max_word_count: int = 4000
    min_word_count: int = 150
    """With a smaller target size, or a selection of under half this size, nothing is held out."""
    min_document_count: int = 12
    """With fewer documents within the target size, the documents are split into chunks."""
    chunk_word_count: int = 500


@dataclass(frozen=True)
class PhraseConfig:
    max_token_count: int = 120
    max_phrase_count: int = 500
    """Per language and training. Those that cover the most characters are kept."""
    min_expected_word_count: float = 0.8
    """The expected number of inserted words from which a phrase is suggested."""
    filler_window_token_count: int = 60
    """Tokens on each side of a phrase that are searched for slot fillers: about a short letter."""


@dataclass(frozen=True)
class AdaptationConfig:
    min_fine_tuning_token_count: int = 2000
    min_known_bigram_fraction: float = 0.95
    """A document counts as already learned if the profile has this fraction of its bigrams."""
    pack_chunk_word_count: int = 300
    """The maximum length of a document in the corpus of a new pack."""


LANGUAGE_DETECTION_CONFIG = LanguageDetectionConfig()
DEDUPLICATION_CONFIG = DeduplicationConfig()
HOLDOUT_CONFIG = HoldoutConfig()
PHRASE_CONFIG = PhraseConfig()
ADAPTATION_CONFIG = AdaptationConfig()
