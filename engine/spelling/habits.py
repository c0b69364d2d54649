"""Adapt the error model to one user, from the fixes and sound-alikes that they have accepted.

Accepting `phone` for `fone` lowers the cost of the rule `ph → f` for every word, in both spelling
and completion. A user who accepts many corrections per typed word is also offered them earlier.
The profile holds only the counts of such short edits, and never the misspelled word.
"""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from ishara.engine.languages.confusion_rules import WORD_END
from ishara.engine.personalization.user_model import UserModel
from ishara.engine.profile.records import CORRECTION_TOTAL_WORD
from ishara.engine.spelling.candidates import CorrectionGenerator
from ishara.engine.spelling.error_model import (
    CONTEXT_SLICES,
    RuleCosts,
    find_differences,
)


@dataclass(frozen=True)
class HabitConfig:
    """Untuned, except that `tests/benchmarks/soundalikes.py` confirms their joint effect."""

    max_edit_length: int = 3
    """In characters, on either side and with any context. A longer edit is not stored."""
    max_rule_probability: float = 0.4
    """P(typed | intended) for a substring that is wrong in every corrected word that has it."""
    rule_pseudocount: float = 8.0
    """In occurrences. Added to the count of a rule's intended substring."""
    mean_word_length: float = 5.0
    """In letters. With `letter_probability`, it estimates that count, which is not stored."""
    letter_probability: float = 0.08
    """The typical frequency of a letter in an edit."""
    max_rule_count: int = 1000
    """The number of edits, the most frequent first, that become rules."""
    base_error_rate: float = 0.01
    """Accepted corrections per typed word. A higher rate makes corrections more probable."""
    prior_word_count: int = 300
    """The weight of `base_error_rate`, in typed words."""
    max_error_rate_ratio: float = 6.0
    """The upper bound of the user's rate divided by `base_error_rate`."""


_CONFIG = HabitConfig()


def align_prefix(intended: str, typed: str) -> str:
    """Return the prefix of `intended` that `typed` stands for: the longest of the closest."""
    prefixes = (intended[:end] for end in range(len(intended), 0, -1))
    return min(prefixes, key=lambda prefix: Levenshtein.distance(prefix, typed), default="")


def find_edits(word: str, typed: str) -> set[str]:
    """Return the edits that turn the start of `word` into `typed`, as `intended>typed`.

    Each is listed alone and with its context. One that would reveal either word is omitted.
    """
    prefix = align_prefix(word, typed)
    rules = {
        (source[context], target[context])
        for source, target in find_differences(prefix, typed)
        for context in CONTEXT_SLICES
    }
    return {
        f"{source}>{target}"
        for source, target in rules
        if max(len(source), len(target)) <= _CONFIG.max_edit_length
        and not (word in source or typed in target)
        and not (prefix != word and source.endswith(WORD_END))
    }


class SpellingHabits:
    def __init__(self, generator: CorrectionGenerator, user_model: UserModel) -> None:
        self._generator = generator
        self._user_model = user_model
        self._revision = -1
        self._edit_counts: dict[str, int] = {}
        self.error_rate_ratio = 1.0
        """How many times more often than a typical user this one misspells. At least 1."""

    def update_channel(self) -> None:
        """Apply the profile's current corrections. It is cheap while they are unchanged."""
        user_model = self._user_model
        if self._revision == user_model.counts.revision:
            return
        self._revision = user_model.counts.revision
        edit_counts = user_model.corrections.counts
        prior_count = _CONFIG.base_error_rate * _CONFIG.prior_word_count
        expected_count = _CONFIG.base_error_rate * user_model.typed_word_count + prior_count
        ratio = (edit_counts.get(CORRECTION_TOTAL_WORD, 0) + prior_count) / expected_count
        self.error_rate_ratio = min(max(ratio, 1.0), _CONFIG.max_error_rate_ratio)
        if edit_counts != self._edit_counts:
            self._edit_counts = dict(edit_counts)
            pack_rules, rules = self._generator.pack_rules, _estimate_rules(edit_counts).items()
            self._generator.set_user_rules(
                {rule: cost for rule, cost in rules if cost < pack_rules.get(rule, math.inf)}
            )


def _estimate_rules(edit_counts: Mapping[str, int]) -> RuleCosts:
    """Divide each edit's count by the expected count of its substring in the corrected words."""
    letter_count = edit_counts.get(CORRECTION_TOTAL_WORD, 0) * _CONFIG.mean_word_length
    rules = {}
    for edit, count in Counter(edit_counts).most_common(_CONFIG.max_rule_count):
        source, _, target = edit.partition(">")
        if edit != CORRECTION_TOTAL_WORD and source != target:
            other_count = letter_count * _CONFIG.letter_probability ** len(source)
            fraction = count / (count + other_count + _CONFIG.rule_pseudocount)
            rules[source, target] = -math.log(_CONFIG.max_rule_probability * fraction)
    return rules
