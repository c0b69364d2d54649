"""A verb that disagrees with its pronoun: `she go`, `they was`, `does you`.

A pronoun is not followed by its own finite verb in `does she go`, `let it go`, `Tom and she go` or
`I insist that she go`.
"""

from collections.abc import Iterator

from ishara.engine.errors import Message
from ishara.engine.grammar.config import GAINS
from ishara.engine.grammar.english import verbs
from ishara.engine.grammar.sentence import Proposal, Sentence
from ishara.engine.languages.base import combine_affixes
from ishara.engine.languages.english.past_tense import refers_to_past

_REASON = Message("The verb does not agree with its subject.")
_FIRST_SINGULAR, _THIRD_SINGULAR, _PLURAL = range(3)
_PERSONS = {
    "i": _FIRST_SINGULAR,
    **dict.fromkeys(("he", "she", "it"), _THIRD_SINGULAR),
    **dict.fromkeys(("we", "you", "they"), _PLURAL),
}
_AUXILIARY_FORMS = {
    form: forms
    for forms in (  # by person
        ("am", "is", "are"),
        ("am not", "isn't", "aren't"),
        ("was", "was", "were"),
        ("wasn't", "wasn't", "weren't"),
        ("have", "has", "have"),
        ("haven't", "hasn't", "haven't"),
        ("do", "does", "do"),
        ("don't", "doesn't", "don't"),
    )
    for form in forms
}
_TAKES_INFINITIVE = combine_affixes(
    "can can't cannot could couldn't dare did didn't do does doesn't don't lest may might must "
    "need shall should shouldn't will won't would wouldn't"
)
_ADVERBS = combine_affixes(
    "actually already also always even ever just never normally now often only probably rarely "
    "really seldom simply sometimes still usually"
)
_QUESTION_WORDS = combine_affixes("how what when where who why")
# `it` and `you` may be objects, so they count only after one of these, or after punctuation.
_CLAUSE_OPENERS = combine_affixes(
    "although and because but guess hope if know now said says since so sometimes then think "
    "though today unless when where whether while why"
)
_SUBJUNCTIVE_CUES = combine_affixes("if suppose that though unless whether wish wished wishes")
_MANDATIVE_STEMS = tuple(
    combine_affixes(
        "ask condition demand essential imperative important insist necessary order prefer propos "
        "recommend request requir suggest urg vital"
    )
)


def find_agreement_mistakes(sentence: Sentence) -> Iterator[Proposal]:
    for index, key in enumerate(sentence.keys):
        if key not in _PERSONS or sentence.is_hyphenated(index):
            continue
        if _is_inverted(sentence, index):
            verb_index = index - 1
        elif _is_subject(sentence, index):
            verb_index = index + 1 + (sentence.get_key(index + 1) in _ADVERBS)
        else:
            continue
        verb = sentence.get_word(verb_index)
        if not verb or sentence.is_hyphenated(verb_index) or _is_subjunctive(sentence, index, verb):
            continue
        if forms := _get_agreeing_forms(sentence, verb, _PERSONS[key]):
            fixes = tuple(sentence.format_word(verb_index, form) for form in forms)
            min_gain = _get_min_gain(key, is_first=index == 0)
            yield Proposal(verb_index, fixes, _REASON, min_gain=min_gain)


def _get_min_gain(pronoun: str, *, is_first: bool) -> float:
    """`it` and `you` may be objects, and a noun may follow a plural: `we teachers`."""
    if pronoun in ("he", "she"):
        return GAINS.near_certain_pattern
    is_ambiguous = pronoun in ("it", "you") and not is_first
    return GAINS.probable_pattern if is_ambiguous else GAINS.reliable_pattern


def _get_agreeing_forms(sentence: Sentence, verb: str, person: int) -> list[str]:
    """Return the replacements of `verb`, or none if it agrees or is not a verb."""
    statistics = sentence.statistics
    if forms := _AUXILIARY_FORMS.get(verb):
        return [] if forms[person] == verb else [forms[person]]
    if person != _THIRD_SINGULAR:
        base = verbs.get_base_form(statistics, verb)
        is_verb = any(
            statistics.get_bigram_frequency(pronoun, verb) for pronoun in ("he", "she", "it")
        )
        return [base] if base and is_verb else []  # not `you kids`
    if not (present := verbs.get_third_person(statistics, verb)):
        return []
    is_narrative = any(map(refers_to_past, sentence.keys))
    past = verbs.get_past_form(statistics, verb)
    return [past, present] if past and is_narrative else [present]


def _is_inverted(sentence: Sentence, index: int) -> bool:
    """Match the start of a question: `Do she`, `Where is you`."""
    has_auxiliary = sentence.get_key(index - 1) in _AUXILIARY_FORMS
    is_initial = index == 1 or (index == 2 and sentence.keys[0] in _QUESTION_WORDS)
    is_imperative = sentence.keys[index] == "it" and sentence.keys[-1] != "<?>"  # `Do it now.`
    is_negated_first = sentence.keys[index] == "i" and sentence.get_key(index - 1).endswith("n't")
    return has_auxiliary and is_initial and not (is_imperative or is_negated_first)


def _is_subject(sentence: Sentence, index: int) -> bool:
    key, previous = sentence.keys[index], sentence.get_word(index - 1)
    if (
        previous in _TAKES_INFINITIVE
        or previous in _AUXILIARY_FORMS
        or previous in ("or", "nor", "not")
    ):
        return False
    if previous == "and" and _is_coordinated(sentence, index - 2):
        return False
    if key == "i":  # not the numeral of `World War I` or the variable
        is_numeral = index > 1 and previous and sentence.tokens[index - 1].text[0].isupper()
        is_variable = sentence.tokens[index].text == "i" and index > 0
        return not (
            is_numeral or is_variable or previous in ("as", "than", "type", "phase", "class")
        )
    if key in ("it", "you"):
        return not previous or previous in _CLAUSE_OPENERS
    return previous not in ("as", "than")


def _is_coordinated(sentence: Sentence, index: int) -> bool:
    """Return whether the word at `index`, before `and`, may be the first half of a subject."""
    if not sentence.get_word(index):
        return False
    is_name = sentence.tokens[index].text[0].isupper()
    noun_phrase = sentence.keys[max(index - 2, 0) : index]
    return (
        is_name
        or index <= 2
        or sentence.keys[index] in _PERSONS
        or not {"my", "his", "her", "your", "both"}.isdisjoint(noun_phrase)
    )


def _is_subjunctive(sentence: Sentence, index: int, verb: str) -> bool:
    if verb in ("were", "weren't"):
        is_singular = _PERSONS[sentence.keys[index]] != _PLURAL
        has_cue = not _SUBJUNCTIVE_CUES.isdisjoint(sentence.keys[:index])
        return is_singular and (has_cue or sentence.get_key(index - 1) == verb)
    return _PERSONS[sentence.keys[index]] == _THIRD_SINGULAR and any(
        key.startswith(_MANDATIVE_STEMS) for key in sentence.keys[max(index - 5, 0) : index]
    )
