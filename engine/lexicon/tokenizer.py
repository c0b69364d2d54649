"""Convert text to tokens. A word's key is its normalized form; any other key names a class.

    قال: «وصلَ 12 PDF»  →  قال  <:>  <">+  وصل  <day>  <foreign>  <">

A `+` marks a token that is attached to the next word. It distinguishes an opening quote from a
closing one, and `২৫টি` from `২৫ জন`. A token depends only on the text between two spaces.
"""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from ishara.engine.languages.base import Language
from ishara.engine.languages.registry import TITLES
from ishara.engine.text.boundaries import LINK, MAX_WORD_LENGTH, NUMBER, WORD
from ishara.engine.text.visarga import VISARGA

UNKNOWN_TOKEN = "<unknown>"
START_TOKEN = "<start>"
PARAGRAPH_TOKEN = "<paragraph>"
FOREIGN_TOKEN = "<foreign>"
LINK_TOKEN = "<link>"
SYMBOL_TOKEN = "<symbol>"
ATTACHED_MARKER = "+"

_NUMBER_TOKEN = "<number>"
# Numbers are distinguished as far as grammar does: in Arabic, 3 to 10 take a plural noun.
_NUMBER_RANGES = {
    "<one>": range(1, 2),
    "<two>": range(2, 3),
    "<few>": range(3, 11),
    "<day>": range(11, 32),
    "<year>": range(1300, 2100),
}
_PUNCTUATION_KEYS = {
    character: f"<{group[0]}>"
    for group in (
        *(".", "।॥۔|", ",،", "?؟", "!", f":{VISARGA}", ";؛", "…", "([{", ")]}"),
        *('"“”„«»', "'‘’`", "-‐‑", "—–", "/", "%٪", "$€£৳₹", "&", "*•"),
    )
    for character in group
}
_ATTACHABLE_TOKENS = (
    SYMBOL_TOKEN,
    *_NUMBER_RANGES,
    _NUMBER_TOKEN,
    *dict.fromkeys(_PUNCTUATION_KEYS.values()),
)

SPECIAL_TOKENS = (
    *(UNKNOWN_TOKEN, START_TOKEN, PARAGRAPH_TOKEN, FOREIGN_TOKEN, LINK_TOKEN),
    *_ATTACHABLE_TOKENS,
    *(key + ATTACHED_MARKER for key in _ATTACHABLE_TOKENS),
)
"""Every key that is not a word. They have the first ids of each vocabulary, in this order."""


def _make_punctuation_keys(characters: str) -> frozenset[str]:
    markers = "", ATTACHED_MARKER
    return frozenset(f"<{character}>{marker}" for character in characters for marker in markers)


SENTENCE_END_TOKENS = _make_punctuation_keys(".।?!") | {START_TOKEN, PARAGRAPH_TOKEN}
_OPENING_TOKENS = _make_punctuation_keys("\"'(*")

_TOKEN = regex.compile(
    rf"(?P<link>(?i:{LINK.pattern}))|(?P<word>{WORD.pattern})|(?P<number>{NUMBER.pattern})"
    r"|(?P<paragraph>[\n\r\u2028\u2029]+)"
    rf"|(?P<symbol>[^\s\p{{M}}\p{{C}}]|{VISARGA})(?P=symbol)*",
    regex.V1,
)


class Token(NamedTuple):
    key: str
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_word(self) -> bool:
        return is_word(self.key)


def is_word(key: str) -> bool:
    return key[0] != "<"


def tokenize(
    text: str, language: Language, start: int = 0, *, word_follows: bool = False
) -> Iterator[Token]:
    """Yield the tokens of `text[start:]`. With `word_follows`, a word is about to be appended."""
    for match in _TOKEN.finditer(text, start):
        token_type, token_text = match.lastgroup, match[0]
        if token_type == "word":
            if len(token_text) <= MAX_WORD_LENGTH and language.matches_script(token_text):
                key = language.normalize_word(token_text) or SYMBOL_TOKEN
            else:
                key = FOREIGN_TOKEN
        elif token_type == "link":
            key = LINK_TOKEN
        elif token_type == "paragraph":
            key = PARAGRAPH_TOKEN
        else:
            get_key = _get_number_key if token_type == "number" else _get_symbol_key
            key = get_key(token_text)
            next_character = text[match.end() : match.end() + 1]
            if next_character.isalpha() if next_character else word_follows:
                key += ATTACHED_MARKER
        yield Token(key, token_text, match.start())


def is_sentence_start(previous_key: str, earlier_key: str) -> bool:
    """Whether the word after the tokens `earlier_key previous_key` starts a sentence."""
    if earlier_key in TITLES and previous_key.startswith("<.>"):
        return False
    return previous_key in SENTENCE_END_TOKENS or (
        previous_key in _OPENING_TOKENS and earlier_key in SENTENCE_END_TOKENS
    )


def _get_symbol_key(text: str) -> str:
    return "<…>" if text.startswith("..") else _PUNCTUATION_KEYS.get(text[0], SYMBOL_TOKEN)


def _get_number_key(text: str) -> str:
    if len(text) <= 4 and text.isdecimal():
        value = int(text)
        for key, values in _NUMBER_RANGES.items():
            if value in values:
                return key
    return _NUMBER_TOKEN
