"""The user's documents as one array of token ids, and the n-gram counts of that array."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ishara.engine.learning.policy import generate_form_ngrams, get_spelling_normalizer
from ishara.engine.lexicon.lexicon import Lexicon
from ishara.engine.lexicon.phrase_slots import find_slots, is_common_word, is_opaque, is_specific
from ishara.engine.lexicon.tokenizer import SPECIAL_TOKENS, START_TOKEN, Token, is_sentence_start
from ishara.engine.lexicon.vocabulary import UNKNOWN_ID
from ishara.engine.personalization.casing import Casing, get_casings
from ishara.engine.profile.records import (
    MAX_CONTEXT_LENGTH,
    SINGLETONS_WORD,
    SPELLINGS_CONTEXT,
    Ngram,
)
from ishara.training.adaptation.config import MIN_REPEAT_COUNT

IndexArray = NDArray[np.intp]


class RepeatedSequences(NamedTuple):
    """The occurrences of the sequences of one length. Each array is (occurrence_count,)."""

    starts: IndexArray
    """Token positions, in ascending order."""
    sequence_ids: IndexArray
    """Equal for occurrences of the same sequence, and in the lexicographic order of token ids."""
    counts: IndexArray
    """The total number of occurrences of the sequence."""


class UserCorpus:
    """Tokenized `documents`, with ids that are local to this corpus.

    A word becomes the unknown token unless `is_learnable(key, use_count, casing)`. So does a word
    in a slot, which is counted as a unigram but is part of no longer sequence.
    """

    def __init__(
        self,
        documents: Sequence[str],
        lexicon: Lexicon,
        is_learnable: Callable[[str, int, Casing], bool],
    ) -> None:
        self.text = "\n".join(documents)
        self._lexicon = lexicon
        self._ids_by_key = {key: token_id for token_id, key in enumerate(SPECIAL_TOKENS)}
        # By (key, surface form, whether it starts a sentence).
        self._form_counts: Counter[tuple[str, str, bool]] = Counter()
        rows = np.fromiter(self._index_tokens(documents), (np.intp, 5))  # (token_count, 5)
        token_ids, specific_mask = rows[:, 0], rows[:, 4].astype(bool)
        self.keys = list(self._ids_by_key)
        """The normalized form of each id. The special tokens come first."""
        self.spans = rows[:, 1:3]
        """(token_count, 2): the start and end offsets in `text`."""
        self.opaque_mask = rows[:, 3].astype(bool)
        """(token_count,): true for numbers, links and foreign words."""

        use_counts = np.bincount(token_ids, minlength=len(self.keys)).tolist()
        casings = get_casings(self._form_counts)
        learnable_mask = np.ones(len(self.keys), bool)
        self._unigram_counts: dict[Ngram, int] = {}
        for token_id, key in islice(enumerate(self.keys), len(SPECIAL_TOKENS), None):
            if is_learnable(key, use_counts[token_id], casings[key]):
                self._unigram_counts[Ngram("", key)] = use_counts[token_id]
            else:
                learnable_mask[token_id] = False

        slot_mask = find_slots(token_ids, specific_mask, MIN_REPEAT_COUNT)
        slot_mask = slot_mask & (token_ids >= len(SPECIAL_TOKENS))
        self.ids: IndexArray = np.where(
            learnable_mask[token_ids] & ~slot_mask, token_ids, UNKNOWN_ID
        )
        """(token_count,)"""
        self.filler_ids: IndexArray = np.where(slot_mask & specific_mask, token_ids, UNKNOWN_ID)
        """(token_count,): unknown except for the names and rare words that fill slots."""

    @property
    def document_starts(self) -> IndexArray:
        """The position of each document's start token."""
        return np.flatnonzero(self.ids == SPECIAL_TOKENS.index(START_TOKEN))

    def count_ngrams(self) -> dict[Ngram, int]:
        """Count all unigrams and bigrams, the longer n-grams that repeat, and the surface forms."""
        ngram_counts: Counter[Ngram] = Counter(self._unigram_counts)
        sequences_by_length = find_repeated_sequences(
            self.ids, self.ids != UNKNOWN_ID, min_count=1, max_length=MAX_CONTEXT_LENGTH + 1
        )
        for context_length, sequences in islice(enumerate(sequences_by_length), 1, None):
            _, indices = np.unique(sequences.sequence_ids, return_index=True)  # one per sequence
            last_ids = self.ids[sequences.starts[indices] + context_length]
            indices = indices[last_ids >= len(SPECIAL_TOKENS)]
            ngram_ids = self.ids[sequences.starts[indices, None] + np.arange(context_length + 1)]
            ngram_counts.update(dict(self._decode_ngrams(ngram_ids, sequences.counts[indices])))
        for (key, form, starts_sentence), use_count in self._form_counts.items():
            if ngram_counts[Ngram("", key)]:
                token = Token(key, form, 0)
                for ngram in generate_form_ngrams(token, starts_sentence, self._lexicon):
                    ngram_counts[ngram] += use_count
        return {**ngram_counts, **dict.fromkeys(self._find_spelling_pairs(ngram_counts), 1)}

    def _find_spelling_pairs(self, ngram_counts: Counter[Ngram]) -> Iterator[Ngram]:
        """Pair each repeated word with its common variant spellings: `colour` with `color`."""
        vocabulary = self._lexicon.vocabulary
        normalize_spelling = get_spelling_normalizer(self._lexicon.language)
        keys_by_spelling = defaultdict(list)
        for key in self.keys:
            if ngram_counts[Ngram("", key)] > 1:
                keys_by_spelling[normalize_spelling(key)].append(key)
        if not keys_by_spelling:
            return
        for variant in vocabulary.words[: vocabulary.common_word_count]:
            for key in keys_by_spelling.get(normalize_spelling(variant), ()):
                if key != variant:
                    yield Ngram(SPELLINGS_CONTEXT, f"{key} {variant}")

    def _decode_ngrams(
        self, ngram_ids: IndexArray, counts: IndexArray
    ) -> Iterator[tuple[Ngram, int]]:
        """Yield the n-grams and counts of `ngram_ids`, (ngram_count, order), sorted by context.

        Above order 2, the singletons of a context are stored only as their total number.
        """
        if ngram_ids.shape[1] > 2 and len(ngram_ids):
            starts_context = np.diff(ngram_ids[:, :-1], axis=0, prepend=-1).any(1)
            context_indices = np.cumsum(starts_context) - 1
            singletons_by_context = np.bincount(context_indices, counts == 1).astype(int)
            repeated_mask = counts > 1
            singleton_counts = singletons_by_context[context_indices[repeated_mask]]
            ngram_ids, counts = ngram_ids[repeated_mask], counts[repeated_mask]
        else:
            singleton_counts = np.zeros_like(counts)
        for token_ids, count, singleton_count in zip(
            ngram_ids.tolist(), counts.tolist(), singleton_counts.tolist(), strict=True
        ):
            *context_keys, word = map(self.keys.__getitem__, token_ids)
            if START_TOKEN not in context_keys[1:]:  # no n-gram crosses a document boundary
                context = " ".join(context_keys)
                yield Ngram(context, word), count
                if singleton_count:
                    yield Ngram(context, SINGLETONS_WORD), singleton_count

    def _index_tokens(self, documents: Sequence[str]) -> Iterator[tuple[int, int, int, bool, bool]]:
        """Yield (id, start, end, `is_opaque`, `is_specific`) for each token.

        This fills `_ids_by_key` and `_form_counts`.
        """
        ids_by_key = self._ids_by_key
        is_common = partial(is_common_word, self._lexicon.vocabulary)
        offset = 0
        for text in documents:
            yield ids_by_key[START_TOKEN], offset, offset, False, False
            last_key = second_last_key = START_TOKEN
            for token in self._lexicon.tokenize_text(text):
                starts_sentence = is_sentence_start(last_key, second_last_key)
                yield (
                    ids_by_key.setdefault(token.key, len(ids_by_key)),
                    offset + token.start,
                    offset + token.end,
                    is_opaque(token),
                    is_specific(token, starts_sentence, is_common),
                )
                if token.is_word:
                    self._form_counts[token.key, token.text, starts_sentence] += 1
                last_key, second_last_key = token.key, last_key
            offset += len(text) + 1


def find_repeated_sequences(
    token_ids: IndexArray, usable_mask: NDArray[np.bool_], *, min_count: int, max_length: int
) -> Iterator[RepeatedSequences]:
    """Yield the sequences of usable tokens with `min_count` or more occurrences, by length from 1.

    Each step extends the surviving occurrences by one token, as in the Apriori algorithm.
    """
    starts, sequence_ids = np.arange(len(token_ids)), np.zeros(len(token_ids), np.intp)
    usable_mask = np.append(usable_mask, False)  # a sentinel at the end of the corpus
    radix = token_ids.max(initial=0) + 1
    for last_offset in range(max_length):
        extensible_mask = usable_mask[starts + last_offset]
        starts = starts[extensible_mask]
        codes = sequence_ids[extensible_mask] * radix + token_ids[starts + last_offset]
        _, sequence_ids, counts = np.unique(codes, return_inverse=True, return_counts=True)
        frequent_mask = counts[sequence_ids] >= min_count
        starts, sequence_ids = starts[frequent_mask], sequence_ids[frequent_mask]
        if not len(starts):
            return
        yield RepeatedSequences(starts, sequence_ids, counts[sequence_ids])
