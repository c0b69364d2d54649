"""A word typed twice: `the the`. The corpus shows which may be repeated: `very very`."""

from collections.abc import Callable, Iterator

from ishara.engine.errors import Message
from ishara.engine.grammar.config import CONFIG
from ishara.engine.grammar.sentence import Proposal, Sentence

_REASON = Message("This word is repeated.")


def is_repetition_attested(sentence: Sentence, index: int) -> bool:
    key = sentence.keys[index]
    return sentence.statistics.get_association(key, key) > CONFIG.max_repetition_association


def _may_be_repeated(sentence: Sentence, index: int) -> bool:
    """The corpus is evidence against repeating a word only if the word is frequent."""
    is_rare = (
        sentence.statistics.get_frequency(sentence.keys[index]) < CONFIG.frequent_word_frequency
    )
    return is_rare or is_repetition_attested(sentence, index)


def find_repeated_words(
    sentence: Sentence,
    may_be_repeated: Callable[[Sentence, int], bool] = _may_be_repeated,
    unrepeatable_keys: frozenset[str] = frozenset(),
    certain_keys: frozenset[str] = frozenset(),
) -> Iterator[Proposal]:
    """`unrepeatable_keys` are flagged whatever the corpus has.

    Few are `certain_keys`, because one of the two words is often a typo: `up the the reader`.
    """
    keys = sentence.keys
    for index in range(len(keys) - 1):
        key = keys[index]
        if key != keys[index + 1] or key == sentence.get_key(index - 1):
            continue
        first, second = sentence.tokens[index : index + 2]
        gap = sentence.text[first.end : second.start]
        is_same_form = first.text[1:] == second.text[1:] and (
            not second.text[0].isupper() or first.text == second.text
        )
        if not (first.is_word and is_same_form and gap.isspace() and "\t" not in gap):
            continue
        if index and first.text != second.text and len(key) == 1:  # `an A a week ago`
            continue
        if sentence.is_hyphenated(index) or sentence.is_hyphenated(index + 1):
            continue
        if key in unrepeatable_keys or not (
            second.text[0].isupper() or may_be_repeated(sentence, index)
        ):
            token_count = 2
            while sentence.get_key(index + token_count) == key:
                token_count += 1
            is_certain = token_count == 2 and key in certain_keys
            yield Proposal(index, (first.text,), _REASON, token_count, is_certain=is_certain)
