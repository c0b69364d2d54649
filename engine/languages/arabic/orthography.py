"""Arabic normalization, and segmentation into clitics, stem and inflections.

وبالمدرسة → وبال + مدرس + ة
"""

from collections.abc import Iterable

import regex

from ishara.engine.languages.arabic.letters import araby
from ishara.engine.languages.base import Language, combine_affixes

_OPTIONAL_SIGN_REMOVAL = dict.fromkeys(map(ord, (*araby.DIACRITICS, araby.TATWEEL)))
_VARIANT_LETTER_TABLE = str.maketrans("ٱیکھہۃ", "ايكههة")
_SKELETON_TABLE = str.maketrans("أإآةىؤئ", "اااهيءء")
_FINAL_TANWIN = regex.compile(f"{araby.FATHATAN}{araby.SHADDA}?ا$|ا{araby.FATHATAN}$")
_WORD_FINAL_SIGN = regex.compile(f"[{araby.FATHATAN}{araby.DAMMATAN}{araby.KASRATAN}ة]")
_RARE_PRONOUN = regex.compile("(?<=...)(?:هما|هن|كم)$")
_MISPLACED_LETTER = regex.compile("[ةى].|^[ةىؤئ]")
_TANWIN_ON_ALIF: str = araby.ALEF + araby.FATHATAN
_TANWIN_BEFORE_ALIF: str = araby.FATHATAN + araby.ALEF
_TANWIN_OMITTED: str = araby.ALEF
_NON_ROOT_LETTERS = regex.compile("^(?:م?ست|است|م|[اأإ]ن?)(?=...)|(?<=.)[اويىءأإئؤ]")

CONJUNCTIONS = "و ف"
ARTICLES = combine_affixes(CONJUNCTIONS, "ال بال كال لل") - combine_affixes(CONJUNCTIONS)
PRONOUNS = "ه ها هم هما هن ك كم كما كن ي ني نا"
_FINAL_ENDINGS = "ة ات ان ين ون تان تين ا ي ية يات يون يين يان يتان يتين يا ى"
_ENDINGS_BEFORE_PRONOUN = "ت ات ا و ي ون ان ين ن نا تا تي يت يات تمو"
_VERB_ENDINGS = "وا تم تما تن"


class ArabicScript(Language):
    """Any language in the Arabic script: diacritics and tatweel are optional."""

    script = "Arab"
    default_form_fraction = 0.12  # much of the training text has no diacritics
    optional_mark_pattern = r"[\p{Mn}&&\p{Script_Extensions=Arabic}]"

    def normalize_word(self, word: str) -> str:
        return super().normalize_word(word).translate(_OPTIONAL_SIGN_REMOVAL)

    def get_surface_form(self, word: str) -> str:
        """Keep only the tanwin of `أيضاً`, the one diacritic of everyday spelling."""
        return self.normalize_word(word) + (araby.FATHATAN if _FINAL_TANWIN.search(word) else "")

    def detect_orthographic_variant(self, word: str, default_form: str) -> str | None:
        """Return the ending of a word like `أيضاً`: tanwin on the alif, before it, or omitted."""
        if _FINAL_TANWIN.search(word):
            return _TANWIN_ON_ALIF if word.endswith(_TANWIN_ON_ALIF) else _TANWIN_BEFORE_ALIF
        return _TANWIN_OMITTED if default_form.endswith(_TANWIN_ON_ALIF) else None

    def apply_orthographic_variant(self, form: str, variant: str) -> str:
        return form.replace(_TANWIN_ON_ALIF, variant)

    def get_split_offsets(self, key: str) -> Iterable[int]:
        return range(1, len(key))


class Arabic(ArabicScript):
    prefixes = (
        ARTICLES
        | combine_affixes(CONJUNCTIONS, "ب ك ل")
        | combine_affixes(CONJUNCTIONS, "س ل", "ي ت ن أ") - combine_affixes(CONJUNCTIONS, "س")
        | combine_affixes(CONJUNCTIONS)
    )
    suffixes = (
        combine_affixes(_FINAL_ENDINGS)
        | combine_affixes(_VERB_ENDINGS)
        | combine_affixes(_ENDINGS_BEFORE_PRONOUN, PRONOUNS)
    )
    titles = combine_affixes("أ د")
    abbreviations = combine_affixes("ج ص ط")
    _definite_suffixes = combine_affixes(_FINAL_ENDINGS) - {"ا", "يا"} | {""}

    def normalize_word(self, word: str) -> str:
        return super().normalize_word(word).translate(_VARIANT_LETTER_TABLE)

    def get_skeleton(self, key: str) -> str:
        return key.translate(_SKELETON_TABLE)

    def get_stem_class(self, stem: str) -> str:
        """Approximate the root: `مدارس` and `دروس` both give `درس`."""
        return _NON_ROOT_LETTERS.sub("", stem)

    def are_affixes_compatible(self, prefix: str, suffix: str) -> bool:
        return prefix not in ARTICLES or suffix in self._definite_suffixes

    def get_sibling_forms(self, key: str) -> tuple[str, ...]:
        """A word that takes the two most frequent pronouns also takes the rarer ones."""
        match = _RARE_PRONOUN.search(key)
        return (key[: match.start()] + "ها", key[: match.start()] + "هم") if match else ()

    def is_valid_spelling(self, key: str) -> bool:
        return not _MISPLACED_LETTER.search(key)

    def get_final_suffixes(self, partial_word: str) -> tuple[str, ...] | None:
        """Tanwin and ta marbuta end a word, but fathatan may precede its alif: `جدً` + `ا`."""
        match = _WORD_FINAL_SIGN.search(partial_word)
        if match is None:
            return None
        remainder = self.normalize_word(partial_word[match.end() :])
        if remainder not in ("", araby.ALEF, araby.ALEF_MAKSURA):
            return ()
        key = self.normalize_word(partial_word)
        needs_alif = match[0] == araby.FATHATAN and not key.endswith(("ا", "ى", "أ", "اء"))
        return (araby.ALEF, araby.ALEF_MAKSURA) if needs_alif else ("",)


ARABIC = Arabic(Arabic.script)
