"""Assign text to an installed language pack.

A paragraph belongs to the script of most of its letters. A document's paragraphs in one script are
assigned to the pack whose frequent words cover most of their words, or to no pack if the coverage
is low. French is therefore not learned as English.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ishara.engine.lexicon.tokenizer import SPECIAL_TOKENS
from ishara.engine.lexicon.vocabulary import Vocabulary
from ishara.engine.packs.pack import LanguagePack
from ishara.engine.text.boundaries import WORD
from ishara.training.adaptation.config import LANGUAGE_DETECTION_CONFIG
from ishara.training.data.locales import detect_script, get_script_name


@dataclass(frozen=True)
class DetectedLanguage:
    code: str
    """Empty if no pack matches."""
    name: str
    """The language's native name or, if no pack matches, the name of its script."""
    pack_directory: Path | None = None

    def __str__(self) -> str:
        return self.name if self.pack_directory else f"a language with no pack ({self.name} script)"


class LanguageDetector:
    """Chooses among `pack_directories`, which lists the most preferred pack first.

    With `is_language_explicit`, the first pack is assigned all text in its script.
    """

    def __init__(self, pack_directories: Sequence[Path], *, is_language_explicit: bool) -> None:
        self._packs = [_CandidatePack(LanguagePack(directory)) for directory in pack_directories]
        self._is_language_explicit = is_language_explicit

    def is_known_word(self, word: str) -> bool:
        return any(pack.has_word(word) for pack in self._packs)

    def detect_language(self, text: str, script: str, word_count: int) -> DetectedLanguage:
        """Return the language of `text`, which has `word_count` words in `script`."""
        config = LANGUAGE_DETECTION_CONFIG
        packs = [pack for pack in self._packs if pack.script == script]
        if packs:
            is_explicit = self._is_language_explicit and packs[0] is self._packs[0]
            if is_explicit or word_count < config.min_word_count:
                return packs[0].language
            coverages = {pack.language: pack.compute_coverage(text) for pack in packs}
            best_language = max(coverages, key=coverages.__getitem__)
            if coverages[best_language] >= config.min_coverage:
                return best_language
        return DetectedLanguage("", get_script_name(script))


def split_by_script(text: str) -> dict[str, str]:
    """Group the paragraphs of `text` by ISO 15924 script code, omitting those without words."""
    sample_length = LANGUAGE_DETECTION_CONFIG.sample_length
    paragraphs_by_script = defaultdict(list)
    for paragraph in text.splitlines():
        if WORD.search(paragraph):
            script = "Latn" if paragraph.isascii() else detect_script(paragraph[:sample_length])
            paragraphs_by_script[script].append(paragraph.strip())
    return {script: "\n".join(paragraphs) for script, paragraphs in paragraphs_by_script.items()}


class _CandidatePack:
    """A pack whose vocabulary is loaded only when text in its script occurs."""

    def __init__(self, pack: LanguagePack) -> None:
        self._pack = pack
        self.script = pack.card.script
        self.language = DetectedLanguage(pack.card.code, pack.card.name, pack.directory)

    def compute_coverage(self, text: str) -> float:
        """Return the fraction of the words in a sample of `text` that are frequent in the pack."""
        words = WORD.findall(text[: LANGUAGE_DETECTION_CONFIG.sample_length])
        keys = map(self._pack.card.language.normalize_word, words)
        return sum(key in self._frequent_words for key in keys) / max(len(words), 1)

    def has_word(self, word: str) -> bool:
        language = self._pack.card.language
        return (
            language.matches_script(word) and language.normalize_word(word) in self._vocabulary.ids
        )

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self._pack.read_arrays("vocabulary"))

    @cached_property
    def _frequent_words(self) -> frozenset[str]:
        end = len(SPECIAL_TOKENS) + LANGUAGE_DETECTION_CONFIG.frequent_word_count
        return frozenset(self._vocabulary.words[:end])
