"""The function words that several rules share, and the diacritics of a fix."""

import regex

from ishara.engine.grammar.sentence import Sentence
from ishara.engine.languages.arabic.letters import araby
from ishara.engine.languages.arabic.orthography import ARABIC, CONJUNCTIONS

_LETTER_WITH_MARKS = regex.compile(rf"\X(?:{araby.TATWEEL}\p{{M}}*)*")
_SHORT_VOWELS = dict.fromkeys(map(ord, (*araby.HARAKAT, *araby.TANWIN)))


def add_conjunctions(words: str) -> frozenset[str]:
    """Return the space-separated `words`, each alone and after each conjunction."""
    return frozenset(
        conjunction + word for conjunction in ("", *CONJUNCTIONS.split()) for word in words.split()
    )


PREPOSITIONS = add_conjunctions(
    "في من إلى على عن مع لدى عند بين حول نحو ضد تجاه أمام خلف فوق تحت داخل"
)
OBJECT_PRONOUN = "(?:هما|هم|هن|ها|ه|كما|كم|ك|ني|نا)"


def replace_word(sentence: Sentence, index: int, key: str) -> str:
    """Return `key` with the typed diacritics of the letters that precede the change.

    The last of those letters loses its vowel, which the new ending determines, unless the change
    deletes a letter other than ta marbuta: `يَأْتِي` → `يَأْتِ`.
    """
    typed = sentence.tokens[index].text
    clusters = _LETTER_WITH_MARKS.findall(typed)
    kept: list[str] = []
    for cluster, letter in zip(clusters, key, strict=False):
        if ARABIC.normalize_word(cluster) != letter:
            break
        kept.append(cluster)
    is_deletion = len(key) < len(clusters) and not sentence.keys[index].endswith("ة")
    if kept and not is_deletion:
        kept[-1] = kept[-1].translate(_SHORT_VOWELS)
    fix = "".join(kept) + key[len(kept) :]
    has_tanwin = araby.FATHATAN in typed[-2:] and key.endswith("ا")
    return fix + araby.FATHATAN if has_tanwin else fix
