"""A corpus as an array of token ids. Its text is streamed, and never held in memory."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ishara.engine.errors import Message
from ishara.engine.languages.base import Language
from ishara.engine.lexicon.tokenizer import PARAGRAPH_TOKEN, SPECIAL_TOKENS, START_TOKEN, tokenize
from ishara.engine.storage.tensors import Arrays, decode_strings, encode_strings
from ishara.training.data.cleaning import get_cleaner
from ishara.training.data.text_files import read_lines
from ishara.training.progress import ProgressCallback, ProgressTracker, ignore_progress


@dataclass(frozen=True)
class CorpusHoldoutConfig:
    """The size of the held-out split. All values are untuned."""

    fraction: float = 0.02
    """Of the corpus's tokens, before the two limits apply."""
    min_token_count: int = 500
    max_token_count: int = 150_000


_HOLDOUT = CorpusHoldoutConfig()


@dataclass(frozen=True)
class Corpus:
    types: list[str]
    """The string of each id. The special tokens come first."""
    token_ids: NDArray[np.int32]
    document_starts: NDArray[np.int64]
    """The index in `token_ids` of each document's start token."""
    source_indices: NDArray[np.int32]
    """For each document, the index of its file."""

    @property
    def document_lengths(self) -> NDArray[np.int64]:
        return np.diff(self.document_starts, append=len(self.token_ids))

    def count_types(self) -> NDArray[np.int64]:
        """Return the number of occurrences of each id."""
        return np.bincount(self.token_ids, minlength=len(self.types))

    def count_document_frequencies(self) -> NDArray[np.float64]:
        """Count the documents that contain each id."""
        return self._sum_span_weights(self.document_starts, np.ones(len(self.document_starts)))

    def count_chunk_frequencies(
        self, chunk_length: int, document_weights: NDArray[np.float32]
    ) -> NDArray[np.float64]:
        """Count the chunks of `chunk_length` tokens that contain each id, with a mean weight of 1.

        A chunk has the weight of the document in which it starts.
        """
        starts = np.arange(0, len(self.token_ids), chunk_length)
        weights = document_weights[self.document_starts.searchsorted(starts, "right") - 1]
        return self._sum_span_weights(starts, weights / weights.mean(dtype=np.float64))

    def _sum_span_weights(
        self, starts: NDArray[np.int64], weights: NDArray[np.floating]
    ) -> NDArray[np.float64]:
        totals = np.zeros(len(self.types))
        for span, weight in zip(np.split(self.token_ids, starts[1:]), weights, strict=True):
            totals[span] += weight  # a repeated index is incremented only once
        return totals

    def select_documents(self, document_mask: NDArray[np.bool_]) -> Corpus:
        lengths = self.document_lengths[document_mask]
        token_ids = self.token_ids[np.repeat(document_mask, self.document_lengths)]
        starts = np.cumsum(lengths) - lengths
        return Corpus(self.types, token_ids, starts, self.source_indices[document_mask])

    def rename_types(
        self, names: Iterable[str], reserved_types: Sequence[str] = SPECIAL_TOKENS
    ) -> Corpus:
        """Replace `types` with `names`, merging duplicates. `reserved_types` get the first ids."""
        type_ids = {name: type_id for type_id, name in enumerate(reserved_types)}
        new_ids = np.array([type_ids.setdefault(name, len(type_ids)) for name in names], np.int32)
        return replace(self, types=list(type_ids), token_ids=new_ids[self.token_ids])

    def split_holdout(self, seed: int) -> tuple[Corpus, Corpus]:
        """Return the training corpus, and a held-out corpus on which to fit the mixture.

        Random short documents are held out. If there are too few, the end of the corpus is.
        """
        limits = _HOLDOUT.min_token_count, _HOLDOUT.max_token_count
        target_count = int(np.clip(len(self.token_ids) * _HOLDOUT.fraction, *limits))
        lengths = self.document_lengths
        indices = np.random.default_rng(seed).permutation(len(lengths))
        indices = indices[lengths[indices] <= target_count // 4]
        indices = indices[np.cumsum(lengths[indices]) <= target_count]
        if lengths[indices].sum() >= target_count // 2:
            corpus, is_held_out = self, np.isin(np.arange(len(lengths)), indices)
        else:
            corpus, first_index = self._split_document(len(self.token_ids) - target_count)
            is_held_out = np.arange(len(corpus.document_starts)) >= first_index
        is_training = ~is_held_out & (corpus.document_lengths > 0)
        return corpus.select_documents(is_training), corpus.select_documents(is_held_out)

    def to_arrays(self) -> Arrays:
        return {
            "types": encode_strings(self.types),
            "ids": self.token_ids,
            "starts": self.document_starts,
            "sources": self.source_indices,
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Corpus:
        types = decode_strings(arrays["types"])
        return cls(types, arrays["ids"], arrays["starts"], arrays["sources"])

    def _split_document(self, token_index: int) -> tuple[Corpus, int]:
        """Insert a start token at `token_index`. Return the result and the new document's index."""
        starts, sources = self.document_starts, self.source_indices
        index = int(starts.searchsorted(token_index, "right"))
        corpus = Corpus(
            self.types,
            np.insert(self.token_ids, token_index, SPECIAL_TOKENS.index(START_TOKEN)),
            np.insert(starts + (starts > token_index), index, token_index),
            np.insert(sources, index, sources[index - 1]),
        )
        return corpus, index


def read_corpus(
    files: Sequence[Path], language: Language, on_progress: ProgressCallback = ignore_progress
) -> Corpus:
    """Read `files`, which have one paragraph per line and an empty line between documents."""
    reader = CorpusReader(language)
    tracker = ProgressTracker(on_progress, Message("Reading the text"))
    sizes = [path.stat().st_size for path in files]
    finished_bytes, total_bytes = 0, sum(sizes)
    for source_index, path in enumerate(files):
        for line, byte_offset in read_lines(path):
            reader.add_paragraph(line, source_index)
            tracker.update_progress((finished_bytes + byte_offset) / total_bytes)
        reader.add_paragraph("", source_index)
        finished_bytes += sizes[source_index]
    return reader.build_corpus()


class CorpusReader:
    """Builds a `Corpus` from paragraphs. Its word types are surface forms, not normalized keys."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._clean_text = get_cleaner(language)
        self._type_ids = {key: type_id for type_id, key in enumerate(SPECIAL_TOKENS)}
        self._token_ids = array("i")
        self._document_starts: list[int] = []
        self._source_indices: list[int] = []
        self._is_in_document = False
        self._encode_cached = lru_cache(maxsize=1 << 20)(self._encode_text)

    def add_paragraph(self, paragraph: str, source_index: int = 0) -> None:
        """Append `paragraph` to the current document. An empty one ends the document."""
        chunks = paragraph.split()
        if chunks:
            if not self._is_in_document:
                self._document_starts.append(len(self._token_ids))
                self._source_indices.append(source_index)
            separator = PARAGRAPH_TOKEN if self._is_in_document else START_TOKEN
            self._token_ids.append(self._type_ids[separator])
            self._token_ids.frombytes(b"".join(map(self._encode_cached, chunks)))
        self._is_in_document = bool(chunks)

    def build_corpus(self) -> Corpus:
        return Corpus(
            list(self._type_ids),
            np.array(self._token_ids, np.int32),
            np.array(self._document_starts, np.int64),
            np.array(self._source_indices, np.int32),
        )

    def _encode_text(self, text: str) -> bytes:
        """Return the packed token ids of `text`, and assign ids to its new types."""
        language, type_ids = self._language, self._type_ids
        types = (
            language.get_surface_form(token.text) if token.is_word else token.key
            for token in tokenize(self._clean_text(text), language)
        )
        return array("i", [type_ids.setdefault(name, len(type_ids)) for name in types]).tobytes()
