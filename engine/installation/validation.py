"""Validate a whole pack: read every file, and then run its models on a test input."""

import numpy as np

from ishara.engine.lexicon.tokenizer import START_TOKEN
from ishara.engine.models.base import History
from ishara.engine.models.scorer import Scorer
from ishara.engine.packs.pack import MAX_MODEL_BYTES, LanguagePack, make_mismatch_error
from ishara.engine.storage.tensors import Arrays

_MAX_TENSOR_HEADER_BYTES = 256


def get_size_ratio(arrays: Arrays) -> float:
    """Return an upper bound on the file size of `arrays`, divided by `MAX_MODEL_BYTES`."""
    byte_count = sum(array.nbytes + _MAX_TENSOR_HEADER_BYTES for array in arrays.values())
    return byte_count / MAX_MODEL_BYTES


def validate_pack(pack: LanguagePack) -> None:
    """Raise `IsharaError` if a file is missing or damaged, or if the models are incompatible."""
    pack.read_arrays("vocabulary")  # first: the other models' indices are validated against it
    for model_name in pack.list_models():
        pack.read_arrays(model_name)
    pack.read_arrays("spelling")  # the only required model that `Scorer` does not read
    try:
        is_valid = _has_finite_predictions(Scorer(pack))
    except ArithmeticError, LookupError, TypeError, ValueError:
        is_valid = False
    if not is_valid:
        raise make_mismatch_error(pack.directory)


def _has_finite_predictions(scorer: Scorer) -> bool:
    """Score the last word of each tier, which has its highest indices, and an unknown word."""
    vocabulary = scorer.vocabulary
    last_keys = [vocabulary.words[end - 1] for _, end in vocabulary.tiers]
    words = scorer.lexicon.encode_words([*last_keys, 2 * last_keys[-1]])
    reranker = scorer.create_reranker(scorer.create_mixture())
    model = scorer.interpolate_correspondence(reranker)
    distribution = model.predict_next(History([START_TOKEN, *last_keys]))
    return bool(np.isfinite(distribution.get_probabilities(words)).all())
