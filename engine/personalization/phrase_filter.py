"""Split phrases at their secrets, digits and slots, both when typed and when loaded."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

from ishara.engine.lexicon.lexicon import Lexicon
from ishara.engine.lexicon.phrase_slots import (
    find_token_slots,
    is_common_word,
    is_opaque,
    is_specific,
)
from ishara.engine.lexicon.tokenizer import Token
from ishara.engine.privacy.redaction import find_secrets, is_safe_phrase
from ishara.engine.profile.records import MAX_CONTEXT_LENGTH, Ngram

MIN_PHRASE_WORDS = 3
_MIN_FRAME_COUNT = 2  # a phrase was itself repeated, so one variant of it shows a slot


class MaskedPhrase(NamedTuple):
    text: str
    tokens: list[Token]
    unsafe_mask: list[bool]
    """For each token, whether it is opaque, in a secret or in a slot."""

    def get_safe_parts(self) -> list[str]:
        parts = []
        pairs = zip(self.tokens, self.unsafe_mask, strict=True)
        for is_unsafe, group in groupby(pairs, key=lambda pair: pair[1]):
            words = [token for token, _ in group if token.is_word]
            if not is_unsafe and len(words) >= MIN_PHRASE_WORDS:
                parts.append(self.text[words[0].start : words[-1].end])
        return list(filter(is_safe_phrase, parts))

    def get_unsafe_ngrams(self) -> Iterator[Ngram]:
        """Yield the n-grams of the phrase that predict a masked word."""
        for index, token in enumerate(self.tokens):
            if self.unsafe_mask[index] and token.is_word:
                context = self.tokens[max(index - MAX_CONTEXT_LENGTH, 0) : index]
                keys = [context_token.key for context_token in context]
                yield from (Ngram(" ".join(keys[start:]), token.key) for start in range(len(keys)))


def mask_phrases(texts: Sequence[str], lexicon: Lexicon) -> Iterator[MaskedPhrase]:
    token_lists = [list(lexicon.tokenize_text(text)) for text in texts]
    slot_masks = find_token_slots(
        token_lists, partial(is_common_word, lexicon.vocabulary), _MIN_FRAME_COUNT
    )
    for text, tokens, slot_mask in zip(texts, token_lists, slot_masks, strict=True):
        secrets = find_secrets(text)
        unsafe_mask = [
            in_slot
            or is_opaque(token)
            or any(span.start <= token.start < span.end for span in secrets)
            for token, in_slot in zip(tokens, slot_mask.tolist(), strict=True)
        ]
        yield MaskedPhrase(text, tokens, unsafe_mask)


def mask_stored_phrases(texts: Sequence[str], lexicon: Lexicon) -> Iterator[MaskedPhrase]:
    """Like `mask_phrases`, but also mask the names and rare words of a phrase that has a digit.

    Such a phrase was stored before slots were detected, and may have no variant that shows them.
    """
    is_common = partial(is_common_word, lexicon.vocabulary)
    for phrase in mask_phrases(texts, lexicon):
        if any(map(str.isdigit, phrase.text)):
            for index, token in enumerate(phrase.tokens):
                phrase.unsafe_mask[index] |= is_specific(token, index == 0, is_common)
        yield phrase


def split_typed_sentence(
    sentence: str, recent_sentences: Iterable[str], lexicon: Lexicon
) -> list[str]:
    """Return the parts of `sentence` that are safe and do not vary among `recent_sentences`."""
    return next(mask_phrases([sentence, *recent_sentences], lexicon)).get_safe_parts()
