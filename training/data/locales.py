"""A language's code, name and script, from the Unicode locale data (CLDR) in Babel."""

from collections import Counter
from contextlib import suppress
from functools import cache

import regex
from babel import Locale, UnknownLocaleError
from babel.core import get_global

from ishara.engine.errors import IsharaError
from ishara.engine.lexicon.vocabulary import Vocabulary
from ishara.engine.packs import catalog
from ishara.engine.packs.pack import LANGUAGE_CODE, LanguagePack, PackCard
from ishara.engine.text.boundaries import WORD

_SCRIPT_ALIASES = {"Kore": "Hang", "Aran": "Arab"}
_SCRIPTS_WITHOUT_SPACES = frozenset(
    ["Hani", "Hans", "Hant", "Hira", "Jpan", "Khmr", "Laoo", "Mymr", "Thai", "Tibt"]
)
_MIN_COVERAGE = 0.8  # the fraction of a sample's words that the pack for its language must have


def create_pack_card(code: str, sample: str) -> PackCard:
    """Create the card for `code`, such as `fi` or `sr-Latn`.

    For a language that CLDR lacks, the script is detected in the text `sample`.
    """
    language, *subtags = _normalize_subtags(code)
    tag = "-".join([language, *subtags])
    if not LANGUAGE_CODE.fullmatch(tag):
        raise _make_invalid_code_error(code)
    script = _find_script(language, subtags) or detect_script(sample)
    script = _SCRIPT_ALIASES.get(script, script)
    if script in _SCRIPTS_WITHOUT_SPACES:
        raise IsharaError(
            "Ishara needs spaces between words, and the {script} script has none.",
            script=get_script_name(script),
        )
    if script not in _get_script_patterns():
        raise _make_invalid_code_error(code)
    return PackCard(tag, _get_language_name(tag, language), script)


def detect_language(sample: str) -> str:
    """Return the code of the installed pack whose vocabulary best covers the text `sample`."""
    words, script = WORD.findall(sample), detect_script(sample)
    coverages = {}
    for code, pack_directory in catalog.find_pack_directories().items():
        with suppress(IsharaError):  # a damaged pack must not prevent building another
            pack = LanguagePack(pack_directory)
            if pack.card.script == script:
                word_ids = Vocabulary(pack.read_arrays("vocabulary")).ids
                keys = map(pack.card.language.normalize_word, words)
                coverages[code] = sum(key in word_ids for key in keys) / max(len(words), 1)
    if max(coverages.values(), default=0) < _MIN_COVERAGE:
        raise IsharaError("The text is in no language that is installed: name it with --lang.")
    return max(coverages, key=coverages.__getitem__)


def detect_script(text: str) -> str:
    """Return the ISO 15924 code of the script with the most letters in `text`. Latin wins a tie."""
    letter_counts = Counter(regex.findall(r"\p{L}", text))
    distinct_letters = "".join(letter_counts)
    script_counts = {
        script: sum(letter_counts[letter] for letter in pattern.findall(distinct_letters))
        for script, pattern in _get_script_patterns().items()
    }
    return max(script_counts, key=lambda script: (script_counts[script], script == "Latn"))


def get_script_name(script: str) -> str:
    return str(Locale("en").scripts.get(script, script))


def _normalize_subtags(code: str) -> list[str]:
    """Split `code` into subtags in BCP 47 case: `SR_latn` gives `sr` and `Latn`."""
    language, *subtags = regex.split("[-_]", code)
    language = language.lower()
    alias = get_global("language_aliases").get(language, "")
    if len(alias) == 2 and len(language) > 2:
        language = alias  # `tur` needs the rules that are registered for `tr`
    return [language, *(tag.title() if len(tag) == 4 else tag.upper() for tag in subtags)]


def _find_script(language: str, subtags: list[str]) -> str | None:
    """Return the script in `subtags`, or else the language's likely script in CLDR."""
    likely_locales = get_global("likely_subtags")
    locale = likely_locales.get("_".join([language, *subtags])) or likely_locales.get(language, "")
    scripts = (tag for tag in [*subtags, *locale.split("_")] if len(tag) == 4 and tag.isalpha())
    return next(scripts, None)


def _get_language_name(tag: str, language: str) -> str:
    """Return the name in the language itself where CLDR has it, and otherwise in English."""
    with suppress(UnknownLocaleError, ValueError):
        locale = Locale.parse(tag, sep="-")
        if locale.language == language and (name := locale.get_display_name()):
            return name if "-" in tag else locale.get_language_name() or name
    return str(Locale("en").languages.get(language, tag))


@cache
def _get_script_patterns() -> dict[str, regex.Pattern[str]]:
    """Map each script to a pattern for its characters. Codes for mixtures and styles have none."""
    patterns = {}
    for script in map(str, Locale("en").scripts):
        with suppress(regex.error):
            patterns[script] = regex.compile(rf"\p{{Script={script}}}")
    return patterns


def _make_invalid_code_error(code: str) -> IsharaError:
    return IsharaError("{code} is not a language code, such as fi or sr-Latn.", code=code)
