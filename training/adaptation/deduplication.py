"""Merge near-duplicate documents, which are detected by the overlap of their word shingles.

Two drafts of one letter would leak training text into the held-out set, and would make every
sentence look repeated. So a draft is appended to the document that it resembles, and contributes
only the paragraphs that differ.
"""

from collections import Counter
from collections.abc import Sequence

from ishara.engine.text.boundaries import WORD
from ishara.training.adaptation.config import DEDUPLICATION_CONFIG


def merge_near_duplicates(documents: Sequence[str]) -> list[str]:
    """Return one text per cluster of near duplicates, longest original document first."""
    config = DEDUPLICATION_CONFIG
    document_counts = Counter(
        paragraph for text in documents for paragraph in set(text.split("\n"))
    )
    cluster_by_shingle: dict[int, int] = {}
    clusters: list[list[str]] = []  # the paragraphs of each
    for text in sorted(documents, key=lambda text: (-len(text), text)):
        shingles, paragraphs = compute_shingles(text), text.split("\n")
        overlap_counts = Counter(
            cluster_by_shingle[shingle] for shingle in shingles if shingle in cluster_by_shingle
        )
        overlap_count, cluster_index = max(
            ((count, index) for index, count in overlap_counts.items()), default=(0, 0)
        )
        if not is_near_duplicate(overlap_count, len(shingles)):
            cluster_index = len(clusters)
            clusters.append([])
        elif len(text.split()) >= config.min_draft_word_count:
            existing_paragraphs = set(clusters[cluster_index])
            paragraphs = [
                paragraph
                for paragraph in paragraphs
                if paragraph not in existing_paragraphs
                or document_counts[paragraph] >= config.min_boilerplate_document_count
            ]
        clusters[cluster_index] += paragraphs
        for shingle in shingles:
            cluster_by_shingle.setdefault(shingle, cluster_index)
    return ["\n".join(paragraphs) for paragraphs in clusters]


def is_near_duplicate(overlap_count: int, shingle_count: int) -> bool:
    return overlap_count > DEDUPLICATION_CONFIG.max_overlap_fraction * shingle_count


def compute_shingles(text: str) -> set[int]:
    """Return the hashes of the word shingles in `text`. A shorter text is a single shingle."""
    length = DEDUPLICATION_CONFIG.shingle_length
    words = WORD.findall(text.casefold())
    starts = range(max(len(words) - length, 0) + 1)
    return {hash(tuple(words[start : start + length])) for start in starts}
