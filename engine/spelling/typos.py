"""Detect the typos that must not be suggested or learned.

These checks run on every keystroke, so they do not use the edit-distance index. They generate
single edits and look each one up: `imprtant` is a typo because `important` is a common word.
"""

from functools import lru_cache

from ishara.engine.spelling.candidates import CorrectionGenerator
from ishara.engine.spelling.config import TypoConfig


class TypoModel:
    def __init__(self, generator: CorrectionGenerator, config: TypoConfig) -> None:
        self._generator = generator
        self._config = config
        self._vocabulary = generator.lexicon.vocabulary
        self._priors = generator.priors
        self._edit_alphabet = self._priors.alphabet[: config.edit_alphabet_size]
        self.is_oov_typo = lru_cache(maxsize=1 << 12)(self._is_oov_typo)

    def is_common_misspelling(self, key: str) -> bool:
        """Return whether `key` is a known misspelling, or a confusion rule explains it better."""
        if self._priors.is_known_misspelling(key):
            return True
        if key in self._vocabulary.ids:
            return False
        return self._has_likelier_spelling(key, set(self._generator.invert_confusion_rules(key)))

    def _generate_edits(self, typed: str) -> set[str]:
        """Return each deletion, transposition, insertion and substitution in `typed`."""
        edits: set[str] = set()
        for offset in range(len(typed)):
            head, rest, tail = typed[:offset], typed[offset:], typed[offset + 1 :]
            edits.update((head + tail, head + tail[:1] + typed[offset] + tail[1:]))
            edits.update([head + letter + rest for letter in self._edit_alphabet])
            edits.update([head + letter + tail for letter in self._edit_alphabet])
        return edits - {typed}

    def _is_oov_typo(self, key: str) -> bool:
        if self._priors.is_known_misspelling(key):
            return True
        if len(key) < self._config.min_typo_length or self._priors.is_valid_form(key):
            return False
        spellings = self._generate_edits(key)
        spellings.update(self._generator.invert_confusion_rules(key))
        return self._has_likelier_spelling(key, spellings)

    def _has_likelier_spelling(self, key: str, spellings: set[str]) -> bool:
        """Return whether a common word in `spellings` outscores `key` by `typo_margin`."""
        generator, ids = self._generator, self._vocabulary.ids
        scores = [
            generator.create_fix(word, generator.get_error_cost(word, key)).score
            for word in spellings & ids.keys()
            if ids[word] < self._vocabulary.common_word_count
            and not generator.are_variants(word, key)
        ]
        if not scores:
            return False
        best_score = max(scores) - self._config.typo_margin
        # Try the morph model's prior first: the full prior also needs the slower letter n-gram.
        if best_score < generator.lexicon.encode_words([key]).log_priors.item():
            return False
        prior = self._priors.get_prior(key)
        return best_score > prior.log_prior + max(prior.margin, 0.0)
