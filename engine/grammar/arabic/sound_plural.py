"""A nominative plural or dual after a preposition: `مع المعلمون` → `المعلمين`."""

from collections.abc import Iterator

import regex

from ishara.engine.errors import Message
from ishara.engine.grammar.arabic.gender import ARTICLE
from ishara.engine.grammar.arabic.words import PREPOSITIONS, add_conjunctions, replace_word
from ishara.engine.grammar.config import GAINS
from ishara.engine.grammar.sentence import Proposal, Sentence

_REASON = Message("After a preposition, a sound plural or a dual ends in “ين”.")
_GOVERNORS = PREPOSITIONS | add_conjunctions("بعض جميع كل معظم أحد لكل لبعض لجميع لهؤلاء بهؤلاء")
_NOMINATIVE = regex.compile(
    "(?:[وف]?(?P<preposition>بال|كال|لل)|(?P<article>ال))?(?P<singular>.{3,})(?P<ending>ون|ان|و)"
)


def find_nominative_plurals(sentence: Sentence) -> Iterator[Proposal]:
    for index, key in enumerate(sentence.keys):
        if not key.endswith(("ون", "ان", "و")) or not (match := _NOMINATIVE.fullmatch(key)):
            continue
        previous_key = sentence.get_key(index - 1 - (sentence.get_key(index - 1) == "هؤلاء"))
        is_question = previous_key.endswith("من") and index == 1 and sentence.keys[-1] == "<?>"
        if not match["preposition"] and (previous_key not in _GOVERNORS or is_question):
            continue
        is_definite = bool(match["preposition"] or match["article"])
        if _is_inflected(sentence, match["singular"], match["ending"], is_definite=is_definite):
            oblique = key[: match.start("ending")] + "ي" + match["ending"][1:]
            min_gain = GAINS.reliable_pattern if is_definite else GAINS.probable_pattern
            yield Proposal(
                index, (replace_word(sentence, index, oblique),), _REASON, min_gain=min_gain
            )


def _is_inflected(sentence: Sentence, singular: str, ending: str, *, is_definite: bool) -> bool:
    """The oblique of a real plural is the more frequent form. `قانون` and `ميدان` have none."""
    get_frequency = sentence.statistics.get_frequency
    if not is_definite and (singular[0] in "يت" or (ending == "ان" and singular[-1] != "ت")):
        return False  # a verb or a name: `من يعملون`, `مع سلمان`
    definite = ARTICLE + singular
    has_singular = get_frequency(definite) or get_frequency(definite.removesuffix("ت") + "ة")
    nominative = definite + ("ون" if ending == "و" else ending)
    if ending == "و" and (is_definite or not get_frequency(nominative)):
        return False
    return bool(has_singular) and get_frequency(definite + "ين") > get_frequency(nominative) / 2
