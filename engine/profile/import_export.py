"""Export, import and erase a whole profile. An export has the format of the profile's database."""

import tempfile
from collections.abc import Generator
from contextlib import closing, suppress
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from ishara.engine.errors import IsharaError
from ishara.engine.profile import queries
from ishara.engine.profile.blocklist import delete_unsafe_phrases
from ishara.engine.profile.database import (
    APPLICATION_ID,
    DATABASE_FILE_NAME,
    JOURNAL_FILE_NAME,
    TABLES,
    Database,
)
from ishara.engine.profile.profile import Profile
from ishara.engine.profile.user_dictionary import UserDictionary
from ishara.engine.storage.decoding import MEGABYTE, make_size_limit_error

EXPORT_SUFFIX = ".ishara-profile"
_MAX_IMPORT_BYTES = 2000 * MEGABYTE
_SQLITE_MAGIC = b"SQLite format 3\0"
_APPLICATION_ID_OFFSET = 68  # in an SQLite header


def export_profile(profile: Profile, file: Path) -> None:
    """Write `file` atomically, readable by its owner only. It replaces only an earlier export."""
    profile.refresh()
    profile.write_buffer.flush()
    try:
        _validate_destination(file)
        with tempfile.TemporaryDirectory(prefix=".ishara-", dir=file.parent) as directory:
            temporary_path = Path(directory) / DATABASE_FILE_NAME
            with Database(temporary_path).begin_write() as connection:
                _copy_tables(profile.database, connection)
                _remove_local_details(connection)
            temporary_path.replace(file)
    except OSError as error:
        raise IsharaError(
            "{file} could not be saved: {reason}.", file=file, reason=error.strerror
        ) from None


def import_profile(file: Path, profile_directory: Path) -> None:
    """Create a profile from the export `file`. An existing profile is never overwritten."""
    if not file.is_file():
        raise IsharaError("{file} does not exist.", file=file)
    source = Database(file)
    if not (file_size := file.stat().st_size):
        raise source.create_corruption_error()
    if file_size > _MAX_IMPORT_BYTES:
        raise make_size_limit_error(file, _MAX_IMPORT_BYTES)
    _validate_contents(source)
    if (profile_directory / DATABASE_FILE_NAME).exists():
        raise IsharaError("There is already a profile named {name}.", name=profile_directory.name)
    try:
        with Database(profile_directory / DATABASE_FILE_NAME).begin_write() as connection:
            _copy_tables(source, connection)
    except IsharaError:
        erase_profile(profile_directory)
        raise


def erase_profile(profile_directory: Path) -> None:
    """Delete the database, even a corrupt one, and its directory unless that has other files."""
    try:
        for name in (DATABASE_FILE_NAME, JOURNAL_FILE_NAME):
            (profile_directory / name).unlink(missing_ok=True)
    except OSError as error:
        raise IsharaError(
            "{file} could not be erased: {reason}.", file=profile_directory, reason=error.strerror
        ) from None
    with suppress(OSError):
        profile_directory.rmdir()


def _validate_destination(file: Path) -> None:
    if not file.exists(follow_symlinks=False):
        return
    # A profile in use has the same header as an export.
    if file.is_file() and file.resolve().name.casefold() != DATABASE_FILE_NAME:
        with file.open("rb") as stream:
            header = stream.read(_APPLICATION_ID_OFFSET + len(APPLICATION_ID))
        if header.startswith(_SQLITE_MAGIC) and header[_APPLICATION_ID_OFFSET:] == APPLICATION_ID:
            return
    raise IsharaError(
        "{file} already exists and is not an exported profile: choose another name.", file=file
    )


def _validate_contents(database: Database) -> None:
    """Raise `IsharaError` if the file is corrupt, or if loading it would exceed a limit."""
    with database.begin_read() as connection:
        is_intact = connection.execute("PRAGMA quick_check(1)").fetchone() == ("ok",)
        if not (is_intact and database.is_adopted):
            raise database.create_corruption_error()
        UserDictionary.from_database(connection)
        metadata_by_language = queries.read_training_metadata(connection)
        languages = connection.execute("SELECT DISTINCT language FROM grams LIMIT 100").fetchall()
    for (language,) in languages:
        with database.begin_read() as connection:
            queries.read_ngram_lines(connection, language)
    for language, metadata in metadata_by_language.items():
        with database.begin_read() as connection:
            queries.read_weights(connection, language, metadata.pack_identity)


def _copy_tables(source: Database, target: Connection) -> None:
    with closing(_stream_rows(source)) as table_rows:
        for statement, group in groupby(table_rows, itemgetter(0)):
            target.executemany(statement, map(itemgetter(1), group))
    delete_unsafe_phrases(target)


def _stream_rows(source: Database) -> Generator[tuple[str, tuple[Any, ...]]]:
    """Yield each row with its INSERT statement. A generator, so that read errors name `source`."""
    with source.begin_read(max_bytes=None) as connection:
        for table in TABLES:
            cursor = connection.execute(f"SELECT * FROM {table}")
            statement = f"INSERT INTO {table} VALUES ({', '.join('?' * len(cursor.description))})"
            yield from ((statement, row) for row in cursor)


def _remove_local_details(connection: Connection) -> None:
    """Remove the documents' paths and the file's token. Of the training times, keep the order."""
    connection.execute("DROP TABLE identity")
    connection.execute("UPDATE trainings SET sources = '[]'")
    ranks = connection.execute("SELECT dense_rank() OVER (ORDER BY time), rowid FROM trainings")
    connection.executemany("UPDATE trainings SET time = ? WHERE rowid = ?", ranks.fetchall())
