"""Distinguish the Bengali visarga as a letter (`দুঃখ`) from its use as a colon (`নামঃ রহিম`).

Any word can precede a colon, but only a closed class of Sanskrit morphemes, abbreviations and
interjections has a visarga. So that class is listed, and every other visarga is punctuation.
"""

import unicodedata

VISARGA = "\N{BENGALI SIGN VISARGA}"

_PREFIXES = (  # with their frequent misspellings, so that the spell checker sees the whole word
    "অত অধ অন্ত আন্ত ইত উচ্চৈ গলাধ গলধ চতু জ্যোতি ত্রয় দু দূ নভ নম নি নৈ পয় পুন পুণ পূন পৌন প্রাত "
    "বয় বয়ো বহি ভূয় মন মফ রজ স্বত"
)
_ADVERBS = (
    "অংশত অন্তত অন্যত অন্যায়ত আইনত আপাত আপাতত ইতস্তত উভয়ত করত কার্যত জ্ঞানত তত্ত্বত দৃশ্যত ধর্মত "
    "ন্যায়ত প্রকাশ্যত প্রধানত প্রসঙ্গত ফলত বস্তুত বাহ্যত বিশেষত মুখ্যত মূলত সংক্ষেপত সম্ভবত সর্বত "
    "সাধারণত সামান্যত স্পষ্টত স্বভাবত স্বরূপত প্রথমত দ্বিতীয়ত তৃতীয়ত চতুর্থত পঞ্চমত ষষ্ঠত সপ্তমত "
    "অষ্টমত নবমত দশমত ক্রমশ প্রায়শ বহুশ শতশ অহরহ মুহুর্মুহু শনৈ মাভৈ"
)
_ABBREVIATIONS = "অব আ কি খৃ খ্রি খ্রী গভ জে ড ডা দ দ্র পূ পৃ প্রা বি মি মু মো মোছা মোসা রহ রা লি লে স সা সে"
_INTERJECTIONS = "ই উ এ ও ছি থু ফু বা যা হা হি হে"
# These are also nouns, so their visarga is a letter only inside a compound: `শিরঃপীড়া`.
_COMPOUND_HEADS = "আয়ু চক্ষু ছন্দ তপ তেজ ধনু পুর বক্ষ যশ শির শ্রেয় সদ্য স্রোত"


def _build_lookbehind(*word_lists: str) -> str:
    """Match after a listed word and its visarga, in any encoding of `য়` and `ো`."""
    words = unicodedata.normalize("NFC", "|".join(" ".join(word_lists).split()))
    for letter in "\N{BENGALI LETTER YYA}\N{BENGALI VOWEL SIGN O}\N{BENGALI VOWEL SIGN AU}":
        composed, decomposed = (unicodedata.normalize(form, letter) for form in ("NFC", "NFD"))
        words = words.replace(composed, f"(?:{letter}|{decomposed})")
    return rf"(?<=(?<![\p{{L}}\p{{M}}--{VISARGA}])(?:{words}){VISARGA})"


LETTER_VISARGA_PATTERN = (
    f"{VISARGA}(?:{_build_lookbehind(_PREFIXES, _ADVERBS, _ABBREVIATIONS, _INTERJECTIONS)}"
    rf"|{_build_lookbehind(_COMPOUND_HEADS)}(?=\p{{L}})"
    f"|(?<=বশত{VISARGA})|(?<=দু{VISARGA})(?=খ)|(?<=নি{VISARGA})(?=শ্বাস|শেষ|সৃত|সরণ))"
)
"""Matches a visarga that belongs to its word. Requires `regex.V1`."""
