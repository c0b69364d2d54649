"""Train the Bengali transliteration model. The entry point is `add_transliteration_model`."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import torch

from ishara.engine.errors import IsharaError, Message
from ishara.engine.languages.base import Language
from ishara.engine.languages.bengali.letters import (
    ALPHABET,
    LETTER_IDS,
    MAX_CHUNK_LENGTH,
    WORD_BOUNDARY,
    key_to_letters,
)
from ishara.engine.lexicon.vocabulary import Vocabulary
from ishara.engine.packs.pack import LanguagePack, write_model
from ishara.engine.storage.tensors import Arrays, FloatArray, encode_strings
from ishara.engine.transliteration.bengali.candidates import (
    LETTER_NGRAM_PREFIX,
    MODEL_NAME,
    load_english_vocabulary,
)
from ishara.engine.transliteration.bengali.channel_model import (
    RomanizationStyle,
    build_letter_windows,
)
from ishara.training.data.text_files import read_lines
from ishara.training.ngram.kneser_ney import estimate_kneser_ney
from ishara.training.progress import ProgressCallback, ProgressTracker, ignore_progress
from ishara.training.transliteration.alignment import TransliterationPair, align_pairs
from ishara.training.transliteration.augmentation import TYPING_VARIANTS, apply_pronunciation
from ishara.training.transliteration.network import ChannelExamples, train_channel_network

_MIN_PAIR_COUNT = 20  # per file


@dataclass(frozen=True)
class _TransliterationConfig:
    """All values are untuned."""

    min_chunk_frequency: float = 1e-4
    """In occurrences per pair. A rarer chunk is treated as an error in the word list."""
    english_copy_count: int = 3
    """The number of extra examples, in the English style, for a pair that is an English word."""
    letter_ngram_order: int = 5
    max_letter_ngram_count: int = 80_000


_CONFIG = _TransliterationConfig()


def add_transliteration_model(
    pack_directory: Path, files: Sequence[Path], report: ProgressCallback = ignore_progress
) -> None:
    """Add the model to a Bengali pack. `files` are TSV files of romanization and Bengali word."""
    pack = LanguagePack(pack_directory)
    progress = ProgressTracker(report, Message("Training the transliteration model"))
    pairs = [pair for file in files for pair in _read_pairs(file, pack.card.language)]
    english_words, generator = load_english_vocabulary().ids, Random(0)
    alignments = [
        chunks
        if pair.romanization in english_words
        else apply_pronunciation(pair.letters, chunks, generator)
        for pair, chunks in zip(pairs, align_pairs(pairs), strict=True)
    ]
    chunk_ids = _build_chunk_inventory(alignments)
    examples = _build_examples(pairs, alignments, chunk_ids, english_words)
    network = train_channel_network(examples, len(chunk_ids), progress)
    letter_ngram = _estimate_letter_ngram(Vocabulary(pack.read_arrays("vocabulary")))
    arrays = {
        "chunks": encode_strings(chunk_ids),
        "habits": _encode_typing_variants(chunk_ids),
        **{key: tensor.half().numpy() for key, tensor in network.export_weights().items()},
        **{LETTER_NGRAM_PREFIX + key: array for key, array in letter_ngram.items()},
    }
    write_model(pack_directory, MODEL_NAME, arrays)


def _read_pairs(file: Path, language: Language) -> list[TransliterationPair]:
    """Read the lines of `file` that can be aligned, and skip the others."""
    pairs = []
    for line, _ in read_lines(file):
        columns = line.lower().split()
        if len(columns) < 2:
            continue
        romanization, letters = columns[0], key_to_letters(language.normalize_word(columns[1]))
        is_latin = romanization.isascii() and romanization.isalpha()
        if is_latin and len(romanization) <= MAX_CHUNK_LENGTH * len(letters):
            pairs.append(TransliterationPair(romanization, letters))
    if len(pairs) < _MIN_PAIR_COUNT:
        raise IsharaError(
            "{file} needs at least {count} lines with a Latin word, a tab and a Bengali word.",
            file=file,
            count=_MIN_PAIR_COUNT,
        )
    return pairs


def _build_chunk_inventory(alignments: Sequence[list[str]]) -> dict[str, int]:
    """Return the id of each frequent chunk and typing variant. The empty chunk has id 0."""
    counts = Counter(chunk for chunks in alignments for chunk in chunks)
    threshold = _CONFIG.min_chunk_frequency * len(alignments)
    frequent_chunks = {chunk for chunk, count in counts.items() if count > threshold}
    inventory = sorted(frequent_chunks.union(*TYPING_VARIANTS.values()))
    return {chunk: chunk_id for chunk_id, chunk in enumerate(inventory)}


def _build_examples(
    pairs: Sequence[TransliterationPair],
    alignments: Sequence[list[str]],
    chunk_ids: Mapping[str, int],
    english_words: Container[str],
) -> ChannelExamples:
    """Return one example per letter, for the pairs whose chunks are all in `chunk_ids`."""
    words: list[str] = []
    styles: list[RomanizationStyle] = []
    targets: list[int] = []
    for pair, chunks in zip(pairs, alignments, strict=True):
        if not all(chunk in chunk_ids for chunk in chunks):
            continue
        pair_styles = [RomanizationStyle.ANY]
        if pair.romanization in english_words:
            pair_styles += [RomanizationStyle.ENGLISH] * _CONFIG.english_copy_count
        for style in pair_styles:
            words.append(pair.letters)
            styles += [style] * len(chunks)
            targets += (chunk_ids[chunk] for chunk in chunks)
    windows = torch.from_numpy(build_letter_windows(words))
    return ChannelExamples(windows, torch.tensor(styles), torch.tensor(targets))


def _encode_typing_variants(chunk_ids: Mapping[str, int]) -> FloatArray:
    """Return `TYPING_VARIANTS` as a (letters, chunks) matrix."""
    probabilities = np.zeros((len(ALPHABET), len(chunk_ids)), np.float16)
    for letter, variants in TYPING_VARIANTS.items():
        for chunk, probability in variants.items():
            probabilities[LETTER_IDS[letter], chunk_ids[chunk]] = probability
    return probabilities


def _estimate_letter_ngram(vocabulary: Vocabulary) -> Arrays:
    """Estimate a letter n-gram model from the vocabulary, counting each word once."""
    words = [
        WORD_BOUNDARY + letters + WORD_BOUNDARY
        for letters in map(key_to_letters, vocabulary.words)
        if letters
    ]
    letter_ids = np.array([LETTER_IDS[letter] for letter in "".join(words)], np.int32)
    word_starts = np.cumsum([0, *map(len, words[:-1])])
    return estimate_kneser_ney(
        letter_ids,
        word_starts,
        len(ALPHABET),
        order=_CONFIG.letter_ngram_order,
        max_ngram_count=_CONFIG.max_letter_ngram_count,
    )
