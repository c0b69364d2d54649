"""The supported document formats, and `read_document`, which dispatches to their parsers.

The file extension selects a format. Among the formats that have a signature, the leading bytes
override the extension: many a ".doc" file is really RTF or docx, and Word opens them all.
"""

import codecs
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ishara.engine.documents.errors import (
    convert_parser_errors,
    create_corrupt_error,
    create_memory_error,
    create_no_text_error,
)
from ishara.engine.documents.isolation import parse_isolated
from ishara.engine.documents.legacy_word.reader import read_doc
from ishara.engine.documents.limits import MAX_FILE_SIZE, MAX_TEXT_LENGTH, get_text_cost
from ishara.engine.documents.mail.body import read_full_text
from ishara.engine.documents.mail.envelope import parse_envelope
from ishara.engine.documents.mail.mailbox import iter_messages
from ishara.engine.documents.markup.html import extract_html_text
from ishara.engine.documents.markup.markdown import extract_markdown_text
from ishara.engine.documents.office.reader import read_package
from ishara.engine.documents.paragraphs import normalize_whitespace
from ishara.engine.documents.pdf.reader import read_pdf
from ishara.engine.documents.rtf import read_rtf
from ishara.engine.errors import IsharaError
from ishara.engine.storage.decoding import decode_text, normalize_newlines, read_bytes

type Parser = Callable[[bytes, Path], str]
"""Converts a file's content to text. The path is for error messages.

It is pickled for the worker process, so it must be a module-level function.
"""

_HEADER_SIZE = 1024  # leading bytes in which a format is detected


@dataclass(frozen=True)
class DocumentFormat:
    suffixes: tuple[str, ...]
    parser: Parser
    is_rich_text: bool = False
    """Whether the editor imports the file as a copy, since saving plain text would destroy it."""
    signature: bytes | None = None
    """The leading bytes that identify the format, if it has any."""
    fallback_parser: Parser | None = None
    """For a file with one of `suffixes` and no known signature. None rejects it as corrupt."""

    def matches_signature(self, header: bytes) -> bool:
        return self.signature is not None and header.lstrip().startswith(self.signature)


def _read_plain_text(data: bytes, path: Path) -> str:
    return normalize_newlines(decode_text(data, path, replace_invalid=True).text)


def _read_html(data: bytes, path: Path) -> str:
    return extract_html_text(_read_plain_text(data, path))


def _read_markdown(data: bytes, path: Path) -> str:
    return extract_markdown_text(_read_plain_text(data, path))


def _read_mislabeled_text(data: bytes, path: Path) -> str:
    """Read a ".doc" or ".rtf" file that is really MHTML, HTML, plain text or RTF in UTF-16."""
    try:
        text = _read_plain_text(data, path)
    except IsharaError:
        raise create_corrupt_error(path) from None
    if text.lstrip().startswith("{\\rtf"):
        return read_rtf(text.encode(), path)
    if "mime-version:" in text[:_HEADER_SIZE].lower():
        return read_full_text(data, path)
    return extract_html_text(text) if text.lstrip().startswith("<") else text


PLAIN_TEXT_FORMAT = DocumentFormat((".text", ".txt"), _read_plain_text)
_MAIL_FORMAT = DocumentFormat((".eml", ".mbox"), read_full_text, is_rich_text=True)
_FORMATS = (
    PLAIN_TEXT_FORMAT,
    _MAIL_FORMAT,
    DocumentFormat((".htm", ".html", ".xhtml"), _read_html),
    DocumentFormat((".md", ".markdown"), _read_markdown),
    DocumentFormat((".docx", ".odt"), read_package, is_rich_text=True, signature=b"PK\x03\x04"),
    DocumentFormat(
        (".doc",),
        read_doc,
        is_rich_text=True,
        signature=b"\xd0\xcf\x11\xe0",
        fallback_parser=_read_mislabeled_text,
    ),
    DocumentFormat(
        (".rtf",),
        read_rtf,
        is_rich_text=True,
        signature=b"{\\rtf",
        fallback_parser=_read_mislabeled_text,
    ),
    DocumentFormat(
        (".pdf",),
        read_pdf,
        is_rich_text=True,
        signature=b"%PDF-",
        fallback_parser=read_pdf,  # other bytes may precede the signature
    ),
)
_FORMATS_BY_SUFFIX = {
    suffix: document_format for document_format in _FORMATS for suffix in document_format.suffixes
}

SUPPORTED_SUFFIXES = frozenset(_FORMATS_BY_SUFFIX)
RICH_TEXT_SUFFIXES = frozenset(
    suffix for suffix in SUPPORTED_SUFFIXES if _FORMATS_BY_SUFFIX[suffix].is_rich_text
)


def get_format(path: Path) -> DocumentFormat:
    """Return the format for the extension of `path`. An unknown extension means plain text."""
    return _FORMATS_BY_SUFFIX.get(path.suffix.lower(), PLAIN_TEXT_FORMAT)


def read_document(path: Path | str) -> str:
    """Return the text of the file at `path`, one paragraph per line.

    Mail keeps its quotes and signatures. An invalid byte becomes U+FFFD.
    """
    path = Path(path)
    document_format = get_format(path)
    with convert_parser_errors(path):
        text = _read_file(path, document_format)
    _validate_text_cost(get_text_cost(text), path)
    if document_format is PLAIN_TEXT_FORMAT:
        return text
    if not (text := normalize_whitespace(text)):
        raise create_no_text_error(path)
    return text


def _read_file(path: Path, document_format: DocumentFormat) -> str:
    if document_format is PLAIN_TEXT_FORMAT:  # decoding needs no isolation
        return document_format.parser(read_bytes(path), path)
    if document_format is _MAIL_FORMAT:
        return _read_messages(path, document_format.parser)
    if document_format.signature:
        return parse_isolated(_read_by_signature, read_bytes(path, MAX_FILE_SIZE), path)
    return parse_isolated(document_format.parser, read_bytes(path), path)


def _read_messages(path: Path, parser: Parser) -> str:
    """Concatenate the messages in `path`, omitting deleted ones unless it is an eml file."""
    texts = []
    total_cost = 0
    for raw_message in iter_messages(path):
        if path.suffix.lower() == ".eml" or not parse_envelope(raw_message).is_deleted:
            texts.append(parse_isolated(parser, raw_message, path))
            total_cost += get_text_cost(texts[-1])
            _validate_text_cost(total_cost, path)
    return "\n\n".join(texts)


def _read_by_signature(data: bytes, path: Path) -> str:
    if not data:
        raise create_no_text_error(path)
    data = data.removeprefix(codecs.BOM_UTF8)
    for document_format in _FORMATS:
        if document_format.matches_signature(data[:_HEADER_SIZE]):
            return document_format.parser(data, path)
    if fallback_parser := get_format(path).fallback_parser:
        return fallback_parser(data, path)
    raise create_corrupt_error(path)


def _validate_text_cost(cost: int, path: Path) -> None:
    if cost > MAX_TEXT_LENGTH:
        raise create_memory_error(path)
