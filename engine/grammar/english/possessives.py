"""Possessives that sound like contractions: `its` and `it's`, `their` and `there`, `your`.

The language models choose among them. The next word can rule a spelling out, since a possessive
needs a noun, and the fix then needs less gain.
"""

from collections.abc import Iterator

from ishara.engine.errors import Message
from ishara.engine.grammar.config import GAINS
from ishara.engine.grammar.sentence import TERMINATOR_KEYS, Proposal, Sentence
from ishara.engine.languages.base import combine_affixes

_ITS = Message("“It’s” means “it is” or “it has”, and “its” means “belonging to it”.")
_THEIR = Message(
    "“They’re” means “they are”, “their” means “belonging to them”, and “there” is a place."
)
_YOUR = Message("“You’re” means “you are”, and “your” means “belonging to you”.")
_WHOSE = Message("“Who’s” means “who is” or “who has”, and “whose” means “belonging to whom”.")
_HOMOPHONES = {
    key: (tuple(other for other in group if other != key), reason)
    for group, reason in (
        (("its", "it's"), _ITS),
        (("their", "there", "they're"), _THEIR),
        (("your", "you're"), _YOUR),
        (("whose", "who's"), _WHOSE),
    )
    for key in group
}
_POSSESSIVES = combine_affixes("its their your")
_NEVER_AFTER_POSSESSIVE = combine_affixes(
    "a an are aren't at been from gonna has he here his i in is isn't it me my not of on our she "
    "so that the there they this to too was wasn't we were with you your"
) | {"<.>", "<?>", "<!>"}
_PREPOSITIONS = combine_affixes("at by for from in into of on to with")


def find_confused_possessives(sentence: Sentence) -> Iterator[Proposal]:
    for index, key in enumerate(sentence.keys[:-1]):
        if key not in _HOMOPHONES or sentence.is_hyphenated(index):
            continue
        alternatives, reason = _HOMOPHONES[key]
        next_key = sentence.keys[index + 1]
        if sentence.keys[index + 1] not in sentence.statistics or _is_alphanumeric(
            sentence, index + 1
        ):
            continue
        if key in _POSSESSIVES:
            is_ruled_out = next_key in _NEVER_AFTER_POSSESSIVE and not sentence.is_hyphenated(
                index + 1
            )
            is_ruled_out |= index == 0 and sentence.get_key(2) in TERMINATOR_KEYS  # `Your welcome.`
        else:
            is_object = "'" in key and sentence.get_key(index - 1) in _PREPOSITIONS
            is_ruled_out = is_object or next_key == "own"
        scores = {word: _score_bigrams(sentence, index, word) for word in (key, *alternatives)}
        likelier = [word for word in alternatives if is_ruled_out or scores[word] > scores[key] / 2]
        if likelier:
            likelier.sort(key=scores.__getitem__, reverse=True)
            fixes = tuple(sentence.format_word(index, word) for word in likelier)
            min_gain = GAINS.probable_pattern if is_ruled_out else GAINS.ambiguous_pattern
            yield Proposal(index, fixes, reason, min_gain=min_gain)


def _is_alphanumeric(sentence: Sentence, index: int) -> bool:
    """Match the `A` of `A4`."""
    return sentence.is_attached(index + 1) and sentence.get_text(index + 1).isdigit()


def _score_bigrams(sentence: Sentence, index: int, key: str) -> float:
    get_probability = sentence.statistics.get_probability
    previous_key = sentence.get_key(index - 1) or "<.>"
    return get_probability(previous_key, key) * get_probability(key, sentence.keys[index + 1])
