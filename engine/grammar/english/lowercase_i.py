"""The pronoun `I` in lowercase. The letter, the numeral and the variable `i` are left alone."""

from collections.abc import Iterator

from ishara.engine.errors import Message
from ishara.engine.grammar.sentence import Proposal, Sentence
from ishara.engine.languages.base import combine_affixes

_REASON = Message("The word “I” is always a capital letter.")
_CONTRACTIONS = combine_affixes("i'd i'll i'm i've")
_BEFORE_SYMBOL = combine_affixes(
    "an column dotted each element every index int item letter let lowercase node of page part row "
    "section step the variable"
)
_AFTER_SYMBOL = combine_affixes("be denotes e equals ii in is j th")
_PROSE_PUNCTUATION = frozenset(["", "<,>", "<.>", "<?>", "<!>", "<…>", "<:>", "<;>", "<—>"])
_OPENING_PUNCTUATION = frozenset(['<">+', '<">', "<'>+", "<(>+", "<->", "<*>", "<—>+", "<)>"])


def find_lowercase_pronouns(sentence: Sentence) -> Iterator[Proposal]:
    for index, token in enumerate(sentence.tokens):
        if token.text[:2] not in ("i", "i'", "i’"):
            continue
        if token.key in _CONTRACTIONS or (token.key == "i" and _is_pronoun(sentence, index)):
            is_usual = token.key != "i" or _is_usual_subject(sentence, index)
            is_certain = is_usual and not sentence.may_be_verse(index)
            yield Proposal(index, ("I" + token.text[1:],), _REASON, is_certain=is_certain)


def _is_usual_subject(sentence: Sentence, index: int) -> bool:
    """Exclude what may be a variable: `print i.`, `for i `, `i reaches`."""
    next_key = sentence.get_key(index + 1)
    is_before_verb = bool(sentence.get_word(index + 1)) and (
        sentence.statistics.get_association("i", next_key) > 1
    )
    return (is_before_verb or not next_key) and sentence.get_key(index - 1) != "for"


def _is_pronoun(sentence: Sentence, index: int) -> bool:
    previous_key, next_key = sentence.get_key(index - 1), sentence.get_key(index + 1)
    if previous_key in _BEFORE_SYMBOL or next_key in _AFTER_SYMBOL:
        return False
    if sentence.get_word(index + 1):
        return (
            bool(sentence.get_word(index - 1))
            or previous_key in _PROSE_PUNCTUATION | _OPENING_PUNCTUATION
            or not sentence.is_attached(index)
        )
    end = sentence.tokens[index].end
    is_before_next_word = sentence.text[end : end + 2] == " "  # while typing
    return is_before_next_word or (
        bool(sentence.get_word(index - 1)) and next_key in _PROSE_PUNCTUATION
    )
