"""An adjective of the wrong gender: `السيارة الجديد`, `بيت كبيرة`, `البنت جميل`.

After a construct, the adjective may belong to any of its nouns: `مدير المدرسة الجديد` is correct.
"""

from collections.abc import Iterator

import regex

from ishara.engine.errors import Message
from ishara.engine.grammar.arabic.demonstrative_gender import DEMONSTRATIVES
from ishara.engine.grammar.arabic.gender import (
    ARTICLE,
    Gender,
    get_adjective_forms,
    get_noun_gender,
    is_indefinite_noun,
)
from ishara.engine.grammar.arabic.words import PREPOSITIONS, add_conjunctions, replace_word
from ishara.engine.grammar.config import CONFIG, GAINS
from ishara.engine.grammar.sentence import Proposal, Sentence

_REASON = Message("The adjective does not agree in gender with its noun.")
_DEFINITE_NOUN = regex.compile(
    "(?P<conjunction>[وف])?(?:ال|(?P<preposition>بال|كال|لل))(?P<noun>..+)"
)
_PROCLITIC = regex.compile("[وف]?[بلك]?")
_BEFORE_SUBJECT = add_conjunctions("إن هذا هذه ذلك تلك")
_BEFORE_NOUN = PREPOSITIONS | add_conjunctions("هذا هذه هو هي أنا أنت إنه إنها") | {""}
_TIME_ADVERBS = frozenset(["اليوم", "الآن", "الليلة"])
_MAX_CONSTRUCT_LENGTH = 4  # nouns


def find_adjective_mistakes(sentence: Sentence) -> Iterator[Proposal]:
    statistics = sentence.statistics
    for index in range(1, len(sentence.keys)):
        key = sentence.keys[index]
        article = ARTICLE if key.startswith(ARTICLE) else ""
        is_accusative = not article and key.endswith("ا")
        adjective = key.removeprefix(article).removesuffix("ا" * is_accusative)
        if not (forms := get_adjective_forms(statistics, adjective)):
            continue
        gender = _get_head_gender(sentence, index)
        if gender is None or (expected := forms[gender.value]) == adjective:
            continue
        if _may_be_noun(sentence, index) or _may_modify_earlier_noun(
            sentence, index - 1, Gender(1 - gender.value)
        ):
            continue
        if gender is Gender.MASCULINE and not article and sentence.keys[index - 1].endswith("ا"):
            expected += "" if expected.startswith(("أ", "آ")) else "ا"  # `أحمر` takes no tanwin
        if is_accusative:  # it may describe the action: `قاد السيارة مسرعا`
            min_gain = GAINS.ambiguous_pattern
        else:
            is_reliable = _is_subject(sentence, index - 1)
            min_gain = GAINS.reliable_pattern if is_reliable else GAINS.probable_pattern
        fix = replace_word(sentence, index, article + expected)
        yield Proposal(index, (fix,), _REASON, min_gain=min_gain)


def _get_head_gender(sentence: Sentence, index: int) -> Gender | None:
    """Return the gender of the word before the adjective at `index`, if it can be its noun."""
    statistics, noun = sentence.statistics, sentence.get_word(index - 1)
    is_definite = sentence.keys[index].startswith(ARTICLE)
    starts_phrase = sentence.get_key(index - 2) in _BEFORE_NOUN
    if match := _DEFINITE_NOUN.fullmatch(noun):
        if not _is_subject(sentence, index - 1) and (not is_definite or match["conjunction"]):
            return None
        noun, starts_phrase = match["noun"], starts_phrase or bool(match["preposition"])
    elif (
        is_definite
        or noun.endswith("ي")
        or not (noun.endswith("ة") or is_indefinite_noun(statistics, noun))
    ):
        return None
    else:
        noun = noun.removesuffix("ا")
    is_adjective = not starts_phrase and get_adjective_forms(statistics, noun)
    return None if is_adjective else get_noun_gender(statistics, noun)


def _is_subject(sentence: Sentence, index: int) -> bool:
    """Match a definite noun that opens the sentence."""
    match = _DEFINITE_NOUN.fullmatch(sentence.keys[index])
    return bool(
        match and not match["preposition"] and _BEFORE_SUBJECT.issuperset(sentence.keys[:index])
    )


def _may_be_noun(sentence: Sentence, index: int) -> bool:
    """Match the head of a construct, `كبير المفاوضين`, and a noun with "my", `نفسي`."""
    key, next_word = sentence.keys[index], sentence.get_word(index + 1)
    if key.startswith(ARTICLE):
        return False
    get_frequency = sentence.statistics.get_frequency
    if key.endswith("ي") and get_frequency(
        key[:-1] + "ه"
    ) > CONFIG.min_possessive_ratio * get_frequency(key):
        return True
    return next_word.startswith(ARTICLE) and next_word not in _TIME_ADVERBS


def _remove_proclitics(key: str) -> list[str]:
    """Return each reading of `key`: the `ب` of `بيت` is not a preposition."""
    return [key[length:] for length in range(3) if _PROCLITIC.fullmatch(key[:length])]


def _may_modify_earlier_noun(sentence: Sentence, noun_index: int, gender: Gender) -> bool:
    """Return whether the noun ends a construct in which another noun may have `gender`."""
    statistics = sentence.statistics
    match = _DEFINITE_NOUN.fullmatch(sentence.keys[noun_index])
    if match and match["preposition"]:
        return False
    for index in range(noun_index - 1, noun_index - _MAX_CONSTRUCT_LENGTH, -1):
        key = sentence.get_word(index)
        if key in DEMONSTRATIVES:
            continue
        if not key or key in PREPOSITIONS or _DEFINITE_NOUN.fullmatch(key):
            return False
        nouns = [
            noun
            for noun in _remove_proclitics(key)
            if is_indefinite_noun(statistics, noun, CONFIG.min_construct_definite_ratio)
        ]
        if not nouns:
            return False
        if any(get_noun_gender(statistics, noun) in (gender, None) for noun in nouns):
            return True
    return True
