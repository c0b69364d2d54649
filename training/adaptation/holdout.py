"""Split the documents into a training set and a held-out set for evaluation."""

import random
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import batched

from ishara.training.adaptation.config import HOLDOUT_CONFIG
from ishara.training.adaptation.deduplication import compute_shingles, is_near_duplicate


def split_holdout(
    documents: list[str], is_new: Callable[[str], bool]
) -> tuple[list[str], list[str]]:
    """Return the training texts and the held-out texts, which are empty if there is too little.

    A text is held out only if it `is_new` to the profile and is not a near duplicate of others.
    """
    config = HOLDOUT_CONFIG
    word_counts = [len(text.split()) for text in documents]
    new_word_count = sum(
        count for text, count in zip(documents, word_counts, strict=True) if is_new(text)
    )
    target_word_count = min(
        config.max_total_fraction * sum(word_counts),
        config.max_new_fraction * new_word_count,
        config.max_word_count,
    )
    if target_word_count < config.min_word_count:
        return documents, []
    chunk_word_count = min(target_word_count, config.chunk_word_count)
    if sum(count <= target_word_count for count in word_counts) < config.min_document_count:
        documents = [
            chunk for text in documents for chunk in split_into_chunks(text, int(chunk_word_count))
        ]

    # No single long document may dominate the held-out set.
    max_document_word_count = max(target_word_count / 3, chunk_word_count * 1.5)
    document_counts = Counter(shingle for text in documents for shingle in compute_shingles(text))
    held_out_indices: set[int] = set()
    held_out_word_count = 0
    for index in random.Random(0).sample(range(len(documents)), len(documents)):
        if held_out_word_count >= target_word_count:
            break
        text = documents[index]
        if (word_count := len(text.split())) > max_document_word_count:
            continue
        shingles = compute_shingles(text)
        overlap_count = sum(document_counts[shingle] > 1 for shingle in shingles)
        if not is_near_duplicate(overlap_count, len(shingles)) and is_new(text):
            held_out_indices.add(index)
            held_out_word_count += word_count
    if held_out_word_count < config.min_word_count / 2:
        return documents, []
    training_texts = [text for index, text in enumerate(documents) if index not in held_out_indices]
    return training_texts, [documents[index] for index in sorted(held_out_indices)]


def split_into_chunks(text: str, max_word_count: int) -> Iterator[str]:
    """Yield chunks of at most `max_word_count` words. Only a longer paragraph is split."""
    chunk_lines: list[str] = []
    word_count = 0
    for paragraph in text.split("\n"):
        for words in batched(paragraph.split(" "), max_word_count, strict=False):
            if chunk_lines and word_count + len(words) > max_word_count:
                yield "\n".join(chunk_lines)
                chunk_lines, word_count = [], 0
            chunk_lines.append(" ".join(words))
            word_count += len(words)
    yield "\n".join(chunk_lines)
