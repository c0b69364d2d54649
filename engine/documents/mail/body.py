"""Extract the subject and the displayed text from the MIME parts of a message."""

import re
from contextlib import suppress
from email import message_from_bytes, policy
from email.message import EmailMessage, MIMEPart
from pathlib import Path

from ishara.engine.documents.errors import create_corrupt_error
from ishara.engine.documents.mail.quotes import (
    QUOTE_SELECTOR,
    SIGNATURE_SELECTOR,
    extract_authored_lines,
)
from ishara.engine.documents.markup.html import extract_html_text
from ishara.engine.documents.paragraphs import reflow_plain_text
from ishara.engine.errors import IsharaError
from ishara.engine.storage.decoding import decode_text, normalize_newlines

# Mail labeled ISO 8859-1 is Windows-1252 in practice, which has `’` and `…` for C1 controls.
_C1_AS_WINDOWS_1252 = {code: bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)}
# In format=flowed text, a trailing space continues a line, except in quotes and signatures.
_SOFT_LINE_BREAK = re.compile(r"^(?!>|-- $)(.*) \n(?![>\n]|-- $)", re.MULTILINE)


def read_full_text(raw_message: bytes, path: Path) -> str:
    """Return the subject and the body, including quotes and the signature."""
    message = message_from_bytes(raw_message, policy=policy.default)
    return f"{_get_subject(message)}\n\n{_read_body(message, path)}"


def read_authored_text(raw_message: bytes, path: Path) -> tuple[str, str]:
    """Return the subject, and the body without quotes or a signature.

    Both are empty for an automatic reply.
    """
    message = message_from_bytes(raw_message, policy=policy.default)
    if str(message.get("Auto-Submitted", "no")).lower() != "no":
        return "", ""
    sender = message["From"]
    sender_name = sender.addresses[0].display_name if sender and sender.addresses else ""
    lines = _read_body(message, path, SIGNATURE_SELECTOR).split("\n")
    return _get_subject(message), reflow_plain_text(extract_authored_lines(lines, sender_name))


def _get_subject(message: EmailMessage) -> str:
    return " ".join(str(message.get("Subject", "")).translate(_C1_AS_WINDOWS_1252).split())


def _read_body(message: EmailMessage, path: Path, exclude_selector: str = "") -> str:
    if not any(field in message for field in ("From", "To", "Subject", "Content-Type")):
        raise create_corrupt_error(path)
    text = "\n".join(_read_part(part, path, exclude_selector) for part in _find_body_parts(message))
    subtype = message.get_content_subtype()
    if subtype in ("encrypted", "pkcs7-mime", "x-pkcs7-mime") or "-BEGIN PGP MESSAGE-" in text:
        raise IsharaError("{file} holds encrypted mail.", file=path)
    return text


def _find_body_parts(part: MIMEPart) -> list[MIMEPart]:
    """Return the text parts that a mail client displays, without attached files or messages."""
    if part.is_attachment() or (part.get_filename() and "From" not in part):
        return []
    if part.get_content_type() in ("text/plain", "text/html"):
        return [part]
    if part.get_content_maintype() != "multipart":
        return []
    children = list(part.iter_parts())
    if part.get_content_subtype() == "related":  # the others are resources of the root part
        roots = [child for child in children if child["Content-ID"] == part.get_param("start", "")]
        children = (roots or children)[:1]
    bodies = list(filter(None, map(_find_body_parts, children)))
    if part.get_content_subtype() == "alternative":
        # HTML is the better source: it marks quotes and signatures, and its lines are not wrapped.
        return max(bodies, key=_has_html, default=[])
    return [text_part for body in bodies for text_part in body]


def _has_html(parts: list[MIMEPart]) -> bool:
    return any(part.get_content_subtype() == "html" for part in parts)


def _read_part(part: MIMEPart, path: Path, exclude_selector: str) -> str:
    text = _decode_part(part, path).translate(_C1_AS_WINDOWS_1252)
    if part.get_content_subtype() == "html":
        return extract_html_text(
            text, quote_selector=QUOTE_SELECTOR, exclude_selector=exclude_selector
        )
    if str(part.get_param("format")).lower() == "flowed":
        space = "" if str(part.get_param("delsp")).lower() == "yes" else " "
        return _SOFT_LINE_BREAK.sub(rf"\1{space}", text)
    return text


def _decode_part(part: MIMEPart, path: Path) -> str:
    """Decode `part`, trying UTF-8 first.

    The declared charset is often wrong, and non-ASCII text in another one is rarely valid UTF-8.
    """
    data = part.get_payload(decode=True)
    if not isinstance(data, bytes):
        return ""
    declared_charset = part.get_content_charset("ascii")
    for charset in [declared_charset] if data.isascii() else ["utf-8", declared_charset]:
        with suppress(LookupError, UnicodeError):
            return normalize_newlines(data.decode(charset))
    return normalize_newlines(decode_text(data, path, replace_invalid=True).text)
