"""The gender of nouns and the forms of adjectives, from the corpus.

A noun has the gender of the demonstratives that precede it: `هذه الشمس`, `هذا الخليفة`. A plural of
things is therefore feminine, as agreement requires. The ending decides only for an unseen noun.
"""

from enum import Enum

from ishara.engine.grammar.config import CONFIG
from ishara.engine.grammar.statistics import CorpusStatistics, cache_by_word
from ishara.engine.languages.base import combine_affixes

ARTICLE = "ال"

_HEAD_CUES = ("في", "عن", "على", "إلى", "هذا", "هذه", "أن")  # these precede nouns, not adjectives
_IRREGULAR_FEMININES = dict(
    pair.split("/")
    for pair in combine_affixes(
        "أبيض/بيضاء أحمر/حمراء أخضر/خضراء أزرق/زرقاء أسمر/سمراء أسود/سوداء أشقر/شقراء أصفر/صفراء "
        "أول/أولى آخر/أخرى"
    )
)
_IRREGULAR_MASCULINES = {
    feminine: masculine for masculine, feminine in _IRREGULAR_FEMININES.items()
}
# Three to ten take the opposite gender, and the others are nouns of quantity.
_NON_ADJECTIVES = combine_affixes("ثلاث أربع خمس ست سبع ثماني تسع عشر بضع عديد خاص عام كاف", "ة")


class Gender(Enum):
    MASCULINE = 0
    FEMININE = 1


def is_indefinite_noun(
    statistics: CorpusStatistics, key: str, min_ratio: float = CONFIG.min_definite_ratio
) -> bool:
    """A noun is about as frequent with the article. A verb, a particle or a name is not."""
    definite_frequency = statistics.get_frequency(ARTICLE + key.removesuffix("ا"))
    return definite_frequency > min_ratio * statistics.get_frequency(key) > 0


@cache_by_word
def get_noun_gender(statistics: CorpusStatistics, noun: str) -> Gender | None:
    """`noun` has no article. Return None for a plural of people, and if the evidence is mixed."""
    definite, get_frequency = ARTICLE + noun, statistics.get_bigram_frequency
    masculine = get_frequency("هذا", definite) + get_frequency("ذلك", definite)
    feminine = get_frequency("هذه", definite) + get_frequency("تلك", definite)
    plural = get_frequency("هؤلاء", definite) + get_frequency(definite, "الذين")
    if plural > (masculine + feminine) / CONFIG.gender_ratio or not (
        definite in statistics or noun.endswith("ة")
    ):
        return None
    if not masculine and not feminine:
        if noun.endswith(("ة", "ات")):
            return Gender.FEMININE
        masculine, feminine = get_frequency(definite, "الذي"), get_frequency(definite, "التي")
    if masculine > CONFIG.gender_ratio * feminine and not noun.endswith("ة"):
        return Gender.MASCULINE
    return Gender.FEMININE if feminine > CONFIG.gender_ratio * masculine else None


@cache_by_word
def get_adjective_forms(statistics: CorpusStatistics, word: str) -> tuple[str, str] | None:
    """Return the masculine and the feminine of `word`, which has no article, if it is an adjective.

    Both forms of an adjective are common, and one of them seldom starts a noun phrase.
    """
    masculine = _IRREGULAR_MASCULINES.get(word, word.removesuffix("ة"))
    if masculine in _IRREGULAR_FEMININES:
        return masculine, _IRREGULAR_FEMININES[masculine]
    forms = masculine, masculine + "ة"
    frequencies = [statistics.get_frequency(ARTICLE + form) for form in forms]
    if word in _NON_ADJECTIVES or max(frequencies) >= CONFIG.max_adjective_form_ratio * min(
        frequencies
    ):
        return None
    head_fractions = (
        sum(statistics.get_bigram_frequency(cue, ARTICLE + form) for cue in _HEAD_CUES) / frequency
        for form, frequency in zip(forms, frequencies, strict=True)
    )
    return forms if min(head_fractions) < CONFIG.max_adjective_head_fraction else None
