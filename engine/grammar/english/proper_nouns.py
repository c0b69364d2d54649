"""A name in lowercase: `london`, `monday`, `new york`.

A name is a word that the corpus nearly always capitalizes. One that is also a common word is left
alone, and lowercase inflections identify most of those: `marched` for `march`.
"""

from collections.abc import Iterator

from ishara.engine.errors import Message
from ishara.engine.grammar.config import CONFIG
from ishara.engine.grammar.sentence import Proposal, Sentence
from ishara.engine.grammar.statistics import CorpusStatistics, cache_by_word
from ishara.engine.languages.base import combine_affixes
from ishara.engine.languages.english.orthography import English

_REASON = Message("Names, days, months and languages start with a capital letter.")
_CALENDAR_NAMES = combine_affixes(
    "monday tuesday wednesday thursday friday saturday sunday "
    "january february april june july september october november december"
)
# Common words whose inflections do not reveal them.
_HOMOGRAPHS = combine_affixes(
    "china commonwealth covid labrador mayo ottoman phoenix platonic tang twitter united"
)
_MIN_COMPOUND_FRACTION = 0.2


def find_lowercase_names(sentence: Sentence) -> Iterator[Proposal]:
    statistics = sentence.statistics
    for index, token in enumerate(sentence.tokens):
        if token.text != token.key and token.text.replace("’", "'") != token.key:
            continue
        form, fraction, fraction_after_name = statistics.get_surface_form(token.key)
        if fraction_after_name < CONFIG.surname_fraction and fraction < CONFIG.name_fraction:
            continue
        if not _is_delimited(sentence, index):
            continue
        fix = form.replace("'", "’") if "’" in token.text else form
        if _ends_compound_name(sentence, index):
            first_word = statistics.get_surface_form(sentence.keys[index - 1])[0]
            gap = sentence.text[sentence.tokens[index - 1].end : token.start]
            yield Proposal(index - 1, (first_word + gap + fix,), _REASON, token_count=2)
        elif _ends_compound_name(sentence, index + 1) or _is_adjective_august(sentence, index):
            continue
        elif _is_name(statistics, token.key) or _is_surname(sentence, index):
            is_certain = token.key in _CALENDAR_NAMES and not sentence.may_be_verse(index)
            yield Proposal(index, (fix,), _REASON, is_certain=is_certain)


@cache_by_word
def _is_name(statistics: CorpusStatistics, key: str) -> bool:
    form, fraction, _ = statistics.get_surface_form(key)
    frequency = statistics.get_frequency(key)
    is_rare = frequency < CONFIG.rare_name_frequency
    min_fraction = CONFIG.rare_name_fraction if is_rare else CONFIG.name_fraction
    if fraction < min_fraction or frequency < CONFIG.min_name_frequency:
        return False
    if key in _HOMOGRAPHS or not form[1:2].isalpha() or form == key:
        return False
    if "'" in key:
        return not key.endswith("'s") or _is_name(statistics, key.removesuffix("'s"))
    if len(key) <= 2:
        return key in English.titles or key == "uk"
    inflections = (key + "s", key + "es", key + "ed", key + "d", key + "ing")
    min_frequency = CONFIG.min_inflection_ratio * frequency
    return not any(
        statistics.get_frequency(word) > min_frequency
        and statistics.get_surface_form(word)[1] < 0.5
        for word in inflections
    )


def _is_adjective_august(sentence: Sentence, index: int) -> bool:
    is_after_determiner = sentence.get_key(index - 1) in ("an", "most", "that", "the", "this")
    return (
        sentence.keys[index] == "august"
        and is_after_determiner
        and bool(sentence.get_word(index + 1))
    )


def _is_surname(sentence: Sentence, index: int) -> bool:
    """Match `Mr smith` and `Dr. smith`."""
    title = sentence.get_key(index - 1 - (sentence.get_key(index - 1) == "<.>"))
    _, fraction, _ = sentence.statistics.get_surface_form(sentence.keys[index])
    return title in English.titles and fraction > CONFIG.surname_fraction


def _ends_compound_name(sentence: Sentence, index: int) -> bool:
    """Return whether the words at `index - 1` and `index` are a name that starts in lowercase."""
    first, second = sentence.get_word(index - 1), sentence.get_word(index)
    if not (first and second and sentence.tokens[index - 1].text.islower()):
        return False
    statistics = sentence.statistics
    _, first_fraction, _ = statistics.get_surface_form(first)
    _, fraction, fraction_after_name = statistics.get_surface_form(second)
    has_name = max(first_fraction, fraction) > CONFIG.compound_part_fraction
    if not has_name or first_fraction < _MIN_COMPOUND_FRACTION:
        return False
    min_frequency = CONFIG.compound_name_fraction * statistics.get_frequency(second)
    return fraction_after_name > CONFIG.name_fraction and statistics.get_bigram_frequency(
        first, second
    ) > max(min_frequency, CONFIG.min_name_frequency)


def _is_delimited(sentence: Sentence, index: int) -> bool:
    """Exclude the parts of `london.jpg`, `#london`, `london2012` and `photo-london-small`."""
    if sentence.is_attached(index) and sentence.keys[index - 1][:3] not in (
        '<">',
        "<'>",
        "<(>",
        "<—>",
    ):
        return False
    if not sentence.is_attached(index + 1):
        return True
    following = sentence.tokens[index + 1]
    return not (following.key.endswith("+") or following.text[0].isalnum() or following.text == "/")
