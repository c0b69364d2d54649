"""Look up the rules of a language. An unregistered language gets the defaults for its script."""

from ishara.engine.languages.arabic import offensive_words as arabic_offensive_words
from ishara.engine.languages.arabic.confusions import ArabicConfusions, ArabicScriptConfusions
from ishara.engine.languages.arabic.orthography import Arabic, ArabicScript
from ishara.engine.languages.arabic.paradigm import ArabicParadigm
from ishara.engine.languages.base import Language
from ishara.engine.languages.bengali import offensive_words as bengali_offensive_words
from ishara.engine.languages.bengali.confusions import BengaliConfusions
from ishara.engine.languages.bengali.orthography import Bengali
from ishara.engine.languages.bengali.paradigm import BengaliParadigm
from ishara.engine.languages.confusion_rules import ConfusionRules
from ishara.engine.languages.english import offensive_words as english_offensive_words
from ishara.engine.languages.english.confusions import EnglishConfusions
from ishara.engine.languages.english.orthography import English
from ishara.engine.languages.english.paradigm import EnglishParadigm
from ishara.engine.languages.paradigm import Paradigm
from ishara.engine.languages.turkish import Turkish

_LANGUAGES_BY_CODE: dict[str, type[Language]] = {
    "ar": Arabic,
    "az": Turkish,
    "bn": Bengali,
    "crh": Turkish,
    "en": English,
    "gag": Turkish,
    "tr": Turkish,
}
_LANGUAGES_BY_SCRIPT: dict[str, type[Language]] = {"Arab": ArabicScript}
_CONFUSION_RULES: dict[type[Language], type[ConfusionRules]] = {
    Arabic: ArabicConfusions,
    ArabicScript: ArabicScriptConfusions,
    Bengali: BengaliConfusions,
    English: EnglishConfusions,
}
_OFFENSIVE_PATTERNS = {
    "ar": arabic_offensive_words.OFFENSIVE_PATTERN,
    "arz": arabic_offensive_words.OFFENSIVE_PATTERN,
    "bn": bengali_offensive_words.OFFENSIVE_PATTERN,
    "en": english_offensive_words.OFFENSIVE_PATTERN,
}
_NEVER_MATCHING_PATTERN = "(?!)"
_PARADIGMS = EnglishParadigm(), ArabicParadigm(), BengaliParadigm()

TITLES = frozenset(title for language in _LANGUAGES_BY_CODE.values() for title in language.titles)
ABBREVIATIONS = TITLES.union(*(language.abbreviations for language in _LANGUAGES_BY_CODE.values()))
APOSTROPHE_CLITICS = frozenset(
    clitic for language in _LANGUAGES_BY_CODE.values() for clitic in language.apostrophe_clitics
)
OPTIONAL_MARK_PATTERN = "|".join(
    filter(None, (language.optional_mark_pattern for language in _LANGUAGES_BY_CODE.values()))
)


def get_language(code: str, script: str | None = None) -> Language:
    """Return the rules for a language code. An unregistered code needs `script` (ISO 15924)."""
    language_class = _LANGUAGES_BY_CODE.get(get_primary_subtag(code))
    if language_class is None or script not in (None, language_class.script):
        language_class = _LANGUAGES_BY_SCRIPT.get(script or "", Language)
    return language_class(script or language_class.script)


def get_confusion_rules(language: Language, *, has_dictionary: bool) -> ConfusionRules:
    return _CONFUSION_RULES.get(type(language), ConfusionRules)(has_dictionary=has_dictionary)


def get_offensive_pattern(code: str) -> str:
    return _OFFENSIVE_PATTERNS.get(get_primary_subtag(code), _NEVER_MATCHING_PATTERN)


def get_paradigm(word: str) -> Paradigm | None:
    """Return the paradigm for the script of the first letter of `word`."""
    return next((paradigm for paradigm in _PARADIGMS if paradigm.letter_pattern.match(word)), None)


def get_primary_subtag(code: str) -> str:
    """Return the `tr` of `tr-TR` or `tr_TR`."""
    return code.replace("_", "-").partition("-")[0]
