"""Rank the readings of a word with `:` or `,,`: punctuation, or Avro's ঃ and visible hasanta.

`du:kho` is one word, দুঃখ, because the vocabulary has it. `bollo:ami` and `nam:` have a colon. The
corpus often writes that colon as ঃ too, but `WORD` accepts only a visarga that is a letter.
"""

from collections.abc import Callable

import regex

from ishara.engine.languages.bengali.avro_rules import transliterate_strictly
from ishara.engine.text.boundaries import WORD
from ishara.engine.text.visarga import VISARGA

AMBIGUOUS_SIGN = regex.compile("(:`?|,,)")


def rank_colon_readings(
    source_word: str,
    convert_word: Callable[[str, str], str],
    get_prior: Callable[[str], float],
    colon_probability: float,
) -> list[str]:
    """`convert_word` takes the converted start of `source_word`, and its next piece."""
    separate_words = ""
    for piece in filter(None, AMBIGUOUS_SIGN.split(source_word)):
        is_word = piece[0].isalpha()
        separate_words += (
            convert_word(separate_words, piece) if is_word else piece.removesuffix("`")
        )
    strict_word = transliterate_strictly(source_word)
    single_words = [strict_word]
    if ":" in source_word and "`" not in source_word:  # either part may be spelled by sound
        prefix, last_word = strict_word.rpartition(VISARGA)[0], separate_words.rpartition(":")[2]
        single_words += separate_words.replace(":", VISARGA), prefix + VISARGA + last_word
    ends_with_colon = separate_words.endswith(":")
    min_prior = get_prior(separate_words[:-1]) * colon_probability if ends_with_colon else 0.0
    for word in single_words:
        if WORD.fullmatch(word) and get_prior(word) > min_prior:
            return [word, separate_words]
    return [separate_words, strict_word]
