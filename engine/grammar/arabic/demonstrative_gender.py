"""A demonstrative of the wrong gender: `هذه القرار`, `هذا سيارة`."""

from collections.abc import Iterator

from ishara.engine.errors import Message
from ishara.engine.grammar.arabic.gender import ARTICLE, Gender, get_noun_gender, is_indefinite_noun
from ishara.engine.grammar.arabic.words import replace_word
from ishara.engine.grammar.config import CONFIG, GAINS
from ishara.engine.grammar.sentence import Proposal, Sentence
from ishara.engine.languages.arabic.orthography import CONJUNCTIONS
from ishara.engine.languages.base import combine_affixes

_REASON = Message("The demonstrative does not agree in gender with its noun.")
DEMONSTRATIVES = {
    prefix + form: (prefix + pair[0], prefix + pair[1])
    for pair in (("هذا", "هذه"), ("ذلك", "تلك"), ("هذان", "هاتان"), ("هذين", "هاتين"))
    for form in pair
    for prefix in ("", *combine_affixes(CONJUNCTIONS, "ب ل ك"))
}
"""Each demonstrative, with its masculine and feminine forms."""
# The masculine also stands alone, for a whole statement: `بعد ذلك الحكومة`, `وكذلك المدرسة`.
_ADVERBS = combine_affixes(CONJUNCTIONS, "كذلك لذلك")
_BEFORE_PRONOUN = combine_affixes(CONJUNCTIONS, "بعد قبل مع رغم غير بما مثال ومثال")
_ABSTRACT_PREDICATES = combine_affixes("إضافة بداية دلالة عبارة علاوة غاية كناية نتيجة نهاية")


def find_demonstrative_mistakes(sentence: Sentence) -> Iterator[Proposal]:
    for index, key in enumerate(sentence.keys):
        if key not in DEMONSTRATIVES or key in _ADVERBS:
            continue
        noun = sentence.get_word(index + 1)
        is_definite = noun.startswith(ARTICLE)
        is_predicate = index == 0 and is_indefinite_noun(
            sentence.statistics, noun, CONFIG.min_construct_definite_ratio
        )
        if not is_definite and (not is_predicate or noun in _ABSTRACT_PREDICATES):
            continue
        gender = _get_gender(sentence, key, noun.removeprefix(ARTICLE))
        if gender is None or (expected := DEMONSTRATIVES[key][gender.value]) == key:
            continue
        is_pronoun = not _BEFORE_PRONOUN.isdisjoint(sentence.keys[max(index - 2, 0) : index])
        if gender is Gender.FEMININE and is_pronoun and key == "ذلك":
            continue
        is_ambiguous = gender is Gender.FEMININE and (is_pronoun or "ذلك" in key)
        min_gain = GAINS.ambiguous_pattern if is_ambiguous else GAINS.probable_pattern
        yield Proposal(
            index, (replace_word(sentence, index, expected),), _REASON, min_gain=min_gain
        )


def _get_gender(sentence: Sentence, demonstrative: str, noun: str) -> Gender | None:
    if demonstrative.endswith("ن"):  # a dual
        if not noun.endswith(("ان", "ين")):
            return None
        singulars = noun[:-2], noun[:-2].removesuffix("ت") + "ة" * (noun[-3:-2] == "ت")
        noun = max(singulars, key=lambda word: sentence.statistics.get_frequency(ARTICLE + word))
    return get_noun_gender(sentence.statistics, noun)
