"""A verb that disagrees with its pronoun: `আমি ভাত খায়` → `খাই`, `তিনি ভাত খাই` → `খান`.

The verb must end the pronoun's clause. A word that may start a clause with another subject ends the
search: `আমি গেলে মা কাঁদবে`.
"""

from collections.abc import Iterator

from ishara.engine.errors import Message
from ishara.engine.grammar.bengali.conjugation import Person, get_conjugations
from ishara.engine.grammar.config import CONFIG, GAINS
from ishara.engine.grammar.sentence import TERMINATOR_KEYS, Proposal, Sentence
from ishara.engine.languages.base import combine_affixes

_REASON = Message("The verb does not agree with its subject.")
_PERSONS = {
    pronoun + emphasis: persons
    for pronouns, persons in (
        ("আমি আমরা", (Person.FIRST,)),
        ("তুমি তোমরা", (Person.FAMILIAR,)),
        ("তুই তোরা", (Person.INTIMATE,)),
        ("সে ওরা", (Person.THIRD,)),
        ("তারা", (Person.THIRD, Person.HONORIFIC)),
        ("আপনি আপনারা তিনি তাঁরা উনি ইনি", (Person.HONORIFIC,)),
    )
    for pronoun in pronouns.split()
    for emphasis in ("", "ও", "ই")
    if pronoun + emphasis not in ("সেই", "আপনিই")  # "that", "by itself"
}
_CLAUSE_LINKS = combine_affixes(
    "অথচ আগে কারণ কিন্তু তখন তাই তবে তাহলে পর পরে বলে মনে যখন যত যা যাতে যার যে যেন যেমন যেই সময় হয়ে নাকি"
)
_MAX_HOMOGRAPH_LENGTH = 5  # code points; a short verb form is often a noun too: `গান`, `বাড়ি`
_COORDINATORS = combine_affixes("আর এবং ও বা কিংবা অথবা")
_FINAL_PARTICLES = combine_affixes("না নি নাই কি কেন তো")
_CLAUSE_ENDS = TERMINATOR_KEYS | {"", "<,>", "<;>", "কিন্তু", "এবং"}


def find_agreement_mistakes(sentence: Sentence) -> Iterator[Proposal]:
    for index, key in enumerate(sentence.keys):
        if key not in _PERSONS or sentence.is_hyphenated(index):
            continue
        is_coordinated = sentence.get_key(index + 1) in _COORDINATORS or (
            sentence.get_key(index - 1) in _COORDINATORS
            and not _PERSONS.keys().isdisjoint(sentence.keys[max(index - 4, 0) : index])
        )
        if is_coordinated or (key == "সে" and _is_determiner(sentence, index)):
            continue
        if proposal := _check_clause(sentence, index, _PERSONS[key]):
            yield proposal


def _is_determiner(sentence: Sentence, index: int) -> bool:
    """`সে` also means "that": `সে কথা জানি`, `আমি সে বই পড়েছি`."""
    noun, get_association = sentence.get_key(index + 1), sentence.statistics.get_association
    associations = get_association("সে", noun), get_association("সেই", noun)
    if min(associations) > CONFIG.min_determiner_association:
        return True
    get_frequency = sentence.statistics.get_frequency
    if get_frequency("সে" + noun) > CONFIG.frequent_word_frequency / 10 and len(noun) > 2:
        return True  # usually written as one word: `সেদিন`
    previous_word = sentence.get_word(index - 1)
    is_clause_start = not previous_word or previous_word in _CLAUSE_LINKS | _COORDINATORS
    return not is_clause_start and associations[1] > 1


def _check_clause(sentence: Sentence, start: int, persons: tuple[Person, ...]) -> Proposal | None:
    for index in range(start + 1, start + 2 + CONFIG.max_subject_distance):
        key = sentence.get_word(index)
        is_number = index < len(sentence.keys) and sentence.get_text(index)[0].isdigit()
        is_final = _ends_clause(sentence, index)
        if (
            (not key and not is_number)
            or key in _PERSONS
            or (key in _CLAUSE_LINKS and not is_final)
        ):
            return None
        if not (conjugations := get_conjugations(sentence.statistics, key)):
            continue
        may_be_participle = key.endswith("ে") and not key.endswith(("ছে", "বে"))
        if may_be_participle and not is_final and not key.endswith("লে"):
            continue
        if any(key in tense[person] for tense in conjugations for person in persons):
            return None
        if not is_final:
            if len(key) <= _MAX_HOMOGRAPH_LENGTH and not key.endswith("লে"):
                continue
            return None
        if may_be_participle and sentence.get_key(index + 1) in ("<,>", "<;>"):
            return None
        if key.endswith("লে") and Person.THIRD in persons:  # the older past: `সে বললে`
            return None
        is_near = start == 0 and index <= CONFIG.max_reliable_subject_distance + 1
        min_gain = GAINS.near_certain_pattern if is_near else GAINS.reliable_pattern
        forms = dict.fromkeys(
            form for tense in conjugations for form in _get_standard_forms(tense[persons[0]])
        )
        fixes = tuple(sentence.format_word(index, form) for form in forms)
        return Proposal(index, fixes, _REASON, min_gain=min_gain)
    return None


def _get_standard_forms(spellings: tuple[str, ...]) -> list[str]:
    """Return `যাব` and `যাবো`, but no regional form or imperative."""
    return [form for form in spellings if form in (spellings[0], spellings[0] + "ো")]


def _ends_clause(sentence: Sentence, index: int) -> bool:
    next_index = index + 1 + (sentence.get_key(index + 1) in _FINAL_PARTICLES)
    return sentence.get_key(next_index) in _CLAUSE_ENDS
