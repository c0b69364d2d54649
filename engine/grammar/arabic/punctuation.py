"""A Latin comma, semicolon or question mark after an Arabic word."""

from collections.abc import Iterator

import regex

from ishara.engine.errors import Message
from ishara.engine.grammar.sentence import Proposal, Sentence
from ishara.engine.lexicon.tokenizer import FOREIGN_TOKEN

_REASON = Message("Arabic text uses the Arabic comma, semicolon and question mark.")
_LATIN_MARKS = ",;?"
_ARABIC_MARKS = str.maketrans(_LATIN_MARKS, "،؛؟")
_EMOTICON = regex.compile(r";-?[()DPp]")
_CLOSING_KEYS = frozenset(['<">', "<)>", "<!>"])


def find_latin_punctuation(sentence: Sentence) -> Iterator[Proposal]:
    """The mistake is the mark alone, so the word before it can have a mistake of its own."""
    for index, token in enumerate(sentence.tokens):
        if token.text[0] not in _LATIN_MARKS or _EMOTICON.match(sentence.text, token.start):
            continue
        previous_key = sentence.get_key(index - 1)
        is_skipped = previous_key in _CLOSING_KEYS or (
            index and sentence.get_text(index - 1).isdigit()
        )
        word_count = sum(token.is_word for token in sentence.tokens)
        if sentence.get_word(index - 1 - is_skipped) and word_count > sentence.keys.count(
            FOREIGN_TOKEN
        ):
            is_joined = token.key.endswith("+")
            if is_joined and " " not in sentence.get_text(0, len(sentence.keys)) and word_count > 2:
                return  # comma-separated values
            fix = token.text.translate(_ARABIC_MARKS) + " " * is_joined
            yield Proposal(index, (fix,), _REASON, is_certain=not is_skipped)
