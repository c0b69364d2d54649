"""The deterministic transliteration rules of Avro: `pora` is পরা and `poRa` is পড়া."""

import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache

import regex

from ishara.engine.languages.bengali.letters import HASANTA, RRA, compose_nukta_letters

_NON_LETTER = regex.compile("[^a-z]")
_LOWERCASE_READINGS = str.maketrans(
    dict(zip(f"টঠডঢণষ{RRA}ঈীঊূওৈৌ", "তথদধনশরইিউুঅইউ", strict=True)) | {"ো": "", "ঐ": "অই", "ঔ": "অউ"}
)
_RA_WITH_YA_PHALA = f"র\N{ZERO WIDTH JOINER}{HASANTA}য"  # without the joiner, র is a reph on য
_RA_BEFORE_YA = regex.compile(f"র[\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}]*{HASANTA}য")


@lru_cache(4096)
def transliterate_strictly(typed: str) -> str:
    return unicodedata.normalize("NFC", _create_parser()(typed))


def restore_joiner(word: str, typed: str) -> str:
    """Write ra with ya-phala as Unicode specifies, with the joiner, as in `rZab`.

    A corpus often has the non-joiner, or neither. A reph cannot begin a word, nor be typed `rZ`.
    """

    def replace_match(match: regex.Match[str]) -> str:
        has_joiner = len(match[0]) >= len(_RA_WITH_YA_PHALA)
        is_ya_phala = has_joiner or match.start() == 0 or "rZ" in typed.replace("rrZ", "")
        return _RA_WITH_YA_PHALA if is_ya_phala else match[0]

    return _RA_BEFORE_YA.sub(replace_match, word) if f"{HASANTA}য" in word else word


def to_lowercase_letters(typed: str) -> str:
    """Lowercase `typed` and remove everything but ASCII letters."""
    return _NON_LETTER.sub("", typed.lower())


def is_avro_spelling(typed: str) -> bool:
    """Return whether `typed` uses Avro's capitals or signs. `Tai` and `TAI` use only case."""
    if typed.isalpha() and (typed.isupper() or typed[1:] == typed[1:].lower()):
        return False
    uncapitalized = typed[0].lower() + typed[1:]
    letters = to_lowercase_letters(typed)
    return transliterate_strictly(uncapitalized) != transliterate_strictly(letters)


def fold_capitals(key: str) -> str:
    """Return `key` as Avro would write it if its capitals were typed in lowercase: ঐক্য, অইক্য."""
    return compose_nukta_letters(key).translate(_LOWERCASE_READINGS)


def get_explicit_letters(typed: str) -> set[str]:
    """Return the letters that capitals and signs select: the ড় of `poRa`, the ঁ of `ca^d`."""
    if typed.isupper() and typed.isalpha() and len(typed) > 1:  # Caps Lock
        return set()
    letters = compose_nukta_letters(transliterate_strictly(typed))
    default_letters = compose_nukta_letters(transliterate_strictly(to_lowercase_letters(typed)))
    return set(letters) - set(default_letters)


@cache
def _create_parser() -> Callable[[str], str]:
    """Return `avro.parse` without its word list, and 20 times faster: it scans every pattern."""
    from avro.core import processor, validate  # slow to import, and only phonetic typing needs it

    patterns = [*processor.NON_RULE_PATTERNS, *processor.RULE_PATTERNS]  # the first match applies
    patterns = [pattern for pattern in patterns if pattern.get("find")]
    patterns_by_source = {pattern["find"]: pattern for pattern in reversed(patterns)}
    sources = regex.compile("|".join(regex.escape(pattern["find"]) for pattern in patterns))

    def replace_match(match: regex.Match[str]) -> str:
        pattern = patterns_by_source[match[0]]
        output = processor.process_rules(pattern.get("rules", []), match.string, *match.span())
        return str(output or pattern["replace"])

    return lambda typed: sources.sub(replace_match, validate.fix_string_case(typed))
