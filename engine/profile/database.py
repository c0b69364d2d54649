"""A profile's SQLite file. Transactions make each change atomic and serialize the processes.

The file is open only for the length of a transaction, so it can be copied or erased at any time.
A `Database` is bound to the first file that it sees. After that file is erased or replaced, the
object reads as empty and discards writes, so a buffered write cannot recreate erased data.
"""

import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from threading import RLock
from typing import Any

from safetensors import SafetensorError

from ishara.engine.errors import IsharaError
from ishara.engine.storage.decoding import MEGABYTE

DATABASE_FILE_NAME = "profile.sqlite"
JOURNAL_FILE_NAME = f"{DATABASE_FILE_NAME}-journal"
FORMAT_VERSION = 1
APPLICATION_ID = b"Ishr"
MAX_READ_BYTES = 256 * MEGABYTE
"""The default limit on the Python objects that one read transaction returns."""
_MAX_VALUE_BYTES = 128 * MEGABYTE
_MAX_SQL_BYTES = 10_000  # also applies to the statements in the file's schema
_BUSY_TIMEOUT_SECONDS = 20  # the maximum wait for another process's transaction
# SQLite does not detect corruption inside a value, which may then have any type or content.
_CORRUPTION_ERRORS = (
    *(sqlite3.DatabaseError, SafetensorError),
    *(ValueError, LookupError, TypeError, AttributeError, RecursionError),
)

# `origin` is "typed", or "current" or "previous" for what a training learned.
TABLES = {
    "added": "word TEXT PRIMARY KEY",
    "forgotten": "digest TEXT PRIMARY KEY",
    "abbreviations": "short TEXT PRIMARY KEY, text TEXT NOT NULL",
    "grams": "language TEXT, origin TEXT, context TEXT, word TEXT, count INT NOT NULL, "
    "PRIMARY KEY (language, origin, context, word)",
    "phrases": "language TEXT, origin TEXT, text TEXT, lead INT NOT NULL, count INT NOT NULL, "
    "PRIMARY KEY (language, origin, text)",
    "vectors": "language TEXT NOT NULL, origin TEXT NOT NULL, word TEXT NOT NULL, "
    "vector BLOB NOT NULL",
    "trainings": "language TEXT NOT NULL, origin TEXT NOT NULL, time REAL NOT NULL, "
    "pack TEXT NOT NULL, sources TEXT NOT NULL, layers BLOB",
}
# WITHOUT ROWID stores rows in key order, which does not reveal the order of the typed text.
_SCHEMA = [
    f"CREATE TABLE {table} ({columns}) STRICT{', WITHOUT ROWID' * ('PRIMARY KEY' in columns)}"
    for table, columns in TABLES.items()
]
# A random token that distinguishes a file from its successor at the same path. Optional.
_IDENTITY_SCHEMA = "CREATE TABLE identity (token TEXT NOT NULL) STRICT"


class Database:
    def __init__(self, path: Path | None) -> None:
        """If `path` is None, the database is in memory."""
        self.path = path
        self.is_replaced = False
        """Whether a transaction has found the bound file erased or replaced."""
        self._identity: str | None = None  # None until there is a file
        self._had_directory = False
        self._new_identity = os.urandom(16).hex()
        self._memory_connection = sqlite3.connect(
            ":memory:", isolation_level=None, check_same_thread=False
        )
        self._lock = RLock()
        _create_tables(self._memory_connection, self._new_identity)

    @property
    def is_adopted(self) -> bool:
        """Whether this object is bound to a file that it did not create."""
        return self._identity not in (None, self._new_identity)

    @contextmanager
    def begin_read(self, max_bytes: int | None = MAX_READ_BYTES) -> Iterator[sqlite3.Connection]:
        """Open a read transaction. A missing file reads as an empty profile, and is not created.

        `max_bytes` limits the total size of the returned rows. Use None only to stream them.
        """
        with self._begin_transaction(is_write=False) as connection:
            if max_bytes is not None and connection is not self._memory_connection:
                connection.row_factory = _RowBudget(max_bytes)
            yield connection

    @contextmanager
    def begin_write(self) -> Iterator[sqlite3.Connection]:
        """Open a write transaction, creating the file if it does not exist."""
        with self._begin_transaction(is_write=True) as connection:
            if connection is not self._memory_connection:
                connection.row_factory = _RowBudget(MAX_READ_BYTES)
            yield connection

    def compact_file(self) -> None:
        """Rewrite the file. `secure_delete` misses the copies that rebalancing leaves in a page."""
        with self.begin_write() as connection:
            connection.commit()
            connection.execute("VACUUM")

    @contextmanager
    def _begin_transaction(self, is_write: bool) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock, self._open_connection(is_write) as connection, connection:
                connection.execute("BEGIN IMMEDIATE" if is_write else "BEGIN")
                if connection is self._memory_connection:
                    yield connection
                    return
                self._bind_identity(identity := self._read_identity(connection))
                if self.is_replaced or (identity is None and not is_write):
                    yield self._memory_connection
                else:
                    if identity is None:
                        _create_tables(connection, self._new_identity)
                    yield connection
        except OSError as error:
            raise self._create_io_error(is_write, error.strerror) from None
        except MemoryError, sqlite3.DataError:
            raise IsharaError("{file} is too large for a profile.", file=self.path) from None
        except sqlite3.OperationalError as error:
            # Text that is not UTF-8 is reported by Python, without an SQLite error code.
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR)
            if code in (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_INTERRUPT):
                raise self.create_corruption_error() from None
            raise self._create_io_error(is_write, str(error)) from None
        except _CORRUPTION_ERRORS:
            raise self.create_corruption_error() from None

    @contextmanager
    def _open_connection(self, is_write: bool) -> Iterator[sqlite3.Connection]:
        if not self.path:
            yield self._memory_connection
            return
        validate_directory(self.path.parent)
        has_directory, has_file = self.path.parent.exists(), self.path.exists()
        self.is_replaced |= self._had_directory and not has_directory
        self._had_directory = has_directory
        if not has_file:
            self._bind_identity(None)
        if self.is_replaced or not (is_write or has_file):
            yield self._memory_connection
            return
        if not has_file:
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            os.close(os.open(self.path, os.O_CREAT | os.O_WRONLY, 0o600))
        if not self.path.is_file():  # opening a FIFO would block
            raise self.create_corruption_error()
        connection = sqlite3.connect(self.path, timeout=_BUSY_TIMEOUT_SECONDS, isolation_level=None)
        with closing(connection):
            connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _MAX_VALUE_BYTES)
            connection.setlimit(sqlite3.SQLITE_LIMIT_SQL_LENGTH, _MAX_SQL_BYTES)
            if not is_write:
                # Cyclic page references can make a small file yield rows indefinitely.
                max_steps = min(1_000_000 + 20 * self.path.stat().st_size, 2**31 - 1)
                connection.set_progress_handler(lambda: True, max_steps)
            connection.execute("PRAGMA secure_delete = ON")  # overwrite deleted rows with zeros
            connection.execute("PRAGMA temp_store = MEMORY")
            connection.execute("PRAGMA trusted_schema = OFF")
            connection.execute("PRAGMA cache_size = -2000")  # KiB; overrides the file's header
            yield connection

    def _bind_identity(self, identity: str | None) -> None:
        self.is_replaced |= self._identity not in (None, identity)
        self._identity = identity

    def _read_identity(self, connection: sqlite3.Connection) -> str | None:
        """Validate the schema and return the file's token: "" if it has none, None if it is empty.

        The schema must match exactly, because a view or a trigger can generate unbounded data.
        """
        query = "SELECT * FROM pragma_application_id, pragma_user_version"
        application_id, version = connection.execute(query).fetchone()
        query = "SELECT sql FROM sqlite_master WHERE name NOT GLOB 'sqlite_stat?' LIMIT 100"
        schema = {statement for (statement,) in connection.execute(query)}
        if schema and application_id != int.from_bytes(APPLICATION_ID):
            raise self.create_corruption_error()
        if version > FORMAT_VERSION:
            raise IsharaError(
                "The profile {file} has format {format}, which needs a newer Ishara.",
                file=self.path,
                format=version,
            )
        if not schema and not application_id:
            return None
        if schema - {_IDENTITY_SCHEMA} != set(_SCHEMA):
            raise self.create_corruption_error()
        if _IDENTITY_SCHEMA not in schema:
            return ""
        tokens = connection.execute("SELECT token FROM identity")
        return next((str(token) for (token,) in tokens), "")

    def create_corruption_error(self) -> IsharaError:
        return IsharaError("{file} is damaged, or is not an Ishara profile.", file=self.path)

    def _create_io_error(self, is_write: bool, reason: str | None) -> IsharaError:
        if is_write:
            return IsharaError(
                "{file} could not be saved: {reason}.", file=self.path, reason=reason
            )
        return IsharaError("{file} cannot be read: {reason}.", file=self.path, reason=reason)


class _RowBudget:
    """A row factory that raises `MemoryError` once the rows have exceeded `max_bytes` in total."""

    def __init__(self, max_bytes: int) -> None:
        self._remaining_bytes = max_bytes

    def __call__(self, cursor: sqlite3.Cursor, row: tuple[Any, ...]) -> tuple[Any, ...]:
        self._remaining_bytes -= sum(map(sys.getsizeof, row), sys.getsizeof(row))
        if self._remaining_bytes < 0:
            raise MemoryError
        return row


def validate_directory(directory: Path) -> None:
    if directory.is_file():
        raise IsharaError("{file} is a file, but a profile is a directory.", file=directory)


def _create_tables(connection: sqlite3.Connection, identity: str) -> None:
    connection.execute(f"PRAGMA application_id = {int.from_bytes(APPLICATION_ID)}")
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
    for statement in (*_SCHEMA, _IDENTITY_SCHEMA):
        connection.execute(statement)
    connection.execute("INSERT INTO identity VALUES (?)", [identity])
