"""The default orthography and segmentation rules, which each language may override."""

import unicodedata
from collections.abc import Iterable, Iterator
from typing import ClassVar, NamedTuple

import regex

_FORMAT_CHARACTER = regex.compile(r"\p{Cf}")
_GRAPHEME_CLUSTER = regex.compile(r"\X")
_MIN_STEM_LENGTH = 2
_STEM_CLASS_LENGTH = 5


class Parts(NamedTuple):
    """A segmented word. The parts concatenate to the word, and only the affixes may be empty."""

    prefix: str
    stem: str
    suffix: str


class Language:
    """Orthography and segmentation. A `key` is a word as `normalize_word` returns it."""

    script = "Latn"
    """ISO 15924 code."""
    prefixes: ClassVar[frozenset[str]] = frozenset()
    suffixes: ClassVar[frozenset[str]] = frozenset()
    """If empty, a build learns the affixes from the training text."""
    default_form_fraction: ClassVar[float] = 0.5
    """The fraction of a word's occurrences above which a surface form (`London`) is the default."""
    cleaner_name: ClassVar[str | None] = None
    """The library that normalizes training text, if the language has one."""
    titles: ClassVar[frozenset[str]] = frozenset()
    """Normalized abbreviations, without the period, that precede a name."""
    abbreviations: ClassVar[frozenset[str]] = frozenset()
    """Other abbreviations that are not also words. Dotted ones (`e.g.`) need no entry."""
    apostrophe_clitics: ClassVar[frozenset[str]] = frozenset()
    """Suffixes that an apostrophe attaches to a word, such as the `ll` of `we'll`."""
    optional_mark_pattern: ClassVar[str | None] = None
    """Matches a diacritic that writers may omit. Requires `regex.V1`."""
    derivational_suffixes: ClassVar[frozenset[str]] = frozenset()
    """Suffixes that almost any noun takes."""

    def __init__(self, script: str) -> None:
        self.script = script
        self._script_letter = regex.compile(rf"\p{{Script_Extensions={script}}}")

    def matches_script(self, word: str) -> bool:
        """Return whether the first letter of `word` is in this language's script."""
        return bool(self._script_letter.match(word))

    def normalize_word(self, word: str) -> str:
        """Return the lookup key that every encoding and case of `word` shares."""
        if word.isascii():
            return self.to_lowercase(word)
        normalized = unicodedata.normalize("NFKC", _FORMAT_CHARACTER.sub("", word))
        return self.to_lowercase(normalized).replace("’", "'").replace(" ", "")

    def to_lowercase(self, word: str) -> str:
        return word.replace("İ", "i").lower()

    def to_uppercase(self, word: str) -> str:
        return word.upper()

    def get_surface_form(self, word: str) -> str:
        """Normalize `word`, but keep its case and any marks that are part of its spelling."""
        return unicodedata.normalize("NFKC", word).replace("’", "'").replace("\N{SOFT HYPHEN}", "")

    def detect_orthographic_variant(self, word: str, default_form: str) -> str | None:
        """Return the variant that `word` uses of a sign with several encodings, if it has the sign.

        `default_form` is the word's surface form in the training text. The sign is the apostrophe
        unless a language overrides this. Profiles store the result.
        """
        return next((apostrophe for apostrophe in "’'" if apostrophe in word), None)

    def apply_orthographic_variant(self, form: str, variant: str) -> str:
        return form.replace("'", variant)

    def get_skeleton(self, key: str) -> str:
        """Return a string that the commonly confused spellings of a word share."""
        return key

    def get_stem_class(self, stem: str) -> str:
        """Return a string that related stems probably share. Training ties their embeddings."""
        return stem[:_STEM_CLASS_LENGTH]

    def generate_segmentations(self, key: str) -> Iterator[Parts]:
        """Yield every segmentation of `key` that the grammar allows. There is at least one."""
        return self.segment_by_affixes(key, self.prefixes, self.suffixes)

    def segment_by_affixes(
        self, key: str, prefixes: frozenset[str], suffixes: frozenset[str]
    ) -> Iterator[Parts]:
        """Yield the unsegmented word, then every segmentation with compatible affixes."""
        yield Parts("", key, "")
        offsets = list(self.get_split_offsets(key))
        stem_starts = [0, *(offset for offset in offsets if key[:offset] in prefixes)]
        stem_ends = [len(key), *(offset for offset in offsets if key[offset:] in suffixes)]
        for start in stem_starts:
            for end in stem_ends:
                if _MIN_STEM_LENGTH <= end - start < len(key):
                    parts = Parts(key[:start], key[start:end], key[end:])
                    if self.are_affixes_compatible(parts.prefix, parts.suffix):
                        yield parts

    def get_split_offsets(self, key: str) -> Iterable[int]:
        """Return the offsets between grapheme clusters, so that no split breaks a conjunct."""
        return [cluster.start() for cluster in _GRAPHEME_CLUSTER.finditer(key)][1:]

    def are_affixes_compatible(self, prefix: str, suffix: str) -> bool:
        return True

    def get_noun_suffixes(self, key: str) -> tuple[str, ...]:
        """Return the regular suffixes of `key` as a noun, the genitive first.

        The result is empty if the ending of `key` shows that it is inflected or is not a noun.
        """
        return ()

    def get_genitive_suffix(self, key: str) -> str:
        return next(iter(self.get_noun_suffixes(key)), "")

    def get_sibling_forms(self, key: str) -> tuple[str, ...]:
        """Return other forms in the paradigm of `key`. If all of them exist, so does `key`."""
        return ()

    def is_verb_form(self, key: str) -> bool:
        """Return whether `key` has an ending that marks a conjugated verb."""
        return False

    def is_valid_spelling(self, key: str) -> bool:
        """Return whether the orthography permits this sequence of letters in one word."""
        return True

    def get_final_suffixes(self, partial_word: str) -> tuple[str, ...] | None:
        """Return all that can follow a word-final letter or mark, or None if there is neither."""
        return None


def combine_affixes(*slots: str) -> frozenset[str]:
    """Return every nonempty concatenation of at most one space-separated morph from each slot.

    For example, the slots `"er"` and `"s 's"` give `er`, `s`, `'s`, `ers` and `er's`.
    """
    affixes = {""}
    for slot in slots:
        affixes = {affix + morph for affix in affixes for morph in ("", *slot.split())}
    return frozenset(unicodedata.normalize("NFC", affix) for affix in affixes if affix)
