"""English repeats few words: intensifiers, interjections, and two across a phrase boundary."""

from functools import partial

import regex

from ishara.engine.grammar.common import repeated_word
from ishara.engine.grammar.config import CONFIG
from ishara.engine.grammar.sentence import Sentence
from ishara.engine.languages.base import combine_affixes

_NEVER_REPEATED = combine_affixes("a an and are been from i of or the their they were with")
_REPEATABLE = combine_affixes(
    "big blah bye do far great ha had hear her long many much never no now oh really so there "
    "too very way well yes"
)
_PHRASAL_VERB = regex.compile(
    "(?:br|c[ao]m|carr|check|dr[oa]p|fill|g[aeiou][tv]|go|hand|h[eo]ld|join|let|log|mov|put|sen[dt]|sign|switch"
    "|tak|took|turn|went|work)[a-z]{0,4}|it|them|him"
)
_SUBJECT_OPENERS = combine_affixes("a he i it my our she the there they this we you")
_CLEFT_WORDS = combine_affixes("all how there what whatever where who")
_MIN_WORD_LENGTH = 2


def _may_be_repeated(sentence: Sentence, index: int) -> bool:
    key, previous_key = sentence.keys[index], sentence.get_word(index - 1)
    statistics = sentence.statistics
    next_key = sentence.get_word(index + 2)
    if key == "that":  # `I know that that is true`
        return next_key not in _SUBJECT_OPENERS
    if key in _REPEATABLE or len(key) < _MIN_WORD_LENGTH or key not in statistics:
        return True
    if key in ("is", "was"):  # `What it is is a mistake`
        return not _CLEFT_WORDS.isdisjoint(sentence.keys[:index])
    if key in ("it", "this", "you"):  # `I told you you were right`
        return bool(previous_key and next_key)
    if key in ("in", "on"):  # `Log in in the morning`
        return bool(_PHRASAL_VERB.fullmatch(previous_key))
    is_frequent = statistics.get_frequency(key) > 10 * CONFIG.frequent_word_frequency
    return not is_frequent and repeated_word.is_repetition_attested(sentence, index)


find_repeated_words = partial(
    repeated_word.find_repeated_words,
    may_be_repeated=_may_be_repeated,
    unrepeatable_keys=_NEVER_REPEATED,
)
