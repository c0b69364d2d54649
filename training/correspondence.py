"""Estimate the n-gram of letters and messages that `ishara.engine.models.correspondence` reads."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from ishara.engine.errors import IsharaError
from ishara.engine.lexicon.lexicon import Lexicon
from ishara.engine.lexicon.tokenizer import PARAGRAPH_TOKEN, UNKNOWN_TOKEN, is_word
from ishara.engine.lexicon.vocabulary import UNKNOWN_ID
from ishara.engine.models.correspondence import RESERVED_TOKENS, SENTENCE_TOKEN, mark_sentences
from ishara.engine.storage.tensors import Arrays, encode_strings
from ishara.training.data.corpus import read_corpus
from ishara.training.ngram.kneser_ney import estimate_kneser_ney

type _Document = list[str]

_ORDER = 5  # one more than the pack's n-gram, because a sentence token takes a position
# These three keep the file to a few megabytes, and its loading to a few milliseconds.
_MAX_NGRAM_COUNT = 300_000
_MAX_WORD_COUNT = 30_000
_MAX_CAPITALIZED_COUNT = 10_000
_MAX_SIGNATURE_LENGTH = 2  # words


def estimate_correspondence_model(
    files: Sequence[Path], lexicon: Lexicon, min_documents: int
) -> Arrays:
    """Return the model's tensors. A word in fewer than `min_documents` letters is `<unknown>`."""
    letters = _read_letters(files, lexicon)
    documents = [[_get_key(form, lexicon) for form in letter] for letter in letters]
    frequencies = Counter(key for keys in documents for key in dict.fromkeys(keys) if is_word(key))
    top_words = frequencies.most_common(_MAX_WORD_COUNT)
    words = sorted(key for key, count in top_words if count >= min_documents)
    if not words:
        raise IsharaError("The correspondence files have too few words in the pack's script.")
    ids = {key: word_id for word_id, key in enumerate([*RESERVED_TOKENS, *words])}
    arrays = estimate_kneser_ney(
        np.array([ids.get(key, UNKNOWN_ID) for key in chain(*documents)], np.int32),
        np.cumsum([0, *map(len, documents[:-1])], dtype=np.int64),
        len(ids),
        order=_ORDER,
        max_ngram_count=_MAX_NGRAM_COUNT,
        min_documents=min_documents,
        sentence_start_id=ids[SENTENCE_TOKEN],
    )
    trigrams = _find_capitalized_trigrams(letters, documents, min_documents)
    return {**arrays, "words": encode_strings(ids), "capitalized": encode_strings(trigrams)}


def _read_letters(files: Sequence[Path], lexicon: Lexicon) -> list[_Document]:
    """Return the tokens of each document, with words in their surface forms."""
    corpus = read_corpus(files, lexicon.language)
    documents = np.split(corpus.token_ids, corpus.document_starts)[1:]
    letters = ([corpus.types[type_id] for type_id in ids.tolist()] for ids in documents)
    return [list(mark_sentences(_mask_signature(letter))) for letter in letters]


def _mask_signature(letter: _Document) -> _Document:
    """Mask a last line of one or two words without punctuation, which is the sender's name."""
    for length in range(1, min(_MAX_SIGNATURE_LENGTH + 1, len(letter))):
        if letter[-length - 1] == PARAGRAPH_TOKEN and all(map(is_word, letter[-length:])):
            return [*letter[:-length], UNKNOWN_TOKEN]
    return letter


def _get_key(form: str, lexicon: Lexicon) -> str:
    key = lexicon.language.normalize_word(form) if is_word(form) else form
    return lexicon.vocabulary.corrections.get(key, key)


def _find_capitalized_trigrams(
    letters: list[_Document], documents: list[_Document], min_documents: int
) -> list[str]:
    """Return the trigrams whose last word is usually capitalized inside a sentence."""
    counts: dict[bool, Counter[str]] = {False: Counter(), True: Counter()}
    for forms, keys in zip(letters, documents, strict=True):
        is_capitalized = {
            " ".join(keys[index - 2 : index + 1]): forms[index][0].isupper()
            for index in range(2, len(keys))
            if keys[index - 1] != SENTENCE_TOKEN
        }
        for trigram, is_uppercase in is_capitalized.items():
            counts[is_uppercase][trigram] += 1
    return sorted(
        trigram
        for trigram, count in counts[True].most_common(_MAX_CAPITALIZED_COUNT)
        if count >= min_documents and count > counts[False][trigram]
    )
