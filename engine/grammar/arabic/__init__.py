"""The Arabic rules, in order of priority.

They take gender and word class from the pack's n-gram, so they load no morphology model.
"""

from ishara.engine.grammar.arabic.adjective_gender import find_adjective_mistakes
from ishara.engine.grammar.arabic.demonstrative_gender import find_demonstrative_mistakes
from ishara.engine.grammar.arabic.five_verbs import find_nun_mistakes
from ishara.engine.grammar.arabic.jussive import find_jussive_mistakes
from ishara.engine.grammar.arabic.punctuation import find_latin_punctuation
from ishara.engine.grammar.arabic.repeated_word import find_repeated_words
from ishara.engine.grammar.arabic.sound_plural import find_nominative_plurals
from ishara.engine.grammar.common.missing_space import find_missing_spaces

RULES = (
    find_repeated_words,
    find_latin_punctuation,
    find_missing_spaces,
    find_nun_mistakes,
    find_jussive_mistakes,
    find_nominative_plurals,
    find_demonstrative_mistakes,
    find_adjective_mistakes,
)
