"""`could of` for `could have`. `could of course` and `the might of Rome` are correct."""

from collections.abc import Iterator

from ishara.engine.errors import Message
from ishara.engine.grammar.config import GAINS
from ishara.engine.grammar.sentence import Proposal, Sentence
from ishara.engine.languages.base import combine_affixes
from ishara.engine.languages.english.past_tense import is_past_form

_REASON = Message("After “could”, “should” and the like, write “have”, not “of”.")
_VERBS = combine_affixes("could should would", "n't nt") - {"n't", "nt"} | {"mustn't", "mightn't"}
_VERBS_OR_NOUNS = combine_affixes("may might must will")
_ADVERBS = combine_affixes("never not")
_IDIOM_WORDS = combine_affixes("course itself late necessity old")
_FREE_RELATIVES = combine_affixes("all as best what whatever")
_NOUN_PHRASE_OPENERS = combine_affixes(
    "a an her him his it its my our that the their them these this those us you your"
)


def find_modal_of(sentence: Sentence) -> Iterator[Proposal]:
    for index, key in enumerate(sentence.keys):
        if key != "of" or sentence.get_key(index + 1) in _IDIOM_WORDS:
            continue
        start = index - 1 - (sentence.get_key(index - 1) in _ADVERBS)
        modal = sentence.get_key(start)
        if modal not in _VERBS and modal not in _VERBS_OR_NOUNS:
            continue
        next_key = sentence.get_word(index + 1)
        if next_key in _NOUN_PHRASE_OPENERS and sentence.get_key(start - 2) in _FREE_RELATIVES:
            continue  # `He ate what he could of the cake`
        token_count = index + 1 - start
        typed = sentence.get_text(start, token_count)
        fix = typed.removesuffix(sentence.get_text(index)) + sentence.format_word(index, "have")
        follows_have = sentence.statistics.get_association("have", next_key) > 1
        is_participle = is_past_form(next_key) or next_key.endswith(("en", "ne", "wn"))
        is_certain = modal in _VERBS and follows_have and is_participle
        min_gain = None if modal in _VERBS else GAINS.ambiguous_pattern
        yield Proposal(start, (fix,), _REASON, token_count, min_gain, is_certain)
