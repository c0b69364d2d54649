"""Find the passwords, keys and identifying numbers in a text, so that nothing learns them.

A secret is recognized by its shape (`Tr0ub4dor&3`, `٠٥٠ ١٢٣ ٤٥٦٧`) or by the scope of a cue:

    Ask Omar. The password for the router is tulip. Thanks.     the cue's whole sentence
    Passphrase⏎⏎correct horse battery staple                    the line after a bare label
    Site,Password⏎bank,tulip⏎mail,rose                          the list or table that follows

The rules prefer false positives: a dropped word costs a little learning, and a stored secret is
suggested to the next user of the keyboard. A line depends only on the lines before it, so
`SecretScanner` can rescan a document incrementally. Start reading at `_scan_line`.
"""

from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import regex

from ishara.engine.privacy.line_structure import (
    Span,
    find_fragments,
    is_record,
    is_sentence,
    is_terminated,
    split_sentences,
)
from ishara.engine.privacy.secret_cues import BACK_REFERENCE, CUE, HEADER_CUE, VALUE
from ishara.engine.text.boundaries import LINK, WORD
from ishara.engine.text.incremental import IncrementalCounter

_LOOKBACK_LENGTH = 4096  # code points in which the cue of a typed word is searched for
_WRAPPED_LINE_LENGTHS = range(40, 121)  # code points
_MAX_HEADER_LENGTH = 240  # code points
_MAX_SHORT_LINE_LENGTH = 60  # code points
_MAX_TOKEN_LENGTH = 100  # code points

_IDENTIFYING_NUMBER = regex.compile(
    r"\b[A-Z]{2}\d\d(?: [A-Z\d]{4}){2,7}(?: [A-Z\d]{1,3}\b)?"  # an IBAN
    r"|[+(]{0,2}\d(?:[\p{Zs}\p{Pd}\p{Bidi_Control}.()]{0,3}\d){5,}"
)
_LATIN_TOKEN = regex.compile(r"[!-~À-ɏ\d]{6,}")
_ORDINARY_ALPHANUMERIC = regex.compile(
    r"\d{1,4}(?:st|nd|rd|th|'?s|[ap]m|(?:-[a-z]+)+)|[A-Z]+-\d\d?"
)
_SECRET_SHAPE = regex.compile(
    r"\p{L}.*\d|\d.*\p{L}"  # letters with digits
    r"|\p{L}[!*+=\\_|~]+\p{L}|\p{L}.*[#$%@^]|://"  # letters with symbols
    r"|(?:\p{Ll}\p{Lu}.*?){3}|\p{L}{28}"  # random letters
)
_PUNCTUATION = "\"'()*,.:;<>?![]_{}"
_ALPHANUMERIC = regex.compile(r"[\p{L}\p{N}]")
_WORD_BEFORE_DIGIT = regex.compile(r"(?r)[\p{L}\p{M}]++(?=\d)")
_WORD_AFTER_ADDRESS = regex.compile(r"@[\w.-]++[\s/|,:–-]++(?P<word>[\p{L}\p{M}]++)\Z")
UNSAFE_CHARACTER = regex.compile(r"[\p{N}\p{Cc}\p{Cs}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]")
"""A digit of any script, or a control character. No stored phrase has one."""


class Secret(NamedTuple):
    start: int
    end: int
    values: tuple[str, ...] = ()
    """The words of the span that are most likely to be the secret itself, as written."""


class _Scope(Enum):
    """How much of the next line is in the scope of an earlier cue."""

    NONE = auto()
    BLOCK = auto()  # all of it, unless it is prose
    VALUE = auto()  # its first sentence even then
    KEY = auto()  # all of it, inside a PEM block


class _ScanState(NamedTuple):
    offset: int
    scope: _Scope
    last_line: str
    secret_count: int


class SecretScanner(IncrementalCounter[str]):
    """Rescans only the lines that changed since the previous call."""

    def __init__(self, *, is_truncated: bool = False) -> None:
        """With `is_truncated`, the text's start is missing, and is assumed to have had a cue."""
        self.is_truncated = is_truncated
        super().__init__()

    def scan_text(self, text: str) -> list[Secret]:
        """Return the secrets of `text`, sorted by start. They may overlap."""
        self.update_items(text.splitlines(keepends=True))
        return self._secrets.copy()

    def _reset_counts(self) -> None:
        self._secrets: list[Secret] = []
        self._states = [_ScanState(0, _Scope.VALUE if self.is_truncated else _Scope.NONE, "", 0)]

    def _count_last_item(self, delta: int) -> None:
        if delta < 0:
            self._states.pop()
            del self._secrets[self._states[-1].secret_count :]
            return
        offset, scope, last_line, _ = self._states[-1]
        if _ALPHANUMERIC.search(line := self.items[-1].rstrip()):
            secrets, scope = _scan_line(line, scope, last_line)
            self._secrets += sorted(_shift_secrets(secrets, offset))
            last_line = line
        next_offset = offset + len(self.items[-1])
        self._states.append(_ScanState(next_offset, scope, last_line, len(self._secrets)))


def find_secrets(text: str) -> list[Secret]:
    return SecretScanner().scan_text(text)


def find_unlearnable_spans(
    text: str, is_known: Callable[[str], bool], start: int = 0
) -> list[Span]:
    """Return the secrets and the unverified words of `text[start:]`, sorted and disjoint."""
    offset = max(start - _LOOKBACK_LENGTH, 0)
    window = text[offset:]
    secrets = SecretScanner(is_truncated=offset > 0).scan_text(window)
    spans = _merge_spans([*secrets, *find_unverified_words(window, is_known, start - offset)])
    return [Span(first + offset, end + offset) for first, end in spans if end + offset > start]


def find_unverified_words(
    text: str, is_known: Callable[[str], bool], start: int = 0
) -> Iterator[Span]:
    """Yield the unknown words that occur outside a sentence.

    Such a word is in a short cell or item, before a digit, or alone after an email address, where
    it is as likely to be an unlabeled password as a name. Lines before `start` are skipped.
    """
    lines = text.splitlines(keepends=True)
    padded_lines = ["", *(line.rstrip(" \r\n") for line in lines), ""]
    offsets = accumulate(map(len, lines), initial=0)
    for index, (line, offset) in enumerate(zip(padded_lines[1:-1], offsets, strict=False)):
        if offset + len(line) <= start:
            continue
        fragments = [Span(*match.span()) for match in _WORD_BEFORE_DIGIT.finditer(line)]
        if is_record(line, padded_lines[index], padded_lines[index + 2]):
            words = [word for span in find_fragments(line) for word in WORD.finditer(line, *span)]
            # A capitalized word is a name, unless it ends the record, as a field's value does.
            fragments += (
                Span(*word.span())
                for word in words
                if not word[0].istitle() or not WORD.search(line, word.end())
            )
        if "@" in line or "@" in padded_lines[index]:
            login = _WORD_AFTER_ADDRESS.search(f"{padded_lines[index]}\n{line}")
            if login:
                fragments.append(Span(len(line) - len(login["word"]), len(line)))
        for fragment in dict.fromkeys(fragments):
            for word in WORD.finditer(line, *fragment):
                if not is_known(word[0]):
                    yield Span(offset + word.start(), offset + word.end())


def redact_spans(text: str, spans: Iterable[Span | Secret]) -> str:
    """Replace each span with a line break, so that no word sequence is learned across it."""
    pieces, offset = [], 0
    for start, end in _merge_spans(spans):
        pieces.append(text[offset:start])
        offset = end
    return "\n".join([*pieces, text[offset:]])


def redact_secrets(text: str) -> str:
    return redact_spans(text, find_secrets(text))


def ends_in_secret(text: str) -> bool:
    """Whether the last word of `text` is in a secret. The cost is independent of its length."""
    return _ends_in_secret(text[-_LOOKBACK_LENGTH:].rstrip(), len(text) > _LOOKBACK_LENGTH)


def is_safe_phrase(text: str) -> bool:
    """Whether `text` has no digit, control character, link or secret, and so may be stored."""
    return not (UNSAFE_CHARACTER.search(text) or LINK.search(text) or find_secrets(text))


@lru_cache(maxsize=16)
def _ends_in_secret(text: str, is_truncated: bool) -> bool:
    secrets = SecretScanner(is_truncated=is_truncated).scan_text(text)
    return any(secret.end == len(text) for secret in secrets)


@lru_cache(maxsize=256)
def _scan_line(line: str, scope: _Scope, last_line: str) -> tuple[tuple[Secret, ...], _Scope]:
    """Return the secrets of `line`, given the `scope` before it, and the scope after it."""
    if scope is _Scope.KEY or "-----BEGIN" in line:
        return (Secret(0, len(line)),), _Scope.NONE if "-----END" in line else _Scope.KEY
    is_header = bool(HEADER_CUE.search(line, 0, _MAX_HEADER_LENGTH)) and not _is_prose(line)
    is_covered = is_header or (scope is not _Scope.NONE and not _is_prose(line, last_line))
    secrets = []
    for start, end in split_sentences(line):
        sentence = line[start:end]
        secrets += _shift_secrets(_find_secret_shapes(sentence), start)
        if cue := _find_cue(sentence):
            secrets.append(Secret(start, end, _get_values(sentence, cue.end)))
            value = VALUE.search(sentence, cue.end)
            if value and ":" in value[0]:  # it may have terminators: `Password: red. Green`
                is_covered = True
            scope = _Scope.BLOCK if value else _Scope.VALUE
        elif (
            is_covered
            or scope is _Scope.VALUE
            or (scope is _Scope.BLOCK and BACK_REFERENCE.match(sentence))
        ):
            secrets.append(Secret(start, end, _get_values(sentence)))
            scope = _Scope.BLOCK
        else:
            scope = _Scope.NONE
        if scope is _Scope.VALUE and is_terminated(sentence):
            scope = _Scope.BLOCK
    if scope is _Scope.BLOCK and (line.endswith(":") or _is_wrapped(line, last_line)):
        scope = _Scope.VALUE
    return tuple(secrets), scope


def _is_wrapped(line: str, last_line: str) -> bool:
    """Whether the last sentence of `line` may continue on the next line."""
    is_full = len(line) in _WRAPPED_LINE_LENGTHS
    return is_full and not is_terminated(line) and not is_record(line, last_line)


def _is_prose(line: str, last_line: str = "") -> bool:
    """Whether `line` ends the block after a cue: a salutation, or a sentence that has no value."""
    if is_record(line, last_line) or (len(line) <= _MAX_SHORT_LINE_LENGTH and VALUE.search(line)):
        return False
    return line.endswith((",", "،")) or is_sentence(line)


@lru_cache(maxsize=256)
def _find_cue(sentence: str) -> Span | None:
    return Span(*match.span()) if (match := CUE.search(sentence)) else None


def _get_values(text: str, start: int = 0) -> tuple[str, ...]:
    """Return the words of `text[start:]` after a colon or a copula, or outside any sentence.

    A capitalized word outside a sentence is omitted: it is usually a name, as in a signature.
    """
    values = [match["word"] for match in VALUE.finditer(text, start)]
    words = WORD.findall(text, start)
    if len(words) > 1:
        fragments = find_fragments(text) if is_record(text) else ()
        words = [word for span in fragments for word in WORD.findall(text, *span)]
    return (*values, *(word for word in words if not word.istitle()))


@lru_cache(maxsize=256)
def _find_secret_shapes(sentence: str) -> tuple[Secret, ...]:
    tokens = [token for token in _LATIN_TOKEN.finditer(sentence) if _has_secret_shape(token[0])]
    return tuple(
        Secret(*match.span()) for match in (*tokens, *_IDENTIFYING_NUMBER.finditer(sentence))
    )


def _has_secret_shape(token: str) -> bool:
    stripped = token.strip(_PUNCTUATION)
    if len(stripped) < 6 or (stripped.isalpha() and stripped[1:].islower() and len(stripped) < 28):
        return False
    if len(stripped) > _MAX_TOKEN_LENGTH:
        return True
    return bool(_SECRET_SHAPE.search(stripped)) and not _ORDINARY_ALPHANUMERIC.fullmatch(stripped)


def _shift_secrets(secrets: Iterable[Secret], offset: int) -> list[Secret]:
    return [Secret(start + offset, end + offset, values) for start, end, values in secrets]


def _merge_spans(spans: Iterable[Span | Secret]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted((span.start, span.end) for span in spans):
        if merged and start <= merged[-1].end:
            merged[-1] = Span(merged[-1].start, max(end, merged[-1].end))
        else:
            merged.append(Span(start, end))
    return merged
