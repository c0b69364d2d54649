"""Extract the user's phrases: the maximal word sequences that occur three times or more.

Extraction is greedy, longest first, and the tokens of a phrase are not reused in shorter ones. A
phrase never contains a number, a link, a foreign word, a slot or a word that is not learned.

A phrase is suggested after the shortest prefix for which P(phrase | prefix) times the number of
remaining words reaches a threshold, so a long phrase is suggested earlier than a short one. The
entry point is `find_phrases`.
"""

from collections import Counter, defaultdict

import numpy as np
from numpy.typing import NDArray

from ishara.engine.lexicon.tokenizer import (
    PARAGRAPH_TOKEN,
    SENTENCE_END_TOKENS,
    SPECIAL_TOKENS,
    START_TOKEN,
)
from ishara.engine.lexicon.vocabulary import UNKNOWN_ID
from ishara.engine.personalization.phrase_filter import MIN_PHRASE_WORDS
from ishara.engine.privacy.redaction import is_safe_phrase
from ishara.engine.profile.records import Phrase
from ishara.training.adaptation.config import MIN_REPEAT_COUNT, PHRASE_CONFIG
from ishara.training.adaptation.user_corpus import (
    IndexArray,
    RepeatedSequences,
    UserCorpus,
    find_repeated_sequences,
)

_BREAK_IDS = [UNKNOWN_ID, *map(SPECIAL_TOKENS.index, (START_TOKEN, PARAGRAPH_TOKEN))]
_SENTENCE_END_IDS = list(map(SPECIAL_TOKENS.index, SENTENCE_END_TOKENS))


def find_phrases(corpus: UserCorpus) -> list[Phrase]:
    """Return the phrases of `corpus`, in descending order of the characters that they cover."""
    sequences_by_length = list(
        find_repeated_sequences(
            _get_verbatim_ids(corpus),
            ~np.isin(corpus.ids, _BREAK_IDS) & ~corpus.opaque_mask,
            min_count=MIN_REPEAT_COUNT,
            max_length=PHRASE_CONFIG.max_token_count,
        )
    )
    boundaries = _TokenBoundaries(corpus.ids)
    covered_mask = np.zeros(len(corpus.ids), bool)
    phrases = []
    for length, sequences in reversed(list(enumerate(sequences_by_length, 1))):
        candidate_mask = boundaries.get_phrase_mask(sequences.starts, length)
        candidate_mask &= ~covered_mask[sequences.starts]
        candidate_mask &= ~covered_mask[sequences.starts + length - 1]
        for starts in _group_occurrences(sequences, candidate_mask):
            uncovered_starts = [
                start for start in starts if not covered_mask[start : start + length].any()
            ]
            if len(uncovered_starts) < MIN_REPEAT_COUNT or np.diff(uncovered_starts).min() < length:
                continue  # too rare, or its occurrences overlap
            for start in uncovered_starts:
                covered_mask[start : start + length] = True
            first_start = uncovered_starts[0]
            remaining_word_counts = boundaries.count_remaining_words(first_start, length)
            trigger_length = _find_trigger_length(
                sequences_by_length, first_start, len(starts), remaining_word_counts
            )
            if trigger_length and not _is_tied_to_filler(corpus, starts, length):
                text = _get_most_common_text(corpus, uncovered_starts, length)
                phrases.append(Phrase(text, trigger_length, len(starts)))
    phrases = [phrase for phrase in phrases if is_safe_phrase(phrase.text)]
    phrases.sort(key=lambda phrase: (-phrase.use_count * len(phrase.text), phrase.text))
    return phrases[: PHRASE_CONFIG.max_phrase_count]


class _TokenBoundaries:
    """Prefix sums of the words and sentence ends of a corpus, for constant-time range queries."""

    def __init__(self, token_ids: IndexArray) -> None:
        self._word_mask = token_ids >= len(SPECIAL_TOKENS)
        # The sentinel stands for the end of the corpus and, at index -1, for its start.
        self._sentence_end_mask = np.append(np.isin(token_ids, _SENTENCE_END_IDS), True)
        self._words_before: IndexArray = np.append(0, np.cumsum(self._word_mask))
        self._sentences_before = np.append(0, np.cumsum(self._sentence_end_mask))

    def get_phrase_mask(self, starts: IndexArray, length: int) -> NDArray[np.bool_]:
        """Mark the ranges of `length` tokens from `starts` that can be phrases.

        A phrase starts and ends with a word, and is within one sentence or consists of whole ones.
        """
        ends = starts + length
        mask: NDArray[np.bool_] = self._word_mask[starts] & self._word_mask[ends - 1]
        mask &= self._words_before[ends] - self._words_before[starts] >= MIN_PHRASE_WORDS
        is_within_sentence = self._sentences_before[ends] == self._sentences_before[starts]
        has_whole_sentences = self._sentence_end_mask[starts - 1] & self._sentence_end_mask[ends]
        mask &= is_within_sentence | has_whole_sentences
        return mask

    def count_remaining_words(self, start: int, length: int) -> IndexArray:
        """Return the number of words in a range after its first 1, 2, ..., `length` - 1 tokens."""
        end = start + length
        return self._words_before[end : end + 1] - self._words_before[start + 1 : end]


def _get_verbatim_ids(corpus: UserCorpus) -> IndexArray:
    """Return `corpus.ids` with a distinct id for each distinct text of a special token."""
    token_ids = corpus.ids.copy()
    positions = np.flatnonzero(token_ids < len(SPECIAL_TOKENS))
    texts = (corpus.text[start:end] for start, end in corpus.spans[positions].tolist())
    ids_by_text: dict[str, int] = {}
    token_ids[positions] = [
        ids_by_text.setdefault(text, len(corpus.keys) + len(ids_by_text)) for text in texts
    ]
    return token_ids


def _group_occurrences(sequences: RepeatedSequences, mask: NDArray[np.bool_]) -> list[list[int]]:
    """Group the start positions that `mask` selects by sequence, most frequent sequence first."""
    starts_by_sequence = defaultdict(list)
    starts, sequence_ids = sequences.starts[mask].tolist(), sequences.sequence_ids[mask].tolist()
    for start, sequence_id in zip(starts, sequence_ids, strict=True):
        starts_by_sequence[sequence_id].append(start)
    return sorted(starts_by_sequence.values(), key=len, reverse=True)


def _find_trigger_length(
    sequences_by_length: list[RepeatedSequences],
    start: int,
    use_count: int,
    remaining_word_counts: IndexArray,
) -> int | None:
    """Return the prefix length, in tokens, after which the phrase at `start` is suggested."""
    prefixes = zip(sequences_by_length, remaining_word_counts.tolist(), strict=False)
    for prefix_length, (sequences, remaining_word_count) in enumerate(prefixes, 1):
        prefix_count = sequences.counts[sequences.starts.searchsorted(start)]
        probability = (use_count - 1) / prefix_count  # discounted by one occurrence
        if probability * remaining_word_count >= PHRASE_CONFIG.min_expected_word_count:
            return prefix_length
    return None


def _is_tied_to_filler(corpus: UserCorpus, starts: list[int], length: int) -> bool:
    """Whether every occurrence is near the same slot filler, as one patient's history would be."""
    margin = PHRASE_CONFIG.filler_window_token_count
    windows = (
        corpus.filler_ids[max(start - margin, 0) : start + length + margin] for start in starts
    )
    return bool(set.intersection(*(set(window.tolist()) for window in windows)) - {UNKNOWN_ID})


def _get_most_common_text(corpus: UserCorpus, starts: list[int], length: int) -> str:
    """Return the most frequent surface text of the occurrences at `starts`."""
    spans = corpus.spans
    text_counts = Counter(
        corpus.text[spans[start, 0] : spans[start + length - 1, 1]] for start in starts
    )
    return text_counts.most_common(1)[0][0]
