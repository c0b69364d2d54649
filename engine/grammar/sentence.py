"""The input and the output of a grammar rule, and the splitting of a text into sentences."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import regex

from ishara.engine.errors import Message
from ishara.engine.grammar.config import CONFIG
from ishara.engine.grammar.statistics import CorpusStatistics
from ishara.engine.languages.sentences import ends_with_abbreviation
from ishara.engine.lexicon.tokenizer import PARAGRAPH_TOKEN, Token, is_word
from ishara.engine.text.code_masking import MASK

TERMINATOR_KEYS = frozenset(["<.>", "<।>", "<?>", "<!>"])

_MAX_SENTENCE_LENGTH = 120  # tokens; a longer sentence is split, to bound the time of one step
_ABBREVIATION_WINDOW_LENGTH = 30  # code points
_CODE_SIGN = regex.compile(r"[_\\=<>{}|#$]|\w[(\[/]")
_UNMARKED_CODE = regex.compile(
    r"^(?=[ -~\t]*+$)(?=.*?(?: [-+*=!<>]?= |[{}]\s*$|\w\(.{0,200}\)\s*[;:]\s*$)).*"  # a statement
    r"|(?<!\S)(?=\S*?(?:[_\\=<>{}|]|[#$][A-Za-z]|[A-Za-z][(\[][a-z)\]]|[A-Za-z]/[A-Za-z]))[!-~]+",
    regex.MULTILINE,
)


class Proposal(NamedTuple):
    """A possible mistake in the tokens from `start_index` of a sentence."""

    start_index: int
    fixes: tuple[str, ...]
    """Replacement texts, the best first."""
    reason: Message
    token_count: int = 1
    min_gain: float | None = None
    """Nats by which a fix must improve the sentence. With None, the models are not consulted."""
    is_certain: bool = False


@dataclass(frozen=True)
class Sentence:
    text: str
    """The whole text, to which the tokens' offsets refer."""
    tokens: list[Token]
    keys: list[str]
    statistics: CorpusStatistics

    def get_key(self, index: int) -> str:
        """Return the key at `index`, or the empty string outside the sentence."""
        return self.keys[index] if 0 <= index < len(self.keys) else ""

    def get_word(self, index: int) -> str:
        """Return the key at `index` if it is a word of this language, or the empty string."""
        key = self.get_key(index)
        return key if key and is_word(key) else ""

    def get_text(self, index: int, token_count: int = 1) -> str:
        return self.text[self.tokens[index].start : self.tokens[index + token_count - 1].end]

    def is_attached(self, index: int) -> bool:
        """Return whether the token at `index` follows another with no space between them."""
        tokens = self.tokens
        return 0 < index < len(tokens) and tokens[index - 1].end == tokens[index].start

    def is_hyphenated(self, index: int) -> bool:
        """Return whether a hyphen joins the word at `index` to a neighbor."""
        return (self.is_attached(index) and self.keys[index - 1].startswith("<->")) or (
            self.is_attached(index + 1) and self.keys[index + 1].startswith("<->")
        )

    def may_be_verse(self, index: int) -> bool:
        """Return whether the token at `index` is in a short line that may be lowercase by choice.

        Such a line has no capital. It has an adjacent line, or is complete without a terminator.
        """
        offset, max_length = self.tokens[index].start, CONFIG.max_verse_length
        *above, left = self.text[max(offset - 2 * max_length, 0) : offset].split("\n")
        right, *below = self.text[offset : offset + 2 * max_length].split("\n")
        if len(left + right) > max_length or not (left + right).islower():
            return False
        is_in_stanza = any(line.strip() for line in above[-1:] + below[:1])
        is_being_typed = not below and right.endswith(" ")
        return is_in_stanza or not (is_being_typed or self.keys[-1] in TERMINATOR_KEYS)

    def format_word(self, index: int, key: str) -> str:
        """Return `key` in the case of the word at `index`, and in the sentence's encoding."""
        language, typed = self.statistics.lexicon.language, self.tokens[index].text
        if variant := language.detect_orthographic_variant(self.get_text(0, len(self.keys)), ""):
            key = language.apply_orthographic_variant(key, variant)
        if typed.isupper() and (len(typed) > 1 or self.get_text(0, len(self.keys)).isupper()):
            return language.to_uppercase(key)
        return language.to_uppercase(key[0]) + key[1:] if typed[0].isupper() else key


def split_sentences(text: str, statistics: CorpusStatistics) -> Iterator[Sentence]:
    """Split at each line break, and at each terminator that a space follows.

    Identifiers, paths and statements become symbols. A last word that is probably still being
    typed, such as the `i` of `Then i`, is omitted.
    """
    tokens: list[Token] = []
    for token in statistics.lexicon.tokenize_text(_mask_unmarked_code(text)):
        if token.key != PARAGRAPH_TOKEN and not _is_unfinished(text, token, statistics):
            tokens.append(token)
        is_last = token.key == PARAGRAPH_TOKEN or _is_terminator(text, token)
        if tokens and (is_last or len(tokens) >= _MAX_SENTENCE_LENGTH):
            yield Sentence(text, tokens, [token.key for token in tokens], statistics)
            tokens = []
    if tokens:
        yield Sentence(text, tokens, [token.key for token in tokens], statistics)


def _mask_unmarked_code(text: str) -> str:
    if not _CODE_SIGN.search(text):
        return text
    return _UNMARKED_CODE.sub(lambda match: MASK * len(match[0]), text)


def _is_terminator(text: str, token: Token) -> bool:
    if token.key not in TERMINATOR_KEYS or not text[token.end : token.end + 1].isspace():
        return False
    start = max(token.end - _ABBREVIATION_WINDOW_LENGTH, 0)
    return not ends_with_abbreviation(text[start : token.end])


def _is_unfinished(text: str, token: Token, statistics: CorpusStatistics) -> bool:
    if token.end < len(text) or not token.is_word:
        return False
    min_frequency = CONFIG.unfinished_word_ratio * statistics.get_frequency(token.key)
    return statistics.get_completion_frequency(token.key) > min_frequency
