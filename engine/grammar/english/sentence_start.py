"""A sentence that starts in lowercase. Headings, list items and wrapped lines are left alone."""

from collections.abc import Iterator

import regex

from ishara.engine.errors import Message
from ishara.engine.grammar.config import CONFIG
from ishara.engine.grammar.sentence import TERMINATOR_KEYS, Proposal, Sentence

_REASON = Message("A sentence starts with a capital letter.")
_QUOTE_KEYS = frozenset(['<">', '<">+', "<'>", "<'>+"])
_MIN_TOKEN_COUNT = 3
_LOOKBEHIND_LENGTH = 60  # code points
# These two match backwards from the start of a sentence.
_AFTER_SENTENCE = regex.compile(
    r"(?r)(?<![\w.])(?:(?P<word>[\p{L}'’]{2,})|(?<=\w )[\d,:]*\d\d)(?P<mark>\.|[?!]+)\s+"
)
_AT_PARAGRAPH_START = regex.compile(
    r"(?r)(?:\A(?:\s*\n)?|[^:,;\s]\s*\n\s*\n|[.?!][\"”’)]\s*\n) {0,3}"
)


def find_lowercase_starts(sentence: Sentence) -> Iterator[Proposal]:
    index = int(sentence.keys[0] in _QUOTE_KEYS)
    key = sentence.get_word(index)
    if len(key) < 1 + (key != "a") or not sentence.tokens[index].text.islower():
        return
    next_key = sentence.get_key(index + 1)
    if next_key in ("<)>", "<.>+", "<:>") or key not in sentence.statistics:
        return
    if _follows_sentence(sentence) or _opens_paragraph(sentence):
        typed = sentence.tokens[index].text
        form, fraction, _ = sentence.statistics.get_surface_form(key)
        is_mixed_case = fraction > CONFIG.surname_fraction and not form[1:].islower()  # `iPhone`
        yield Proposal(index, (form if is_mixed_case else typed[0].upper() + typed[1:],), _REASON)


def _match_before(pattern: regex.Pattern[str], sentence: Sentence) -> regex.Match[str] | None:
    start = sentence.tokens[0].start
    return pattern.match(sentence.text[max(start - _LOOKBEHIND_LENGTH, 0) : start])


def _follows_sentence(sentence: Sentence) -> bool:
    match = _match_before(_AFTER_SENTENCE, sentence)
    if not match:
        return False
    if not match["word"] or match["mark"] != ".":
        return (match["word"] or "").lower() not in ("ah", "alas", "oh", "yahoo")
    statistics = sentence.statistics
    key = statistics.lexicon.language.normalize_word(match["word"])
    if key not in statistics:  # a misspelling, a name, or an unknown abbreviation
        return len(key) > CONFIG.max_abbreviation_length
    is_short = len(key) <= CONFIG.max_abbreviation_length
    return not is_short or statistics.get_probability(key, "<.>") < CONFIG.max_period_probability


def _opens_paragraph(sentence: Sentence) -> bool:
    """A fragment without a terminator may be a label, or may be unfinished."""
    keys = [key for key in sentence.keys if key not in _QUOTE_KEYS]
    is_complete = len(keys) >= _MIN_TOKEN_COUNT and keys[-1] in TERMINATOR_KEYS
    return is_complete and bool(_match_before(_AT_PARAGRAPH_START, sentence))
