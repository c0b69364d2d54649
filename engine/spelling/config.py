"""The language-independent parameters of the spell checker. See also `CorrectionThresholds`.

Costs, margins, penalties, bonuses and log priors are in nats. Unless a class states another origin,
its values were chosen with the data of `tests/benchmarks/spelling.py` in view, and no search over
an individual value is recorded.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class WordPriorConfig:
    unlisted_fix_penalty: float = 1.0
    """Added to the cost of a fix that only one of the vocabulary and the dictionary has."""
    unknown_fix_penalty: float = 4.0
    """Added to the cost of a fix that neither has."""
    affix_penalty: float = 3.5
    """The drop in log prior from a word to its form with a regular ending or a conjunction."""
    min_compound_part_length: int = 4
    """In letters. Two vocabulary words of this length form a valid compound."""


@dataclass(frozen=True)
class ErrorModelConfig:
    """The first four are the costs of edits that the pack has no rule for."""

    substitution_cost: float = 11.5
    insertion_cost: float = 11.0
    deletion_cost: float = 6.5
    transposition_cost: float = 6.5
    single_error_cost: float = 8.0
    """The cost above which a spelling is taken to have several errors."""
    further_error_weight: float = 0.5
    """The unitless weight of that excess, since a word with one error often has another."""
    elongation_cost: float = 4.0
    """The cost of repeating a letter three or more times: `sooooo`."""


@dataclass(frozen=True)
class EditSearchConfig:
    """A linear estimate of the error model's cost, which prunes and orders the neighbors."""

    base_cost: float = 2.0
    sound_edit_cost: float = 3.0
    """Per edit between the phonetic keys."""
    letter_edit_cost: float = 2.0
    """Per edit between the spellings."""
    min_key_lengths: tuple[tuple[int, int], ...] = ((4, 6), (4, 9), (6, 99), (99, 99))
    """For each frequency tier, the phonetic key lengths that allow two edits and three."""
    max_match_count: int = 500
    """The number of words with near keys that a search returns."""
    matches_per_neighbor: int = 10
    """The number of those whose spellings are compared, for each neighbor that is selected."""
    max_signature_distance: int = 5
    """In bits. A word whose signature differs more is skipped, whatever the edit limit."""


@dataclass(frozen=True)
class CandidateConfig:
    min_rule_probability: float = 0.01
    """The confusion rules with at least this P(typed | intended) generate candidates."""
    neighbor_count: int = 20
    """The number of edit-distance neighbors that the error model scores."""
    trusted_neighbor_count: int = 12
    """Replaces `neighbor_count` for a trusted word."""
    soundalike_count: int = 12
    """The number of further neighbors that the sound model adds."""
    max_slip_count: int = 1
    """The error model also scores such a neighbor if it is at most this many edits away."""
    sound_cost: float = 4.5
    """The cost of spelling a word by ear, to which the sound model's cost is added."""
    max_fix_count: int = 14
    """The number of fixes per word that are scored in context."""
    max_trusted_penalty: float = 1.0
    """A dictionary word is trusted if its `WordPrior.fix_penalty` is lower."""
    beam_width: float = 6.0
    """A neighbor is pruned if it scores this far below the best fix."""
    untrusted_beam_width: float = 9.5
    """A fix is pruned if it scores this far below a typed word that is not trusted."""
    rule_beam_width: float = 4.0
    """Replaces `RankingWeights.trusted_beam_width` where only the confusion rules are tried."""
    neighbor_beam_reduction: float = 1.0
    """Narrows the beam around the typed word for a fix that no confusion rule generates."""
    min_score: float = -32.0
    """The absolute lower bound of the beam."""
    homophone_cost: float = 3.5
    """The cost of typing a word for another in its homophone group."""
    second_error_bonus: float = 1.0
    """Subtracted from the cost of a confusion rule that is applied to another fix. Untuned."""
    collocation_bonus: float = 3.0
    """Added to the log prior of a split: words that are run together usually collocate."""
    min_part_gain: float = 2.0
    """The gain in log prior that is required to also correct one part of a split."""
    min_short_part_log_priors: tuple[float, ...] = (-6.0, -9.5, -14.0)
    """The lowest log prior for a part of a split with one, two and three letters."""
    unusual_edit_cost: float = 6.5
    """The four penalties below apply only to an edit that costs more than this."""
    split_penalty: float = 4.0
    """For a split, whose probability the n-gram overestimates."""
    same_stem_penalty: float = 5.0
    """For another form of the typed word, which is a matter of grammar."""
    first_letter_penalty: float = 2.2
    """For a different first sound, which is rarely mistyped."""
    inserted_sound_penalty: float = 1.3
    """Per typed sound that the fix lacks. Sounds are more often omitted than inserted."""


@dataclass(frozen=True)
class WeightingConfig:
    """The origins of the scales of `RankingWeights`."""

    typical_log_prior: float = -10.0
    typical_length: int = 5
    """In letters."""
    sound_cost_range: tuple[float, float] = (4.0, 14.0)
    """The sound model's cost is clipped to this range."""


@dataclass(frozen=True)
class UserWordConfig:
    """Untuned."""

    min_lengths: tuple[int, ...] = (3, 5, 9)
    """The typed lengths, in letters, that allow one, two and three edits."""
    max_match_count: int = 12
    """The number of nearest words that are considered."""
    log_prior: float = -11.0
    """The lowest log prior of a word of the user's."""


@dataclass(frozen=True)
class SpanConfig:
    detached_clitic_cost: float = 1.0
    """The cost of typing a space after a proclitic."""
    max_clitic_join_count: int = 5
    """The number of the next word's candidates that a detached clitic is attached to."""
    min_joined_fix_length: int = 3
    """In letters. A shorter fix of a word is not joined to the previous word. Untuned."""
    diacritized_bonus: float = 4.0
    """Added to the margin of a word that was typed with diacritics."""
    repetition_bonus: float = 2.0
    """Added to the margin of an unlisted word that recurs in the passage, as names do."""
    lowercase_name_penalty: float = 2.5
    """Added to the cost of a name as the fix for a lowercase word."""
    obvious_error_margin: float = 2.0
    """An untrusted word is an obvious error if a fix exceeds its score by this, without context."""
    prior_error_rate: float = 0.05
    """Obvious errors per token. A passage with a lower rate gets wider margins."""
    prior_token_count: int = 15
    """The weight of `prior_error_rate`, in tokens."""
    max_clean_text_bonus: float = 3.0
    """The limit of that widening."""
    ambiguous_word_bonus: float = 3.5
    """Added to the margin of an ambiguous word in a passage with no obvious error."""
    tense_change_penalty: float = 8.0
    """For a trusted word's past tense, in such a passage if nothing refers to the past. Untuned."""
    min_context_length: int = 3
    """In tokens. A trusted word of a shorter passage is not checked."""
    max_searched_fit: float = 1.5
    """A trusted word that fits its context better has only the fixes of rules and homophones."""
    clean_text_fit_weight: float = 3.0
    """That limit falls by this unitless multiple of the bonus of a clean passage."""


@dataclass(frozen=True)
class RankingConfig:
    left_context_length: int = 3
    """The number of preceding tokens that the n-gram receives."""
    window_length: int = 3
    """The number of tokens that the n-gram scores, starting with the candidate."""
    network_window_length: int = 4
    """The same for the network."""
    cache_weight: float = 0.1
    """The probability that a word repeats one from the passage."""
    min_cache_length: int = 200
    """In tokens. A shorter passage is treated as this long when its words are counted."""
    network_weight: float = 0.67
    """The unitless weight of the network's score when it is interpolated with the n-gram's."""
    network_context_length: int = 12
    """The number of preceding tokens that the network receives, at least."""
    max_rescored_count: int = 6
    """The number of candidates per span that the network may rescore."""


@dataclass(frozen=True)
class CertaintyConfig:
    """See also `RankingWeights.min_certain_lead`."""

    min_context_free_lead: float = 3.0
    """The lead over every other candidate that a certain fix needs without context."""
    known_misspelling_factor: float = 0.5
    """Scales the lead that is needed in context, if the pack lists the word as misspelled."""
    max_error_cost: float = 7.0
    """A fix with a higher cost in the error model is not certain."""
    max_name_error_cost: float = 4.5
    """Replaces `max_error_cost` in a script without capitals, where any word may be a name."""


@dataclass(frozen=True)
class TypoConfig:
    """The detection of typos among the words that may be suggested or learned. Untuned."""

    min_typo_length: int = 3
    """In letters. No arbitrary edit is tried on a shorter string."""
    edit_alphabet_size: int = 36
    """The number of frequent letters that an edit may insert or substitute."""
    typo_margin: float = 3.0
    """A word is a typo if a fix exceeds its score by this, without context."""


@dataclass(frozen=True)
class MisspellingConfig:
    """Tuned with `tests/benchmarks/misspellings.py`, in all three languages."""

    trusted_word_margin: float = 2.5
    """Added to the margin of a trusted word."""
    distant_edit_cost: float = 7.0
    """The part of an edit's cost above this counts twice."""
    confusion_rule_cost: float = 4.5
    """An edit up to this cost follows one of the language's confusion rules."""
    rare_correction_penalty: float = 4.0
    """For any other edit to a rare word, since a term is often close to another rare term."""
    split_penalty: float = 4.0
    """For a split, since a term is often a compound."""
    function_word_log_prior: float = -6.0
    """A split needs a part above this log prior: `haveto`, but not `datacenter`."""


@dataclass(frozen=True)
class SpellingConfig:
    priors: WordPriorConfig = WordPriorConfig()
    error_model: ErrorModelConfig = ErrorModelConfig()
    edit_search: EditSearchConfig = EditSearchConfig()
    candidates: CandidateConfig = CandidateConfig()
    weighting: WeightingConfig = WeightingConfig()
    user_words: UserWordConfig = UserWordConfig()
    spans: SpanConfig = SpanConfig()
    ranking: RankingConfig = RankingConfig()
    certainty: CertaintyConfig = CertaintyConfig()
    typos: TypoConfig = TypoConfig()
    misspellings: MisspellingConfig = MisspellingConfig()
    max_fix_count: int = 5
    """The number of fixes that a `Mistake` lists."""
    passage_length: int = 300
    """In tokens. A longer paragraph is split at the next sentence end. Untuned."""
    max_passage_length: int = 600
    """In tokens. A passage ends here even inside a sentence. Untuned."""


DEFAULT_SPELLING_CONFIG = SpellingConfig()
