"""`Profile`: one user's stored data in all languages, kept in sync with other processes."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from sqlite3 import Connection
from threading import RLock

from ishara.engine.errors import IsharaError
from ishara.engine.packs.pack import LanguagePack, PackCard
from ishara.engine.privacy.redaction import ends_in_secret, is_safe_phrase
from ishara.engine.profile import queries
from ishara.engine.profile.blocklist import (
    Blocklist,
    block_texts,
    normalize_spelling,
    purge_blocked_rows,
    unblock_word,
)
from ishara.engine.profile.database import (
    DATABASE_FILE_NAME,
    MAX_READ_BYTES,
    Database,
    validate_directory,
)
from ishara.engine.profile.monitor import FileMonitor
from ishara.engine.profile.ngram_counts import NgramCounts
from ishara.engine.profile.records import LanguageData, Ngram, TrainingMetadata, TrainingRecord
from ishara.engine.profile.user_dictionary import UserDictionary, parse_expansion, parse_word
from ishara.engine.profile.write_buffer import WriteBuffer
from ishara.engine.text.boundaries import MAX_WORD_LENGTH, WORD

# Selected transliterations are stored as the bigrams (source word, word) of this pseudo-language.
_TRANSLITERATION_LANGUAGE = "{} from Latin letters"
_MAX_TRAINING_BYTES = 6 * MAX_READ_BYTES  # `load_training` reads each n-gram as a separate row


class Profile:
    def __init__(self, directory: Path | None = None, *, strict: bool = True) -> None:
        """Open `directory`, which the first write creates. None keeps the profile in memory.

        Unless `strict`, an unreadable file does not stop suggestions: the data that they need
        reads as empty, and a warning is logged and kept for `pop_warning`.
        """
        if directory:
            validate_directory(directory)
        self.directory = directory
        self.is_private = False
        """Whether learning from typing is disabled."""
        self.dictionary = UserDictionary()
        self.training_metadata: dict[str, TrainingMetadata] = {}
        """The current trainings, by language."""
        self.generation = 0
        """Increases when the file is erased or replaced, with a new `database` and buffer."""
        self.revision = 0
        """Increases whenever an earlier result of `load_language_data` becomes stale."""
        self.on_warning: Callable[[], None] = lambda: None
        """Called, on any thread, when `pop_warning` has a new warning to return."""
        self._open_database(directory and directory / DATABASE_FILE_NAME)
        self._is_strict = strict
        self._monitor = FileMonitor(directory) if directory else None
        self._lock = RLock()  # `refresh` also runs on the write buffer's timer thread
        self._model_state: object = None
        self._is_degraded = False
        self._warning: IsharaError | None = None
        self._last_warning_text = ""
        self._transliteration_counts: dict[str, NgramCounts] = {}
        self.refresh()

    @property
    def source_paths(self) -> list[Path]:
        """The files and directories of the current trainings that are still readable."""
        paths = (path for metadata in self.training_metadata.values() for path in metadata.sources)
        return [Path(path) for path in dict.fromkeys(paths) if os.access(path, os.R_OK)]

    def refresh_if_changed(self) -> None:
        """Refresh if the file has changed. Otherwise this costs one `stat` call."""
        if self._monitor and self._monitor.has_changed():
            self.refresh()

    def refresh(self) -> None:
        """Reload the dictionary and the metadata, and detect an erased or replaced file."""
        with self._lock, self._degrade_on_error():
            has_changed = bool(self._monitor and self._monitor.record_state())
            if self._is_degraded and has_changed:
                self._is_degraded, self.write_buffer = False, self._file_write_buffer
                self._invalidate_models()
            self._read_metadata()
            if self.database.is_replaced:
                self.write_buffer.pop_pending_counts()
                self._open_database(self.database.path)
                self.generation += 1
                self._last_warning_text = ""
                self._invalidate_models()
                self._read_metadata()

    def pop_warning(self) -> IsharaError | None:
        """Return why a profile that is not `strict` could not be read, once for each cause."""
        warning, self._warning = self._warning, None
        return warning

    def load_language_data(self, pack: LanguagePack) -> LanguageData:
        """Return the records for the language of `pack`, with weights validated against it."""
        self.write_buffer.try_flush()
        with self._degrade_on_error(), self.database.begin_read() as connection:
            data = queries.read_language_data(connection, pack.card.code, pack.card.identity)
            if data.weights:
                data.weights.validate_tensors(pack.read_arrays("layers"))
            return data
        return LanguageData()  # the profile is degraded

    def list_words_and_phrases(self) -> tuple[list[str], list[str]]:
        """Return the surface forms of all words, the added ones first, and all phrases."""
        self.write_buffer.try_flush()
        self.refresh_if_changed()
        with self.database.begin_read() as connection:
            words, phrases = queries.read_words_and_phrases(connection)
        learned_words = (word for word in words if not self.is_added(word))
        safe_phrases = list(filter(is_safe_phrase, phrases))
        return [*self.dictionary.words.values(), *learned_words], safe_phrases

    def is_added(self, word: str) -> bool:
        """Return whether the user added `word` to the dictionary."""
        return normalize_spelling(word) in self.dictionary.words

    def add_word(self, word: str) -> None:
        """Add `word` to the dictionary and unblock it, so it is suggested and never flagged."""
        word = parse_word(word)
        with self._begin_change() as connection:
            old_word = UserDictionary.from_database(connection).words.get(normalize_spelling(word))
            connection.execute("DELETE FROM added WHERE word = ?", [old_word])
            unblock_word(connection, word)
            connection.execute("INSERT INTO added VALUES (?)", [word])

    def forget_texts(self, *texts: str) -> None:
        """Delete each word or sequence with its inflected forms, and block them from now on."""
        for text in texts:
            if not WORD.search(text):
                raise IsharaError("“{text}” has no word to forget.", text=text[:100])
        with self._begin_change() as connection:
            block_texts(connection, texts)
            purge_blocked_rows(connection)
        self.database.compact_file()

    def set_abbreviation(self, abbreviation: str, expansion: str | None) -> None:
        """Suggest `expansion` when `abbreviation` has been typed. None removes the abbreviation."""
        abbreviation = parse_word(abbreviation)
        expansion = None if expansion is None else parse_expansion(expansion)
        with self._begin_change() as connection:
            entries = UserDictionary.from_database(connection).abbreviations
            old_abbreviation, _ = entries.get(normalize_spelling(abbreviation), (abbreviation, ""))
            connection.execute("DELETE FROM abbreviations WHERE short = ?", [old_abbreviation])
            if expansion:
                row = abbreviation, expansion
                connection.execute("INSERT INTO abbreviations VALUES (?, ?)", row)

    def record_transliteration(
        self, language: str, source_word: str, selected_word: str, text_before: str
    ) -> Callable[[], None] | None:
        """Record that the user selected `selected_word` for the Latin letters `source_word`.

        `text_before` may end with `source_word` or just before it. Return a function that retracts
        the selection, or None if it was not recorded.
        """
        self.refresh_if_changed()
        text = text_before.removesuffix(source_word) + source_word
        is_sensitive = ends_in_secret(text) or any(map(str.isdigit, source_word))
        if self.is_private or is_sensitive or selected_word in self.dictionary.blocklist:
            return None
        ngram = Ngram("".join(source_word.split()), " ".join(selected_word.split()))
        counts, generation = self._get_transliteration_counts(language), self.generation
        stored_language = _TRANSLITERATION_LANGUAGE.format(language)

        def add_count(delta: int) -> None:
            if generation == self.generation:
                self._get_transliteration_counts(language).add_count(ngram, delta)
                self.write_buffer.add_count(stored_language, ngram, delta)

        # The latest selection gets the highest count, so no timestamp has to be stored.
        max_count = max(counts.get_successors(ngram.context).counts.values(), default=0)
        increment = max_count + 1 - counts.get_count(ngram)
        add_count(increment)
        return partial(add_count, -increment)

    def get_transliterations(self, language: str, source_word: str) -> list[str]:
        """Return the words that the user has selected for `source_word`, the most recent last."""
        self.refresh_if_changed()
        counts = self._get_transliteration_counts(language).get_successors(source_word).counts
        words = sorted(counts, key=counts.__getitem__)
        return [word for word in words if word not in self.dictionary.blocklist]

    def load_training(self, card: PackCard) -> TrainingRecord | None:
        """Return the current training, without weights that were fine-tuned from another pack."""
        with self.database.begin_read(_MAX_TRAINING_BYTES) as connection:
            return queries.read_training(connection, card.code, card.identity)

    def is_training_stale(self, card: PackCard) -> bool:
        """Return whether the pack was replaced after the training, which disables its weights."""
        metadata = self.training_metadata.get(card.code)
        return metadata is not None and metadata.pack_identity != card.identity

    def install_trainings(self, trainings: Sequence[TrainingRecord]) -> None:
        """Merge `trainings` into the current ones, in a single transaction."""
        if trainings:
            with self._begin_change() as connection:
                timestamp = time.time()
                for training in trainings:
                    queries.install_training(connection, training, timestamp)
                purge_blocked_rows(connection)

    def restore_previous_training(self) -> list[str]:
        """Undo the last training, and return the affected languages. A second call redoes it."""
        with self._begin_change() as connection:
            if not (languages := queries.swap_latest_trainings(connection)):
                raise IsharaError(
                    "This profile has not been trained, so there is no training to undo."
                )
        return languages

    def _open_database(self, path: Path | None) -> None:
        self.database = Database(path)
        self.write_buffer = self._file_write_buffer = WriteBuffer(self.database, self.refresh)

    def _get_transliteration_counts(self, language: str) -> NgramCounts:
        if (counts := self._transliteration_counts.get(language)) is None:
            self.write_buffer.try_flush()
            lines: list[str] = []
            stored_language = _TRANSLITERATION_LANGUAGE.format(language)
            with self._degrade_on_error(), self.database.begin_read() as connection:
                lines = queries.read_ngram_lines(connection, stored_language)
            counts = self._transliteration_counts[language] = NgramCounts(lines)
        return counts

    def _read_metadata(self) -> None:
        with self.database.begin_read() as connection:
            dictionary = UserDictionary.from_database(connection)
            if any(len(word) > MAX_WORD_LENGTH for word in dictionary.words.values()):
                raise ValueError("an added word is longer than MAX_WORD_LENGTH")
            self.dictionary = dictionary
            self.training_metadata = queries.read_training_metadata(connection)
        state = self.database.is_adopted, self.training_metadata, self.dictionary.blocklist.digests
        if state != self._model_state:
            self._model_state = state
            self._invalidate_models()

    def _invalidate_models(self) -> None:
        self._transliteration_counts = {}
        self.revision += 1

    @contextmanager
    def _degrade_on_error(self) -> Iterator[None]:
        """Unless the profile is strict, convert an `IsharaError` in the block to a warning."""
        try:
            yield
        except IsharaError as error:
            if self._is_strict:
                raise
            self._is_degraded = True
            if error.template == self.database.create_corruption_error().template:
                # Writing to a corrupt file could damage it further.
                self.write_buffer.pop_pending_counts()
                self.write_buffer = WriteBuffer(Database(None), lambda: None)
            with suppress(IsharaError), self.database.begin_read() as connection:
                blocklist = Blocklist.from_database(connection)
                self.dictionary = replace(self.dictionary, blocklist=blocklist)
            self._report_warning(error)

    def _report_warning(self, error: IsharaError) -> None:
        import logging  # slow to import, and needed only here

        if str(error) != self._last_warning_text:
            self._last_warning_text, self._warning = str(error), error
            logging.getLogger("ishara").warning("%s", error)
            self.on_warning()

    @contextmanager
    def _begin_change(self) -> Iterator[Connection]:
        """Open a write transaction after the buffered counts, and refresh when it commits."""
        self.refresh()
        self.write_buffer.flush()
        with self.database.begin_write() as connection:
            yield connection
        self.refresh()
