"""Train `ishara.engine.morphology.diacritizer` on vocalized text and a lemma list."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.optim import Optimizer

from ishara.engine.errors import IsharaError, Message
from ishara.engine.languages.arabic.diacritics import (
    UNKNOWN_CLASS,
    DiacritizedWord,
    parse_diacritics,
)
from ishara.engine.languages.arabic.lemmas import VERB, Lemma
from ishara.engine.lexicon.tokenizer import is_word
from ishara.engine.morphology.diacritic_features import (
    CHANNEL_SIZE,
    NOUN_SOURCE,
    TEXT_SOURCE,
    VERB_SOURCE,
    DiacriticFeatureExtractor,
    Vocalization,
    encode_vocalization_counts,
    expand_spans,
)
from ishara.engine.morphology.diacritizer import IndexArray, TokenFeatures
from ishara.engine.storage.tensors import Arrays, encode_strings
from ishara.training.morphology.diacritizer_network import DiacritizerInputs, DiacritizerNetwork
from ishara.training.morphology.vocalized_corpus import (
    add_implied_diacritics,
    read_vocalized_corpus,
)
from ishara.training.optimization.optimizers import create_muon_optimizers
from ishara.training.optimization.trainer import Trainer, TrainerConfig, select_device
from ishara.training.progress import ProgressCallback, ProgressTracker, ignore_progress

_VALIDATION_TOKEN_COUNT = 10_000  # from the start of each file
_MAX_UNMARKED_FRACTION = 0.5  # of the letters of those tokens
_FEATURE_CHUNK_SIZE = 10_000  # word types whose float32 features are in memory at once


@dataclass(frozen=True)
class _DiacritizerConfig:
    """All values are untuned."""

    epoch_count: float = 2.5
    batch_size: int = 64
    window_length: int = 32
    """The sequence length, in tokens."""
    learning_rate: float = 5e-3
    common_word_count: int = 4000
    """The number of words that have a whole-word embedding."""
    oversampling_exponent: float = 0.4
    """A file 30 times smaller than the largest is repeated 30 ** 0.4 times."""
    word_dropout: float = 0.15
    """The fraction of words presented as unseen: without their embedding and vocalizations."""
    min_dropout_length: int = 4
    """Words with fewer letters are exempt from `word_dropout`, because they are never unseen."""
    look_ahead_dropout: float = 0.1
    """The fraction of windows in which the backward LSTM is masked."""


_CONFIG = _DiacritizerConfig()


def train_diacritizer(
    files: Sequence[Path],
    lemmas: Sequence[Lemma],
    epoch_count: float = _CONFIG.epoch_count,
    report: ProgressCallback = ignore_progress,
) -> Arrays:
    """Return the `diacritics` model: the vocalization counts, the common words and the network."""
    progress = ProgressTracker(report, Message("Learning diacritics"))
    types, texts = read_vocalized_corpus(files)
    for file, text in zip(files, texts, strict=True):
        _validate_text(file, text, types)
    token_ids = _oversample_texts(texts)

    type_counts = np.bincount(np.concatenate(texts), minlength=len(types)).tolist()
    text_counts = {
        word: count
        for word, count in zip(types, type_counts, strict=True)
        if count and is_word(word.key)
    }
    lexicon = encode_vocalization_counts({TEXT_SOURCE: text_counts, **_count_lemmas(lemmas)})
    common_words = _find_common_words(types, token_ids)
    features = _compute_features(types, _LeaveOneOutExtractor(lexicon), common_words)

    torch.manual_seed(0)
    network = DiacritizerNetwork(len(common_words)).to(select_device())
    task = _DiacritizationTask(network, types, token_ids, features)
    tokens_per_step = _CONFIG.batch_size * _CONFIG.window_length
    step_count = math.ceil(epoch_count * len(token_ids) / tokens_per_step)
    for metrics in Trainer(task, TrainerConfig(step_count)).run_steps():
        progress.update_progress(metrics.fraction)
    weights = {key: tensor.cpu().half().numpy() for key, tensor in network.export_weights().items()}
    return {**lexicon, **weights, "common": encode_strings(common_words)}


class _LeaveOneOutExtractor(DiacriticFeatureExtractor):
    """Excludes the current occurrence from a word's counts, so that its label does not leak."""

    def get_compatible_vocalizations(self, word: DiacritizedWord) -> Iterable[Vocalization]:
        remaining = (
            (classes, count - (classes == word.classes))
            for classes, count in self.get_vocalizations(TEXT_SOURCE, word.key)
        )
        return [(classes, count) for classes, count in remaining if count]


class _Batch(NamedTuple):
    inputs: DiacritizerInputs
    look_ahead: Tensor
    """(batch,): whether each window may use later words."""
    targets: Tensor
    """(letters of all tokens,): the diacritic classes."""


class _DiacritizationTask:
    def __init__(
        self,
        network: DiacritizerNetwork,
        types: Sequence[DiacritizedWord],
        token_ids: IndexArray,
        features: TokenFeatures,
    ) -> None:
        self.module = network
        self._token_ids = token_ids
        self._features = features
        self._classes = np.frombuffer(b"".join(word.classes for word in types), np.uint8)
        self._letter_starts = np.cumsum(features.lengths) - features.lengths

    def iterate_batches(self, start_step: int) -> Iterator[_Batch]:
        """Yield shuffled windows. Each epoch splits the text at a new random offset."""
        batch_size, window_length = _CONFIG.batch_size, _CONFIG.window_length
        generator = np.random.default_rng(0)
        pending_starts = np.empty(0, np.intp)
        while True:
            while len(pending_starts) < batch_size:
                offset = generator.integers(window_length)
                epoch_starts = np.arange(offset, len(self._token_ids), window_length)
                pending_starts = np.append(pending_starts, generator.permutation(epoch_starts))
            starts, pending_starts = np.split(pending_starts, [batch_size])
            indices = starts[:, None] + np.arange(window_length)
            yield self._create_batch(self._token_ids.take(indices, mode="wrap"))

    def compute_loss(self, batch: _Batch) -> Tensor:
        logits = self.module(batch.inputs, batch.look_ahead)
        return cross_entropy(logits, batch.targets, ignore_index=UNKNOWN_CLASS)

    def configure_optimizers(self) -> list[Optimizer]:
        return create_muon_optimizers(self.module, _CONFIG.learning_rate)

    def _create_batch(self, windows: IndexArray) -> _Batch:
        device = self.module.word_embedding.weight.device
        inputs = DiacritizerInputs.from_windows(self._features, windows, device)
        is_known = torch.rand(len(inputs.lengths), device=device) >= _CONFIG.word_dropout
        is_known |= inputs.lengths < _CONFIG.min_dropout_length
        # The first channel holds the vocalizations of the word itself.
        is_known_letter = is_known.repeat_interleave(inputs.lengths)
        inputs.lexicon_features[:, :CHANNEL_SIZE] *= is_known_letter[:, None]
        inputs = inputs._replace(word_ids=inputs.word_ids * is_known)
        look_ahead = torch.rand(len(windows), device=device) >= _CONFIG.look_ahead_dropout

        token_ids = windows.ravel()
        letters = expand_spans(self._letter_starts[token_ids], self._features.lengths[token_ids])
        targets = torch.from_numpy(self._classes[letters]).to(device).long()
        return _Batch(inputs, look_ahead, targets)


def _validate_text(file: Path, token_ids: IndexArray, types: Sequence[DiacritizedWord]) -> None:
    classes = b"".join(types[token_id].classes for token_id in token_ids[:_VALIDATION_TOKEN_COUNT])
    is_mostly_unmarked = classes.count(UNKNOWN_CLASS) > _MAX_UNMARKED_FRACTION * len(classes)
    if len(token_ids) < _CONFIG.window_length or is_mostly_unmarked:
        raise IsharaError("{file} has too little Arabic text with diacritics.", file=file)


def _oversample_texts(texts: Sequence[IndexArray]) -> IndexArray:
    """Concatenate `texts`, repeating the shorter ones."""
    max_length = max(map(len, texts))
    return np.concatenate(
        [
            np.tile(text, round((max_length / len(text)) ** _CONFIG.oversampling_exponent))
            for text in texts
        ]
    )


def _count_lemmas(lemmas: Sequence[Lemma]) -> dict[str, dict[DiacritizedWord, int]]:
    """Return the noun and verb sources, in which every vocalized lemma has a count of 1."""
    counts: dict[str, dict[DiacritizedWord, int]] = {NOUN_SOURCE: {}, VERB_SOURCE: {}}
    for lemma in lemmas:
        source = VERB_SOURCE if lemma.category == VERB else NOUN_SOURCE
        counts[source][add_implied_diacritics(parse_diacritics(lemma.vocalized))] = 1
    return counts


def _find_common_words(types: Sequence[DiacritizedWord], token_ids: IndexArray) -> list[str]:
    """Return the most frequent keys, counted over all their vocalizations."""
    counts: Counter[str] = Counter()
    for word, count in zip(types, np.bincount(token_ids).tolist(), strict=False):
        counts[word.key] += count
    return [key for key, _ in counts.most_common(_CONFIG.common_word_count)]


def _compute_features(
    types: Sequence[DiacritizedWord],
    extractor: DiacriticFeatureExtractor,
    common_words: Sequence[str],
) -> TokenFeatures:
    """Compute the features in chunks and store them as float16: a letter has about 100."""
    word_ids = {key: word_id for word_id, key in enumerate(common_words, 1)}
    chunks = []
    for start in range(0, len(types), _FEATURE_CHUNK_SIZE):
        words = types[start : start + _FEATURE_CHUNK_SIZE]
        chunk = TokenFeatures.from_words(words, extractor, word_ids)
        chunks.append(chunk._replace(lexicon_features=chunk.lexicon_features.astype(np.float16)))
    return TokenFeatures(*map(np.concatenate, zip(*chunks, strict=True)))
