"""Parse the address headers of messages, and infer from them which sender is the user."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from email.parser import BytesHeaderParser
from email.utils import getaddresses

from ishara.engine.documents.mail.deletion import is_deleted_message
from ishara.engine.storage.decoding import MEGABYTE

_END_OF_HEADERS = re.compile(rb"\n\r?\n|\Z")


@dataclass(frozen=True)
class Envelope:
    """The sender and recipients of a message. Addresses are in lower case."""

    sender: str
    sender_name: str
    recipients: frozenset[str]  # empty for a post to a mailing list
    owner: str  # the address of the mailbox, or "" if no header gives it
    is_deleted: bool


def parse_envelope(raw_message: bytes) -> Envelope:
    headers = BytesHeaderParser().parsebytes(_END_OF_HEADERS.split(raw_message[:MEGABYTE], 1)[0])

    def parse_addresses(*fields: str) -> list[tuple[str, str]]:
        """Return the (display name, address) pairs in the header `fields`."""
        values = [str(value) for field in fields for value in headers.get_all(field, [])]
        return [(name, address.lower()) for name, address in getaddresses(values) if address]

    sender_name, sender = next(iter(parse_addresses("From")), ("", ""))
    if "sent" in str(headers.get("X-Gmail-Labels", "")).lower().split(","):
        owner = sender
    else:
        _, owner = next(iter(parse_addresses("Delivered-To", "X-Original-To")), ("", ""))
    is_list_post = "List-Id" in headers or "List-Post" in headers
    recipients = [] if is_list_post else [address for _, address in parse_addresses("To", "Cc")]
    return Envelope(sender, sender_name, frozenset(recipients), owner, is_deleted_message(headers))


def infer_user_addresses(envelopes: Iterable[Envelope]) -> set[str] | None:
    """Return the addresses of the user, or None if they are ambiguous.

    The user is the participant, as sender or recipient, of the most messages. This also
    identifies the user in an inbox, where they are the sender of none. Other addresses with the
    same full name are included.
    """
    envelopes = list(envelopes)
    message_counts = Counter(
        address
        for envelope in envelopes
        for address in {envelope.sender, envelope.owner, *envelope.recipients}
        if address
    )
    owner_counts = Counter(envelope.owner for envelope in envelopes)
    sender_counts = Counter(envelope.sender for envelope in envelopes)

    def get_score(address: str) -> tuple[int, int]:
        return message_counts[address] + owner_counts[address], sender_counts[address]

    ranking = sorted(message_counts, key=get_score, reverse=True)
    if not ranking or (len(ranking) > 1 and get_score(ranking[0]) == get_score(ranking[1])):
        return None
    user_address = ranking[0]
    if message_counts[user_address] < len(envelopes) / 2 and not owner_counts[user_address]:
        return None
    full_names = {
        envelope.sender_name
        for envelope in envelopes
        if envelope.sender == user_address and " " in envelope.sender_name
    }
    aliases = {envelope.sender for envelope in envelopes if envelope.sender_name in full_names}
    return {user_address, *aliases}
