"""Repair the text extracted from a PDF, or reject it with the cause.

Two defects are repaired: kashidas in justified Arabic, and Bengali in visual order (`িবেকেল` for
`বিকেলে`). A font's conjuncts often have no Unicode mapping at all, and no rule can restore them.
Such text is rejected, because training would learn non-words from it.
"""

import unicodedata
from pathlib import Path

import regex

from ishara.engine.documents.structure import REPLACEMENT_CHARACTER
from ishara.engine.errors import IsharaError

_KASHIDA = regex.compile(r"(?<=[ء-ؿف-ْ])ـ+(?=[ء-ؿف-ي])")
# The prefix ال and the word-final letters ة and ى show the direction in which words are stored.
_LOGICAL_ARABIC = regex.compile(r"\bال\w\w|\w\w[ةى]\b")
_REVERSED_ARABIC = regex.compile(r"\w\wلا\b|\b[ةى]\w\w")

_CONSONANT = r"[ক-হ\u09dc-\u09df]\u09bc?"
_CLUSTER = rf"{_CONSONANT}(?:্{_CONSONANT})*"
_WORD_INITIAL_VOWEL_SIGN = regex.compile(r"(?<![\p{L}\p{M}])[িেৈ]")
_VISUAL_ORDER_REPH = regex.compile(rf"({_CLUSTER}[া-ৄৗ]?)র্")
_VISUAL_ORDER_VOWEL_SIGN = regex.compile(rf"([িেৈ])({_CLUSTER})")

_TOKEN = regex.compile(r"[^ \t\n]+")
_BENGALI = regex.compile(r"[\p{Bengali}--\d]", regex.V1)
_UNMAPPED = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\p{Co}\p{Cn}\ufffd]"
_UNMAPPED_GLYPH = regex.compile(
    rf"{_UNMAPPED}(?:\w|{_UNMAPPED})|\w{_UNMAPPED}|\p{{Arabic}}[À-ɏ]|[À-ɏ]\p{{Arabic}}"
)
_ILL_FORMED_BENGALI = regex.compile(
    rf"(?<!{_CONSONANT}|\u200c|\u200d)[া-ৌ]"  # a vowel sign without a base consonant
    r"|(?<![\p{L}\p{M}\u200c\u200d])[ঁ-ঃ্]|্্"
    r"|[অ-্][!-&*+<=>@-Z^-z|~¡-ɏ]+[অ-্]|[অ-্][¡-ª¬®-º¼-ɏ]|[¡-ª¬®-º¼-ɏ][অ-্]"
)
_MAX_BENGALI_ERROR_FRACTION = 0.03  # of the Bengali words; typos and symbols explain this many
_MAX_DROPPED_FRACTION = 0.1  # of all words; the rest of the document is still usable


def repair_text(text: str, path: Path) -> str:
    """Return `text` in logical order, with U+FFFD for each irreparable word.

    Raise `IsharaError` if there are too many such words, or if the Arabic is reversed.
    """
    text = _KASHIDA.sub("", text)
    if len(_REVERSED_ARABIC.findall(text)) > 2 * len(_LOGICAL_ARABIC.findall(text)) + 2:
        raise IsharaError("The Arabic in {file} is stored backwards.", file=path)
    bengali_word_count = sum(1 for word in _TOKEN.findall(text) if _BENGALI.search(word))
    max_error_count = _MAX_BENGALI_ERROR_FRACTION * bengali_word_count
    if len(_WORD_INITIAL_VOWEL_SIGN.findall(text)) > max_error_count:
        text = _VISUAL_ORDER_VOWEL_SIGN.sub(r"\2\1", _VISUAL_ORDER_REPH.sub(r"র্\1", text))
    text = unicodedata.normalize("NFC", text)

    words = _TOKEN.findall(text)
    max_dropped_count = _MAX_DROPPED_FRACTION * len(words)
    corrupt_words = set(filter(_is_corrupt, set(words)))
    corrupt_occurrences = [word for word in words if word in corrupt_words]
    if sum(1 for word in corrupt_occurrences if _BENGALI.search(word)) > max_error_count:
        if bengali_word_count > max_dropped_count:
            raise IsharaError(
                "The Bengali text extracted from {file} is garbled. Use the source document.",
                file=path,
            )
        corrupt_words.update(filter(_BENGALI.search, words))
    elif len(corrupt_occurrences) > max_dropped_count:
        raise IsharaError(
            "The fonts in {file} have no Unicode mapping. Use the source document.", file=path
        )
    return _TOKEN.sub(
        lambda match: REPLACEMENT_CHARACTER if match[0] in corrupt_words else match[0], text
    )


def _is_corrupt(word: str) -> bool:
    return bool(_UNMAPPED_GLYPH.search(word) or _ILL_FORMED_BENGALI.search(word))
