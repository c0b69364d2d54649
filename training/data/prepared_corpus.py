"""The result of corpus preparation: the vocabulary and the token ids."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ishara.engine.storage.tensors import Arrays, decode_strings, encode_strings
from ishara.training.data.corpus import Corpus
from ishara.training.data.token_dataset import TokenDataset


@dataclass(frozen=True)
class PreparedCorpus:
    vocabulary: Arrays
    training_corpus: Corpus
    """With its misspellings corrected. Its first ids are those of `vocabulary`."""
    holdout_corpus: Corpus
    """With the same ids as `training_corpus`."""
    dataset: TokenDataset
    misspellings: dict[str, tuple[str, int]]
    """Each misspelling's correction and occurrence count."""

    def to_arrays(self) -> Arrays:
        """Flatten the fields for a checkpoint, under keys of the form `field/name`."""
        entries = self.misspellings.values()
        groups: dict[str, Arrays] = {
            "vocabulary": self.vocabulary,
            "training_corpus": self.training_corpus.to_arrays(),
            "holdout_corpus": self.holdout_corpus.to_arrays(),
            "dataset": self.dataset.to_arrays(),
            "misspellings": {
                "words": encode_strings(self.misspellings),
                "corrections": encode_strings(correction for correction, _ in entries),
                "counts": np.array([count for _, count in entries], np.int64),
            },
        }
        return {
            f"{group_name}/{name}": array
            for group_name, arrays in groups.items()
            for name, array in arrays.items()
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> PreparedCorpus:
        groups: dict[str, dict[str, NDArray[Any]]] = defaultdict(dict)
        for key, array in arrays.items():
            group_name, _, name = key.partition("/")
            groups[group_name][name] = array
        misspellings = groups["misspellings"]
        corrections = decode_strings(misspellings["corrections"])
        entries = zip(corrections, misspellings["counts"].tolist(), strict=True)
        return cls(
            groups["vocabulary"],
            Corpus.from_arrays(groups["training_corpus"]),
            Corpus.from_arrays(groups["holdout_corpus"]),
            TokenDataset(**groups["dataset"]),
            dict(zip(decode_strings(misspellings["words"]), entries, strict=True)),
        )
