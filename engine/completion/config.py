"""The parameters of word and phrase completion."""

from dataclasses import dataclass


@dataclass(frozen=True, eq=False)  # hashed by identity, as part of a cache key
class BeamConfig:
    size: int
    """The number of hypotheses that are kept."""
    width: float
    """In nats. A hypothesis is pruned this far below the best one that matches the last letter."""
    min_score: float
    """In nats. The absolute lower bound of the beam."""
    expanded_count: int
    """The number of hypotheses that propose words, besides those that are whole words."""
    word_count: int
    """The number of words that are scored in context."""


@dataclass(frozen=True)
class CorrectionConfig:
    """Sound-alikes and typos of the partial word.

    The costs, thresholds and beams were chosen one at a time, for the recovered errors in the even
    lines of the spelling sets against the keystroke savings on a sixth of the general text. The
    counts and `max_likelihood` are untuned. `tests/benchmarks/soundalikes.py` measures a change.
    """

    narrow_beam: BeamConfig = BeamConfig(
        size=8, width=8.5, min_score=-15.5, expanded_count=4, word_count=8
    )
    """Searched on every keystroke."""
    wide_beam: BeamConfig = BeamConfig(
        size=48, width=13.0, min_score=-23.0, expanded_count=28, word_count=96
    )
    """Searched too if the typed letters are improbable. It takes about 2 ms."""
    wide_beam_threshold: float = 1.5e-6
    """Each threshold is a probability in context of the best word that has the typed letters."""
    fix_threshold: float = 2e-7
    """Below it the speller's fixes are added too, which takes about 3 ms."""
    last_position_threshold: float = 5e-6
    """Below it the best correction competes for the last list position with a weight."""
    last_position_weight: float = 8.0
    """Unitless. A displaced completion costs one keystroke, and a missed fix a whole word."""
    min_probability_ratio: float = 0.001
    """A correction must be this probable relative to the best word that is spelled as typed."""
    prior_weight: float = 0.6
    """Unitless. Scales unigram log priors in the search: the context may favor a rare word."""
    min_final_word_ratio: float = 0.1
    """After a word-final sign, a word must be this probable relative to the best one."""
    words_per_prefix: int = 5
    """The number of frequent words that a hypothesis proposes."""
    context_prefix_length: int = 2
    """In letters. The document's and the user's words are looked up by this much of the word."""
    context_prefix_count: int = 2
    """The number of other spellings of those letters that are looked up too."""
    channel_weight: float = 0.9
    """Unitless. Scales the error model's costs."""
    base_cost: float = 1.5
    """In nats. Added to every cost, since most partial words have no error."""
    first_letter_cost: float = 1.5
    """In nats. Added while only one letter is typed, since later keys can offer the word."""
    whole_word_bonus: float = 2.0
    """In nats. For a word that the typed letters explain entirely: no later key may offer it."""
    max_likelihood: float = 0.5
    """The upper bound of P(typed | word), which keeps a correction below an exact match."""


@dataclass(frozen=True)
class CompletionConfig:
    """No search over an individual value is recorded, so treat each as untuned.

    `ishara eval` measures the effect of a change, and `tests/benchmarks/parts.py` the contribution
    of phrases, capitalization and out-of-vocabulary (OOV) words.
    """

    corrections: CorrectionConfig = CorrectionConfig()
    fallback_probability_threshold: float = 3e-6
    """If the last prefix match is less probable, the OOV generator also runs."""
    min_fallback_ratio: float = 0.003
    """Its words must be this probable relative to the best match, which excludes `likewises`."""
    max_oov_probability: float = 1e-5
    """The assumed maximum for an OOV word. The generator is skipped if more is required."""
    max_morph_word_count: int = 12
    """The number of OOV words that the morph model proposes."""
    max_derived_word_count: int = 6
    """The number of OOV words that the derivation model proposes."""

    phrase_weight: float = 0.3
    """Scales a phrase's expected savings, since a displaced word costs more than one keystroke."""
    min_continuation_probability: float = 0.35
    """A phrase is extended while the joint probability of its added words is at least this."""
    max_continuation_length: int = 4
    """The number of words that may be added to a suggestion."""
    cache_prior_counts: tuple[float, float] = (4.0, 1.5)
    """The weight of the lower-order estimate, in occurrences, in the bigram and trigram caches."""

    base_uppercase_probability: float = 0.02
    """Added to P(uppercase initial | word), since any word may be capitalized in a title."""
    min_lowercase_probability: float = 0.3
    """The floor of P(lowercase initial | word), since users leave capitals to the suggestion."""
    user_uppercase_probability: float = 0.5
    """P(uppercase initial | word) for an OOV word, and its floor if the user capitalizes it."""


DEFAULT_COMPLETION_CONFIG = CompletionConfig()
