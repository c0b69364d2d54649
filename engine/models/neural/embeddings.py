"""A word's embedding is the sum of its morphs' embeddings: `وبالمدرسة = وبال + مدرس + ة`.

A common word adds a whole-word row. So the table is small for any vocabulary size, and a word that
the training corpus lacks has an embedding too.

A pack stores stems and whole-word rows in 4 bits per value, and affixes in 8. For the most frequent
words, whose quantization error costs the most, it stores the complete sum in 8 bits instead.
The sums of the other common words are computed once, and kept in 8 bits for the int8 kernels.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ishara.engine.lexicon.batches import WordBatch
from ishara.engine.lexicon.vocabulary import UNKNOWN_ID, Vocabulary
from ishara.engine.models.neural.kernels import CODE_DTYPE, QuantizedMatrix, multiply_transposed
from ishara.engine.storage.tensors import Arrays, FloatArray, IdArray

_POSITIVE_LEVELS = np.array([0.1284, 0.3881, 0.6568, 0.9424, 1.2562, 1.6181, 2.0690, 2.7326])
INT4_LEVELS = np.concatenate([-_POSITIVE_LEVELS[::-1], _POSITIVE_LEVELS]).astype(np.float32)
"""The 16 levels of the Lloyd-Max quantizer for a standard normal distribution (Max, 1960)."""

# The two float32 values of each byte, viewed as one uint64 so that one lookup decodes both.
_INT4_PAIRS = (
    np.column_stack([INT4_LEVELS.repeat(16), np.tile(INT4_LEVELS, 16)]).view(np.uint64).ravel()
)
_CHUNK_ROW_COUNT = 512  # small enough that the summands stay in the processor's cache


@dataclass(frozen=True)
class EmbeddingLayout:
    """The first row of each section of the training-time table. Row 0 is zero padding."""

    prefix_offset: int
    suffix_offset: int
    word_offset: int
    stem_offset: int
    row_count: int

    @classmethod
    def from_vocabulary(cls, vocabulary: Vocabulary) -> EmbeddingLayout:
        section_sizes = [
            len(vocabulary.prefixes),
            len(vocabulary.suffixes),
            vocabulary.common_word_count,
            len(vocabulary.stems),
        ]
        return cls(*np.cumsum([1, *section_sizes]).tolist())

    def get_row_indices(self, word_ids: IdArray, morph_ids: IdArray) -> NDArray[np.intp]:
        """Return (words, 4): the prefix, stem, suffix and whole-word row of each word."""
        rows = np.empty((len(word_ids), 4), np.intp)
        morph_offsets = np.array([self.prefix_offset, self.stem_offset, self.suffix_offset])
        np.add(morph_ids, morph_offsets, out=rows[:, :3])
        is_common = word_ids < self.stem_offset - self.word_offset
        rows[:, 3] = np.where(is_common, word_ids + self.word_offset, 0)
        return rows


def dequantize_int8(arrays: Arrays, name: str) -> NDArray[np.float32]:
    """Decode the matrix `name`, which has 8 bits per value and one scale per row."""
    return np.multiply(arrays[name], arrays[f"{name}.scales"][:, None], dtype=np.float32)


def dequantize_int4(arrays: Arrays, name: str, rows: IdArray | slice) -> NDArray[np.float32]:
    """Decode `rows` of the matrix `name`, which has 4 bits per value and one scale per row."""
    values = _INT4_PAIRS.take(arrays[name][rows]).view(np.float32)
    values *= arrays[f"{name}.scales"][rows, None]
    return values


class FactoredEmbeddings:
    """The tied input and output embeddings. Stems stay quantized, and are decoded on demand."""

    def __init__(
        self,
        arrays: Arrays,
        vocabulary: Vocabulary,
        overrides: Mapping[str, FloatArray] | None = None,
    ) -> None:
        """`overrides` are embeddings, by key, that replace those of the pack's `arrays`."""
        self._vocabulary = vocabulary
        self._overrides = overrides or {}
        self._last_batch: tuple[WordBatch, FloatArray] | None = None
        self.prefixes = dequantize_int8(arrays, "prefixes")
        self.suffixes = dequantize_int8(arrays, "suffixes")
        self.size: int = self.prefixes.shape[1]
        # A copy, so that the file is unmapped once the table is complete.
        self._stems = {name: arrays[name].copy() for name in ("stems", "stems.scales")}
        row_count = vocabulary.common_word_count
        self._table = QuantizedMatrix(
            np.empty((row_count, self.size), CODE_DTYPE), np.empty(row_count, np.float32)
        )
        self._arrays: Arrays | None = arrays  # None once the table is complete
        self._filled_count = 0

    def build_incrementally(self) -> Iterator[None]:
        """Fill the table of common words in short steps. Otherwise its first use does so."""
        while (arrays := self._arrays) is not None:
            start, stored_count = self._filled_count, len(arrays["words"])
            if start < stored_count:
                self._set_rows(slice(stored_count), QuantizedMatrix.from_arrays(arrays, "words"))
                self._filled_count = stored_count
            elif start < len(self._table.codes):
                rows = slice(start, min(start + _CHUNK_ROW_COUNT, len(self._table.codes)))
                self._set_rows(rows, QuantizedMatrix.from_floats(self._sum_factors(arrays, rows)))
                self._filled_count = rows.stop
            else:
                self._override_rows()
                self._arrays = None
            yield

    @property
    def common_words(self) -> FloatArray:
        """(common words, embedding size), decoded on each access. For training."""
        return self._get_table().decode_rows(np.arange(len(self._table.codes)))

    def embed_words(self, words: WordBatch) -> FloatArray:
        """Return (words, embedding size). A rare or unknown word is only the sum of its morphs."""
        table = self._get_table()
        embeddings = table.decode_rows(words.ids)
        is_rare = (words.ids >= len(table.codes)) | (words.ids == UNKNOWN_ID)
        rare_indices = is_rare.nonzero()[0]
        if len(rare_indices):
            embeddings[rare_indices] = self.embed_morphs(words.morph_ids[rare_indices])
        if self._overrides:
            for index, embedding in enumerate(map(self._overrides.get, words.keys)):
                if embedding is not None:
                    embeddings[index] = embedding
        return embeddings

    def multiply_common_words(self, query: QuantizedMatrix, start: int, end: int) -> FloatArray:
        """Return the product of the one row of `query` with each id from `start` to `end`."""
        codes, scales = self._get_table()
        rows = QuantizedMatrix(codes[start:end], scales[start:end])
        products: FloatArray = multiply_transposed(query, rows)[0]
        return products

    def get_cached_embeddings(self, words: WordBatch) -> FloatArray:
        """Memoize `embed_words` for the last batch, which the reranker scores again."""
        if self._last_batch is None or self._last_batch[0] is not words:
            self._last_batch = words, self.embed_words(words)
        return self._last_batch[1]

    def embed_morphs(self, morph_ids: IdArray) -> FloatArray:
        """Sum the rows of `morph_ids`, which is (words, 3), into (words, embedding size)."""
        prefix_ids, stem_ids, suffix_ids = morph_ids.T.astype(np.intp)
        embeddings = dequantize_int4(self._stems, "stems", stem_ids)
        embeddings += self.prefixes.take(prefix_ids, axis=0)
        embeddings += self.suffixes.take(suffix_ids, axis=0)
        return embeddings

    def _get_table(self) -> QuantizedMatrix:
        if self._arrays is not None:
            for _ in self.build_incrementally():
                pass
        return self._table

    def _sum_factors(self, arrays: Arrays, rows: slice) -> FloatArray:
        """Return the embeddings of the common words `rows`, which have no stored sum."""
        stored_count = len(arrays["words"])
        own_rows = slice(rows.start - stored_count, rows.stop - stored_count)
        embeddings = dequantize_int4(arrays, "own", own_rows)
        embeddings += self.embed_morphs(self._vocabulary.morph_ids[rows])
        return embeddings

    def _override_rows(self) -> None:
        common_ids = self._vocabulary.common_ids
        if keys := [key for key in self._overrides if key in common_ids]:
            embeddings = np.array([self._overrides[key] for key in keys], np.float32)
            word_ids = np.array([common_ids[key] for key in keys])
            self._set_rows(word_ids, QuantizedMatrix.from_floats(embeddings))

    def _set_rows(self, rows: IdArray | slice, values: QuantizedMatrix) -> None:
        self._table.codes[rows], self._table.scales[rows] = values
