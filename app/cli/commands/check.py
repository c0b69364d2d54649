"""`ishara check`: the spelling and grammar mistakes of files. Exits 1 if any, and 2 on errors."""

import json
import logging
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from ishara.app.cli.console import (
    EXIT_ERROR,
    EXIT_MISTAKES,
    print_error,
    print_line,
    read_input,
)
from ishara.app.cli.options import (
    add_language_option,
    add_profile_option,
    create_assistant,
)
from ishara.app.cli.worker_pool import map_in_workers
from ishara.engine import Assistant, IsharaError
from ishara.engine.text.code_masking import mask_code, unmask_fixes
from ishara.engine.text.line_context import check_line, get_line_context, needs_line_context

_MIN_WORKER_LENGTH = 25_000  # code points; a worker takes about a second to start
_BATCH_LENGTH = 1_000  # code points, or about 0.1 s, for which an interruption waits


class _Line(NamedTuple):
    file: str
    number: int
    text: str
    masked_text: str
    context: str


class Finding(NamedTuple):
    file: str
    line: int
    column: int
    """In code points. Lines and columns count from 1."""
    word: str
    fixes: tuple[str, ...]
    kind: str
    reason: str | None
    is_certain: bool

    def __str__(self) -> str:
        fixes = f" → {', '.join(self.fixes)}" if self.fixes else ""
        reason = f" ({self.kind}: {self.reason})" if self.reason else ""
        return f"{self.file}:{self.line}:{self.column}: {self.word}{fixes}{reason}"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="text, or - for standard input")
    parser.add_argument("--json", action="store_true", help="print one JSON array")
    parser.add_argument("--no-grammar", action="store_true", help="report only spelling")
    add_language_option(parser)
    add_profile_option(parser)


def run_command(arguments: Namespace) -> int:
    """Check every file, even if an earlier one cannot be read."""
    assistant = create_assistant(arguments)
    lines: list[_Line] = []
    findings, exit_status = [], 0
    for name in arguments.files:
        try:
            lines += _split_lines(name, read_input(name))
        except IsharaError as error:
            print_error(error)
            exit_status = EXIT_ERROR
    for finding in _check_lines(assistant, arguments, lines):
        if arguments.no_grammar and finding.kind == "grammar":
            continue
        exit_status = exit_status or EXIT_MISTAKES
        if arguments.json:
            findings.append(finding._asdict())
        else:
            print_line(finding)
    if arguments.json:
        print(json.dumps(findings, ensure_ascii=False, indent=2))
    return exit_status


def _split_lines(name: str, text: str) -> Iterator[_Line]:
    lines = zip(text.split("\n"), mask_code(text).split("\n"), strict=True)
    previous_line = ""
    for number, (line, masked_line) in enumerate(lines, 1):
        context = get_line_context(previous_line) if needs_line_context(line) else ""
        previous_line = line
        yield _Line(name, number, line, masked_line, context)


def _check_lines(
    assistant: Assistant, arguments: Namespace, lines: list[_Line]
) -> Iterator[Finding]:
    """Lines are checked independently, so the result is the same for any number of workers."""
    max_worker_count = sum(len(line.text) for line in lines) // _MIN_WORKER_LENGTH
    if max_worker_count < 2:
        yield from _find_mistakes(assistant, lines)
        return
    batches = list(_batch_lines(lines))
    create_checker = partial(_create_checker, arguments)
    with closing(map_in_workers(create_checker, batches, max_worker_count)) as results:
        yield from chain.from_iterable(results)


def _batch_lines(lines: Iterable[_Line]) -> Iterator[list[_Line]]:
    """Batch by length, so that a few long paragraphs are also divided among the workers."""
    batch: list[_Line] = []
    length = 0
    for line in lines:
        batch.append(line)
        length += len(line.text)
        if length >= _BATCH_LENGTH:
            yield batch
            batch, length = [], 0
    if batch:
        yield batch


def _create_checker(arguments: Namespace) -> Callable[[Iterable[_Line]], list[Finding]]:
    """Open the profile silently, since the main process has already logged any warning."""
    logging.disable(logging.WARNING)
    try:
        assistant = create_assistant(arguments)
    finally:
        logging.disable(logging.NOTSET)
    return lambda lines: list(_find_mistakes(assistant, lines))


def _find_mistakes(assistant: Assistant, lines: Iterable[_Line]) -> Iterator[Finding]:
    for name, number, line, masked_line, context in lines:
        mistakes = filter(None, check_line(assistant.checking, context, masked_line))
        for mistake in sorted(mistakes, key=attrgetter("start")):
            yield Finding(
                name,
                number,
                column=mistake.start + 1,
                word=line[mistake.start : mistake.end],
                fixes=unmask_fixes(mistake, masked_line, line),
                kind=mistake.kind,
                reason=str(mistake.reason) if mistake.reason else None,
                is_certain=mistake.is_certain,
            )
