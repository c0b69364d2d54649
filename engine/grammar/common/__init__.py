"""The rules for any language."""

from ishara.engine.grammar.common.missing_space import find_missing_spaces
from ishara.engine.grammar.common.repeated_word import find_repeated_words

RULES = (find_repeated_words, find_missing_spaces)
