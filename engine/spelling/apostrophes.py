"""Words with another sign in place of their apostrophe: `doesn;t`, `it´s`.

The tokenizer splits such a word in three, so a fix of its first part would leave `;t` behind.
"""

from collections.abc import Sequence

from ishara.engine.lexicon.lexicon import Lexicon
from ishara.engine.lexicon.tokenizer import Token

# The key beside the apostrophe, its shifted form, and the accents that look like it.
_SUBSTITUTES = frozenset(';"`\N{ACUTE ACCENT}')
_MIN_STEM_LENGTH = 3  # of an unknown word with a clitic; a shorter stem is probably code: `x;s`


def has_mistyped_apostrophe(token: Token) -> bool:
    return "'" in token.key and token.is_word and not _SUBSTITUTES.isdisjoint(token.text)


def merge_mistyped_apostrophes(tokens: Sequence[Token], lexicon: Lexicon) -> list[Token]:
    """Make each such word one token, whose key has the apostrophe."""
    merged: list[Token] = []
    for token in tokens:
        if len(merged) > 1 and merged[-1].text in _SUBSTITUTES and token.is_word:
            stem, sign = merged[-2:]
            key, text = f"{stem.key}'{token.key}", stem.text + sign.text + token.text
            has_clitic = token.key in lexicon.language.apostrophe_clitics
            if (stem.is_word and stem.start + len(text) == token.end) and (
                key in lexicon.vocabulary.ids or (has_clitic and len(stem.key) >= _MIN_STEM_LENGTH)
            ):
                merged[-2:] = [Token(key, text, stem.start)]
                continue
        merged.append(token)
    return merged
