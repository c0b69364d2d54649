"""The error model of the noisy channel: the cost -log P(typed | intended), in nats.

The two spellings are aligned, and each span in which they differ is explained by the cheapest
edits. `لاكن` for `لكن` differs in `لك → لاك`: an insertion, which is cheap between those letters.

The confusion matrices of insertion, deletion, substitution and transposition (Kernighan, Church and
Gale, 1990) form one table of substring rules (Brill and Moore, 2000), so it also holds `ph → f`.
An edit with no rule has the default cost of its type.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import starmap

import numpy as np
from rapidfuzz.distance import Levenshtein

from ishara.engine.languages.confusion_rules import WORD_END, WORD_START
from ishara.engine.spelling.config import ErrorModelConfig
from ishara.engine.storage.tensors import Arrays, decode_strings, encode_strings

MAX_RULE_LENGTH = 5
CONTEXT_SLICES = (slice(1, -1), slice(1, None), slice(None, -1), slice(None))
"""Select a difference with no context, with the next letter, the previous letter, and both."""

_SINGLE_EDIT_LENGTH = 3  # one letter, and one of context on either side
_ELONGATION = re.compile(r"(.)\1{2,}")

type RuleCosts = dict[tuple[str, str], float]
"""The cost in nats of each (intended, typed) pair of substrings."""


def encode_rules(rules: RuleCosts) -> Arrays:
    pairs = sorted(rules)
    return {
        "meant": encode_strings([intended for intended, _ in pairs]),
        "typed": encode_strings([typed for _, typed in pairs]),
        "costs": np.array([rules[pair] for pair in pairs], np.float16),
    }


def decode_rules(arrays: Arrays) -> RuleCosts:
    pairs = zip(decode_strings(arrays["meant"]), decode_strings(arrays["typed"]), strict=True)
    return dict(zip(pairs, arrays["costs"].tolist(), strict=True))


def find_differences(intended: str, typed: str) -> Iterator[tuple[str, str]]:
    """Yield each pair of differing spans, with a shared letter or word boundary on either side."""
    intended, typed = WORD_START + intended + WORD_END, WORD_START + typed + WORD_END
    start = typed_start = 0
    for offset, typed_offset, length in Levenshtein.editops(intended, typed).as_matching_blocks():
        # A single shared letter between two edits is often the middle of a transposition.
        if length > 1 or (length and offset + length == len(intended)):
            if offset:
                yield intended[start : offset + 1], typed[typed_start : typed_offset + 1]
            start, typed_start = offset + length - 1, typed_offset + length - 1


class ErrorModel:
    def __init__(self, rules: RuleCosts, config: ErrorModelConfig) -> None:
        self.rules = rules
        self.config = config
        self._costs_by_intended: dict[str, dict[str, float]] = defaultdict(dict)
        for (intended, typed), cost in rules.items():
            self._costs_by_intended[intended][typed] = cost
        self._default_costs = {  # by len(intended) - len(typed)
            -1: config.insertion_cost,
            0: config.substitution_cost,
            1: config.deletion_cost,
        }
        self._get_difference_cost = lru_cache(maxsize=1 << 12)(self._compute_difference_cost)
        self._get_substring_spans = lru_cache(maxsize=1 << 6)(_index_substrings)

    def get_cost(self, intended: str, typed: str) -> float:
        """Return -log P(typed | intended). `intended` may be two words separated by a space."""
        config = self.config
        differences = find_differences(intended, typed)
        cost = self.discount_cost(sum(starmap(self._get_difference_cost, differences)))
        if _ELONGATION.search(typed):
            for replacement in (r"\1", r"\1\1"):
                shortened = _ELONGATION.sub(replacement, typed)
                cost = min(cost, config.elongation_cost + self.get_cost(intended, shortened))
        return cost

    def discount_cost(self, cost: float) -> float:
        """Convert a sum of edit costs to -log P(typed | intended), since errors are correlated."""
        excess = max(cost - self.config.single_error_cost, 0.0)
        return cost - excess * (1 - self.config.further_error_weight)

    def _compute_difference_cost(self, intended: str, typed: str) -> float:
        if max(len(intended), len(typed)) > _SINGLE_EDIT_LENGTH:
            return self._compute_alignment_cost(intended, typed)
        default_cost = self._default_costs[len(intended) - len(typed)]
        return min(
            self._costs_by_intended.get(intended[context], {}).get(typed[context], default_cost)
            for context in CONTEXT_SLICES
        )

    def _compute_alignment_cost(self, intended: str, typed: str) -> float:
        """Return the edit distance with substring rules, by dynamic programming.

        `table[i][j]` is the lowest cost of typing `typed[:j]` for `intended[:i]`. The loops compare
        inline, because calls of `min` would double their time.
        """
        config, get_costs = self.config, self._costs_by_intended.get
        deletion_cost, substitution_cost = config.deletion_cost, config.substitution_cost
        substring_spans = self._get_substring_spans(typed)
        substrings = substring_spans.keys()
        insertion_rules = get_costs("", {})
        insertion_costs = [insertion_rules.get(letter, config.insertion_cost) for letter in typed]
        table = [[math.inf] * (len(typed) + 1) for _ in range(len(intended) + 2)]
        table[0][0] = 0.0
        for index in range(len(intended) + 1):
            row, next_row, letter = table[index], table[index + 1], intended[index : index + 1]
            cost = row[0]
            next_row[0] = min(next_row[0], cost + deletion_cost)
            for column, typed_letter in enumerate(typed, 1):
                next_cost = cost if letter == typed_letter else cost + substitution_cost
                cost += insertion_costs[column - 1]
                row[column] = cost = cost if cost < row[column] else row[column]
                if cost + deletion_cost < next_cost:
                    next_cost = cost + deletion_cost
                if next_cost < next_row[column]:
                    next_row[column] = next_cost
            for rule_end in range(index + 1, min(index + MAX_RULE_LENGTH, len(intended)) + 1):
                source, target_row = intended[index:rule_end], table[rule_end]
                if len(source) == 2:
                    for start, end in substring_spans.get(source[::-1], ()):
                        cost = row[start] + config.transposition_cost
                        target_row[end] = min(target_row[end], cost)
                if costs := get_costs(source):
                    for text in costs.keys() & substrings:
                        for start, end in substring_spans[text]:
                            if (cost := row[start] + costs[text]) < target_row[end]:
                                target_row[end] = cost
        return table[len(intended)][-1]


def _index_substrings(text: str) -> dict[str, list[tuple[int, int]]]:
    """Return the (start, end) spans of each substring up to `MAX_RULE_LENGTH`, including ""."""
    spans = defaultdict(list)
    for start in range(len(text) + 1):
        for end in range(start, min(start + MAX_RULE_LENGTH, len(text)) + 1):
            spans[text[start:end]].append((start, end))
    return spans
