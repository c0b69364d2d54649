"""The nun of the five verbs: dropped in `لن يذهبوا` and `لم تذهبي`, kept in `سوف يذهبون`."""

from collections.abc import Iterator

import regex

from ishara.engine.errors import Message
from ishara.engine.grammar.arabic.jussive import JUSSIVE_PARTICLES
from ishara.engine.grammar.arabic.words import OBJECT_PRONOUN, add_conjunctions, replace_word
from ishara.engine.grammar.config import GAINS
from ishara.engine.grammar.sentence import Proposal, Sentence
from ishara.engine.grammar.statistics import CorpusStatistics

_EXTRA_NUN = Message("After this particle the verb loses its final nun.")
_MISSING_NUN = Message("The verb keeps its final nun, because no particle removes it.")
_PARTICLES = JUSSIVE_PARTICLES | add_conjunctions("لن أن بأن كي لكي كيلا لكيلا لئلا") | {"ألن"}
_AMBIGUOUS_PARTICLES = add_conjunctions("حتى ألا")
_OTHER_GOVERNORS = add_conjunctions("لا إن من ما مهما أينما متى")
_BEFORE_INDICATIVE = add_conjunctions("سوف هم أنتم إنهم أنهم لأنهم لكنهم كانوا كنتم الذين")
_INDICATIVE = regex.compile(
    rf"(?P<particle>[وف]?ل)?(?P<verb>(?P<stem>[يت].{{2,}}?)(?P<subject>[واي])ن)(?P<pronoun>{OBJECT_PRONOUN})?"
)
_SUBJUNCTIVE_PLURAL = regex.compile("(?P<future>[وف]?س)?(?P<stem>[يت].{2,})وا")


def find_nun_mistakes(sentence: Sentence) -> Iterator[Proposal]:
    for index, key in enumerate(sentence.keys):
        if key.endswith("وا"):
            yield from _find_missing_nun(sentence, index)
        elif "ن" in key[3:]:
            yield from _find_extra_nun(sentence, index)


def _find_extra_nun(sentence: Sentence, index: int) -> Iterator[Proposal]:
    key, previous_key = sentence.keys[index], sentence.get_key(index - 1)
    is_governed = previous_key in _PARTICLES
    if not (is_governed or previous_key in _AMBIGUOUS_PARTICLES or "ل" in key[:2]):
        return
    match = _INDICATIVE.fullmatch(key)
    if not match or not _has_subject_nun(sentence.statistics, match["stem"], match["subject"]):
        return
    # After `إن` or `حتى` the prefix is the lam of emphasis, and an initial `ألا` asks a question.
    has_purpose_lam = (
        match["particle"]
        and match["subject"] == "و"
        and not any(
            earlier_key.lstrip("وف").startswith(("إن", "حتى"))
            for earlier_key in sentence.keys[:index]
        )
    )
    if not (is_governed or has_purpose_lam or (previous_key in _AMBIGUOUS_PARTICLES and index > 1)):
        return
    ending = match["pronoun"] or ("ا" if match["subject"] == "و" else "")
    fix = replace_word(sentence, index, (match["particle"] or "") + match["verb"][:-1] + ending)
    is_sure = is_governed and (match["subject"] == "و" or "أن" not in previous_key)  # `أن` + noun
    yield Proposal(index, (fix,), _EXTRA_NUN, min_gain=None if is_sure else GAINS.probable_pattern)


def _has_subject_nun(statistics: CorpusStatistics, stem: str, subject: str) -> bool:
    """Exclude a root's nun, which other persons share (`يكون`, `نكون`), and nouns (`تأمين`)."""
    body = stem[1:] + subject + "ن"
    if subject == "ي" and (stem[0] != "ت" or "ال" + stem + "ين" in statistics):
        return False
    get_frequency = statistics.get_frequency
    if get_frequency("ن" + body) + get_frequency("ي" + body + "وا") > get_frequency(
        "ي" + stem[1:] + "وا"
    ):
        return False
    return any("ي" + stem[1:] + ending in statistics for ending in ("", "ي", "ى", "و"))


def _find_missing_nun(sentence: Sentence, index: int) -> Iterator[Proposal]:
    match = _SUBJUNCTIVE_PLURAL.fullmatch(sentence.keys[index])
    if not match or "ي" + match["stem"][1:] + "ون" not in sentence.statistics:
        return
    previous_key = sentence.get_word(index - 1)
    is_future = previous_key.endswith("سوف") or bool(match["future"])
    may_be_perfect = (
        match["stem"][0] == "ت" and not is_future and "تم" not in previous_key
    )  # `تعلموا`
    earlier_keys = sentence.keys[:index]
    is_ungoverned = previous_key in _BEFORE_INDICATIVE or (
        bool(previous_key)
        and previous_key.startswith("ال")
        and (_PARTICLES | _AMBIGUOUS_PARTICLES | _OTHER_GOVERNORS).isdisjoint(earlier_keys)
    )
    if (is_future or is_ungoverned) and not may_be_perfect:
        fix = replace_word(sentence, index, sentence.keys[index][:-1] + "ن")
        is_reliable = is_future or previous_key in _BEFORE_INDICATIVE
        min_gain = GAINS.reliable_pattern if is_reliable else GAINS.probable_pattern
        yield Proposal(index, (fix,), _MISSING_NUN, min_gain=min_gain)
