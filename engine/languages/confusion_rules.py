"""Prior knowledge of a language's spelling errors. A build estimates the rest from text.

A confusion rule is written `intended>typed`, and `a=b` stands for both directions. `^` and `$` are
the word boundaries, and `_` is a space. A rule may include one letter of context on either side:
`^kn>^n` turns `knife` into `nife`.
"""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

WORD_START, WORD_END = "^", "$"
_OMITTED_ACCENT_PROBABILITY = 0.02


class ConfusionRule(NamedTuple):
    intended: str
    typed: str
    probability: float
    """P(typed | intended)."""


@dataclass(frozen=True)
class CorrectionThresholds:
    """The language-dependent parameters of the spell checker, in nats unless stated.

    A margin is the score by which a fix must exceed the typed word. Each bundled language's values
    were chosen with `tests/benchmarks/spelling.py`; the defaults apply to any other pack.
    """

    dictionary_word: float = 3.0
    """The margin of a vocabulary word that the dictionary has."""
    proofreading_weight: float = 0.5
    """The unitless weight of such a word's penalty for being rare in proofread text."""
    corpus_word: float = 1.5
    """The margin of a vocabulary word that the dictionary lacks."""
    valid_form: float = 7.0
    """The margin of an out-of-vocabulary word that is known to be a valid form."""
    unknown_word: float = 2.5
    """The margin of any other word."""
    name_bonus: float = 6.0
    """Added to the margin of a word that is capitalized inside a sentence."""
    join_cost: float = 5.5
    """The cost of a fix that joins two words into one."""
    max_letter_cost: float = 4.2
    """An unknown word with a higher mean cost per letter is flagged, even if it has no fix."""
    rescoring_margin: float = 3.0
    """The network rescores the candidates that are this close to the best n-gram score."""


@dataclass(frozen=True)
class RankingWeights:
    """The language-dependent parameters of ranking in context, in nats unless stated.

    Each bundled language's values were fitted to half of the benchmark's mistakes, and the margins
    were then shifted to a false positive rate on all of them. The defaults apply to any other pack.
    """

    language_model_weight: float = 0.8
    """Unitless, relative to the error model."""
    frequency_discount: float = 0.0
    """The part of that weight that does not apply to a candidate's log prior."""
    dictionary_word: float = 0.0
    """This and the next three are added to the margins of `CorrectionThresholds`."""
    corpus_word: float = 0.0
    valid_form: float = 0.0
    unknown_word: float = 0.0
    clean_passage_margin: float = 0.0
    """Added to the margin of a trusted word in a passage with no obvious error."""
    frequency_margin: float = 0.0
    """Added to the margin of a vocabulary word, per nat of its log prior."""
    length_margin: float = 0.0
    """Added to the margin of any other word, per unit of the logarithm of its length."""
    omission_bonus: float = 0.0
    """Per letter by which a fix is longer than the typed word."""
    same_stem_bonus: float = 0.0
    ending_penalty: float = 0.0
    """For a fix that only adds or removes final letters."""
    split_penalty: float = 0.0
    unlisted_penalty: float = 0.0
    """For a fix that the dictionary lacks."""
    sound_weight: float = 0.0
    """The unitless weight of the sound model's cost."""
    search_widening: float = 0.0
    """Widens the search for an untrusted word's fixes, and the range of fits that are searched."""
    trusted_beam_width: float = 8.0
    """A fix is pruned if it scores this far below a trusted typed word, without context."""
    max_searched_log_probability: float = 0.0
    """A trusted word that is more probable in context has only rule and homophone fixes."""
    min_certain_lead: float = math.inf
    """A fix is certain if it leads every other candidate by this. By default none is."""


class ConfusionRules:
    keyboard_layouts: ClassVar[tuple[str, ...]] = ("qwertyuiop asdfghjkl zxcvbnm",)
    """The space-separated rows of each layout. `.` is a key with no letter."""
    sound_groups: ClassVar[str] = ""
    """Space-separated groups of letters that are confused with each other."""
    omitted_signs: ClassVar[str] = "'"
    """Characters that are often omitted. The edit search ignores them."""
    phonetic_respellings: ClassVar[Mapping[str, str]] = {}
    """The replacements of regular expressions, in order, that the edit search applies first."""
    sound_spellings: ClassVar[Mapping[str, str]] = {}
    """The ranked spellings of each CMUdict sound. With these, a build adds a `SoundModel`."""
    rules_by_probability: ClassVar[Mapping[float, str]] = {}
    """Space-separated confusion rules, keyed by P(typed | intended)."""
    homophones: ClassVar[str] = ""
    """Space-separated groups of confusable words, each joined by `/`."""
    conjunctions: ClassVar[frozenset[str]] = frozenset()
    """Proclitics that attach to any word."""
    clitics: ClassVar[frozenset[str]] = frozenset()
    """All proclitics, including `conjunctions`."""
    regular_endings: ClassVar[frozenset[str]] = frozenset()
    """Suffixes that any dictionary word may take, although the dictionary does not list them."""
    allows_compounds: ClassVar[bool] = True
    """Whether any two long words may be written as one, as in Finnish and German."""
    misspelling_pattern: ClassVar[re.Pattern[str]] = re.compile("(?!)")
    """Matches the keys that are misspelled even if the dictionary has them."""
    misspelled_phrases: ClassVar[Mapping[str, str]] = {}
    """The replacements of regular expressions that match one key, or two and a space."""
    ambiguous_pattern: ClassVar[re.Pattern[str]] = re.compile("(?!)")
    """Matches the dictionary words that are probably mistakes only among other mistakes."""
    has_complete_dictionary = False
    """Whether the dictionaries have every word except names, so that any other is misspelled."""
    thresholds = CorrectionThresholds()
    ranking_weights = RankingWeights()

    def __init__(self, *, has_dictionary: bool) -> None:
        """A language's own thresholds apply only to a pack that was built with a dictionary."""
        if not has_dictionary:
            self.has_complete_dictionary = False
            self.thresholds = CorrectionThresholds()
            self.ranking_weights = RankingWeights()

    def generate_rules(self, alphabet: str) -> Iterator[ConfusionRule]:
        """Yield a rule for each accented letter of `alphabet`, then `rules_by_probability`."""
        for letter in alphabet:
            if (base_letter := self.remove_accent(letter)) != letter:
                yield ConfusionRule(letter, base_letter, _OMITTED_ACCENT_PROBABILITY)
        for probability, rules in self.rules_by_probability.items():
            for rule in unicodedata.normalize("NFC", rules).split():
                intended, operator, typed = re.split("([>=])", rule.replace("_", " "))
                yield ConfusionRule(intended, typed, probability)
                if operator == "=":
                    yield ConfusionRule(typed, intended, probability)

    def remove_accent(self, letter: str) -> str:
        """Return `letter` as it is typed on a keyboard that lacks it."""
        return unicodedata.normalize("NFD", letter)[0].replace("ı", "i")

    def standardize_spelling(self, key: str) -> str:
        """Return a string that all accepted spellings of a word share: `colour`, `color`."""
        return key

    def generate_inflections(self, headword: str) -> Iterable[str]:
        """Return possible forms of `headword`, for a dictionary to accept or reject."""
        return ()

    def strip_regular_endings(self, key: str, min_length: int) -> list[str]:
        """Return each prefix of `key` that precedes a regular ending, the shortest first."""
        endings = self.regular_endings
        return [key[:end] for end in range(min_length, len(key)) if key[end:] in endings]

    def refers_to_past(self, key: str) -> bool:
        """Return whether `key` is a past tense, or an adverb that needs one."""
        return False

    def attach_clitic(self, clitic: str, key: str) -> str:
        return clitic + key
