"""Read the documents, redact their secrets, and group their text by language."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from ishara.engine.errors import IsharaError, Message
from ishara.engine.text.boundaries import WORD
from ishara.training.adaptation.document_collector import Document, SkippedFile, collect_documents
from ishara.training.adaptation.language_detection import (
    DetectedLanguage,
    LanguageDetector,
    split_by_script,
)
from ishara.training.adaptation.redaction import Redactor
from ishara.training.progress import Progress, ProgressCallback, ignore_progress

MAX_WORD_COUNT = 5_000_000


@dataclass
class DocumentSurvey:
    sources: list[str] = field(default_factory=list)
    """The absolute paths that were surveyed."""
    texts: dict[DetectedLanguage, list[str]] = field(default_factory=dict)
    """Redacted text, with one entry per document and script."""
    word_counts_by_file: dict[Path, Counter[DetectedLanguage]] = field(default_factory=dict)
    skipped_files: list[SkippedFile] = field(default_factory=list)

    @property
    def word_counts(self) -> Counter[DetectedLanguage]:
        return sum(self.word_counts_by_file.values(), Counter())

    @property
    def unsupported_language(self) -> DetectedLanguage | None:
        """The language with the most words among those that have no pack."""
        languages = (language for language, _ in self.word_counts.most_common())
        return next((language for language in languages if not language.pack_directory), None)

    @property
    def has_supported_text(self) -> bool:
        """Whether any text is in a language that has a pack."""
        return any(language.pack_directory for language in self.texts)


def survey(
    paths: Sequence[Path],
    pack_directories: Sequence[Path],
    report: ProgressCallback = ignore_progress,
    *,
    extra_documents: Sequence[Document] = (),
    is_language_explicit: bool = False,
) -> DocumentSurvey:
    """Read the files and directories in `paths`, and group their redacted text by language.

    `pack_directories` lists the most preferred pack first. With `is_language_explicit`, that pack
    is assigned all text in its script. `extra_documents` is text from no file, such as standard
    input.
    """
    result = DocumentSurvey([str(path.absolute()) for path in paths])
    detector = LanguageDetector(pack_directories, is_language_explicit=is_language_explicit)
    redactor = Redactor(detector.is_known_word)
    total_word_count = 0
    for item in chain(extra_documents, collect_documents(paths)):
        report(Progress(Message("Reading {file}", file=item.path.name)))
        if isinstance(item, SkippedFile):
            result.skipped_files.append(item)
            continue
        for script, text in split_by_script(redactor.redact_document(item.text)).items():
            word_count = len(WORD.findall(text))
            language = detector.detect_language(text, script, word_count)
            result.texts.setdefault(language, []).append(text)
            result.word_counts_by_file.setdefault(item.path, Counter())[language] += word_count
            total_word_count += word_count
        if item.path not in result.word_counts_by_file:
            reason = Message("{file} has no words to learn.", file=item.path)
            result.skipped_files.append(SkippedFile(item.path, reason))
        if total_word_count > MAX_WORD_COUNT:
            raise IsharaError(
                "These documents have more than {count:,} words. Choose fewer.",
                count=MAX_WORD_COUNT,
            )
    for texts in result.texts.values():
        texts[:] = map(redactor.redact_secret_words, texts)
    return result
