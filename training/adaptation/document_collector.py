"""Walk files and directories, and yield the user's own text or the reason why a file is skipped."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from ishara.engine.documents.errors import convert_parser_errors, create_no_text_error
from ishara.engine.documents.isolation import parse_isolated
from ishara.engine.documents.mail.body import read_authored_text
from ishara.engine.documents.mail.deletion import is_deleted_file
from ishara.engine.documents.mail.envelope import Envelope, infer_user_addresses, parse_envelope
from ishara.engine.documents.mail.mailbox import is_mailbox_file, is_message_file, iter_messages
from ishara.engine.documents.paragraphs import reflow_plain_text
from ishara.engine.documents.registry import (
    PLAIN_TEXT_FORMAT,
    SUPPORTED_SUFFIXES,
    get_format,
    read_document,
)
from ishara.engine.documents.structure import REPLACEMENT_CHARACTER
from ishara.engine.errors import IsharaError, Message
from ishara.engine.storage.decoding import is_hidden
from ishara.training.adaptation.bijoy import remove_bijoy_lines

_MAX_ENVELOPE_COUNT = 100_000  # the first messages of a mailbox are enough to identify the user
_UNDECODABLE_WORD = re.compile(rf"(?<!\S)[^\s{REPLACEMENT_CHARACTER}]*+{REPLACEMENT_CHARACTER}\S*")


@dataclass(frozen=True)
class Document:
    path: Path
    name: str  # the file name; for a message in a mailbox, followed by the subject
    text: str


@dataclass(frozen=True)
class SkippedFile:
    """A file that was skipped entirely, or in part: it then yields documents as well."""

    path: Path
    reason: Message


type CollectedItem = Document | SkippedFile


def collect_documents(paths: Iterable[Path | str]) -> Iterator[CollectedItem]:
    """Yield the documents under `paths`, and a `SkippedFile` for each failure.

    A file is read once, even if several paths or links refer to it.
    """
    message_paths = []  # deferred, because identifying the user takes all their envelopes
    for entry in _walk_paths(map(Path, paths), set()):
        if isinstance(entry, SkippedFile):
            yield entry
        elif not (is_message_file(entry) or is_mailbox_file(entry)):
            yield from _clean_items(entry, _read_file(entry))
        elif is_deleted_file(entry):
            yield SkippedFile(entry, _create_deleted_error(entry).message)
        elif is_message_file(entry):
            message_paths.append(entry)
        else:
            yield from _clean_items(entry, _read_mailbox(entry))
    user_addresses = infer_user_addresses(_iter_readable_envelopes(message_paths))
    for path in message_paths:
        yield from _clean_items(path, _read_user_messages(path, user_addresses))


def _walk_paths(paths: Iterable[Path], visited_paths: set[Path]) -> Iterator[Path | SkippedFile]:
    """Yield the regular files under `paths`, and add their resolved paths to `visited_paths`."""
    for path in paths:
        try:
            if (resolved_path := path.resolve()) in visited_paths:
                continue
            visited_paths.add(resolved_path)
            if path.is_dir():
                yield from _walk_directory(path, visited_paths)
            elif path.exists() and not path.is_file():
                yield SkippedFile(path, _create_unsupported_error(path).message)
            else:
                yield path
        except (OSError, RuntimeError) as error:  # a symlink loop raises RuntimeError
            reason = getattr(error, "strerror", error)
            yield SkippedFile(
                path, Message("{file} cannot be read: {reason}.", file=path, reason=reason)
            )


def _walk_directory(directory: Path, visited_paths: set[Path]) -> Iterator[Path | SkippedFile]:
    children = sorted(directory.iterdir())
    if not children:
        reason = Message("The directory {directory} is empty.", directory=directory)
        yield SkippedFile(directory, reason)
    for child in children:
        if child.name.startswith("~$") or is_hidden(child):  # "~$" is Word's lock file prefix
            yield SkippedFile(child, Message("{file} is hidden or temporary.", file=child))
        else:
            yield from _walk_paths([child], visited_paths)


def _clean_items(path: Path, items: Iterator[CollectedItem]) -> Iterator[CollectedItem]:
    """Remove Bijoy lines and undecodable words from the `items` of one file.

    The removals, and any error that iterating `items` raises, are reported as `SkippedFile`s.
    """
    bijoy_count = undecodable_count = 0
    try:
        with convert_parser_errors(path):
            for item in items:
                if isinstance(item, SkippedFile):
                    yield item
                    continue
                text, removed_count = remove_bijoy_lines(item.text)
                bijoy_count += removed_count
                if removed_count and not any(map(str.isalpha, text)):
                    continue
                # The letters on either side of an invalid byte would be learned as words.
                text, removed_count = _UNDECODABLE_WORD.subn(REPLACEMENT_CHARACTER, text)
                undecodable_count += removed_count
                yield replace(item, text=text)
    except IsharaError as error:
        yield SkippedFile(path, error.message)
    if undecodable_count:
        reason = Message(
            "{file} has characters that cannot be decoded. Words left out: {count}.",
            file=path,
            count=undecodable_count,
        )
        yield SkippedFile(path, reason)
    if bijoy_count:
        reason = Message(
            "{file} has Bengali in the old Bijoy encoding. Convert it to Unicode. "
            "Words left out: {count}.",
            file=path,
            count=bijoy_count,
        )
        yield SkippedFile(path, reason)


def _read_file(path: Path) -> Iterator[Document]:
    if path.suffix and path.suffix.lower() not in SUPPORTED_SUFFIXES and path.exists():
        raise _create_unsupported_error(path)
    if not (text := read_document(path)).strip():
        raise create_no_text_error(path)
    if get_format(path) is PLAIN_TEXT_FORMAT:
        text = reflow_plain_text(text.split("\n"))
    yield Document(path, path.name, text)


def _read_mailbox(path: Path) -> Iterator[CollectedItem]:
    envelopes = _read_envelopes(path)
    user_addresses = infer_user_addresses(envelopes)
    if user_addresses is None and len({envelope.sender for envelope in envelopes}) > 1:
        raise IsharaError(
            "Your address cannot be identified among the senders in {file}. "
            "Choose your sent mail instead.",
            file=path,
        )
    yield from _read_user_messages(path, user_addresses)


def _read_envelopes(path: Path) -> list[Envelope]:
    return list(map(parse_envelope, islice(iter_messages(path), _MAX_ENVELOPE_COUNT)))


def _iter_readable_envelopes(paths: list[Path]) -> Iterator[Envelope]:
    for path in paths:
        # A file that fails here fails again when it is read, and is reported then.
        with suppress(IsharaError), convert_parser_errors(path):
            yield from _read_envelopes(path)


def _read_user_messages(path: Path, user_addresses: set[str] | None) -> Iterator[CollectedItem]:
    """Yield the messages in `path` that are from `user_addresses`, or all if that is None."""
    document_count = error_count = 0
    has_undeleted_message = False
    first_error: IsharaError | None = None
    for raw_message in iter_messages(path):
        try:
            with convert_parser_errors(path):
                envelope = parse_envelope(raw_message)
                if envelope.is_deleted:
                    continue
                has_undeleted_message = True
                if user_addresses and envelope.sender and envelope.sender not in user_addresses:
                    continue
                subject, text = parse_isolated(read_authored_text, raw_message, path)
        except IsharaError as error:
            first_error = first_error or error
            error_count += 1
            continue
        if text:
            document_count += 1
            name = f"{path.name}: {subject}" if subject and not is_message_file(path) else path.name
            yield Document(path, name, text)
    if not document_count and first_error:
        raise first_error
    if not has_undeleted_message:
        raise _create_deleted_error(path)
    if not document_count:
        raise IsharaError("{file} contains only text written by other people.", file=path)
    if error_count:
        reason = Message(
            "Some messages in {file} are encrypted or damaged. Messages left out: {count}.",
            file=path,
            count=error_count,
        )
        yield SkippedFile(path, reason)


def _create_unsupported_error(path: Path) -> IsharaError:
    return IsharaError("{file} is not in a supported document format.", file=path)


def _create_deleted_error(path: Path) -> IsharaError:
    return IsharaError("{file} holds only deleted mail or spam.", file=path)
