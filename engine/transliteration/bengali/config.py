"""Hyperparameters of Bengali transliteration.

`tests/benchmarks/phonetic.py` measures the word error rate and the keystroke latency.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class SearchConfig:
    """Pruning limits, which trade accuracy for latency. Origin: untuned."""

    vocabulary_beam_width: int = 48
    """Hypotheses per keystroke in the search over the vocabulary."""
    oov_beam_width: int = 10
    """Hypotheses per keystroke in the search over the letter n-gram."""
    vocabulary_candidate_count: int = 12
    """Words that the search over the vocabulary proposes."""
    oov_candidate_count: int = 4
    """Words that the search over the letter n-gram proposes."""
    beam_threshold: float = 1e-5
    """A hypothesis is pruned below this fraction of the best score."""
    max_silent_letter_count: int = 3
    """Consecutive Bengali letters that may be typed as nothing."""
    min_letter_probability: float = 1e-3
    """The letter n-gram proposes no letter below this probability, which is also its floor."""
    min_chunk_probability: float = 2e-3
    """A letter is not tried for a chunk if P(chunk | letter) is below this."""


@dataclass(frozen=True)
class CandidateConfig:
    """Context-free scoring. Origin: set on the first 500 sentences of the benchmark."""

    oov_prior_factor: float = 0.2
    """Multiplies P(<unknown>): Latin letters rarely stand for an out-of-vocabulary word."""
    min_full_to_prefix_ratio: float = 0.02
    """Below this ratio of full to prefix likelihood, a word is only a completion."""

    strict_likelihood_bonus: float = 0.02
    """Added to the likelihood of the strict (Avro) transliteration."""
    avro_spelling_likelihood_bonus: float = 10.0
    """Replaces `strict_likelihood_bonus` if the source uses Avro's capitals or signs."""
    min_lowercase_avro_likelihood: float = 0.01
    """The likelihood of a word that Avro would give if the source had capitals: `oiky`, ঐক্য."""
    min_common_word_prior: float = 5e-6
    """The prior probability above which a strict transliteration is promoted."""
    min_common_source_length: int = 3
    """In Latin letters. A shorter source word is not promoted."""
    promotion_margin: float = 8.0
    """A promoted word scores this many times the best competitor."""
    max_promotion_factor: float = 50.0
    """A word is not promoted if that would multiply its score by more than this."""
    third_person_factor: float = 0.05
    """Score multiplier for চায় when `chai` strictly gives চাই: `i` may also stand for য়."""

    missing_letter_factor: float = 1e-3
    """Likelihood multiplier for a word without a letter that a capital or a sign requests."""
    missing_initial_letter_factor: float = 0.5
    """Replaces `missing_letter_factor` if the capital may be only English capitalization."""
    missing_geminate_factor: float = 0.03
    """Likelihood multiplier for বলেন, against বললেন, when the source doubles a consonant."""
    unwritten_o_factor: float = 0.4
    """Likelihood multiplier for করব, against করবো, when the source is `korbo`."""
    omitted_vowel_factor: float = 15.0
    """Likelihood multiplier per vowel sign, if the source has no vowels: `plz`, `kmn`."""

    acronym_likelihood: float = 0.5
    """P(source | the names of its letters)."""
    acronym_prior: float = 5e-3
    """The probability that a word is an acronym."""
    acronym_letter_probability: float = 0.04
    """Multiplies `acronym_prior` once per letter."""
    loanword_prior_factor: float = 3.0
    """The prior of a loanword, as a multiple of its probability in English."""
    max_loanword_prior: float = 6e-4
    """A cap on that probability: `the` and `to` are frequent in English but rarely borrowed."""
    loanword_prior_exponent: float = 0.6
    """The power of a word's Bengali prior, in choosing among the spellings of a loanword."""
    irregular_loanword_odds: float = 20.0
    """The weight of a listed spelling, as a multiple of all that the rules give. Untuned."""
    english_channel_weight: float = 0.1
    """The weight of the channel model for a loanword. English spelling rules have weight 1."""


@dataclass(frozen=True)
class RankingConfig:
    """Scoring in context. Origin: set on the first 500 sentences of the benchmark, except the
    limits, the apostrophe's weights and `latest_selection_factor`, which are untuned."""

    decisive_score_ratio: float = 5.0
    """The network is not consulted if the n-gram scores the best word this far above the next."""
    context_exponent: float = 0.85
    """The power of the context ratio, P(word | context) / P(word), in a score."""
    loanword_context_exponent: float = 0.5
    """The same power for a loanword or an acronym."""
    max_loanword_context_ratio: float = 100.0
    """A cap on the context ratio of a loanword or an acronym."""
    omitted_capital_factor: float = 0.01
    """Score multiplier for a word with a letter that this user otherwise types with a capital."""
    min_unsuggestible_likelihood_ratio: float = 0.1
    """The fraction of the best likelihood at which a word that is never suggested is written."""
    latest_selection_factor: float = 30.0
    """Probability multiplier for the user's latest selection, against earlier ones."""
    apostrophe_suffix_probability: float = 0.01
    """The probability of each suffix after an apostrophe."""
    apostrophe_word_factor: float = 0.1
    """Score multiplier for a whole word after an apostrophe."""
    colon_probability: float = 0.005
    """The probability that a colon follows a word."""
    completion_factor: float = 0.5
    """Score multiplier for a partly typed word, against a fully typed one."""
    completion_prefix_limit: int = 4
    """Vocabulary prefixes that are completed."""
    completion_limit: int = 12
    """Completions that the channel model scores."""
    max_source_length: int = 32
    """In Latin letters. A longer word gets only its strict transliteration."""


@dataclass(frozen=True)
class TransliterationConfig:
    search: SearchConfig = SearchConfig()
    candidates: CandidateConfig = CandidateConfig()
    ranking: RankingConfig = RankingConfig()


DEFAULT_CONFIG = TransliterationConfig()
