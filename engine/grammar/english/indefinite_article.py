"""`a` or `an`, by the next word's first sound: `an egg`, `an hour`, `a unit`, `an FBI agent`."""

from collections.abc import Iterator

import regex

from ishara.engine.errors import Message
from ishara.engine.grammar.config import CONFIG, GAINS
from ishara.engine.grammar.sentence import Proposal, Sentence
from ishara.engine.languages.base import combine_affixes

_REASONS = {
    "an": Message("Use “an” before a vowel sound."),
    "a": Message("Use “a” before a consonant sound."),
}
_VOWEL_SOUND = regex.compile(
    r"(?!e[uw]|once|one(?!r)|oui|u(?:[bfkrstv][aeiou]|ga|kr|nan[i]|ni(?![mn]|de)|nimo))[aeiouéè]"
    r"|h(?:eir|onest|ono|ors$|our)|x(?![aeiouy])|yt"
    r"|8|1[18](?:\d\d)?(?:,\d{3})*(?!\d|,\d)"
)
_VOWEL_SOUND_LETTER = regex.compile("[AEFHILMNORSX]")
_EITHER_SOUND = regex.compile(
    "h(?:abitual|erb|eroic|istori|omage|orr[ei]|otel|ypothes)|1[18]\\d\\d$"
)
_ACRONYM = regex.compile(r"\p{Lu}(?:\p{Lu}+s?|\p{Lu}\w+)?|[b-df-hj-np-tv-xz]+|\p{Ll}\p{Lu}+")
# After one of these, or before a function word, `a` is a label: `plan a is`, `a or b`.
_LABELED_NOUNS = combine_affixes("column let letter the variable vitamin")
_FUNCTION_WORDS = combine_affixes(
    "a am an and are as at but by equals for from had has he i if in into is it its of on or our "
    "she that the then they this to us was we were when which who with you"
)


def find_wrong_articles(sentence: Sentence) -> Iterator[Proposal]:
    for index, key in enumerate(sentence.keys[:-1]):
        if key not in ("a", "an") or not _is_article(sentence, index):
            continue
        next_index = index + 1 + (sentence.keys[index + 1] in ('<">+', "<'>+"))
        if next_index == len(sentence.keys) or sentence.is_attached(index + 1):
            continue
        token = sentence.tokens[next_index]
        is_function_word = token.key in _FUNCTION_WORDS and not sentence.is_hyphenated(next_index)
        if not (token.is_word or token.text[0].isdigit()) or is_function_word:
            continue
        word = token.text.partition("'")[0].partition("’")[0]
        is_shouted = sentence.get_text(0, len(sentence.keys)).isupper()
        is_acronym = bool(_ACRONYM.fullmatch(word)) and not is_shouted
        expected = _select_article(word, is_acronym=is_acronym)
        if expected in (key, None) or (key == "an" and _is_truncated_and(sentence, index)):
            continue
        is_known = token.key in sentence.statistics
        # An acronym may be read as a word, `a NASA probe`, so only the corpus can confirm its fix.
        if is_acronym and not sentence.statistics.get_bigram_frequency(expected, token.key):
            continue
        min_gain = GAINS.probable_pattern if is_acronym else GAINS.reliable_pattern
        yield Proposal(
            index,
            (sentence.format_word(index, expected),),
            _REASONS[expected],
            min_gain=min_gain if token.is_word and is_known else None,
            is_certain=key == "a" and not is_acronym and _is_certain(sentence, next_index),
        )


def _is_certain(sentence: Sentence, index: int) -> bool:
    """The word at `index` must be usual after `an`. `a` may be `are`, or extra: `by a another`."""
    token = sentence.tokens[index]
    association = sentence.statistics.get_association("an", token.key)
    may_be_verb = token.key == "all" or sentence.get_key(index - 2) in ("they", "we", "you")
    return token.text.islower() and association > CONFIG.min_certain_association and not may_be_verb


def _is_article(sentence: Sentence, index: int) -> bool:
    previous_key = sentence.get_key(index - 1)
    if previous_key in _LABELED_NOUNS or previous_key in ("<->+", "</>+", "<&>+", "<.>+"):
        return False
    if sentence.tokens[index].text.islower():
        return not (sentence.is_attached(index) and sentence.get_text(index - 1).isdigit())
    is_first = not any(token.text[0].isalnum() for token in sentence.tokens[:index])
    return is_first or (
        sentence.get_text(0, len(sentence.keys)).isupper() and len(sentence.keys) > 3
    )


def _select_article(word: str, *, is_acronym: bool) -> str | None:
    """Return None if speakers differ: `a historic`, `an historic`."""
    if is_acronym:
        return "an" if _VOWEL_SOUND_LETTER.match(word.upper()) else "a"
    if _EITHER_SOUND.match(word.lower()):
        return None
    return "an" if _VOWEL_SOUND.match(word.lower()) else "a"


def _is_truncated_and(sentence: Sentence, index: int) -> bool:
    """`bread an butter` is left to the spell checker."""
    previous_key, next_key = sentence.get_key(index - 1), sentence.keys[index + 1]
    get_probability = sentence.statistics.get_probability
    and_score, a_score = (
        get_probability(previous_key, key) * get_probability(key, next_key) for key in ("and", "a")
    )
    return bool(previous_key) and and_score > a_score
