"""Counts from typing, buffered and written on a timer thread so that no keystroke waits for I/O."""

import atexit
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from threading import Lock, Timer

from ishara.engine.errors import IsharaError
from ishara.engine.profile import queries
from ishara.engine.profile.blocklist import Blocklist
from ishara.engine.profile.database import Database
from ishara.engine.profile.records import Ngram, Phrase

type CountDeltas = Counter[tuple[str, Ngram | Phrase]]
"""Changes of counts, by language and item."""

_FLUSH_DELAY_SECONDS = 2.0


class WriteBuffer:
    """Pending count deltas. Writing deltas, not totals, lets several processes share a profile."""

    def __init__(self, database: Database, on_flushed: Callable[[], None]) -> None:
        self._database, self._on_flushed = database, on_flushed
        self._pending_counts: CountDeltas = Counter()
        self._lock, self._flush_lock = Lock(), Lock()
        self._timer: Timer | None = None
        self._error: IsharaError | None = None
        self._is_error_reported = False

    def add_count(self, language: str, item: Ngram | Phrase, delta: int) -> None:
        """Buffer `delta`. A negative one retracts uses, whether or not they have been written."""
        with self._lock:
            self._pending_counts[language, item] += delta
            if not self._pending_counts[language, item]:
                del self._pending_counts[language, item]
            if not self._timer:
                atexit.register(self.try_flush)
                self._timer = Timer(_FLUSH_DELAY_SECONDS, self.try_flush)
                self._timer.daemon = True
                self._timer.start()

    def raise_pending_error(self) -> None:
        """Raise the error of a failed flush, only once until a flush has succeeded again."""
        if self._error and not self._is_error_reported:
            self._is_error_reported = True
            raise self._error

    def flush(self) -> None:
        """Write the pending counts. On `IsharaError` they stay pending for the next attempt."""
        with self._flush_lock:
            if not (deltas := self.pop_pending_counts()):
                return
            try:
                has_removed_text = self._write_counts(deltas)
            except IsharaError as error:
                self._error = error
                with self._lock:
                    self._pending_counts.update(deltas)
                raise
            finally:
                if not self._timer:
                    atexit.unregister(self.try_flush)
            self._error, self._is_error_reported = None, False
            if has_removed_text:
                self._database.compact_file()
            self._on_flushed()

    def try_flush(self) -> None:
        """Flush, and leave any error to `raise_pending_error`."""
        with suppress(IsharaError):
            self.flush()

    def pop_pending_counts(self) -> CountDeltas:
        """Empty the buffer without writing it, and cancel the timer."""
        with self._lock:
            deltas, self._pending_counts = self._pending_counts, Counter()
            if self._timer:
                self._timer.cancel()
            self._timer = None
        return deltas

    def _write_counts(self, deltas: CountDeltas) -> bool:
        """Return whether the last occurrence of a word or a phrase was deleted."""
        has_removed_text = False
        with self._database.begin_write() as connection:
            blocklist = Blocklist.from_database(connection)  # another process may have extended it
            for (language, item), delta in sorted(deltas.items(), key=repr):
                if delta <= 0:
                    has_removed_text |= queries.subtract_typed_count(
                        connection, language, item, -delta
                    )
                elif not _is_blocked(item, blocklist):
                    queries.add_typed_count(connection, language, item, delta)
        return has_removed_text


def _is_blocked(item: Ngram | Phrase, blocklist: Blocklist) -> bool:
    if isinstance(item, Ngram):
        return blocklist.matches_keys(" ".join(item))
    return blocklist.matches_text(item.text)
