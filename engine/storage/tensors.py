"""Array types, checksummed safetensors files, and the encoding of strings as tensors."""

import math
import mmap
import sys
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from ishara.engine.errors import IsharaError

Arrays = Mapping[str, NDArray[Any]]
FloatArray = NDArray[np.floating[Any]]
IdArray = NDArray[np.integer[Any]]

_CHECKSUM_KEY = "checksum"
_MIN_MAPPED_BYTES = 2**20  # a smaller file is copied
_DTYPE_KINDS = {"F": "f", "I": "i", "U": "u"}  # by the first letter of a safetensors dtype


def write_arrays(path: Path, arrays: Arrays) -> None:
    """Replace `path` atomically, so that process termination leaves the old file or the new."""
    contiguous = {name: np.require(array, requirements="C") for name, array in arrays.items()}
    data = safetensors.numpy.save({**contiguous, _CHECKSUM_KEY: compute_checksum(contiguous)})
    partial_path = path.with_suffix(".partial")
    partial_path.write_bytes(data)
    partial_path.replace(path)


def read_arrays(path: Path, *, use_mmap: bool = False) -> Arrays:
    """Read a file of `write_arrays`. Raise `IsharaError` if it is missing or damaged.

    With `use_mmap`, the arrays of a large file are copy-on-write views of it, which processes
    share. While they exist, the file may be replaced or deleted, but not rewritten in place.
    Windows refuses to replace a mapped file, so there it is always copied.
    """
    if path.exists() and not path.is_file():  # opening a named pipe would block
        raise make_damaged_file_error(path)
    try:
        if use_mmap and sys.platform != "win32" and path.stat().st_size >= _MIN_MAPPED_BYTES:
            arrays = _map_arrays(path)
        else:
            arrays = safetensors.numpy.load_file(path)
    except FileNotFoundError:
        raise IsharaError("The pack is incomplete: {file} is missing.", file=path) from None
    except OSError, SafetensorError, AttributeError, KeyError, TypeError, ValueError:
        # The last four are for a dtype or a shape that NumPy cannot represent.
        raise make_damaged_file_error(path) from None
    if not np.array_equal(arrays.pop(_CHECKSUM_KEY, []), compute_checksum(arrays)):
        raise make_damaged_file_error(path)
    return arrays


def _map_arrays(path: Path) -> dict[str, NDArray[Any]]:
    """`safe_open` verifies that the tensors follow the header and each other without gaps."""
    with path.open("rb") as file, safe_open(path, "numpy") as header:
        buffer = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
        offset = 8 + int.from_bytes(buffer[:8], "little")
        arrays = {}
        for name in header.offset_keys():
            tensor = header.get_slice(name)
            dtype_name, shape = tensor.get_dtype(), tensor.get_shape()
            if dtype_name == "BOOL":
                dtype = np.dtype(bool)
            else:
                dtype = np.dtype(f"<{_DTYPE_KINDS[dtype_name[0]]}{int(dtype_name[1:]) // 8}")
            array = np.frombuffer(buffer, dtype, math.prod(shape), offset).reshape(shape)
            arrays[name] = np.require(array, requirements="ALIGNED")
            offset += array.nbytes
    return arrays


def make_damaged_file_error(path: Path) -> IsharaError:
    return IsharaError("{file} is damaged: install or build the pack again.", file=path)


def compute_checksum(arrays: Arrays) -> NDArray[np.uint32]:
    """Return the CRC-32 of every array's name, dtype, shape and data, with shape (1,)."""
    checksum = 0
    for name, array in sorted(arrays.items()):
        checksum = zlib.crc32(f"{name}{array.dtype}{array.shape}".encode(), checksum)
        checksum = zlib.crc32(array.data, checksum)
    return np.array([checksum], np.uint32)


def encode_strings(strings: Iterable[str]) -> NDArray[np.uint8]:
    """Encode `strings` as zlib-compressed lines of UTF-8."""
    return np.frombuffer(zlib.compress("\n".join([*strings, ""]).encode()), np.uint8)


def decode_strings(array: NDArray[np.uint8]) -> list[str]:
    return zlib.decompress(array.data).decode(errors="replace").split("\n")[:-1]


def encode_table(rows: Iterable[Iterable[str]]) -> NDArray[np.uint8]:
    """Encode `rows` as strings of tab-separated cells."""
    return encode_strings(map("\t".join, rows))


def decode_table(array: NDArray[np.uint8]) -> list[list[str]]:
    return [line.split("\t") for line in decode_strings(array)]
