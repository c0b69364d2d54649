"""The user's explicit entries: added words, the blocklist and abbreviations."""

from dataclasses import dataclass, field
from sqlite3 import Connection

from ishara.engine.errors import IsharaError
from ishara.engine.profile.blocklist import Blocklist, normalize_spelling
from ishara.engine.text.boundaries import MAX_WORD_LENGTH, WORD

MAX_EXPANSION_LENGTH = 10_000  # code points


@dataclass(frozen=True)
class UserDictionary:
    words: dict[str, str] = field(default_factory=dict)
    """The added words as entered, keyed by `normalize_spelling`."""
    blocklist: Blocklist = field(default_factory=Blocklist)
    abbreviations: dict[str, tuple[str, str]] = field(default_factory=dict)
    """Pairs of an abbreviation and its expansion, keyed by `normalize_spelling`."""

    @classmethod
    def from_database(cls, connection: Connection) -> UserDictionary:
        words = connection.execute("SELECT word FROM added")
        abbreviations = connection.execute("SELECT short, text FROM abbreviations")
        return cls(
            {normalize_spelling(word): word for (word,) in words},
            Blocklist.from_database(connection),
            {
                normalize_spelling(abbreviation): (abbreviation, expansion)
                for abbreviation, expansion in abbreviations
            },
        )


def parse_word(text: str) -> str:
    """Return `text` stripped, or raise `IsharaError` if it is not a single word."""
    word = text.strip()
    if not (WORD.fullmatch(word) and normalize_spelling(word) and len(word) <= MAX_WORD_LENGTH):
        raise IsharaError(
            "“{text}” is not a word: use up to {count} letters, with no spaces, digits or signs.",
            text=word[:100],
            count=MAX_WORD_LENGTH,
        )
    return word


def parse_expansion(text: str) -> str:
    """Return `text` stripped, or raise `IsharaError` if it is empty or too long."""
    if not 0 < len(text.strip()) <= MAX_EXPANSION_LENGTH:
        raise IsharaError(
            "An abbreviation needs a text of 1 to {count:,} characters.", count=MAX_EXPANSION_LENGTH
        )
    return text.strip()
