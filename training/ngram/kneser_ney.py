"""Estimate a pruned, modified Kneser-Ney n-gram model from token ids.

"Francisco" is frequent, but only after "San", so it is improbable anywhere else. Kneser-Ney
therefore uses continuation counts for the lower orders: the number of distinct preceding words.
Each count is discounted, and the order below distributes that mass (Chen and Goodman, 1998).

Pruning ranks the n-grams by the relative entropy that removing each would cause (Stolcke, 1998).
With document weights, discounts still come from the raw counts, and each n-gram's discounted count
and discount are then scaled by the mean weight of its occurrences. A repeated document would
instead leave the lower orders unchanged, and distort the counts of counts.

The entry point is `estimate_kneser_ney`; `ishara.engine.models.ngram` describes the output format.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ishara.engine.models.ngram import CODE_BITS, CODE_COUNT, KEY_BITS
from ishara.engine.storage.tensors import FloatArray

Int32Array = NDArray[np.int32]
Mask = NDArray[np.bool_]

_FALLBACK_DISCOUNTS = (0.0, 0.5, 1.0, 1.5)  # for a corpus too small to estimate them
_MIN_BACKOFF_MASS = 1e-9


@dataclass(frozen=True)
class NgramTable:
    """The distinct n-grams of one order, one per row, sorted by history and then by word."""

    history_rows: Int32Array
    """The row, in the order below, of all but the last word."""
    suffix_rows: Int32Array
    """The row, in the order below, of all but the first word."""
    word_ids: Int32Array
    counts: Int32Array
    mean_weights: FloatArray
    """The mean document weight of an n-gram's occurrences."""
    document_start_rows: Int32Array
    """An n-gram's row, once for each document, or marked sentence, that begins with it."""
    is_eligible: Mask
    """Whether the n-gram occurs in enough documents to be stored."""


def estimate_kneser_ney(
    token_ids: Int32Array,
    document_starts: NDArray[np.int64],
    vocabulary_size: int,
    *,
    order: int = 4,
    max_ngram_count: int,
    min_documents: int = 2,
    document_weights: FloatArray | None = None,
    sentence_start_id: int | None = None,
) -> dict[str, NDArray[Any]]:
    """Return the arrays of a `KneserNey` with at most `max_ngram_count` n-grams above unigrams.

    `document_starts` holds the offset of each document, whose first token is never predicted. An
    n-gram of three or more words is kept only if it occurs in `min_documents` documents. One that
    begins with `sentence_start_id` counts every occurrence, as at the start of a document.
    """
    if max(vocabulary_size, max_ngram_count) >= 1 << KEY_BITS:
        raise ValueError(
            f"vocabulary_size ({vocabulary_size}) and max_ngram_count ({max_ngram_count}) "
            f"must be less than {1 << KEY_BITS}"
        )
    tables = count_ngrams(
        token_ids,
        document_starts,
        vocabulary_size,
        order,
        min_documents,
        document_weights,
        sentence_start_id,
    )
    probabilities = _compute_probabilities(tables)
    keep_masks = prune_ngrams(tables, probabilities, max_ngram_count)
    return quantize_ngrams(tables, probabilities, keep_masks)


def count_ngrams(
    token_ids: Int32Array,
    document_starts: NDArray[np.int64],
    vocabulary_size: int,
    order: int,
    min_documents: int,
    document_weights: FloatArray | None = None,
    sentence_start_id: int | None = None,
) -> list[NgramTable]:
    """Return a table per order, from unigrams up. No n-gram crosses a document boundary."""
    token_count = len(token_ids)
    is_document_start = np.zeros(token_count, bool)
    is_document_start[document_starts[document_starts < token_count]] = True
    is_start = is_document_start
    if sentence_start_id is not None:
        is_start = is_start | (token_ids == sentence_start_id)
    document_ids = np.cumsum(is_document_start, dtype=np.int32)
    if document_weights is None:
        document_weights = np.ones(len(document_starts), np.float32)
    token_weights = document_weights[document_ids - 1]
    empty_history_rows = np.zeros(vocabulary_size, np.int32)
    unigrams = NgramTable(
        history_rows=empty_history_rows,
        suffix_rows=empty_history_rows,
        word_ids=np.arange(vocabulary_size, dtype=np.int32),
        counts=np.bincount(token_ids, minlength=vocabulary_size).astype(np.int32),
        mean_weights=_average_by_row(token_ids, token_weights, vocabulary_size),
        document_start_rows=np.empty(0, np.int32),
        is_eligible=np.ones(vocabulary_size, bool),
    )
    tables = [unigrams]

    rows = token_ids  # the row of the n-gram that ends at each position, or -1
    for length in range(2, order + 1):
        ends = np.flatnonzero((rows[:-1] >= 0) & ~is_document_start[1:]).astype(np.int32) + 1
        if not len(ends):
            break
        keys = rows[ends - 1].astype(np.int64) * vocabulary_size + token_ids[ends]
        ends = ends[keys.argsort(kind="stable")]
        keys.sort()
        is_new_ngram = _find_run_starts(keys)
        del keys  # the largest array; freeing it lowers the peak memory
        run_offsets = np.flatnonzero(is_new_ngram)
        first_ends = ends[run_offsets]
        document_counts = np.add.reduceat(
            is_new_ngram | _find_run_starts(document_ids[ends]), run_offsets, dtype=np.int32
        )
        lower_rows, rows = rows, np.full(token_count, -1, np.int32)
        rows[ends] = np.cumsum(is_new_ngram, dtype=np.int32) - 1
        start_rows = rows[length - 1 :][is_start[: token_count - length + 1]]
        tables.append(
            NgramTable(
                history_rows=lower_rows[first_ends - 1],
                suffix_rows=lower_rows[first_ends],
                word_ids=token_ids[first_ends],
                counts=np.diff(run_offsets, append=len(ends)).astype(np.int32),
                mean_weights=_average_by_row(rows[ends], token_weights[ends], len(run_offsets)),
                document_start_rows=start_rows[start_rows >= 0],
                is_eligible=document_counts >= (min_documents if length > 2 else 1),
            )
        )
    return tables


def prune_ngrams(
    tables: list[NgramTable], probabilities: list[FloatArray], max_ngram_count: int
) -> list[Mask]:
    """Return which n-grams to keep in each order. The history of a kept n-gram is always kept."""
    losses = [  # from bigrams up
        _compute_pruning_losses(table, lower_table, order_probabilities, lower_probabilities)
        for (lower_table, table), (lower_probabilities, order_probabilities) in zip(
            pairwise(tables), pairwise(probabilities), strict=True
        )
    ]
    for index in reversed(range(1, len(losses))):
        np.maximum.at(losses[index - 1], tables[index + 1].history_rows, losses[index])
    eligible_losses = [
        loss[table.is_eligible] for loss, table in zip(losses, tables[1:], strict=True)
    ]
    all_losses = np.concatenate([np.empty(0, np.float32), *eligible_losses])
    is_kept = np.zeros(len(all_losses), bool)
    # The stable sort breaks a tie in favor of the history, which has the lower order.
    is_kept[np.argsort(-all_losses, kind="stable")[:max_ngram_count]] = True
    keep_masks = [table.is_eligible.copy() for table in tables]
    for mask, table, loss in zip(keep_masks[1:], tables[1:], eligible_losses, strict=True):
        mask[table.is_eligible], is_kept = np.split(is_kept, [len(loss)])
    return keep_masks


def quantize_ngrams(
    tables: list[NgramTable], probabilities: list[FloatArray], keep_masks: list[Mask]
) -> dict[str, NDArray[Any]]:
    """Quantize the kept probabilities, and compute back-off weights that normalize each history."""
    codebook, codes = _quantize_values(probabilities[0])
    codebook /= codebook[codes].sum(dtype=np.float64)
    arrays: dict[str, NDArray[Any]] = {"grams1": codes.astype(np.uint8), "probabilities1": codebook}
    model_probabilities = codebook[codes]  # under the quantized model, for kept and pruned n-grams

    for length, table in enumerate(tables[1:], 2):
        is_kept = keep_masks[length - 1]
        if not is_kept.any():
            break
        is_new_history = _find_run_starts(table.history_rows[is_kept])
        history_rows = table.history_rows[is_kept][is_new_history]
        history_ids = np.cumsum(is_new_history, dtype=np.int32) - 1
        history_count = len(history_rows)
        exact_probabilities = probabilities[length - 1][is_kept]
        lower_probabilities = model_probabilities[table.suffix_rows]

        codebook, codes = _quantize_values(exact_probabilities)
        # Round down wherever rounding up would consume half of a history's back-off mass.
        exact_mass = 1 - _sum_by_row(history_ids, exact_probabilities, history_count)
        is_overfull = 1 - _sum_by_row(history_ids, codebook[codes], history_count) < exact_mass / 2
        codes -= is_overfull[history_ids] & (codebook[codes] > exact_probabilities)
        backoff_mass = _compute_backoff_mass(history_ids, codebook[codes], history_count)
        lower_mass = _compute_backoff_mass(history_ids, lower_probabilities[is_kept], history_count)
        backoff_codebook, backoff_codes = _quantize_values(backoff_mass / lower_mass)

        stored_rows = np.cumsum(keep_masks[length - 2], dtype=np.int32)[history_rows] - 1
        offsets = np.append(np.flatnonzero(is_new_history), len(codes))
        arrays[f"grams{length}"] = _pack_entries(table.word_ids[is_kept], codes)
        arrays[f"histories{length}"] = _pack_entries(stored_rows, backoff_codes)
        arrays[f"offsets{length}"] = offsets.astype(np.uint32)
        arrays[f"probabilities{length}"] = codebook
        arrays[f"backoffs{length}"] = backoff_codebook

        backoff_weights = np.ones(len(model_probabilities), np.float32)
        backoff_weights[history_rows] = backoff_codebook[backoff_codes]
        model_probabilities = backoff_weights[table.history_rows] * lower_probabilities
        model_probabilities[is_kept] = codebook[codes]
    return arrays


def _compute_probabilities(tables: list[NgramTable]) -> list[FloatArray]:
    """Return, for each order, the interpolated probability of each n-gram's last word."""
    uniform = np.full(1, 1 / len(tables[0].word_ids), np.float32)
    probabilities: list[FloatArray] = [uniform]
    for table, higher_table in zip(tables, [*tables[1:], None], strict=True):
        counts, weights = table.counts, table.mean_weights
        if higher_table is not None:  # continuation counts; a document start is one more context
            contexts = np.concatenate((higher_table.suffix_rows, table.document_start_rows))
            counts = np.bincount(contexts, minlength=len(counts)).astype(np.int32)
            context_weights = (higher_table.mean_weights, weights[table.document_start_rows])
            weights = _average_by_row(contexts, np.concatenate(context_weights), len(counts))
        lower_probabilities, history_rows = probabilities[-1], table.history_rows
        history_count = len(lower_probabilities)
        discounts = _estimate_discounts(counts)[np.minimum(counts, 3)] * weights
        weighted_counts = counts.astype(np.float32) * weights
        total_counts = _sum_by_row(history_rows, weighted_counts, history_count).astype(np.float32)
        total_discounts = _sum_by_row(history_rows, discounts, history_count).astype(np.float32)
        smoothed_counts = weighted_counts - discounts
        smoothed_counts += total_discounts[history_rows] * lower_probabilities[table.suffix_rows]
        probabilities.append(smoothed_counts / total_counts[history_rows])
    return probabilities[1:]


def _estimate_discounts(counts: NDArray[Any]) -> FloatArray:
    """Return the discounts for counts of 0, 1, 2, and 3 or more, in Chen and Goodman's notation."""
    n = np.bincount(np.minimum(counts, 5), minlength=6)[1:5]  # the counts of counts n1 to n4
    if n.all():
        k = np.arange(1, 4)
        discounts = k - (k + 1) * n[0] / (n[0] + 2 * n[1]) * n[1:] / n[:-1]
        if (discounts > 0).all():
            return np.array([0, *discounts], np.float32)
    return np.array(_FALLBACK_DISCOUNTS, np.float32)


def _compute_pruning_losses(
    table: NgramTable,
    lower_table: NgramTable,
    probabilities: FloatArray,
    lower_probabilities: FloatArray,
) -> FloatArray:
    """Return the relative entropy that pruning each n-gram would cause, times the token count.

    A history is weighted by its raw count, because Kneser-Ney's lower orders misestimate it.
    """
    history_count, is_eligible = len(lower_table.word_ids), table.is_eligible
    history_rows = table.history_rows[is_eligible]
    lower_probabilities = lower_probabilities[table.suffix_rows]
    mass, lower_mass = (
        _compute_backoff_mass(table.history_rows, values, history_count)[history_rows]
        for values in (probabilities, lower_probabilities)
    )
    probabilities = probabilities[is_eligible]
    lower_probabilities = lower_probabilities[is_eligible]
    pruned_backoff = (mass + probabilities) / (lower_mass + lower_probabilities)
    divergences = probabilities * np.log(probabilities / (pruned_backoff * lower_probabilities))
    divergences += mass * np.log(mass / (pruned_backoff * lower_mass))
    losses = np.full(len(table.word_ids), -np.inf, np.float32)
    history_weights = lower_table.counts[history_rows] * lower_table.mean_weights[history_rows]
    losses[is_eligible] = history_weights * divergences
    return losses


def _compute_backoff_mass(
    history_rows: Int32Array, probabilities: FloatArray, history_count: int
) -> NDArray[np.float64]:
    """Return the probability that remains, after each history, for the unlisted words."""
    listed_mass = _sum_by_row(history_rows, probabilities, history_count)
    return np.maximum(1 - listed_mass, _MIN_BACKOFF_MASS)


def _average_by_row(rows: Int32Array, values: FloatArray, row_count: int) -> FloatArray:
    """Return the mean of the `values` of each row, or 0 for a row that has none."""
    value_counts = np.bincount(rows, minlength=row_count).clip(min=1)
    return (_sum_by_row(rows, values, row_count) / value_counts).astype(np.float32)


def _quantize_values(values: FloatArray) -> tuple[NDArray[np.float32], NDArray[np.intp]]:
    """Return a sorted codebook of at most `CODE_COUNT` entries, and each value's nearest code.

    Half of the entries are evenly spaced in log space, and half are quantiles of the values.
    """
    codebook = np.unique(values.astype(np.float32))
    if len(codebook) > CODE_COUNT:
        log_spaced = np.geomspace(codebook[0], codebook[-1], CODE_COUNT // 2)
        quantiles = np.quantile(codebook, np.linspace(0, 1, CODE_COUNT // 2))
        codebook = np.unique(np.concatenate((log_spaced, quantiles)).astype(np.float32))
    return codebook, np.searchsorted((codebook[1:] + codebook[:-1]) / 2, values)


def _pack_entries(keys: NDArray[Any], codes: NDArray[Any]) -> NDArray[np.uint32]:
    entries: NDArray[np.uint32] = keys.astype(np.uint32) << CODE_BITS | codes.astype(np.uint32)
    return entries


def _find_run_starts(values: NDArray[Any]) -> Mask:
    """Return a mask of the first element of each run of equal values."""
    return np.concatenate(([True], values[1:] != values[:-1]))


def _sum_by_row(rows: Int32Array, values: NDArray[Any], row_count: int) -> NDArray[np.float64]:
    totals = np.zeros(row_count)
    np.add.at(totals, rows, values.astype(np.float64))
    return totals
