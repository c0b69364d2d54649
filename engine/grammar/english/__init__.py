"""The English rules, in order of priority."""

from ishara.engine.grammar.common.missing_space import find_missing_spaces
from ishara.engine.grammar.english.agreement import find_agreement_mistakes
from ishara.engine.grammar.english.indefinite_article import find_wrong_articles
from ishara.engine.grammar.english.lowercase_i import find_lowercase_pronouns
from ishara.engine.grammar.english.modal_of import find_modal_of
from ishara.engine.grammar.english.possessives import find_confused_possessives
from ishara.engine.grammar.english.proper_nouns import find_lowercase_names
from ishara.engine.grammar.english.repeated_word import find_repeated_words
from ishara.engine.grammar.english.sentence_start import find_lowercase_starts

RULES = (
    find_repeated_words,
    find_missing_spaces,
    find_wrong_articles,
    find_modal_of,
    find_confused_possessives,
    find_agreement_mistakes,
    find_lowercase_pronouns,
    find_lowercase_names,
    find_lowercase_starts,
)
