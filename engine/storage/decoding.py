"""Read files with a size limit, and decode them with encoding detection."""

import codecs
import stat
from dataclasses import dataclass
from pathlib import Path

from ishara.engine.errors import IsharaError, Message

MEGABYTE = 1_000_000
MAX_TEXT_BYTES = 100 * MEGABYTE

_ENCODINGS_BY_BOM = {  # UTF-32's little-endian mark begins with UTF-16's, so it comes first
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
# The fewer candidates, the shorter the file whose encoding is detected correctly.
_CANDIDATE_ENCODINGS = [
    *("utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be", "iso8859-6"),
    *(f"cp{page}" for page in (874, 932, 936, 949, 950, *range(1250, 1258))),
]
# Confidence factors that favor the legacy encodings of Arabic and English. Untuned.
_ENCODING_PRIORS = {"cp1256": 1.2, "cp1252": 1.2}


@dataclass(frozen=True)
class DecodedText:
    """A file's text, with its original line endings.

    `bom + text.encode(encoding)` reproduces the bytes, unless there is a `warning`.
    """

    text: str
    encoding: str
    bom: bytes = b""
    warning: Message | None = None  # names the first invalid byte; each is U+FFFD in `text`


def read_text(path: Path | str, limit: int = MAX_TEXT_BYTES) -> str:
    """Read a text file in any common encoding, without its BOM and with "\\n" line endings."""
    return normalize_newlines(decode_text(read_bytes(path, limit), path).text)


def read_bytes(path: Path | str, limit: int = MAX_TEXT_BYTES) -> bytes:
    """Read `path`. Raise `IsharaError` if it is unreadable or has more than `limit` bytes."""
    path = Path(path)
    try:
        if path.is_dir():
            raise IsharaError("{file} is a directory, not a file.", file=path)
        if path.stat().st_size <= limit:
            with path.open("rb") as file:
                data = file.read(limit + 1)  # a pipe has no size until it is read
            if len(data) <= limit:
                return data
    except FileNotFoundError:
        raise IsharaError("{file} does not exist.", file=path) from None
    except PermissionError:
        raise IsharaError("You do not have permission to read {file}.", file=path) from None
    except OSError as error:
        raise IsharaError(
            "{file} cannot be read: {reason}.", file=path, reason=error.strerror
        ) from None
    raise make_size_limit_error(path, limit)


def is_hidden(path: Path) -> bool:
    """Whether `path` starts with a dot, or has the hidden attribute of Windows or macOS."""
    status = path.lstat()
    attributes, flags = (getattr(status, name, 0) for name in ("st_file_attributes", "st_flags"))
    is_marked = attributes & stat.FILE_ATTRIBUTE_HIDDEN or flags & stat.UF_HIDDEN
    return path.name.startswith(".") or bool(is_marked)


def make_size_limit_error(file: Path | str, limit: int) -> IsharaError:
    return IsharaError(
        "{file} is larger than the limit of {size:g} MB.", file=file, size=limit / MEGABYTE
    )


def normalize_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def decode_text(
    data: bytes, file_name: Path | str, *, replace_invalid: bool = False, allow_nul: bool = False
) -> DecodedText:
    """Detect the encoding of `data` and decode it. `file_name` is used in messages.

    An invalid byte raises IsharaError, unless `replace_invalid` is set: the caller then has to
    show the result's `warning`. U+0000 marks binary data, unless `allow_nul` is set and every
    byte is valid.
    """
    bom = next((bom for bom in _ENCODINGS_BY_BOM if data.startswith(bom)), b"")
    detected_encoding = _ENCODINGS_BY_BOM.get(bom) or _detect_encoding(data)
    encoding = detected_encoding or "utf-8"
    content, warning = data[len(bom) :], None
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        text = content.decode(encoding, "replace")
        warning = Message(
            "{file} is damaged: byte {position} is not {encoding} text.",
            file=file_name,
            position=len(bom) + error.start + 1,
            encoding=error.encoding.upper(),
        )
    if (not detected_encoding or "\0" in text) and (warning or not allow_nul):
        raise IsharaError("{file} is not a text file.", file=file_name)
    if warning and not replace_invalid:
        raise IsharaError.from_message(warning)
    return DecodedText(text, encoding, bom, warning)


def is_utf8(data: bytes) -> bool:
    """Whether `data` has at least as many valid multibyte sequences as invalid ones.

    Other encodings rarely form one by chance. chardet rules UTF-8 out at the first invalid byte.
    """
    valid_text = data.decode("utf-8", "ignore")
    invalid_count = len(data.decode("utf-8", "replace")) - len(valid_text)
    if not invalid_count:
        return True
    return invalid_count <= len(valid_text) - len(valid_text.encode("ascii", "ignore"))


def _detect_encoding(data: bytes) -> str | None:
    if b"\0" not in data:
        if is_utf8(data):
            return "utf-8"
        # ASCII lines carry no evidence, and many of them would outweigh the other lines.
        data = b"\n".join(line for line in data.splitlines() if not line.isascii())

    import chardet  # slow to import, and most files are UTF-8

    results = chardet.detect_all(
        data, ignore_threshold=True, include_encodings=_CANDIDATE_ENCODINGS, no_match_encoding=None
    )
    scores = {
        codecs.lookup(result["encoding"]).name: result["confidence"]
        for result in results
        if result["encoding"]
    }
    return max(scores, key=lambda name: scores[name] * _ENCODING_PRIORS.get(name, 1), default=None)
