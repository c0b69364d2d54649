"""Decide whether a generated out-of-vocabulary (OOV) word is likely enough to exist.

The morph model and the derivations propose any frequent affix on any stem, and most results are not
words. So each needs one of four kinds of evidence:

    باستدراجها     the pack's Bloom filter of dictionary forms has it, and the grammar agrees
    ومدرستهن       its siblings `ومدرستها` and `ومدرستهم` exist
    Okonkwo's      it is the genitive of a name in the document, or the reverse
    ঘুড়িভিত্তিক     the user has typed a noun and the start of a productive suffix

Start reading at `OovValidator.is_valid`. `tests/benchmarks/oov_words.py` measures the precision.
"""

from collections.abc import Callable

from ishara.engine.lexicon.vocabulary import RARE_STEM_ID
from ishara.engine.spelling.candidates import CorrectionGenerator
from ishara.engine.spelling.word_priors import is_name

_MIN_BASE_LENGTH = 2
_MIN_TYPED_SUFFIX_LENGTH = 3  # code points; `বি` begins too many words to predict `বিহীন`


class OovValidator:
    def __init__(self, generator: CorrectionGenerator) -> None:
        self._lexicon = generator.lexicon
        self._language = generator.lexicon.language
        self._vocabulary = generator.lexicon.vocabulary
        self._priors = generator.priors
        self._confusions = generator.confusions
        self._dictionary = generator.priors.dictionary_forms
        self._has_dictionary = generator.has_dictionary

    def is_valid(self, key: str, prefix: str, is_document_name: Callable[[str], bool]) -> bool:
        """`prefix` is the typed start of `key`. A pack without a dictionary accepts any word."""
        return (
            not self._has_dictionary
            or self._is_dictionary_form(key)
            or self._completes_paradigm(key)
            or self._is_name_form(key, is_document_name)
            or self._is_typed_derivation(key, prefix)
        )

    def _is_dictionary_form(self, key: str) -> bool:
        if key not in self._dictionary:
            return key[0] in self._confusions.conjunctions and self._priors.is_valid_form(key)
        if self._language.is_verb_form(key):
            return True
        # The filter has dictionary words with any ending, whatever their part of speech. Of those
        # forms, only the genitive of a noun is reliably in use.
        if bases := list(filter(self._is_known, self._strip_endings(key))):
            return any(self._is_genitive_of(key, base) and self._is_noun(base) for base in bases)
        # Most of its false positives have no known stem.
        return bool(self._lexicon.encode_words([key]).morph_ids.item(1) != RARE_STEM_ID)

    def _completes_paradigm(self, key: str) -> bool:
        siblings = self._language.get_sibling_forms(key)
        return bool(siblings) and all(map(self._is_known, siblings))

    def _is_name_form(self, key: str, is_document_name: Callable[[str], bool]) -> bool:
        genitive = key + self._language.get_genitive_suffix(key)
        # A suffix of one letter may be the last letter of the name, and `ের` the end of `দের`.
        if len(genitive) > len(key) + 1 and is_document_name(genitive):
            return self._strip_endings(genitive)[:1] == [key]
        return any(
            self._is_genitive_of(key, base)
            and is_document_name(base)
            and not self._is_genitive(base)
            for base in self._strip_endings(key)
        )

    def _is_typed_derivation(self, key: str, prefix: str) -> bool:
        return any(
            key[index:] in self._language.derivational_suffixes and self._is_noun(key[:index])
            for index in range(_MIN_BASE_LENGTH, len(prefix) - _MIN_TYPED_SUFFIX_LENGTH + 1)
        )

    def _strip_endings(self, key: str) -> list[str]:
        return self._confusions.strip_regular_endings(key, _MIN_BASE_LENGTH)

    def _is_known(self, key: str) -> bool:
        return key in self._vocabulary.ids or key in self._dictionary

    def _is_genitive(self, key: str) -> bool:
        bases = filter(self._is_known, self._strip_endings(key))
        return any(self._is_genitive_of(key, base) for base in bases)

    def _is_genitive_of(self, key: str, base: str) -> bool:
        return key[len(base) :] == self._language.get_genitive_suffix(base)

    def _is_noun(self, key: str) -> bool:
        """Return whether the training text has `key` as a name or with a noun suffix."""
        ids = self._vocabulary.ids
        return key in ids and (
            is_name(self._vocabulary, ids[key])
            or any(key + suffix in ids for suffix in self._language.get_noun_suffixes(key))
        )
