"""English plurals, possessives, contractions and verb endings."""

import regex

from ishara.engine.languages.paradigm import (
    RARE_FREQUENCY,
    Paradigm,
    WordStatistics,
    build_affix_rules,
)


class EnglishParadigm(Paradigm):
    language_code = "en"
    letter_pattern = regex.compile(r"\p{Latin}")
    suffix_rules = (
        build_affix_rules("", ["s", "'s", "s's", "'d", "'ll", "ed", "ing"])
        | build_affix_rules("s x z ch sh o", ["es"], keep_edge=True)
        | build_affix_rules("y", ["ies", "ied"])
        | build_affix_rules("e", ["ed", "ing"])
        | {(letter, 2 * letter + ending) for letter in "bdglmnprt" for ending in ("ed", "ing")}
    )

    def _is_lexeme(self, form: str, base: str, statistics: WordStatistics) -> bool:
        from snowballstemmer.english_stemmer import EnglishStemmer  # slow to import

        if form.startswith(f"{base}'"):
            return False
        stem_word = EnglishStemmer().stemWord
        # The stemmer reads the `s` of `bus` as a suffix, but not that of `buses`.
        if stem_word(form) != stem_word(base) and not base.endswith("s"):
            return True  # `news`, `caring`
        if form.endswith("ing") and any(
            statistics.get_frequency(form + suffix) > RARE_FREQUENCY * 10
            for suffix in ("s", "ly", "ness")
        ):
            return True  # a noun or an adjective: `building`, `willing`
        if statistics.is_proper_noun(form):  # `Adams`, but not `Kennedys`
            return statistics.get_frequency(form) > 0.1 * statistics.get_frequency(base)
        if statistics.is_proper_noun(base) and form != f"{base}s":
            return True  # `robbing`
        return super()._is_lexeme(form, base, statistics)
