"""Export a pack's n-gram model in the ARPA format, which speech recognizers and KenLM read.

The unknown word is `<unk>`, the start of a document is `<s>`, and the end of a paragraph is `</s>`.
Every other token is written as its key.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from ishara.engine.lexicon.tokenizer import PARAGRAPH_TOKEN, START_TOKEN, UNKNOWN_TOKEN
from ishara.engine.models.ngram import CODE_BITS, CODE_COUNT
from ishara.engine.storage.tensors import Arrays, FloatArray

ARPA_TOKENS = {UNKNOWN_TOKEN: "<unk>", START_TOKEN: "<s>", PARAGRAPH_TOKEN: "</s>"}


def generate_arpa_lines(arrays: Arrays, keys: Sequence[str]) -> Iterator[str]:
    """Yield the file for the `arrays` of a `KneserNey` model. `keys` has the key of each id."""
    counts = [len(array) for name, array in sorted(arrays.items()) if name.startswith("grams")]
    yield "\\data\\"
    yield from (f"ngram {order}={count}" for order, count in enumerate(counts, 1))
    words = np.array([ARPA_TOKENS.get(key, key) for key in keys], object)
    columns = [words]  # one per position; joining on output keeps memory independent of word length
    for order in range(1, len(counts) + 1):
        entries = arrays[f"grams{order}"]
        if order > 1:
            group_sizes = np.diff(arrays[f"offsets{order}"])
            history_rows = (arrays[f"histories{order}"] >> CODE_BITS).repeat(group_sizes)
            columns = [*(column[history_rows] for column in columns), words[entries >> CODE_BITS]]
        ngrams = map(" ".join, zip(*columns, strict=True))
        backoff_fields = [""] * len(entries)
        if order < len(counts):
            codebook = [f"\t{value}" for value in _format_log10(arrays[f"backoffs{order + 1}"])]
            for entry in arrays[f"histories{order + 1}"].tolist():
                row, code = divmod(entry, CODE_COUNT)
                backoff_fields[row] = codebook[code]
        codebook = _format_log10(arrays[f"probabilities{order}"])
        yield f"\n\\{order}-grams:"
        for entry, ngram, backoff in zip(entries.tolist(), ngrams, backoff_fields, strict=True):
            yield f"{codebook[entry % CODE_COUNT]}\t{ngram}{backoff}"
    yield "\n\\end\\"


def _format_log10(values: FloatArray) -> list[str]:
    return [f"{value:.6f}" for value in np.log10(values.astype(np.float64))]
