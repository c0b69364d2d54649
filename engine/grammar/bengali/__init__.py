"""The Bengali rules, in order of priority."""

from ishara.engine.grammar.bengali.agreement import find_agreement_mistakes
from ishara.engine.grammar.bengali.double_plural import find_double_plurals
from ishara.engine.grammar.bengali.repeated_word import find_repeated_words
from ishara.engine.grammar.common.missing_space import find_missing_spaces

RULES = (
    find_repeated_words,
    find_missing_spaces,
    find_double_plurals,
    find_agreement_mistakes,
)
