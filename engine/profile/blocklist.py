"""Forgetting deletes a word or a sequence from every table, and keeps only digests to block it by.

The `forgotten` table holds these entries, where D is `compute_digest`:

    D(text)                  the word or the sequence
    base:D(text)             its inflected forms are blocked too (absent in older profiles)
    except:D(base form)      but not this form, which is another word or is in the dictionary
    end:N:D(last word)[:3]   a sequence of N words may end here, so most words skip the search

A sequence also matches with its first and its last word inflected: `the secret mergers`.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from hashlib import blake2b
from itertools import product
from sqlite3 import Connection

from ishara.engine.languages.confusion_rules import WORD_END, WORD_START
from ishara.engine.languages.paradigm import WordStatistics
from ishara.engine.languages.registry import get_language, get_paradigm
from ishara.engine.privacy.redaction import is_safe_phrase
from ishara.engine.profile.queries import MAX_PHRASE_WORDS
from ishara.engine.profile.records import (
    CORRECTIONS_CONTEXT,
    FORM_CONTEXT_PREFIX,
    SPELLINGS_CONTEXT,
    VARIANT_CONTEXT,
)
from ishara.engine.profile.word_statistics import load_word_statistics
from ishara.engine.text.boundaries import MAX_WORD_LENGTH, WORD

_LEGACY_LENGTHS = range(2, 6)  # word counts of the sequences stored without an `end:` entry
_END_DIGEST_LENGTH = 3  # hex digits: too few to confirm a guess of the word
_FALLBACK_LANGUAGE = get_language("", "Latn")
_LANGUAGES = [get_language("ar"), get_language("bn")]
# The words of these pseudo-contexts do not form a sequence.
_PSEUDO_CONTEXTS = FORM_CONTEXT_PREFIX, VARIANT_CONTEXT, SPELLINGS_CONTEXT, CORRECTIONS_CONTEXT


@lru_cache(maxsize=1 << 14)
def normalize_spelling(word: str) -> str:
    """Return the same string for every case and encoding of `word`, in any language."""
    languages = (language for language in _LANGUAGES if language.matches_script(word))
    language = next(languages, _FALLBACK_LANGUAGE)
    return language.normalize_word(word).replace("\N{LATIN SMALL LETTER DOTLESS I}", "i")


@lru_cache(maxsize=1 << 14)
def compute_digest(text: str) -> str:
    """Return the digest of a word or a phrase, ignoring punctuation."""
    return _hash_words(_split_words(text))


class Blocklist:
    def __init__(self, digests: Iterable[str] = ()) -> None:
        self.digests = frozenset(digests)
        self._lengths_by_end: dict[str, list[int]] = {}
        self._has_legacy_entries = False
        for entry in self.digests:
            match entry.split(":"):
                case ["end", length, end] if 1 < int(length) <= MAX_PHRASE_WORDS:
                    self._lengths_by_end.setdefault(end, []).append(int(length))
                case [_] if f"base:{entry}" not in self.digests:
                    self._has_legacy_entries = True
        self._is_word_blocked = lru_cache(maxsize=1 << 16)(self._match_word)
        self._get_lengths = lru_cache(maxsize=1 << 16)(self._find_lengths)

    @classmethod
    def from_database(cls, connection: Connection) -> Blocklist:
        return cls(entry for (entry,) in connection.execute("SELECT digest FROM forgotten"))

    def __bool__(self) -> bool:
        return bool(self.digests)

    def __contains__(self, text: str) -> bool:
        """Return whether `text` is a blocked word, a form of one, or a blocked phrase."""
        return bool(self.digests) and self._is_word_blocked(text)

    def matches_text(self, text: str) -> bool:
        """Return whether `text` contains a blocked word or sequence."""
        return bool(self) and (
            compute_digest(text) in self.digests or self.is_completed_by("", text)
        )

    def matches_keys(self, keys: str) -> bool:
        """Like `matches_text` for space-separated keys, where `<start>` is not the word `start`."""
        if not self:
            return False
        words = [normalize_spelling(key) for key in keys.split() if key[0] != "<"]
        if keys.startswith(_PSEUDO_CONTEXTS):
            return any(map(self._is_word_blocked, words))
        return self._contains_match(words, 0)

    def is_completed_by(self, text_before: str, text: str) -> bool:
        """Return whether a blocked word or sequence ends in `text`, which follows `text_before`."""
        if not self:
            return False
        words = _split_words(text)
        max_length = max(
            (length for word in words for length in self._get_lengths(word)), default=0
        )
        if not (max_length or self._has_legacy_entries):
            return any(map(self._is_word_blocked, words))
        max_length = max(max_length, _LEGACY_LENGTHS.stop)
        context = _split_words(text_before[-max_length * MAX_WORD_LENGTH :])[-max_length:]
        return self._contains_match([*context, *words], len(context))

    def _contains_match(self, words: Sequence[str], start_index: int) -> bool:
        """Return whether a blocked word or sequence ends at `start_index` or later."""
        for end, word in enumerate(words[start_index:], start_index + 1):
            if self._is_word_blocked(word):
                return True
            for length in self._get_lengths(word):
                if length <= end and self._match_sequence(words[end - length : end]):
                    return True
            for length in _LEGACY_LENGTHS if self._has_legacy_entries else ():
                if length <= end and _hash_words(words[end - length : end]) in self.digests:
                    return True
        return False

    def _match_word(self, text: str) -> bool:
        return compute_digest(text) in self.digests or any(
            f"base:{compute_digest(base)}" in self.digests
            for base in self._get_bases(normalize_spelling(text))
        )

    def _match_sequence(self, words: Sequence[str]) -> bool:
        first, *middle, last = words
        edges = product((first, *self._get_bases(first)), (last, *self._get_bases(last)))
        return any(_hash_words([start, *middle, end]) in self.digests for start, end in edges)

    def _find_lengths(self, word: str) -> list[int]:
        """Return the lengths of the blocked sequences that may end with `word`."""
        if not self._lengths_by_end:
            return []
        ends = (
            compute_digest(base)[:_END_DIGEST_LENGTH] for base in (word, *self._get_bases(word))
        )
        return [length for end in ends for length in self._lengths_by_end.get(end, ())]

    def _get_bases(self, form: str) -> list[str]:
        return [base for base, exception in _analyze_form(form) if exception not in self.digests]


def block_texts(connection: Connection, texts: Iterable[str]) -> None:
    """Add each word or sequence to the blocklist. `purge_blocked_rows` then deletes the matches."""
    get_statistics = cache(load_word_statistics)
    trigrams: set[tuple[str, ...]] = set()
    for text in texts:
        words = _split_words(text)
        entries = [compute_digest(text), f"base:{compute_digest(text)}"]
        if len(words) > 1:
            entries.append(f"end:{len(words)}:{compute_digest(words[-1])[:_END_DIGEST_LENGTH]}")
            trigrams.update(_list_trigrams(words))
        for base in {words[0], words[-1]}:
            entries += _list_exceptions(base, get_statistics)
        _delete_edits(connection, words)
        connection.executemany("INSERT OR IGNORE INTO forgotten VALUES (?)", zip(entries))
    if trigrams:  # the parts of a long sequence would chain to rebuild it
        _delete_trigrams(connection, trigrams)


def unblock_word(connection: Connection, word: str) -> None:
    """Allow `word` again, with its forms. Another word of which it is a form stays blocked."""
    entries = [compute_digest(word), f"base:{compute_digest(word)}"]
    connection.executemany("DELETE FROM forgotten WHERE digest = ?", zip(entries))
    connection.executemany(
        "INSERT OR IGNORE INTO forgotten SELECT ? FROM forgotten WHERE digest = ?",
        [
            (exception, f"base:{compute_digest(base)}")
            for base, exception in _analyze_form(normalize_spelling(word))
        ],
    )


def purge_blocked_rows(connection: Connection) -> None:
    """Delete the rows that match the blocklist, including those of the previous training.

    Phrases that an older version stored with a secret are deleted too. Abbreviations are kept,
    because the user entered them explicitly and may have no other copy.
    """
    delete_unsafe_phrases(connection)
    if not (blocklist := Blocklist.from_database(connection)):
        return
    connection.create_function("matches_text", 1, blocklist.matches_text)
    connection.create_function("matches_keys", 1, blocklist.matches_keys)
    connection.execute("DELETE FROM grams WHERE matches_keys(context || ' ' || word)")
    connection.execute("DELETE FROM vectors WHERE matches_keys(word)")
    connection.execute("DELETE FROM phrases WHERE matches_text(text)")
    connection.execute("DELETE FROM added WHERE matches_text(word)")


def delete_unsafe_phrases(connection: Connection) -> None:
    connection.create_function("is_safe_phrase", 1, is_safe_phrase)
    connection.execute("DELETE FROM phrases WHERE NOT is_safe_phrase(text)")


def _delete_edits(connection: Connection, words: Sequence[str]) -> None:
    """Delete the spelling edits that may come from `words`: those with a substring of one."""
    text = "".join(WORD_START + word + WORD_END for word in words)

    def has_substring(edit: str) -> bool:
        return any(side.strip(WORD_START + WORD_END) and side in text for side in edit.split(">"))

    connection.create_function("has_substring", 1, has_substring)
    query = "DELETE FROM grams WHERE context = ? AND has_substring(word)"
    connection.execute(query, [CORRECTIONS_CONTEXT])


def _delete_trigrams(connection: Connection, trigrams: set[tuple[str, ...]]) -> None:
    """Delete the n-grams that contain one of `trigrams`."""

    def contains_trigram(keys: str) -> bool:
        return not trigrams.isdisjoint(_list_trigrams(keys.split()))

    connection.create_function("contains_trigram", 1, contains_trigram)
    connection.execute("DELETE FROM grams WHERE contains_trigram(context || ' ' || word)")


def _list_trigrams(words: Sequence[str]) -> list[tuple[str, ...]]:
    return list(zip(words, words[1:], words[2:], strict=False))


def _list_exceptions(base: str, get_statistics: Callable[[str], WordStatistics]) -> list[str]:
    """Return the `except:` entries for the forms of `base` that are unrelated words."""
    if not (paradigm := get_paradigm(base)):
        return []
    forms = paradigm.find_unrelated_forms(base, get_statistics(paradigm.language_code))
    return [_format_exception(base, form) for form in forms]


@lru_cache(maxsize=1 << 14)
def _analyze_form(form: str) -> list[tuple[str, str]]:
    """Return each possible base of `form`, with the entry that exempts `form` from its block."""
    paradigm = get_paradigm(form)
    bases = paradigm.get_bases(form) if paradigm else ()
    return [(base, _format_exception(base, form)) for base in bases]


def _format_exception(base: str, form: str) -> str:
    return f"except:{_hash_words([base, form])}"


def _split_words(text: str) -> list[str]:
    return [normalize_spelling(word) for word in WORD.findall(text)]


def _hash_words(words: Iterable[str]) -> str:
    return blake2b(" ".join(words).encode(), digest_size=8).hexdigest()
