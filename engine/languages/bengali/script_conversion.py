"""Convert the words, digits and punctuation of Latin text to Bengali script. Links are kept.

ami 2024.  →  আমি ২০২৪।        3.5 $  →  ৩.৫ ৳        www.example.org  →  unchanged
Dr. rahman  →  ড. রহমান        du'jon  →  দু'জন
"""

import unicodedata
from collections.abc import Callable
from itertools import batched

import regex

from ishara.engine.languages.bengali.letters import transliterate_acronym
from ishara.engine.text.boundaries import LINK, MAX_WORD_LENGTH

_TITLE_ENTRIES = (
    "adv অ্যাড. asst অ্যাসিস্ট্যান্ট brig ব্রিগেডিয়ার capt ক্যাপ্টেন col কর্নেল dr ড. engr ইঞ্জি. "
    "gen জেনারেল lt লে. md মো. mo মো. mohd মো. mosa মোসা. mr মি. mrs মিসেস ms মিস mst মোছা. "
    "muhd মু. prof প্রফেসর sgt সার্জেন্ট sk শেখ smt শ্রীমতী "
    "Da ডা. Eng ইঞ্জি. Maj মেজর Most মোছা. St সেন্ট"  # in lowercase, these may end a sentence
)
_TITLES = dict(batched(unicodedata.normalize("NFC", _TITLE_ENTRIES).split(), 2, strict=True))
"""Abbreviations that precede a name, so that their period does not end the sentence."""
_TITLE = "|".join(f"(?i:{title})" if title.islower() else title for title in _TITLES)
_VOWELLESS_TITLE = regex.compile("[A-Z][^aeiouA-Z]+")
_PARTIAL_LINK = r"(?:[a-z]{2,10}:/|www\.|[a-z0-9][a-z0-9_.+-]{0,63}@)\S*"
_TOKEN = regex.compile(
    rf"(?P<verbatim>(?i:{LINK.pattern}|{_PARTIAL_LINK})|\.{{2,}}|\.(?=[0-9])"
    r"|[A-Za-z]*+[[\p{Latin}--[A-Za-z]]\u0300-\u036f][\p{Latin}\u0300-\u036f]*)"  # `café`
    rf"|(?<![0-9'’])(?:(?P<title>{_TITLE})|(?P<initial>[A-Z]))\.(?!\.)`?"
    r"|(?P<word>[A-Za-z](?:[A-Za-z^`:]|,,(?!,)|(?<![:,])['’](?=[A-Za-z]))*)"
    r"|\.`|[0-9.$]",
    regex.V1,
)
_BENGALI_SYMBOLS = dict(zip([*"0123456789.$", ".`"], "০১২৩৪৫৬৭৮৯।৳.", strict=True))

WordTransliterator = Callable[[str, str], str]
"""Returns a Latin word in Bengali script, given the preceding text and the word."""


def convert_to_bengali(text_before: str, typed: str, transliterate_word: WordTransliterator) -> str:
    converted, consumed_length = "", 0
    for token in _TOKEN.finditer(typed):
        if token["verbatim"]:
            continue
        converted += typed[consumed_length : token.start()]
        if token["word"]:
            converted += transliterate_word(text_before + converted, token[0])
        elif title := token["title"]:
            converted += _TITLES.get(title) or _TITLES[title.lower()]
        elif initial := token["initial"]:
            converted += transliterate_acronym(initial.lower()) + "."
        else:
            converted += _BENGALI_SYMBOLS[token[0]]
        consumed_length = token.end()
    return converted + typed[consumed_length:]


def find_latin_words(typed: str) -> list[str]:
    """Return the words that `convert_to_bengali` would pass to its `transliterate_word`."""
    return [token[0] for token in _TOKEN.finditer(typed) if token["word"]]


def find_title(typed: str) -> str:
    """Return the title that `typed` is even without a period, as `Dr` and `Md` are, or ""."""
    return _TITLES.get(typed.lower(), "") if _VOWELLESS_TITLE.fullmatch(typed) else ""


def get_trailing_latin_word(text_before: str) -> str:
    """Return the Latin word that ends `text_before`, or "" if there is none or it is in a link."""
    last_run = text_before[-4 * MAX_WORD_LENGTH :].rpartition(" ")[2]
    tokens = list(_TOKEN.finditer(last_run))
    if not tokens or tokens[-1].end() != len(last_run):
        return ""
    return tokens[-1]["word"] or ""
