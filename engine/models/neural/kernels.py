"""Products of int8 matrices, on NumKong's SIMD kernels (AVX2, AVX-512, NEON and others).

The weights are read in place, so they can be a memory-mapped file. NumKong has no wheel for Python
3.15. Without it the same integers are held as float32 and multiplied by NumPy, which gives the same
results up to rounding, more slowly and in four times the memory.
"""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ishara.engine.storage.tensors import Arrays, FloatArray

try:
    import numkong
except ImportError:
    _HAS_NUMKONG = False
else:
    _HAS_NUMKONG = True

CODE_DTYPE = np.int8 if _HAS_NUMKONG else np.float32
_MAX_CODE = 127
_MIN_MAGNITUDE = 1e-12  # of a row, so that a row of zeros has a nonzero scale
_MIN_PACKED_ROW_COUNT = 4  # measured with AVX2: for fewer rows, packing costs more than it saves


class QuantizedMatrix(NamedTuple):
    """The matrix `codes * scales[:, None]`."""

    codes: NDArray[Any]
    """(rows, columns): integers in the range of int8, as `CODE_DTYPE`."""
    scales: FloatArray
    """(rows,)."""

    @classmethod
    def from_arrays(cls, arrays: Arrays, name: str) -> Self:
        """Wrap the stored matrix `name`, without a copy if the kernels can read it in place."""
        codes = arrays[name]
        scales = arrays.get(f"{name}.scales", np.ones(len(codes))).astype(np.float32, copy=False)
        if codes.dtype != np.int8:
            return cls.from_floats(np.multiply(codes, scales[:, None], dtype=np.float32))
        return cls(codes.astype(CODE_DTYPE, copy=False), scales)

    @classmethod
    def from_floats(cls, values: FloatArray) -> Self:
        """Quantize `values` symmetrically, with the largest magnitude of each row as 127."""
        scales = np.maximum.reduce(np.abs(values), axis=1, initial=_MIN_MAGNITUDE)
        scales /= _MAX_CODE
        codes = values / scales[:, None]
        return cls(np.rint(codes, out=codes).astype(CODE_DTYPE, copy=False), scales)

    def decode_rows(self, rows: NDArray[Any]) -> FloatArray:
        """Return the values of `rows`. An index past the end selects the last row."""
        values: FloatArray = self.codes.take(rows, axis=0, mode="clip").astype(np.float32)
        values *= self.scales.take(rows, mode="clip")[:, None]
        return values


def multiply_transposed(inputs: QuantizedMatrix, weight: QuantizedMatrix) -> FloatArray:
    """Return `inputs @ weight.T`, as a new float32 array."""
    outputs = _multiply_codes(inputs.codes, weight.codes)
    outputs *= weight.scales
    outputs *= inputs.scales[:, None]
    return outputs


def _multiply_codes(inputs: NDArray[Any], weight: NDArray[Any]) -> FloatArray:
    if not (_HAS_NUMKONG and inputs.size and weight.size):
        products: FloatArray = np.matmul(inputs, weight.T, dtype=np.float32)
        return products
    products = np.empty((len(inputs), len(weight)), np.float32)
    if len(inputs) < _MIN_PACKED_ROW_COUNT:
        numkong.cdist(inputs, weight, "dot", out=products)
    else:  # the kernel needs one operand in its own layout: repack the inputs, not the weight
        products.T[:] = np.asarray(numkong.dots_packed(weight, numkong.dots_pack(inputs)))
    return products
