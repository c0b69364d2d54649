"""The tensors of a format-1 pack, with the limits that bound the memory that it can claim.

A checksum proves only that a file is intact. A 1 MB file can still hold 1 GB of compressed strings,
or a (1, n) matrix with m row scales that broadcasts to (m, n). So each tensor must match a spec in
`_SCHEMA`, and each named dimension must be within its limit and equal in all files of the pack.
"""

import re
import zlib
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ishara.engine.storage.tensors import Arrays

type _Dimension = str | int  # a key of _MAX_DIMENSIONS, or the maximum of an unnamed dimension

SPECIAL_TOKEN_COUNT = 57
"""The ids that the format reserves, before those of the stored words."""

_MAX_TEXT_BYTES = 64 * 2**20  # of all the strings of one file, decompressed
_MAX_FIELD_COUNT = 2**22  # lines, table cells and space-separated values of one tensor
_CODE_BITS = 8  # of an n-gram entry, below its word id
_MAX_ROWS = 2**21
_MAX_NGRAMS = 2**22
_MAX_UNITS = 8192  # of a layer; the LSTM gates of the largest recipe
_MAX_DIMENSIONS = {
    "words": _MAX_ROWS,
    "common_words": _MAX_ROWS,
    "misspellings": _MAX_ROWS,
    "correspondence_words": _MAX_ROWS,
    "prefixes": 2**16,  # `parts` holds uint16 indices
    "stems": 2**16,
    "suffixes": 2**16,
    "frames": 2**20,
    "endings": 2**16,
    "rules": 2**20,
    "root_features": _MAX_ROWS,
    "tags": 1024,
    "chunks": _MAX_UNITS,
    "embedding_size": 2048,
    "hidden_size": 2048,
    "state_size": 2048,
    "ranker_size": 1024,
    "sound_spellings": 4096,
}


class SchemaError(ValueError):
    """A tensor is missing, unexpected, malformed or over a limit. The argument is its name."""


class DimensionMismatchError(ValueError):
    """Two tensors disagree on a named dimension."""


class _TensorSpec(NamedTuple):
    dtype_kinds: str
    shape: tuple[_Dimension, ...]


class _StringsSpec(NamedTuple):
    line_count: _Dimension
    max_line_bytes: int = 4096


def _make_float_spec(*shape: _Dimension) -> _TensorSpec:
    return _TensorSpec("f", shape)


def _make_integer_spec(*shape: _Dimension) -> _TensorSpec:
    return _TensorSpec("iu", shape)


def _make_ngram_specs(prefix: str, unigram_count: _Dimension) -> dict[str, _TensorSpec]:
    return {
        f"{prefix}grams1": _make_integer_spec(unigram_count),
        f"{prefix}(grams|histories|offsets)[2-9]": _make_integer_spec(_MAX_NGRAMS),
        f"{prefix}(probabilities|backoffs)[1-9]": _make_float_spec(256),
    }


_TABLE_SPEC = _StringsSpec(_MAX_ROWS, max_line_bytes=2**16)
_LAYER_PATTERN = r"layers\.(\d|1[0-5])"
# By file, then by a regular expression for tensor names. The first match applies.
_SCHEMA: dict[str, Mapping[str, _TensorSpec | _StringsSpec]] = {
    "vocabulary": {
        "words": _StringsSpec(_MAX_ROWS),
        "forms": _StringsSpec("words"),
        "prefixes": _StringsSpec("prefixes"),
        "stems": _StringsSpec("stems"),
        "suffixes": _StringsSpec("suffixes"),
        "misspellings": _StringsSpec("misspellings"),
        "mended": _make_integer_spec("misspellings"),
        "tiers": _make_integer_spec(16),
        "log_priors": _make_float_spec("words"),
        "parts": _make_integer_spec("words", 3),
        "form_shares": _make_integer_spec("words", 2),
    },
    "vectors": {
        "prefixes": _make_integer_spec("prefixes", "embedding_size"),
        "suffixes": _make_integer_spec("suffixes", "embedding_size"),
        "words": _make_integer_spec(_MAX_ROWS, "embedding_size"),
        "stems": _make_integer_spec("stems", _MAX_UNITS),
        "own": _make_integer_spec(_MAX_ROWS, _MAX_UNITS),
        r"\w+\.scales": _make_float_spec(_MAX_ROWS),
    },
    "layers": {
        r"lstm\.weight_ih_l0": _make_integer_spec(_MAX_UNITS, "embedding_size"),
        r"lstm\.weight_hh_l0": _make_integer_spec(_MAX_UNITS, "hidden_size"),
        r"lstm\.bias_[ih]h_l0": _make_float_spec(_MAX_UNITS),
        rf"(mix|{_LAYER_PATTERN}\.(answer|narrow))\.weight": _make_integer_spec(
            "state_size", _MAX_UNITS
        ),
        rf"(mix|{_LAYER_PATTERN}\.(answer|narrow))\.bias": _make_float_spec("state_size"),
        rf"(predict|{_LAYER_PATTERN}\.(ask|widen))\.weight": _make_integer_spec(
            _MAX_UNITS, "state_size"
        ),
        rf"(predict|remember|{_LAYER_PATTERN}\.(ask|widen))\.bias": _make_float_spec(_MAX_UNITS),
        r"remember\.weight": _make_integer_spec(_MAX_UNITS, _MAX_UNITS),
        r".+\.scales": _make_float_spec(_MAX_UNITS),
    },
    "ngram": _make_ngram_specs("", "words"),
    "correspondence": {
        "words": _StringsSpec("correspondence_words"),
        "capitalized": _StringsSpec(2**16),
        **_make_ngram_specs("", "correspondence_words"),
    },
    "morphs": {
        "classes": _make_integer_spec("stems"),
        "log_stems": _make_float_spec("stems"),
        "frames": _make_integer_spec("frames", 2),
        "costs": _make_integer_spec(256, "frames"),
    },
    "endings": {
        "endings": _StringsSpec("endings"),
        "tails": _StringsSpec(2**16),
        "costs": _make_integer_spec(2**16, "endings"),
        "bases": _make_float_spec(256),
    },
    "mixture": {
        "all": _make_float_spec(64, 64, 64),
        "without_network": _make_float_spec(64, 64, 64),
        "biases": _make_float_spec(1024, "ranker_size"),
        "hidden": _make_float_spec("ranker_size", 64),
        "output": _make_float_spec("ranker_size"),
    },
    "spelling": {
        "alphabet": _StringsSpec(2**16, max_line_bytes=4),
        "meant": _StringsSpec("rules"),
        "typed": _StringsSpec("rules"),
        "costs": _make_float_spec("rules"),
        "misspelt": _StringsSpec(_MAX_ROWS),
        "marks": _make_integer_spec("words"),
        "well_formed": _make_integer_spec(2**24),
        **_make_ngram_specs(r"letters\.", _MAX_ROWS),
    },
    "lemmas": {"lemmas": _TABLE_SPEC},
    "roots": {
        "choices": _StringsSpec("root_features"),
        "weights": _make_float_spec("root_features"),
    },
    "lattice": {"morphs": _StringsSpec(_MAX_ROWS), **_make_ngram_specs("", _MAX_ROWS)},
    "tagger": {
        "tags": _StringsSpec("tags"),
        "clues": _TABLE_SPEC,
        "weights": _make_integer_spec(_MAX_ROWS, "tags"),
    },
    "diacritics": {
        "common": _StringsSpec(_MAX_ROWS),
        "nouns|text|verbs": _TABLE_SPEC,
        r".+\.weight(_[ih]h_l0)?": _make_float_spec(_MAX_UNITS, 1024),
        r".+\.bias(_[ih]h_l0)?": _make_float_spec(2048),
    },
    "phonetic": {
        "chunks": _StringsSpec("chunks"),
        "habits": _make_float_spec(1024, "chunks"),
        r"\w+\.weight": _make_float_spec(_MAX_UNITS, 1024),
        r"\w+\.bias": _make_float_spec(_MAX_UNITS),
        **_make_ngram_specs(r"spelling\.", 1024),
    },
}
# Tensors that were added after 0.1.0, so that a format-1 pack may lack them.
_OPTIONAL_SCHEMA: dict[str, Mapping[str, _TensorSpec | _StringsSpec]] = {
    "spelling": {
        "sounds": _StringsSpec("words"),
        "sound_spellings": _StringsSpec("sound_spellings"),
        "sound_costs": _make_float_spec("sound_spellings", 256),
    },
}
MODEL_NAMES = frozenset(_SCHEMA)


class PackValidator:
    """Validates the files of one pack as they are read, and records their named dimensions."""

    def __init__(self) -> None:
        self._dimensions: dict[str, int] = {}

    def validate_model(self, model_name: str, tensors: Arrays) -> None:
        """Raise `SchemaError` or `DimensionMismatchError`. A model without a spec is skipped."""
        specs = _SCHEMA.get(model_name)
        if specs is None:
            return
        for pattern in specs:
            _require_condition(any(re.fullmatch(pattern, name) for name in tensors), pattern)
        specs = {**specs, **_OPTIONAL_SCHEMA.get(model_name, {})}
        remaining_bytes = _MAX_TEXT_BYTES
        for name, tensor in sorted(tensors.items()):
            match next((spec for key, spec in specs.items() if re.fullmatch(key, name)), None):
                case _TensorSpec(dtype_kinds, shape):
                    has_valid_type = tensor.dtype.kind in dtype_kinds and tensor.ndim == len(shape)
                    _require_condition(has_valid_type, name)
                    for dimension, size in zip(shape, tensor.shape, strict=True):
                        self._bind_dimension(dimension, size, name)
                    _validate_related_tensors(name, tensors)
                case _StringsSpec(dimension, max_line_bytes):
                    text = _decompress_strings(tensor, remaining_bytes, name)
                    remaining_bytes -= len(text)
                    line_count = _count_lines(text, max_line_bytes, name)
                    self._bind_dimension(dimension, line_count, name)
                    if (model_name, name) == ("vocabulary", "words"):
                        self._bind_dimension("words", SPECIAL_TOKEN_COUNT + line_count, name)
                case None:
                    raise SchemaError(name)
        self._bind_derived_dimensions(model_name, tensors)
        self._validate_indices(model_name, tensors)

    def _validate_indices(self, model_name: str, tensors: Arrays) -> None:
        """Compare each index tensor with the size of the dimension that it indexes."""
        if model_name == "vocabulary":
            _require_valid_indices(tensors["mended"], self._dimensions["words"], "mended")
            for column, dimension in enumerate(("prefixes", "stems", "suffixes")):
                indices = tensors["parts"][:, column : column + 1]
                _require_valid_indices(indices, self._dimensions[dimension], "parts")
        elif model_name == "morphs":
            _require_valid_indices(tensors["classes"], len(tensors["costs"]), "classes")
            for column, dimension in enumerate(("prefixes", "suffixes")):
                size = self._dimensions.get(dimension, _MAX_DIMENSIONS[dimension])
                _require_valid_indices(tensors["frames"][:, column : column + 1], size, "frames")
        elif model_name in ("ngram", "correspondence"):
            for name, tensor in tensors.items():
                if re.fullmatch("grams[2-9]", name) and tensor.size:
                    has_valid_ids = int(tensor.max()) >> _CODE_BITS < len(tensors["grams1"])
                    _require_condition(has_valid_ids, name)

    def _bind_derived_dimensions(self, model_name: str, tensors: Arrays) -> None:
        if model_name == "vocabulary":
            bounds = tensors["tiers"].tolist()
            has_valid_bounds = len(bounds) > 2 and bounds == sorted(bounds) and bounds[0] >= 0
            _require_condition(has_valid_bounds, "tiers")
            self._bind_dimension("words", bounds[-1], "tiers")
            self._bind_dimension("common_words", bounds[-2], "tiers")
        elif model_name == "vectors":
            self._bind_dimension("common_words", len(tensors["words"]) + len(tensors["own"]), "own")
            for name in ("stems", "own"):  # two 4-bit values per byte
                self._bind_dimension("embedding_size", 2 * tensors[name].shape[1], name)

    def _bind_dimension(self, dimension: _Dimension, size: int, tensor_name: str) -> None:
        if isinstance(dimension, int):
            _require_condition(size <= dimension, tensor_name)
            return
        _require_condition(size <= _MAX_DIMENSIONS[dimension], tensor_name)
        if self._dimensions.setdefault(dimension, size) != size:
            raise DimensionMismatchError(dimension)


def _validate_related_tensors(name: str, tensors: Arrays) -> None:
    """Compare row scales with their matrix, and n-gram offsets and codes with what they index."""
    tensor = tensors[name]
    if name.endswith(".scales"):
        matrix = tensors.get(name.removesuffix(".scales"))
        _require_condition(matrix is not None and matrix.shape[:1] == tensor.shape, name)
    elif "offsets" in name:
        ngrams = tensors.get(name.replace("offsets", "grams"))
        _require_condition(ngrams is not None and tensor[-1:].tolist() == [ngrams.size], name)
        _require_condition(tensor[0] == 0 and (tensor[:-1] <= tensor[1:]).all(), name)
    elif "grams" in name or "histories" in name:
        values = tensors.get(
            name.replace("grams", "probabilities").replace("histories", "backoffs")
        )
        # The cast keeps the low byte of each entry, which is its index in `values`.
        _require_valid_indices(tensor.astype(np.uint8), 0 if values is None else values.size, name)


def _require_valid_indices(indices: NDArray[Any], size: int, name: str) -> None:
    _require_condition(not indices.size or (indices.min() >= 0 and int(indices.max()) < size), name)


def _decompress_strings(tensor: NDArray[Any], max_bytes: int, name: str) -> NDArray[np.uint8]:
    decompressor = zlib.decompressobj()
    try:
        text = decompressor.decompress(tensor.tobytes(), max_bytes + 1)
    except zlib.error:
        raise SchemaError(name) from None
    _require_condition(decompressor.eof and len(text) <= max_bytes, name)
    return np.frombuffer(text, np.uint8)


def _count_lines(text: NDArray[np.uint8], max_line_bytes: int, name: str) -> int:
    _require_condition(np.count_nonzero(text <= ord(" ")) <= _MAX_FIELD_COUNT, name)
    line_ends = np.flatnonzero(text == ord("\n"))
    _require_condition(np.diff(line_ends, prepend=-1).max(initial=0) <= max_line_bytes + 1, name)
    return len(line_ends)


def _require_condition(condition: bool | np.bool, tensor_name: str) -> None:
    if not condition:
        raise SchemaError(tensor_name)
