import numpy as np
import pytest

from ishara.engine import IsharaError
from ishara.engine.storage.tensors import read_arrays, write_arrays

ARRAYS = {
    "codes": np.arange(2**20 + 3).astype(np.int8),  # large enough to be mapped
    "entries": np.arange(15, dtype=np.uint32).reshape(3, 5),
    "scales": np.ones(7, np.float16),
    "flags": np.array([True, False]),
    "empty": np.zeros((0, 4)),
}


@pytest.fixture
def path(tmp_path):
    write_arrays(tmp_path / "model.safetensors", ARRAYS)
    return tmp_path / "model.safetensors"


def test_mapped_arrays_outlive_replacement_of_file(path):
    arrays = read_arrays(path, use_mmap=True)
    write_arrays(path, {"codes": np.zeros(3)})
    assert arrays.keys() == ARRAYS.keys()
    for name, expected in ARRAYS.items():
        np.testing.assert_array_equal(arrays[name], expected, strict=True)


def test_writing_to_mapped_array_leaves_file_unchanged(path):
    read_arrays(path, use_mmap=True)["codes"][:] = 0
    assert np.array_equal(read_arrays(path, use_mmap=True)["codes"], ARRAYS["codes"])


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:-1],
        lambda data: data[:-9] + b"?" + data[-8:],
        lambda data: b"\xff" * 8 + data[8:],
        lambda data: data.replace(b'"F16"', b'"I16"'),
    ],
    ids=["truncated", "changed value", "header length", "changed dtype"],
)
def test_damaged_file_is_rejected(damage, path):
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(IsharaError, match="damaged"):
        read_arrays(path, use_mmap=True)
