"""Read vocalized Arabic text as labeled tokens, and add the diacritics that it leaves implicit."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ishara.engine.languages.arabic.diacritics import (
    DIACRITIC_CLASSES,
    UNKNOWN_CLASS,
    DiacritizedWord,
)
from ishara.engine.languages.arabic.letters import araby
from ishara.engine.languages.arabic.orthography import Arabic
from ishara.engine.lexicon.tokenizer import SPECIAL_TOKENS, START_TOKEN, is_word
from ishara.engine.morphology.diacritizer import parse_token
from ishara.training.data.corpus import read_corpus

_LONG_VOWEL_LETTERS = "اىآوي"  # when they have no diacritic
_NO_DIACRITIC = 0
_SUKUN, _KASRA, _SHADDA = map(DIACRITIC_CLASSES.index, (araby.SUKUN, araby.KASRA, araby.SHADDA))
_LINE_JOIN_PROBABILITY = 0.7  # of dropping a line break after punctuation; untuned


class _VocalizedArabic(Arabic):
    """Arabic whose surface forms keep their diacritics."""

    def get_surface_form(self, word: str) -> str:
        return word


def read_vocalized_corpus(
    files: Sequence[Path],
) -> tuple[list[DiacritizedWord], list[NDArray[np.intp]]]:
    """Return the distinct vocalized tokens, and for each file an array of indices into them."""
    corpus = read_corpus(files, _VocalizedArabic(Arabic.script))
    type_ids: dict[DiacritizedWord, int] = {}
    words = (add_implied_diacritics(parse_token(text, text)) for text in corpus.types)
    id_map = np.array([type_ids.setdefault(word, len(type_ids)) for word in words])
    token_ids = id_map[corpus.token_ids]

    # Some corpora have one clause per line, but ordinary text continues after a comma.
    is_line_break = token_ids == id_map[SPECIAL_TOKENS.index(START_TOKEN)]
    follows_punctuation = np.roll(corpus.token_ids < len(SPECIAL_TOKENS), 1)
    is_selected = np.random.default_rng(0).random(len(token_ids)) < _LINE_JOIN_PROBABILITY
    is_kept = ~(is_line_break & follows_punctuation & is_selected)
    file_indices = corpus.source_indices.repeat(corpus.document_lengths)
    texts = [token_ids[is_kept & (file_indices == index)] for index in range(len(files))]
    return list(type_ids), texts


def add_implied_diacritics(word: DiacritizedWord) -> DiacritizedWord:
    """Add the diacritics that the spelling implies. Other bare consonants get `UNKNOWN_CLASS`."""
    if not is_word(word.key):
        return word
    classes = bytes(_infer_class(word, index) for index in range(len(word.key)))
    return DiacritizedWord(word.key, classes)


def _infer_class(word: DiacritizedWord, index: int) -> int:
    """Return the diacritic class of the letter at `index`."""
    letter, given_class = word.key[index], word.classes[index]
    # The kasra of `الِاقتصاد` is often typed after the alif, because lam and alif form a ligature.
    for lam_index in (index, index - 1):
        pair = slice(lam_index, lam_index + 2)
        if word.key[pair] == "لا" and word.classes[pair] == bytes([_NO_DIACRITIC, _KASRA]):
            return _KASRA if lam_index == index else _NO_DIACRITIC
    if given_class not in (_NO_DIACRITIC, _SHADDA):
        return given_class

    is_bare, is_initial = given_class == _NO_DIACRITIC, index == 0
    if letter in _LONG_VOWEL_LETTERS and is_bare and not (is_initial and letter in "وي"):
        return _NO_DIACRITIC
    if letter == araby.ALEF_HAMZA_BELOW:
        return _KASRA

    next_letter = word.key[index + 1 : index + 2]
    next_class = word.classes[index + 1] if next_letter else _NO_DIACRITIC
    is_next_bare = next_class == _NO_DIACRITIC
    is_article = letter == araby.LAM and index <= 3 and word.key[index - 1 : index] in ("ا", "ل")
    # An alif in the first syllable may be silent, as in `بالبيت` and `الاقتصاد`.
    precedes_long_a = next_letter in ("ا", "ى") and is_next_bare and not (is_initial or is_article)
    if precedes_long_a or next_letter == araby.TEH_MARBUTA:
        return DIACRITIC_CLASSES.index(araby.FATHA + DIACRITIC_CLASSES[given_class])
    if is_article and is_bare and not is_next_bare and next_letter != "ا":
        is_assimilated = _SHADDA <= next_class < UNKNOWN_CLASS  # before a sun letter
        return _NO_DIACRITIC if is_assimilated else _SUKUN
    return UNKNOWN_CLASS
