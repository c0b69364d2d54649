"""A pack with valid checksums cannot claim unbounded memory, at installation or at load."""

import json
import os
import shutil
import struct
import sys
import tracemalloc
import zlib

import numpy as np
import pytest

from ishara.app.cli import main
from ishara.engine import Engine, IsharaError
from ishara.engine.morphology import Morphology
from ishara.engine.packs.catalog import find_pack
from ishara.engine.packs.pack import LanguagePack, get_model_path
from ishara.engine.storage.tensors import encode_strings, read_arrays, write_arrays


@pytest.fixture
def pack_directory(pack, tmp_path):
    return shutil.copytree(pack.directory, tmp_path / "pack")


@pytest.fixture(scope="module")
def compressed_gigabyte():
    """A zlib stream of 1 GiB of `a`: one independently decodable block, repeated."""
    chunk, checksum = b"a" * 2**24, 1
    compressor = zlib.compressobj(wbits=-15)
    block = compressor.compress(chunk) + compressor.flush(zlib.Z_FULL_FLUSH)
    for _ in range(64):
        checksum = zlib.adler32(chunk, checksum)
    stream = b"\x78\x9c" + block * 64 + compressor.flush() + checksum.to_bytes(4)
    return np.frombuffer(stream, np.uint8)


def replace_tensor(directory, model, name, transform):
    path = get_model_path(directory, model)
    tensors = dict(read_arrays(path))
    write_arrays(path, {**tensors, name: transform(tensors.get(name))})


def set_item(tensor, index, value):
    tensor = tensor.copy()
    tensor[index] = value
    return tensor


def assert_rejected(directory, expected, capsys):
    for arguments in (["install"], ["suggest", "Hyvää h", "--lang"]):
        assert main([*arguments, str(directory)]) == 2
        output, error = capsys.readouterr()
        assert not output and error.count("\n") == 1 and expected in error


def test_compression_bomb_is_rejected_without_being_expanded(
    pack_directory, compressed_gigabyte, capsys
):
    replace_tensor(pack_directory, "vocabulary", "words", lambda _: compressed_gigabyte)
    tracemalloc.start()
    try:
        assert_rejected(pack_directory, "vocabulary.safetensors is damaged", capsys)
        assert tracemalloc.get_traced_memory()[1] < 300e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("model", "name", "transform"),
    [
        ("vocabulary", "forms", lambda _: encode_strings([""] * 5_000_000)),
        ("vocabulary", "stems", lambda _: encode_strings(["a" * 100_000])),
        ("vocabulary", "words", lambda tensor: tensor[:-8]),
        ("vocabulary", "tiers", lambda tensor: set_item(tensor, slice(-2, None), 10**10)),
        ("vocabulary", "tiers", lambda tensor: set_item(tensor, -2, 10**10)),
        ("spelling", "alphabet", lambda _: encode_strings(["a" * 1000])),
        ("morphs", "frames", lambda _: np.zeros((10**9, 0), np.uint16)),
        ("layers", "mix.weight.scales", lambda _: np.ones(8000, np.float32)),
        ("layers", "lstm.weight_hh_l0", lambda _: np.zeros((1, 10**6), np.int8)),
        ("layers", "layers.16.ask.bias", lambda _: np.zeros(64, np.float32)),
        ("vectors", "prefixes", lambda tensor: np.zeros((len(tensor), 4096), np.int8)),
        ("ngram", "offsets2", lambda tensor: set_item(tensor, -1, 2**32 - 1)),
        ("ngram", "offsets2", lambda tensor: set_item(tensor, 1, 2**32 - 1)),
        ("mixture", "hidden", lambda _: np.zeros((10**6, 1), np.float32)),
    ],
)
def test_oversized_tensor_is_rejected(model, name, transform, pack_directory, capsys):
    replace_tensor(pack_directory, model, name, transform)
    assert_rejected(pack_directory, f"{model}.safetensors is damaged: its tensor {name} ", capsys)


@pytest.mark.parametrize(
    ("model", "name", "value"),
    [
        ("vocabulary", "parts", 2**16 - 1),
        ("morphs", "frames", 2**16 - 1),
        ("morphs", "classes", 255),
        ("ngram", "grams1", 255),
        ("ngram", "grams2", 2**31),
        ("ngram", "histories2", 255),
        ("spelling", "letters.grams1", 255),
    ],
)
def test_out_of_range_index_is_rejected(model, name, value, pack_directory, capsys):
    replace_tensor(pack_directory, model, name, lambda tensor: set_item(tensor, -1, value))
    assert_rejected(pack_directory, f"{model}.safetensors is damaged: its tensor {name} ", capsys)


def test_optional_model_is_validated_at_load(tmp_path, compressed_gigabyte):
    shutil.copy(find_pack("ar").directory / "card.json", tmp_path)
    write_arrays(get_model_path(tmp_path, "lemmas"), {"lemmas": compressed_gigabyte})
    with pytest.raises(IsharaError, match="its tensor lemmas"):
        Morphology(tmp_path).root("مدرسة")


def test_file_from_another_pack_is_rejected_at_load(pack_directory, trained_pack):
    shutil.copy(get_model_path(trained_pack.directory, "vectors"), pack_directory)
    with pytest.raises(IsharaError, match="are incompatible"):
        Engine(pack_directory).suggest("Hyvää h")


@pytest.mark.parametrize(
    ("name", "expected"), [("ngram.safetensors", "16 MiB"), ("card.json", "is damaged")]
)
def test_oversized_file_is_rejected(name, expected, pack_directory, capsys):
    with (pack_directory / name).open("ab") as file:
        file.write(b" " * 2**25)
    assert_rejected(pack_directory, expected, capsys)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a named pipe")
def test_named_pipe_is_not_opened(pack_directory, capsys):
    get_model_path(pack_directory, "ngram").unlink()
    os.mkfifo(get_model_path(pack_directory, "ngram"))
    assert_rejected(pack_directory, "ngram.safetensors is damaged", capsys)


@pytest.mark.parametrize(
    ("dtype", "shape", "byte_count"),
    [("BF16", [1], 2), ("F8_E4M3", [1], 1), ("F32", [0, 2**62], 0), ("U8", [1] * 100, 1)],
)
def test_tensor_that_numpy_cannot_represent_is_rejected(
    dtype, shape, byte_count, pack_directory, capsys
):
    header = json.dumps({"x": {"dtype": dtype, "shape": shape, "data_offsets": [0, byte_count]}})
    data = struct.pack("<Q", len(header)) + header.encode() + bytes(byte_count)
    get_model_path(pack_directory, "ngram").write_bytes(data)
    assert_rejected(pack_directory, "ngram.safetensors is damaged", capsys)


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("script", '"Latn}{1000}a{1"'),
        ("script", "null"),
        ("name", json.dumps("a" * 100_000)),
        ("identity", "[]"),
        ("training", "[]"),
        ("training", '{"tokens": 1e300}'),
        ("sources", "7"),
        ("sources", "[" * 1_000_000 + "]" * 1_000_000),
        ("sources", "[" + "{}," * 2_000_000 + "{}]"),
    ],
    ids=lambda value: value[:12],
)
def test_invalid_card_value_is_rejected(field, value, pack_directory):
    path = pack_directory / "card.json"
    fields = {**json.loads(path.read_bytes()), field: "VALUE"}
    path.write_text(json.dumps(fields).replace('"VALUE"', value))
    with pytest.raises(IsharaError, match=r"card\.json is damaged"):
        LanguagePack(pack_directory)
