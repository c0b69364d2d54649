"""Redact text that must not reach n-gram counts, phrases, fine-tuned weights or a new pack."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import compress

import regex

from ishara.engine.languages.base import Language
from ishara.engine.lexicon.phrase_slots import find_token_slots
from ishara.engine.lexicon.tokenizer import tokenize
from ishara.engine.privacy.line_structure import Span
from ishara.engine.privacy.redaction import find_secrets, find_unverified_words, redact_spans
from ishara.engine.text.boundaries import WORD
from ishara.training.adaptation.config import MIN_REPEAT_COUNT

_CONTROL_CHARACTER = regex.compile(r"[\p{Cc}\u202a-\u202e\u2066-\u2069]")
_BLANK_LINES = regex.compile(r"\n\s*\n")


class Redactor:
    """Redacts a set of documents in two passes.

    An unknown word that follows a cue such as "password" in one document is removed from all.
    """

    def __init__(self, is_known: Callable[[str], bool]) -> None:
        self._is_known = cache(is_known)
        self._secret_words: set[str] = set()

    def redact_document(self, text: str) -> str:
        """Remove secrets and unverified words. A tab or other control character ends a line."""
        secrets = find_secrets(text)
        values = (value for secret in secrets for value in secret.values)
        self._secret_words.update(value.lower() for value in values if not self._is_known(value))
        redacted = redact_spans(text, [*secrets, *find_unverified_words(text, self._is_known)])
        return _CONTROL_CHARACTER.sub("\n", redacted)

    def redact_secret_words(self, text: str) -> str:
        """Remove the collected secrets. Call this after `redact_document` on every document."""
        words = WORD.finditer(text) if self._secret_words else ()
        spans = [Span(*word.span()) for word in words if word[0].lower() in self._secret_words]
        return _redact_paragraphs(text, spans)


def redact_slots(texts: Sequence[str], language: Language) -> list[str]:
    """Remove the slots of `texts`, whose `language` has no vocabulary to identify rare words."""
    token_streams = (tokenize(text, language) for text in texts)
    slot_masks = find_token_slots(token_streams, lambda _: True, MIN_REPEAT_COUNT)
    redacted = []
    for text, slot_mask in zip(texts, slot_masks, strict=True):
        words = compress(tokenize(text, language), slot_mask)
        redacted.append(_redact_paragraphs(text, [Span(word.start, word.end) for word in words]))
    return redacted


def _redact_paragraphs(text: str, spans: list[Span]) -> str:
    """Redact `spans`, leaving no blank line: that would end the document in a corpus file."""
    return _BLANK_LINES.sub("\n", redact_spans(text, spans)).strip()
