"""The present and past forms of English verbs, checked against the vocabulary."""

import regex

from ishara.engine.grammar.statistics import CorpusStatistics
from ishara.engine.languages.base import combine_affixes
from ishara.engine.languages.english.past_tense import IRREGULAR_PAST, PAST_FORMS

# Forms that suit every subject: modals, and past forms that are also the base of a verb.
_INVARIANT_FORMS = PAST_FORMS | combine_affixes(
    "beat bet bid bit bore bound broadcast burst can cast cost cut dare even fit forecast ground "
    "hit hurt lay let long may might must put quit read rose set shed shut slit spit split spread "
    "still thrust upset well will wound"
)
_TAKES_ES = regex.compile("(?:[sxz]|[cs]h|[^aeiou]o)$")
_CONSONANT_Y = regex.compile("(?<=[^aeiou])y$")


def get_third_person(statistics: CorpusStatistics, key: str) -> str | None:
    """Return `goes` for `go`, or None if `key` is not the base form of a verb."""
    participles = (key + "ing", key[:-1] + "ing" if key.endswith("e") else key + key[-1] + "ing")
    is_verb = key.endswith("ie") or any(form in statistics for form in participles)
    form = _CONSONANT_Y.sub("ie", key) + ("es" if _TAKES_ES.search(key) else "s")
    return form if is_verb and key not in _INVARIANT_FORMS and form in statistics else None


def get_base_form(statistics: CorpusStatistics, key: str) -> str | None:
    """Return `go` for `goes`, or None if `key` is not a verb in the third person."""
    if not key.endswith("s"):
        return None
    bases = [base for base in (key[:-1], key[:-2], key[:-3] + "y") if base in statistics]
    bases.sort(key=statistics.get_frequency, reverse=True)
    for base in bases:
        if (base in _INVARIANT_FORMS and key == base + "s") or get_third_person(
            statistics, base
        ) == key:
            return base
    return None


def get_past_form(statistics: CorpusStatistics, base: str) -> str | None:
    regular_forms = (_CONSONANT_Y.sub("i", base).removesuffix("e") + "ed", base + base[-1] + "ed")
    form = IRREGULAR_PAST.get(base) or max(regular_forms, key=statistics.get_frequency)
    return form if form in statistics else None
