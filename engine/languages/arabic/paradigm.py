"""Arabic proclitics, number and gender suffixes, and enclitic pronouns."""

import regex

from ishara.engine.languages.arabic.orthography import ARTICLES, CONJUNCTIONS, PRONOUNS
from ishara.engine.languages.base import combine_affixes
from ishara.engine.languages.paradigm import (
    MAX_FREQUENCY_RATIO,
    RARE_FREQUENCY,
    Paradigm,
    WordStatistics,
    build_affix_rules,
)


class ArabicParadigm(Paradigm):
    language_code = "ar"
    letter_pattern = regex.compile(r"\p{Arabic}")
    prefix_rules = build_affix_rules(
        "", ARTICLES | combine_affixes(CONJUNCTIONS, "ب ك ل")
    ) | build_affix_rules("ال", ["لل", "ولل", "فلل"])
    suffix_rules = (
        build_affix_rules("", combine_affixes("ات", PRONOUNS) | combine_affixes("ا ة ان ين ون"))
        | build_affix_rules(
            "ة", combine_affixes("ت ات", PRONOUNS) - combine_affixes(PRONOUNS) - {"ت"}
        )
        | build_affix_rules("ة", ["تان", "تين"])
        | build_affix_rules("ى", ["ا" + pronoun for pronoun in PRONOUNS.split()])
    )
    _PREPOSITION_STEMS = frozenset(["علي", "إلي", "الي", "لدي"])  # `عليه` is not from the name

    def _is_lexeme(self, form: str, base: str, statistics: WordStatistics) -> bool:
        frequency = statistics.get_frequency(form)
        base_frequency = statistics.get_frequency(base) + statistics.get_frequency(f"ال{base}")
        definite_frequency = statistics.get_frequency(f"ال{form}")
        if frequency > max(MAX_FREQUENCY_RATIO * base_frequency, RARE_FREQUENCY):
            return True
        if form[1:] == base:  # no article can precede a clitic: `الوسام`
            return definite_frequency > 0.05 * frequency
        match form.removeprefix(base):
            case "ة":  # `كتابة`
                return frequency > RARE_FREQUENCY
            case "ا":  # an accusative is never definite, unlike `العليا`
                return definite_frequency > frequency
            case "ان":  # a dual is rare, unlike `عمران`
                return frequency > 0.03 * base_frequency
            case "ون":  # a plural has an oblique case, unlike `زيتون`
                return statistics.get_frequency(f"ال{base}ين") < 0.3 * definite_frequency
            case "ي":  # `مصري`, `حمدي`
                return definite_frequency > frequency or frequency > 0.2 * base_frequency
            case suffix:
                return base in self._PREPOSITION_STEMS and suffix in PRONOUNS.split()
