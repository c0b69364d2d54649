"""Punctuation that joins two words: `rained.Then`, `red,green`. `notes.txt` is a file name."""

from collections.abc import Iterator

from ishara.engine.errors import Message
from ishara.engine.grammar.config import CONFIG
from ishara.engine.grammar.sentence import Proposal, Sentence
from ishara.engine.languages.base import combine_affixes
from ishara.engine.languages.registry import ABBREVIATIONS, TITLES
from ishara.engine.text.visarga import VISARGA

_REASON = Message("A space is missing after the punctuation mark.")
_PUNCTUATION_KEYS = frozenset(f"<{mark}>+" for mark in ".।,;:?!")
_MIN_UNCASED_WORD_LENGTH = 3  # code points; a shorter word before a period may be an initial
_MAX_LIST_LENGTH = 2  # words; more, on a line without spaces, are comma-separated values
# Words that are also top-level domains, file extensions or common attribute names.
_SUFFIXES = combine_affixes(
    "a ai am an app as at be by can co de do es go id in is it la me my name net new no now one or "
    "out so to top tv us"
)


def find_missing_spaces(sentence: Sentence) -> Iterator[Proposal]:
    """A chain such as `red,green,blue` is one mistake."""
    if _PUNCTUATION_KEYS.isdisjoint(sentence.keys):
        return
    index = 0
    while index < len(sentence.keys):
        end = index + 1
        while _joins_words(sentence, end):
            end += 2
        mark_indices = range(index + 1, end, 2)
        if mark_indices and not _is_data(sentence, index, end):
            fix = sentence.get_text(index)
            for mark_index in mark_indices:
                space = " " * _needs_space(sentence, mark_index)
                fix += sentence.get_text(mark_index) + space + sentence.get_text(mark_index + 1)
            if " " in fix:
                yield Proposal(index, (fix,), _REASON, end - index)
        index = end


def _joins_words(sentence: Sentence, index: int) -> bool:
    return (
        sentence.get_key(index) in _PUNCTUATION_KEYS
        and sentence.is_attached(index)
        and bool(sentence.get_word(index + 1))
        and (bool(sentence.get_word(index - 1)) or _ends_phrase(sentence, index - 1))
    )


def _ends_phrase(sentence: Sentence, index: int) -> bool:
    """Match a number, or a closing bracket or quote: `in 2020,we`, `(quickly).Then`."""
    text = sentence.get_text(index)
    if text.isdigit():
        return bool(sentence.get_word(index - 1)) and not sentence.is_attached(index)
    return text in ')"”»' and sentence.is_attached(index) and bool(sentence.get_word(index - 1))


def _is_data(sentence: Sentence, start: int, end: int) -> bool:
    """Recognize dotted names, calls, and rows of comma-separated values."""
    keys = sentence.keys
    if keys[start:end].count("<.>+") > 1 or (sentence.is_attached(end) and keys[end][:3] == "<(>"):
        return True
    return end - start > 2 * _MAX_LIST_LENGTH and " " not in sentence.get_text(0, len(keys))


def _needs_space(sentence: Sentence, index: int) -> bool:
    left, mark, right = sentence.tokens[index - 1 : index + 2]
    statistics = sentence.statistics
    if mark.key == "<.>+":
        return _is_sentence_boundary(sentence, index)
    if mark.key in ("<:>+", "<;>+"):  # not `std::map`, `we;re` or `দু:খ`
        is_one_word = any(left.key + sign + right.key in statistics for sign in ("'", VISARGA))
        are_words = all(len(word.key) > 1 and word.key in statistics for word in (left, right))
        return len(mark.text) == 1 and are_words and not is_one_word
    is_common = statistics.get_frequency(right.key) > 10 * CONFIG.frequent_word_frequency
    return len(right.key) > 1 or (len(left.key) > 1 and is_common)  # not `x,y`


def _is_sentence_boundary(sentence: Sentence, index: int) -> bool:
    left, right = sentence.tokens[index - 1], sentence.tokens[index + 1]
    statistics = sentence.statistics
    if left.key in TITLES:
        return right.text.istitle()
    if len(left.key) == 1 or left.key in ABBREVIATIONS or right.key not in statistics:
        return False
    if right.text.upper() == right.text.lower():  # a script without case
        is_initial = min(len(left.key), len(right.key) + 1) < _MIN_UNCASED_WORD_LENGTH
        return not is_initial and left.key in statistics
    probability = statistics.get_probability("<.>", right.key)
    if right.text.islower():
        is_continued = bool(sentence.get_word(index + 2)) and right.key not in _SUFFIXES
        return is_continued and probability > 10 * CONFIG.min_sentence_opener_probability
    if not right.text[1:].islower() and right.key not in ("i", "a"):  # `ASP.NET`, `io.StringIO`
        return False
    is_prose = left.text.islower() and bool(
        sentence.get_word(index - 2) and sentence.get_word(index + 2)
    )
    return is_prose or probability > CONFIG.min_sentence_opener_probability
