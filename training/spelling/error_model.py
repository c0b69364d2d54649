"""Estimate the error model from keyboard layouts, confusion rules and misspelling pairs.

The pair `recieve, receive` counts for the rule `ei → ie`, and for that rule with the preceding `c`,
the following `v`, and both. A rule's probability is the fraction of the occurrences of its intended
substring that the pairs mistype that way, times the rate of misspelled words.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, permutations
from typing import NamedTuple

from ishara.engine.languages.confusion_rules import (
    WORD_END,
    WORD_START,
    ConfusionRule,
    ConfusionRules,
)
from ishara.engine.spelling.error_model import (
    CONTEXT_SLICES,
    MAX_RULE_LENGTH,
    RuleCosts,
    find_differences,
)

# P(typed | intended) per intended letter. Untuned.
_ADJACENT_KEY_PROBABILITY = 3e-4
_ADJACENT_ROW_PROBABILITY = 6e-5
_EXTRA_KEY_PROBABILITY = 6e-5
_DOUBLING_PROBABILITY = 5e-4
_UNDOUBLING_PROBABILITY = 5e-3
_SAME_SOUND_PROBABILITY = 1e-3
_OMITTED_SPACE_PROBABILITY = 3e-4

_MAX_ADJACENT_DISTANCE = 1.1  # horizontally, in key widths
_DISCOUNT = 0.8  # subtracted from the count of a rule
_PSEUDOCOUNT = 25  # added to the count of its intended substring
_MIN_RULE_COUNT = 2
_MAX_DIFFERENCE_COUNT = 3  # a pair with more differences is ignored


class MisspellingPairs(NamedTuple):
    pairs: Sequence[tuple[str, str]]
    """(typed, intended)."""
    error_rate: float
    """The fraction of words that have an error of this kind."""


def estimate_rules(
    confusions: ConfusionRules,
    alphabet: str,
    datasets: Sequence[MisspellingPairs],
    sound_rules: Iterable[ConfusionRule] = (),
) -> RuleCosts:
    """Return the cost of each rule, from the source that gives it the highest probability."""
    rules = chain(
        _generate_default_rules(confusions, alphabet),
        *(_generate_keyboard_rules(layout, alphabet) for layout in confusions.keyboard_layouts),
        confusions.generate_rules(alphabet),
        *map(_learn_rules, datasets),
        sound_rules,
    )
    probabilities: dict[tuple[str, str], float] = {}
    for intended, typed, probability in rules:
        probabilities[intended, typed] = max(probability, probabilities.get((intended, typed), 0.0))
    return {pair: -math.log(probability) for pair, probability in probabilities.items()}


def _generate_default_rules(confusions: ConfusionRules, alphabet: str) -> Iterator[ConfusionRule]:
    yield ConfusionRule(" ", "", _OMITTED_SPACE_PROBABILITY)
    for letter in alphabet:
        yield ConfusionRule(letter, letter * 2, _DOUBLING_PROBABILITY)
        yield ConfusionRule(letter * 2, letter, _UNDOUBLING_PROBABILITY)
    for group in confusions.sound_groups.split():
        for intended, typed in permutations(group, 2):
            yield ConfusionRule(intended, typed, _SAME_SOUND_PROBABILITY)


def _generate_keyboard_rules(layout: str, alphabet: str) -> Iterator[ConfusionRule]:
    """Yield the substitution and insertion of each adjacent key."""
    keys = [
        (letter, row, column + row / 3)  # each row is staggered by a third of a key
        for row, letters in enumerate(layout.split())
        for column, letter in enumerate(letters)
        if letter in alphabet
    ]
    for (intended, row, x), (typed, typed_row, typed_x) in permutations(keys, 2):
        if abs(row - typed_row) <= 1 and abs(x - typed_x) < _MAX_ADJACENT_DISTANCE:
            is_same_row = row == typed_row
            probability = _ADJACENT_KEY_PROBABILITY if is_same_row else _ADJACENT_ROW_PROBABILITY
            yield ConfusionRule(intended, typed, probability)
            yield ConfusionRule(intended, intended + typed, _EXTRA_KEY_PROBABILITY)
            yield ConfusionRule(intended, typed + intended, _EXTRA_KEY_PROBABILITY)


def _learn_rules(dataset: MisspellingPairs) -> Iterator[ConfusionRule]:
    rule_counts: Counter[tuple[str, str]] = Counter()
    substring_counts: Counter[str] = Counter()
    for misspelling, word in dataset.pairs:
        differences = list(find_differences(word, misspelling))
        if len(differences) > _MAX_DIFFERENCE_COUNT:
            continue
        for intended, typed in differences:
            rule_counts.update({(intended[context], typed[context]) for context in CONTEXT_SLICES})
        padded = WORD_START + word + WORD_END
        for length in range(MAX_RULE_LENGTH):
            starts = range(len(padded) - length + 1)
            substring_counts.update(padded[start : start + length] for start in starts)
    for (intended, typed), count in rule_counts.items():
        if count >= _MIN_RULE_COUNT and max(len(intended), len(typed)) < MAX_RULE_LENGTH:
            total_count = substring_counts[intended] + _PSEUDOCOUNT
            probability = dataset.error_rate * (count - _DISCOUNT) / total_count
            yield ConfusionRule(intended, typed, probability)
