"""Bengali classifiers, plural and case endings, and emphatic particles."""

import regex

from ishara.engine.languages.base import combine_affixes
from ishara.engine.languages.paradigm import (
    Paradigm,
    WordStatistics,
    build_affix_rules,
)


class BengaliParadigm(Paradigm):
    language_code = "bn"
    letter_pattern = regex.compile(r"\p{Bengali}")
    min_base_length = 2
    suffix_rules = (
        build_affix_rules("", combine_affixes("টা টি খানা খানি গুলো গুলি", "র কে তে য়", "ই ও"))
        | build_affix_rules("", combine_affixes("দের েদের দেরকে রা েরা ের ে েতে য়ের য়ে", "ই ও"))
        | build_affix_rules("", combine_affixes("গণ সমূহ", "ের কে ে") - combine_affixes("ের কে ে"))
    )
    _SYLLABLE = regex.compile(r"\X")

    def _is_lexeme(self, form: str, base: str, statistics: WordStatistics) -> bool:
        suffix = form.removeprefix(base)
        if self._SYLLABLE.fullmatch(base) and suffix in ("টা", "টি", "র", "রা"):
            return True  # `মাটি`
        if suffix in ("র", "তে") and "ক" <= base[-1] <= "হ":
            return True  # these endings follow only a vowel: `চাকর`
        return super()._is_lexeme(form, base, statistics)
