"""A Bloom filter of words, with 8 bits per word and a false positive rate of about 2%."""

from collections.abc import Collection, Iterator
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

_BITS_PER_WORD = 8
_HASH_COUNT = 5


class BloomFilter:
    def __init__(self, bits: NDArray[np.uint8]) -> None:
        """`bits` is packed in little-endian bit order."""
        self.bits = bits
        self._bytes = bits.data

    @classmethod
    def from_words(cls, words: Collection[str]) -> BloomFilter:
        bits = np.zeros(_BITS_PER_WORD * max(len(words), 1), bool)
        indices = (index for word in words for index in _generate_bit_indices(word, len(bits)))
        bits[np.fromiter(indices, int)] = True
        return cls(np.packbits(bits, bitorder="little"))

    def __contains__(self, word: str) -> bool:
        data = self._bytes
        indices = _generate_bit_indices(word, len(data) * 8)
        return all(data[index >> 3] >> (index & 7) & 1 for index in indices)


def _generate_bit_indices(word: str, bit_count: int) -> Iterator[int]:
    digest = int.from_bytes(blake2b(word.encode(), digest_size=4 * _HASH_COUNT).digest())
    for _ in range(_HASH_COUNT):
        digest, index = divmod(digest, bit_count)
        yield index
