"""A Bengali word as a sequence of letters, each typed as a chunk of zero or more Latin letters.

    কখন  →  ক ∘ খ ∘ ন ∘   typed   k o kh o n _

The inherent vowel of a consonant is not written, but it is often typed, so it counts as a letter.
"""

import unicodedata
from functools import lru_cache
from string import ascii_lowercase

import regex

INHERENT_VOWEL = "∘"
WORD_BOUNDARY = " "
"""Precedes and follows a word."""
MASKED_LETTER = "?"
"""The placeholder for a letter that is not decoded yet."""
HASANTA = "\N{BENGALI SIGN VIRAMA}"
RRA, RHA, YYA = "\N{BENGALI LETTER RRA}\N{BENGALI LETTER RHA}\N{BENGALI LETTER YYA}"
"""NFC, and therefore a key, decomposes each of these into a consonant and a nukta."""
CANDRABINDU = "\N{BENGALI SIGN CANDRABINDU}"
VOWEL_SIGNS = "ািীুূৃেৈোৌ"
VOWELS = "অআইঈউঊঋএঐওঔ"
CONSONANTS = "কখগঘঙচছজঝঞটঠডঢণতথদধনপফবভমযরলশষসহ" + RRA + RHA + YYA
DEPENDENT_SIGNS = VOWEL_SIGNS + HASANTA
"""These replace the inherent vowel."""
SILENT_LETTERS = INHERENT_VOWEL + HASANTA + CANDRABINDU
"""These usually have an empty chunk."""
ALPHABET = (
    WORD_BOUNDARY + MASKED_LETTER + SILENT_LETTERS + VOWEL_SIGNS + VOWELS + CONSONANTS + "ৎংঃ"
)
LETTER_IDS = {letter: letter_id for letter_id, letter in enumerate(ALPHABET)}
MAX_CHUNK_LENGTH = 4

_NUKTA = "\N{BENGALI SIGN NUKTA}"
_INHERENT_VOWEL_POSITION = regex.compile(f"(?<=[{CONSONANTS}])(?![{DEPENDENT_SIGNS}])")
_BENGALI_WORD = regex.compile(f"[{ALPHABET[LETTER_IDS[HASANTA] :]}]+")  # the real letters
_LATIN_LETTER_NAMES = (
    "এ বি সি ডি ই এফ জি এইচ আই জে কে এল এম এন ও পি কিউ আর এস টি ইউ ভি ডব্লিউ এক্স ওয়াই জেড"
)
_LETTER_NAME_TABLE = str.maketrans(
    dict(
        zip(ascii_lowercase, unicodedata.normalize("NFC", _LATIN_LETTER_NAMES).split(), strict=True)
    )
)


@lru_cache(1 << 14)
def key_to_letters(key: str) -> str:
    """Return the letters of `key` with inherent vowels, or "" if any letter is not Bengali."""
    letters = compose_nukta_letters(key)
    if not _BENGALI_WORD.fullmatch(letters):
        return ""
    return _INHERENT_VOWEL_POSITION.sub(INHERENT_VOWEL, letters)


def compose_nukta_letters(text: str) -> str:
    if _NUKTA in text:
        for letter in (RRA, RHA, YYA):
            text = text.replace(unicodedata.normalize("NFC", letter), letter)
    return text


def letters_to_key(letters: str) -> str:
    return unicodedata.normalize("NFC", letters.replace(INHERENT_VOWEL, "").strip(WORD_BOUNDARY))


def transliterate_acronym(typed: str) -> str:
    """Spell out lowercase Latin letters by name: `bbc` is বিবিসি, and `r` is আর."""
    return typed.translate(_LETTER_NAME_TABLE)
