"""How much of the text after the caret an accepted suggestion replaces.

impor|tant  →  important        tha| you  →  thank you very much        hel|world  →  hello world

The last example holds only if `hel` was typed in front of `world`, and not inside a word.
"""

import regex

from ishara.engine.languages.registry import OPTIONAL_MARK_PATTERN
from ishara.engine.session.buffer import TextContext
from ishara.engine.text.boundaries import MAX_WORD_LENGTH, WORD, get_partial_word, is_word_boundary

_MIN_MATCH_LENGTH = 3  # a shorter remainder matches by coincidence: `be|in` and `begin`
_TRAILING_CLITIC = regex.compile(r"(?i)['’](?!t$)[\p{L}\p{M}]{1,2}$")  # `n't` changes its stem
_OPTIONAL_MARK = regex.compile(OPTIONAL_MARK_PATTERN, regex.V1)


def get_word_remainder(context: TextContext) -> str:
    """Return the part after the caret of the word that the caret is in."""
    partial_word = get_partial_word(context.text_before)
    match = partial_word and WORD.match(partial_word + context.text_after[:MAX_WORD_LENGTH])
    return match[0][len(partial_word) :] if match else ""


def restore_diacritics(context: TextContext, suggestion_text: str) -> str:
    """Return `suggestion_text` with the optional diacritics of a matching word remainder."""
    remainder = get_word_remainder(context)
    letters = _OPTIONAL_MARK.sub("", remainder)
    word, space, phrase_tail = suggestion_text.partition(" ")
    if not (letters and word.endswith(letters)):
        return suggestion_text
    return word.removesuffix(letters) + remainder + space + phrase_tail


def ends_with_remainder(context: TextContext, suggestion_text: str) -> bool:
    """Whether the first word of `suggestion_text` ends as the word at the caret does."""
    word = restore_diacritics(context, suggestion_text).partition(" ")[0].casefold()
    remainder = _get_replaceable_remainder(context, word).casefold()
    return bool(remainder) and word != remainder and word.endswith(remainder)


def count_replaced_after(context: TextContext, suggestion_text: str, is_inside_word: bool) -> int:
    """Return how many code points after the caret `suggestion_text` replaces."""
    word = suggestion_text.partition(" ")[0]
    count = len(_get_replaceable_remainder(context, word))
    if count and not is_inside_word:
        is_exact = len(get_partial_word(context.text_before)) + count == len(word)
        if not (ends_with_remainder(context, word) and (is_exact or count >= _MIN_MATCH_LENGTH)):
            return 0
    return count + _get_overlap_length(suggestion_text[len(word) :], context.text_after[count:])


def _get_replaceable_remainder(context: TextContext, word: str) -> str:
    """Exclude a trailing clitic such as `'s`, unless `word` contains an apostrophe."""
    remainder = get_word_remainder(context)
    return remainder if {"'", "’"} & set(word) else _TRAILING_CLITIC.sub("", remainder)


def _get_overlap_length(phrase_tail: str, text_after: str) -> int:
    """Return the length of the leading words of `phrase_tail` that `text_after` already has."""
    ends = (match.end() for match in WORD.finditer(phrase_tail))
    return max(
        (
            end
            for end in ends
            if text_after.startswith(phrase_tail[:end])
            and is_word_boundary(text_after[end : end + 1])
        ),
        default=0,
    )
