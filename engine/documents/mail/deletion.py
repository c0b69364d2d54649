"""Recognize mail that is still on disk although its owner deleted it or it was marked as spam."""

import re
from email import policy
from email.message import Message
from pathlib import Path

from ishara.engine.documents.mail.mailbox import get_maildir_flags, is_message_file

_TRASH_NAME = re.compile(
    r"(?:\[Gmail\][/.]|INBOX\.|[.\\$])?"
    r"(?:trash|bin|spam|junk(?: e-?mail| mail)?|deleted(?: items| messages)?"
    r"|(?:سلة )?(?:المهملات|المحذوفات)|العناصر المحذوفة"
    r"|(?:الرسائل|البريد(?: الإلكتروني)?) غير (?:المرغوب فيها?|الهام)"
    r"|ট্র্যাশ|স্প্যাম|আবর্জনা)",
    re.IGNORECASE,
)
_MAILBOX_SUFFIXES = (".mbox", ".sbd")  # of the directories of Apple Mail and Thunderbird
_DELETED_BITS = {  # in the last hexadecimal number of each header
    "X-Mozilla-Status": 0x0008,  # expunged
    "X-Mozilla-Status2": 0x0020_0000,  # deleted on the IMAP server
    "X-Evolution": 0x0002,
}
_HEXADECIMAL_FLAGS = re.compile(r"\s*(?:\w+-)?([0-9a-fA-F]{1,8})\b")
_MAX_HEADER_LENGTH = 10_000  # characters; the header parser takes quadratic time
_LABEL_HEADERS = ("X-Gmail-Labels", "X-GM-LABELS", "X-Keywords", "X-Mozilla-Keys")


def is_deleted_file(path: Path) -> bool:
    """Whether `path` has Maildir's T flag, or is or belongs to a trash or spam mailbox."""
    if "T" in (get_maildir_flags(path) or ""):
        return True
    path = path.absolute()
    mailboxes = [parent for parent in path.parents if parent.suffix in _MAILBOX_SUFFIXES]
    if is_message_file(path):
        mailboxes.append(path.parent.parent if path.parent.name in ("cur", "new") else path.parent)
    else:
        mailboxes.append(path)
    return any(
        _TRASH_NAME.fullmatch(mailbox.stem if mailbox.suffix in _MAILBOX_SUFFIXES else mailbox.name)
        for mailbox in mailboxes
    )


def is_deleted_message(headers: Message) -> bool:
    for name, mask in _DELETED_BITS.items():
        flags = _HEXADECIMAL_FLAGS.match(str(headers.get(name, "")))
        if flags and int(flags[1], 16) & mask:
            return True
    if any(
        re.fullmatch(r"[A-Z]*D[A-Z]*", _get_header_text(headers, name))
        for name in ("Status", "X-Status")
    ):
        return True
    labels = [label for name in _LABEL_HEADERS for label in _split_labels(headers, name)]
    return any(map(_TRASH_NAME.fullmatch, labels))


def _split_labels(headers: Message, name: str) -> list[str]:
    """Split header `name` into IMAP keywords, or into Gmail labels, which may contain spaces."""
    labels = re.split(
        "," if name == "X-Gmail-Labels" else r"[,\s()]", _get_header_text(headers, name)
    )
    return [label.strip(' "').replace("\\\\", "\\") for label in labels]


def _get_header_text(headers: Message, name: str) -> str:
    """Return the header's value on one line, with encoded words and raw UTF-8 decoded."""
    values = (value for key, value in headers.raw_items() if key.lower() == name.lower())
    value = next(values, "")[:_MAX_HEADER_LENGTH]
    return value and " ".join(str(policy.default.header_fetch_parse(name, value)).split())
