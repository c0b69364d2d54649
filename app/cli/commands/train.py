"""`ishara train`: adapt a profile to the user's documents, as the wizard does."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ishara.app.cli.console import (
    STANDARD_INPUT,
    get_input_name,
    print_error,
    print_line,
    read_input,
)
from ishara.app.cli.options import (
    add_language_option,
    add_profile_option,
    create_assistant,
)
from ishara.app.cli.progress_bar import ProgressBar
from ishara.engine import IsharaError
from ishara.training.adaptation import AdaptationResult, DocumentSurvey, adapt, survey
from ishara.training.adaptation.document_collector import Document

_MAX_LISTED_COUNT = 10


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help="files, directories or - for standard input (default: those of earlier trainings)",
    )
    add_language_option(parser)
    add_profile_option(parser)


def run_command(arguments: Namespace) -> int:
    assistant = create_assistant(arguments)
    names = arguments.paths or [str(path) for path in assistant.profile.source_paths]
    if not names:
        raise IsharaError("Name the files or directories to learn from.")
    paths = [Path(name) for name in names if name != STANDARD_INPUT]
    stdin_documents = []
    if STANDARD_INPUT in names:
        name = get_input_name(STANDARD_INPUT)
        stdin_documents.append(Document(Path(name), name, read_input(STANDARD_INPUT)))
    document_survey = survey(
        paths,
        assistant.pack_directories,
        extra_documents=stdin_documents,
        is_language_explicit=bool(arguments.lang),
    )
    _print_survey(document_survey)
    with ProgressBar() as progress_bar:
        results = adapt(document_survey, assistant.profile.directory, progress_bar)
    assistant.profile.install_trainings([result.training for result in results if result.training])
    for result in results:
        _print_result(result)
    return 0


def _print_survey(document_survey: DocumentSurvey) -> None:
    for path, counts in document_survey.word_counts_by_file.items():
        print_line(
            f"{path}:",
            ", ".join(f"{count:,} words in {language}" for language, count in counts.items()),
        )
    for skipped in document_survey.skipped_files:
        print_error("Skipped:", skipped.reason)
    for language, word_count in document_survey.word_counts.most_common():
        print_line(f"In all: {word_count:,} words in {language}")
    sys.stdout.flush()
    if document_survey.unsupported_language:
        advice = "To learn a language that has no pack, make one: ishara build --help"
        print_error(advice)


def _print_result(result: AdaptationResult) -> None:
    print()
    print_line(f"{result.language_name}: {result.summary}")
    if savings := result.savings:
        before, after = savings.baseline_percent, savings.final_percent
        print(f"Keys saved: {before:.1f}% before, {after:.1f}% after")
        print(savings.description)
    for label, texts in (("words", result.new_words), ("phrases", result.new_phrases)):
        if texts:
            print_line(f"New {label} ({len(texts):,}):", " | ".join(texts[:_MAX_LISTED_COUNT]))
