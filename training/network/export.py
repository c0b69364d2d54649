"""Conversion between the torch network and the quantized tensors of a pack."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from ishara.engine.errors import IsharaError
from ishara.engine.installation.validation import get_size_ratio
from ishara.engine.lexicon.vocabulary import Vocabulary
from ishara.engine.models.neural.embeddings import (
    INT4_LEVELS,
    EmbeddingLayout,
    FactoredEmbeddings,
    dequantize_int4,
    dequantize_int8,
)
from ishara.engine.models.neural.layers import HEAD_SIZE, count_attention_layers, load_weights
from ishara.engine.packs.pack import LanguagePack, get_model_path, write_model
from ishara.engine.storage.tensors import Arrays, FloatArray
from ishara.training.config.recipe import NetworkConfig
from ishara.training.data.token_dataset import TokenDataset
from ishara.training.network.model import FactoredLSTM

EMBEDDING_KEY = FactoredLSTM.STORED_NAMES["embeddings"]
"""The key of the embedding table in `FactoredLSTM.export_weights()`."""
_INT8_WORD_COUNT = 12_000  # the most frequent words, whose summed embeddings are stored as int8


def write_network(
    pack_directory: Path,
    network: FactoredLSTM,
    vocabulary: Vocabulary,
    dataset: TokenDataset | None = None,
) -> None:
    """Write the `layers` and `vectors` models.

    With `dataset`, each stem class embedding, which exists only in training, is added to the
    embeddings of its stems.
    """
    for model_name, arrays in _quantize_network(network, vocabulary, dataset).items():
        write_model(pack_directory, model_name, arrays)


def validate_model_size(network: FactoredLSTM, vocabulary: Vocabulary) -> None:
    """Raise `IsharaError` if `network` would exceed a model's size limit. It may be untrained."""
    for model_name, arrays in _quantize_network(network, vocabulary, None).items():
        if get_size_ratio(arrays) > 1:
            raise IsharaError(
                "With this recipe, {model} would be larger than the limit of 16 MiB per model.",
                model=get_model_path(Path(), model_name),
            )


def read_network(pack: LanguagePack, vocabulary: Vocabulary) -> FactoredLSTM:
    """Return the dequantized network of `pack`, in eval mode."""
    weights = load_weights(pack.read_arrays("layers"))
    table = _dequantize_embeddings(pack.read_arrays("vectors"), vocabulary)
    config = NetworkConfig(
        width=table.shape[1],
        cells=weights["lstm.weight_hh_l0"].shape[1],
        state=len(weights["mix.bias"]),
        layers=count_attention_layers(weights),
        heads=len(weights["remember.bias"]) // HEAD_SIZE // 2,
    )
    network = FactoredLSTM(config, len(table))
    network.import_weights({**weights, EMBEDDING_KEY: table})
    return network.eval()


def quantize_layers(weights: Mapping[str, FloatArray]) -> Arrays:
    """Quantize the matrices in `weights` to int8, and keep the biases as they are."""
    arrays: dict[str, np.ndarray] = {}
    for key, values in weights.items():
        arrays |= _quantize_int8(key, values) if values.ndim == 2 else {key: values}
    return arrays


def _quantize_network(
    network: FactoredLSTM, vocabulary: Vocabulary, dataset: TokenDataset | None
) -> dict[str, Arrays]:
    """Return the tensors of the `layers` and `vectors` models."""
    weights = {
        key: tensor.float().cpu().numpy() for key, tensor in network.export_weights().items()
    }
    table = weights.pop(EMBEDDING_KEY).copy()
    if dataset and len(table) > EmbeddingLayout.from_vocabulary(vocabulary).row_count:
        # The columns of embedding_rows are prefix, stem, suffix, whole word and stem class.
        stem_rows, word_ids = np.unique(dataset.embedding_rows[:, 1], return_index=True)
        table[stem_rows] += table[dataset.embedding_rows[word_ids, 4:]].sum(1)
    return {"layers": quantize_layers(weights), "vectors": _quantize_embeddings(table, vocabulary)}


def _quantize_embeddings(table: FloatArray, vocabulary: Vocabulary) -> Arrays:
    layout = EmbeddingLayout.from_vocabulary(vocabulary)
    morph_arrays = {
        **_quantize_int8("prefixes", table[layout.prefix_offset : layout.suffix_offset]),
        **_quantize_int8("suffixes", table[layout.suffix_offset : layout.word_offset]),
        **_quantize_int4("stems", table[layout.stem_offset : layout.row_count]),
    }
    word_ids = np.arange(vocabulary.common_word_count)
    morph_ids = vocabulary.morph_ids[word_ids]
    factor_rows = layout.get_row_indices(word_ids, morph_ids).T
    word_embeddings = sum((table[rows] for rows in factor_rows), np.zeros_like(table[0]))

    # Residuals are relative to the quantized morphs, so they absorb the morphs' quantization error.
    prefix_ids, stem_ids, suffix_ids = morph_ids.T
    residuals = word_embeddings - dequantize_int4(morph_arrays, "stems", stem_ids)
    residuals -= (
        dequantize_int8(morph_arrays, "prefixes")[prefix_ids]
        + dequantize_int8(morph_arrays, "suffixes")[suffix_ids]
    )
    return {
        **morph_arrays,
        **_quantize_int8("words", word_embeddings[:_INT8_WORD_COUNT]),
        **_quantize_int4("own", residuals[_INT8_WORD_COUNT:]),
    }


def _dequantize_embeddings(arrays: Arrays, vocabulary: Vocabulary) -> FloatArray:
    """Return the embedding table, in the row order of `EmbeddingLayout`."""
    embeddings = FactoredEmbeddings(arrays, vocabulary)
    morph_ids = vocabulary.morph_ids[: vocabulary.common_word_count]
    residuals = embeddings.common_words - embeddings.embed_morphs(morph_ids)
    padding = np.zeros_like(residuals[:1])
    stems = dequantize_int4(arrays, "stems", slice(None))
    return np.concatenate([padding, embeddings.prefixes, embeddings.suffixes, residuals, stems])


def _quantize_int8(key: str, matrix: FloatArray) -> Arrays:
    """Quantize symmetrically, with one scale per row."""
    scales = (np.abs(matrix).max(1) / 127 + 1e-12).astype(np.float32)
    return {key: np.round(matrix / scales[:, None]).astype(np.int8), f"{key}.scales": scales}


def _quantize_int4(key: str, matrix: FloatArray) -> Arrays:
    """Quantize to the nearest of `INT4_LEVELS`, with one scale per row and two codes per byte."""
    row_rms = np.sqrt(np.square(matrix).mean(1, keepdims=True)) + 1e-12
    thresholds = (INT4_LEVELS[1:] + INT4_LEVELS[:-1]) / 2
    codes = thresholds.searchsorted(matrix / row_rms).astype(np.uint8)
    # This scale makes the error orthogonal to the row, so quantization does not shrink its logits.
    scales = np.vecdot(matrix, matrix) / (np.vecdot(matrix, INT4_LEVELS[codes]) + 1e-12)
    return {key: codes[:, ::2] << 4 | codes[:, 1::2], f"{key}.scales": scales.astype(np.float32)}
