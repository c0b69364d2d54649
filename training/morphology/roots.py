"""Estimate root, pattern and affix probabilities by expectation-maximization over a word list.

The corpus does not say whether the root of `يعد` is `عدد`, `وعد` or `عود`. But `عددهم`, `وعود` and
`عادت` show how common each root is, and unambiguous words do the same for patterns and affixes.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ishara.engine.languages.arabic.inflection import STEM_TYPES, get_lemma_stems
from ishara.engine.languages.arabic.lemmas import Lemma
from ishara.engine.morphology.roots import DerivationChoice, RootExtractor, extract_pattern
from ishara.engine.storage.tensors import Arrays, encode_table

_CHOICES_PER_ANALYSIS = 4  # root, pattern, prefix and suffix


@dataclass(frozen=True)
class _RootModelConfig:
    """All values are untuned."""

    iteration_count: int = 8
    prior_weight: float = 0.05
    """The pseudo-count of one dictionary stem, in corpus words."""
    frequency_exponent: float = 0.5
    """Dampens the word frequencies. At 1, a few names and particles would decide every weight."""
    empty_affix_count: int = 100
    """The prior count of the empty affix, in dictionary stems."""
    affix_length_decay: float = 0.2
    """Multiplies the prior count of an affix once for each of its letters."""


_CONFIG = _RootModelConfig()


def estimate_root_model(lemmas: Sequence[Lemma], frequencies: Mapping[str, float]) -> Arrays:
    """Return each (condition, outcome) choice with P(outcome | condition)."""
    dictionary_counts = _count_dictionary_choices(lemmas)
    choice_ids = {choice: choice_id for choice_id, choice in enumerate(dictionary_counts)}
    conditions = [condition for condition, _ in dictionary_counts]
    _, condition_ids = np.unique(conditions, return_inverse=True)

    # These three arrays have one row per analysis of a word.
    extractor = RootExtractor(lemmas, dictionary_counts)
    analyses = [
        (word_id, analysis)
        for word_id, word in enumerate(frequencies)
        for analysis in extractor.generate_analyses(word)
    ]
    word_ids = np.array([word_id for word_id, _ in analyses], np.intp)
    penalties = np.array([analysis.penalty for _, analysis in analyses])
    analysis_choices = np.array(
        [[choice_ids[choice] for choice in analysis.choices] for _, analysis in analyses], np.intp
    ).reshape(-1, _CHOICES_PER_ANALYSIS)

    word_weights = np.array(list(frequencies.values())) ** _CONFIG.frequency_exponent
    word_weights /= word_weights.mean()
    counts = prior_counts = _CONFIG.prior_weight * np.array(list(dictionary_counts.values()))
    for _ in range(_CONFIG.iteration_count):
        probabilities = counts / np.bincount(condition_ids, counts)[condition_ids]
        responsibilities = penalties * probabilities[analysis_choices].prod(1)
        word_totals = np.bincount(word_ids, responsibilities)
        responsibilities *= word_weights[word_ids] / word_totals[word_ids]
        counts = prior_counts + np.bincount(
            analysis_choices.ravel(), responsibilities.repeat(_CHOICES_PER_ANALYSIS), len(counts)
        )
    return {"choices": encode_table(dictionary_counts), "weights": probabilities.astype(np.float32)}


def _count_dictionary_choices(lemmas: Sequence[Lemma]) -> dict[DerivationChoice, float]:
    """Count the roots and patterns of `lemmas`, and add a prior count for every affix."""
    counts: Counter[DerivationChoice] = Counter()
    for lemma in lemmas:
        if lemma.root:
            counts["root", lemma.root] += 1
            for stem, stem_type_name in get_lemma_stems(lemma):
                if pattern := extract_pattern(stem, stem_type_name, lemma.root):
                    counts[pattern] += 1
    affix_counts = {}
    for stem_type in STEM_TYPES:
        for side, affixes in (("prefix", stem_type.prefixes), ("suffix", stem_type.suffixes)):
            for affix in affixes:
                count = _CONFIG.empty_affix_count * _CONFIG.affix_length_decay ** len(affix)
                affix_counts[f"{stem_type.name} {side}", affix] = count
    return dict(sorted({**counts, **affix_counts}.items()))
