"""SQL that reads and writes the learned records, inside a transaction that the caller owns.

A reader raises `ValueError` for a corrupt value and `MemoryError` for data above a limit, which
`Database` converts to `IsharaError`.
"""

import json
from collections import Counter
from collections.abc import Iterable
from operator import itemgetter
from sqlite3 import Connection, Cursor
from typing import Any

import numpy as np
import safetensors.numpy

from ishara.engine.profile.records import (
    FORM_CONTEXT_PREFIX,
    SPELLINGS_CONTEXT,
    FineTunedWeights,
    LanguageData,
    Ngram,
    Phrase,
    TrainingMetadata,
    TrainingRecord,
)
from ishara.engine.text.boundaries import WORD

TYPED, CURRENT, PREVIOUS = "typed", "current", "previous"  # the values of the `origin` column
_TEMPORARY_ORIGIN = "swapping"  # exists only inside a transaction
_TRAINING_COLUMNS = {  # each table's columns after `language` and `origin`
    "grams": "context, word, count",
    "phrases": "text, lead, count",
    "vectors": "word, vector",
    "trainings": "time, pack, sources, layers",
}
_WHERE_ORIGIN = "WHERE language = ? AND origin = ?"
_MERGE_BY_SUM = "count + excluded.count"
_MERGE_BY_MAXIMUM = "max(count, excluded.count)"
_EMBEDDING_DTYPE = "<f2"

_MAX_PHRASE_COUNT = 1000  # loaded per language
MAX_PHRASE_WORDS = 150  # indexing a phrase takes memory quadratic in its length
_MAX_PHRASE_BYTES = 4000
_MAX_NGRAM_COUNT = 5_000_000  # per language
_MAX_SOURCES_LENGTH = 10_000_000  # code points of JSON
_MAX_USE_COUNT = 10**12
_MAX_LINE_LENGTH = 600  # code points; far above that of any n-gram that is learned


def add_typed_count(
    connection: Connection, language: str, item: Ngram | Phrase, count: int
) -> None:
    table = "grams" if isinstance(item, Ngram) else "phrases"
    row = language, TYPED, *item[:2], count
    _upsert_counts(connection, table, [row], _MERGE_BY_SUM)


def subtract_typed_count(
    connection: Connection, language: str, item: Ngram | Phrase, count: int
) -> bool:
    """Subtract `count`, and delete the row at zero.

    Return whether that deleted a word or a phrase which the current training does not have either.
    """
    if isinstance(item, Ngram):
        table, condition, item_key = "grams", "context = ? AND word = ?", [*item]
    else:
        table, condition, item_key = "phrases", "text = ?", [item.text]
    where = f"{_WHERE_ORIGIN} AND {condition}"
    typed_key, trained_key = [language, TYPED, *item_key], [language, CURRENT, *item_key]
    cursor = connection.execute(f"DELETE FROM {table} {where} AND count <= ?", [*typed_key, count])
    connection.execute(f"UPDATE {table} SET count = count - ? {where}", [count, *typed_key])
    if not cursor.rowcount or (isinstance(item, Ngram) and item.context):
        return False
    return not connection.execute(f"SELECT 1 FROM {table} {where}", trained_key).fetchone()


def install_training(connection: Connection, training: TrainingRecord, timestamp: float) -> None:
    """Copy the current training to `PREVIOUS`, then merge `training` into the current one.

    The larger of two counts is kept, so a document that is trained on again does not count twice.
    """
    scope = training.language, CURRENT
    old_metadata = read_training_metadata(connection).get(training.language)
    _back_up_training(connection, training.language)
    ngram_rows = ((*scope, *ngram, count) for ngram, count in training.ngram_counts.items())
    _upsert_counts(connection, "grams", ngram_rows, _MERGE_BY_MAXIMUM)
    phrase_rows = ((*scope, *phrase) for phrase in training.phrases)
    _upsert_counts(connection, "phrases", phrase_rows, _MERGE_BY_MAXIMUM)
    if training.weights or not old_metadata or old_metadata.pack_identity != training.pack_identity:
        _replace_weights(connection, training, timestamp)
    old_sources = old_metadata.sources if old_metadata else []
    sources_json = json.dumps(list(dict.fromkeys([*old_sources, *training.sources])))
    connection.execute(
        f"UPDATE trainings SET time = ?, sources = ? {_WHERE_ORIGIN}",
        [timestamp, sources_json, *scope],
    )


def swap_latest_trainings(connection: Connection) -> list[str]:
    """Swap `CURRENT` and `PREVIOUS` in the most recently trained languages, and return those."""
    query = "SELECT language FROM trainings WHERE time = (SELECT max(time) FROM trainings)"
    languages = [language for (language,) in connection.execute(query)]
    for language in languages:
        _rename_origin(connection, language, CURRENT, _TEMPORARY_ORIGIN)
        _rename_origin(connection, language, PREVIOUS, CURRENT)
        _rename_origin(connection, language, _TEMPORARY_ORIGIN, PREVIOUS)
    return languages


def read_training_metadata(connection: Connection) -> dict[str, TrainingMetadata]:
    """Return the metadata of the current trainings, by language."""
    query = "SELECT language, time, pack, sources FROM trainings WHERE origin = ? LIMIT 100"
    return {
        language: TrainingMetadata(timestamp, pack_identity, _parse_sources(sources_json))
        for language, timestamp, pack_identity, sources_json in connection.execute(query, [CURRENT])
    }


def read_training(
    connection: Connection, language: str, pack_identity: str
) -> TrainingRecord | None:
    """Return the current training. It has weights only if they belong to `pack_identity`."""
    if not (metadata := read_training_metadata(connection).get(language)):
        return None
    query = f"SELECT context, word, count FROM grams {_WHERE_ORIGIN}"
    rows = connection.execute(query, [language, CURRENT])
    return TrainingRecord(
        language,
        metadata.pack_identity,
        metadata.sources,
        {Ngram(context, word): count for context, word, count in rows},
        read_phrases(connection, language, CURRENT),
        read_weights(connection, language, pack_identity),
    )


def read_language_data(connection: Connection, language: str, pack_identity: str) -> LanguageData:
    return LanguageData(
        ngram_lines=read_ngram_lines(connection, language),
        phrases=read_phrases(connection, language, CURRENT, TYPED),
        word_counts=read_successor_counts(connection, language, ""),
        spelling_pairs=list(read_successor_counts(connection, language, SPELLINGS_CONTEXT)),
        weights=read_weights(connection, language, pack_identity),
    )


def read_ngram_lines(connection: Connection, language: str) -> list[str]:
    """Return the current and the typed n-grams as lines of tab-separated context, word and count.

    SQLite joins the lines, because one string is much faster to fetch than a row per n-gram.
    """
    text, row_count, use_count = connection.execute(
        "SELECT group_concat(context || char(9) || word || char(9) || count, char(10)), count(*), "
        "sum(count) FROM grams WHERE language = ? AND origin IN (?, ?) AND count > 0",
        [language, CURRENT, TYPED],
    ).fetchone()
    if not row_count:
        return []
    if row_count > _MAX_NGRAM_COUNT:
        raise MemoryError
    if not isinstance(use_count, int) or use_count > _MAX_USE_COUNT:
        raise ValueError("the counts are not integers, or their sum exceeds _MAX_USE_COUNT")
    if (text.count("\t"), text.count("\n")) != (2 * row_count, row_count - 1) or "\t\t" in text:
        raise ValueError("an n-gram contains a separator or has an empty word")
    return [line for line in text.split("\n") if len(line) <= _MAX_LINE_LENGTH]


def read_successor_counts(connection: Connection, language: str, context: str) -> dict[str, int]:
    """Return the count of each word after `context` in the documents of the current training."""
    query = f"SELECT word, count FROM grams {_WHERE_ORIGIN} AND context = ? AND count > 0"
    counts = dict(connection.execute(query, [language, CURRENT, context]))
    if {*map(type, counts)} - {str} or {*map(type, counts.values())} - {int}:
        raise ValueError("a word is not text, or its count is not an integer")
    return counts


def read_phrases(connection: Connection, language: str, *origins: str) -> list[Phrase]:
    """Return up to `_MAX_PHRASE_COUNT` phrases, in decreasing order of count times length."""
    rows = connection.execute(
        "SELECT text, lead, count FROM phrases WHERE language = ? "
        f"AND origin IN ({', '.join('?' * len(origins))}) "
        "AND length(CAST(text AS BLOB)) <= ? AND typeof(lead) = 'integer' "
        "ORDER BY count * length(text) DESC, text LIMIT ?",
        [language, *origins, _MAX_PHRASE_BYTES, _MAX_PHRASE_COUNT],
    )
    phrases = map(Phrase._make, rows)
    return [phrase for phrase in phrases if len(WORD.findall(phrase.text)) <= MAX_PHRASE_WORDS]


def read_words_and_phrases(connection: Connection) -> tuple[list[str], list[str]]:
    """Return the words of all languages, sorted by key, and the phrases, most frequent first.

    Python does the sorting, because the row budget does not cover the memory of an SQL sort.
    """

    def select_rows(columns: str, table: str, condition: str) -> Cursor:
        query = f"SELECT {columns} FROM {table} WHERE origin != :previous AND {condition}"
        return connection.execute(query, {"form": FORM_CONTEXT_PREFIX, "previous": PREVIOUS})

    form_rows = select_rows("count, context, word", "grams", "instr(context, :form)")
    forms = {context: word for _, context, word in sorted(form_rows, key=itemgetter(0))}
    keys = sorted({key for (key,) in select_rows("word", "grams", "context = '' AND count > 0")})
    phrase_counts: Counter[str] = Counter()
    for text, count in sorted(select_rows("text, count", "phrases", "count > 0")):
        phrase_counts[text] += count
    phrases = [text for text, _ in phrase_counts.most_common()]
    return [forms.get(FORM_CONTEXT_PREFIX + key, key) for key in keys], phrases


def read_weights(
    connection: Connection, language: str, pack_identity: str
) -> FineTunedWeights | None:
    """Return the current training's weights, if they were fine-tuned from `pack_identity`."""
    scope = language, CURRENT
    query = f"SELECT layers FROM trainings {_WHERE_ORIGIN} AND pack = ? AND layers IS NOT NULL"
    layers_row = connection.execute(query, [*scope, pack_identity]).fetchone()
    embedding_rows = connection.execute(f"SELECT word, vector FROM vectors {_WHERE_ORIGIN}", scope)
    if not layers_row or not (blobs := dict(embedding_rows)):
        return None
    if not all(isinstance(word, str) for word in blobs):
        raise ValueError("the word of an embedding is not text")
    embeddings = np.frombuffer(b"".join(blobs.values()), _EMBEDDING_DTYPE).reshape(len(blobs), -1)
    layers = safetensors.numpy.load(layers_row[0])
    return FineTunedWeights(layers, list(blobs), embeddings.astype(np.float32))


def _parse_sources(sources_json: str) -> list[str]:
    if len(sources_json) > _MAX_SOURCES_LENGTH:
        raise MemoryError
    return [path for path in json.loads(sources_json) if isinstance(path, str) and "\0" not in path]


def _back_up_training(connection: Connection, language: str) -> None:
    """Overwrite the `PREVIOUS` rows of `language` with a copy of the `CURRENT` ones."""
    for table, columns in _TRAINING_COLUMNS.items():
        connection.execute(f"DELETE FROM {table} {_WHERE_ORIGIN}", [language, PREVIOUS])
        connection.execute(
            f"INSERT INTO {table} SELECT language, ?, {columns} FROM {table} {_WHERE_ORIGIN}",
            [PREVIOUS, language, CURRENT],
        )


def _replace_weights(connection: Connection, training: TrainingRecord, timestamp: float) -> None:
    """Replace the current `trainings` row and embeddings. The caller then sets `sources`."""
    scope, weights = (training.language, CURRENT), training.weights
    for table in ("vectors", "trainings"):
        connection.execute(f"DELETE FROM {table} {_WHERE_ORIGIN}", scope)
    layers_blob = safetensors.numpy.save(dict(weights.layers)) if weights else None
    training_row = [*scope, timestamp, training.pack_identity, "[]", layers_blob]
    connection.execute("INSERT INTO trainings VALUES (?, ?, ?, ?, ?, ?)", training_row)
    if weights:
        pairs = zip(weights.words, weights.embeddings.astype(_EMBEDDING_DTYPE), strict=True)
        rows = [(*scope, word, embedding.tobytes()) for word, embedding in pairs]
        connection.executemany("INSERT INTO vectors VALUES (?, ?, ?, ?)", sorted(rows))


def _upsert_counts(
    connection: Connection, table: str, rows: Iterable[tuple[Any, ...]], merged_count: str
) -> None:
    """Insert `rows`. `merged_count` is the SQL expression for the count of an existing row."""
    connection.executemany(
        f"INSERT INTO {table} VALUES (?, ?, ?, ?, ?) "
        f"ON CONFLICT DO UPDATE SET count = {merged_count}",
        sorted(rows),
    )


def _rename_origin(connection: Connection, language: str, old_origin: str, new_origin: str) -> None:
    for table in _TRAINING_COLUMNS:
        query = f"UPDATE {table} SET origin = ? {_WHERE_ORIGIN}"
        connection.execute(query, [new_origin, language, old_origin])
