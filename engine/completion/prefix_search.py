"""Beam search for the word prefixes that the speller's error model turns into the typed letters.

The beam of `fiz` holds `phys`, by `ph → f`, `y → i` and `s → z`. It is one column of the error
model's alignment, against a trie instead of one word, so each keystroke extends the cached beams of
the previous ones. Beams do not depend on the context. Start reading at `PrefixSearch._extend_beam`.
"""

import math
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from ishara.engine.completion.config import BeamConfig
from ishara.engine.completion.prefix_trie import PrefixTrie
from ishara.engine.languages.confusion_rules import WORD_END, WORD_START
from ishara.engine.spelling.error_model import MAX_RULE_LENGTH, ErrorModel

_CACHE_SIZE = 512  # beams
_MAX_OVERFLOW_RATIO = 1.25  # a beam that exceeds its size by this is pruned, which raises its bound


class Hypothesis(NamedTuple):
    score: float
    """The log mass of `node` minus the costs of its edits. It can only fall as `node` grows."""
    cost: float
    """-log P(typed | node), in nats."""
    node: str


class _Rules(NamedTuple):
    """The rules that produce one typed substring."""

    by_initial: dict[str, list[tuple[float, str]]]
    """By the first intended letter: the cost and the other intended letters, cheapest first."""
    min_cost: float
    insertion_cost: float
    """The cost of typing the substring for no letter."""


class PrefixSearch:
    def __init__(self, trie: PrefixTrie, error_model: ErrorModel, alphabet: str) -> None:
        self._error_model = error_model
        self._trie = trie
        self._alphabet = alphabet
        self._rules_by_typed: dict[str, list[tuple[float, str]]] = defaultdict(list)
        for (intended, typed), cost in error_model.rules.items():
            # A word-final rule applies at any letter, since that letter may be the last.
            if typed != WORD_END:
                self._rules_by_typed[typed.removesuffix(WORD_END)].append((cost, intended))
        self._get_rules = lru_cache(_CACHE_SIZE)(self._index_rules)
        self._get_beam = lru_cache(_CACHE_SIZE)(self._extend_beam)

    def find_hypotheses(self, typed: str, config: BeamConfig) -> list[Hypothesis]:
        """Return the best explanations of `typed`, the best first. One may be `typed` itself."""
        discount_cost = self._error_model.discount_cost
        beam = self._get_beam(WORD_START + typed, config)
        return [Hypothesis(score, discount_cost(cost), node) for score, cost, node in beam]

    def _extend_beam(self, typed: str, config: BeamConfig) -> list[Hypothesis]:
        """Return the beam of `typed` from the beams of its prefixes."""
        if not typed:
            return [Hypothesis(0.0, 0.0, "")]
        get_children, letter = self._trie.get_children, typed[-1]
        previous_beam = self._get_beam(typed[:-1], config)
        matches = [
            Hypothesis(log_mass - cost, cost, node + letter)
            for _, cost, node in previous_beam
            if (log_mass := get_children(node).get(letter)) is not None
        ]
        best_score = max(matches).score if matches else -math.inf
        min_score = max(best_score - config.width, config.min_score)
        beam = _Beam(self._trie, config.size, min_score, matches)
        for length in range(1, min(len(typed), MAX_RULE_LENGTH) + 1):
            if rules := self._get_rules(typed[-length:]):
                beam.apply_rules(self._get_beam(typed[:-length], config), rules)
        if len(typed) > 1:
            beam.substitute_letter(previous_beam, self._error_model.config.substitution_cost)
        return beam.get_hypotheses()

    def _index_rules(self, typed: str) -> _Rules | None:
        """Add the default edits to the rules for `typed`. An omission joins the next letter."""
        config = self._error_model.config
        rules = list(self._rules_by_typed.get(typed, ()))
        if len(typed) == 1 and typed != WORD_START:
            rules.append((config.insertion_cost, ""))
            omissions = dict.fromkeys(self._alphabet, config.deletion_cost)
            omissions |= {intended: cost for cost, intended in self._rules_by_typed.get("", ())}
            rules += [(cost, intended + typed) for intended, cost in omissions.items()]
        elif len(typed) == 2 and typed[0] != WORD_START:
            rules.append((config.transposition_cost, typed[::-1]))
        if not rules:
            return None
        by_initial = defaultdict(list)
        for cost, intended in sorted(rules):
            by_initial[intended[:1]].append((cost, intended[1:]))
        insertion_cost, _ = by_initial.pop("", [(math.inf, "")])[0]
        return _Rules(dict(by_initial), min(rules)[0], insertion_cost)


class _Beam:
    """The cheapest hypothesis for each node that scores above `min_score`, up to `size`."""

    def __init__(
        self, trie: PrefixTrie, size: int, min_score: float, hypotheses: list[Hypothesis]
    ) -> None:
        self._get_children = trie.get_children
        self._size = size
        self._min_score = min_score
        self._items: dict[str, tuple[float, float, str]] = {  # plain tuples are faster to create
            item.node: item for item in hypotheses if item.score > min_score
        }

    def apply_rules(self, sources: list[Hypothesis], rules: _Rules) -> None:
        get_children = self._get_children
        for score, cost, node in sources:
            min_score = self._min_score
            if score - rules.min_cost <= min_score:
                break
            if score - rules.insertion_cost > min_score:
                self._add_hypothesis(score + cost, cost + rules.insertion_cost, node)
            for initial, initial_log_mass in get_children(node).items():
                budget = initial_log_mass - cost - min_score
                if budget <= rules.min_cost:
                    break
                for rule_cost, letters in rules.by_initial.get(initial, ()):
                    if rule_cost >= budget:
                        break
                    target, log_mass = node + initial, initial_log_mass
                    for letter in letters:
                        log_mass = get_children(target).get(letter, -math.inf)
                        if log_mass - cost - rule_cost <= min_score:
                            break
                        target += letter
                    else:
                        self._add_hypothesis(log_mass, cost + rule_cost, target)

    def substitute_letter(self, sources: list[Hypothesis], substitution_cost: float) -> None:
        """Extend each of `sources` by any letter."""
        for score, cost, node in sources:
            if score - substitution_cost <= self._min_score:
                break
            for letter, log_mass in self._get_children(node).items():
                if log_mass - cost - substitution_cost <= self._min_score:
                    break
                self._add_hypothesis(log_mass, cost + substitution_cost, node + letter)

    def get_hypotheses(self) -> list[Hypothesis]:
        return list(map(Hypothesis._make, self._select_best()))

    def _select_best(self) -> list[tuple[float, float, str]]:
        return sorted(self._items.values(), reverse=True)[: self._size]

    def _add_hypothesis(self, log_mass: float, cost: float, node: str) -> None:
        current = self._items.get(node)
        if current is None or cost < current[1]:
            self._items[node] = log_mass - cost, cost, node
            if len(self._items) > self._size * _MAX_OVERFLOW_RATIO:
                best_items = self._select_best()
                self._items = {item[2]: item for item in best_items}
                self._min_score = best_items[-1][0]
