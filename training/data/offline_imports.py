"""Import bnlp or gensim without the socket that they would open at import time."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def disable_ipv6_probe() -> Iterator[None]:
    """Stop urllib3, which both libraries import, from binding a socket to test for IPv6."""
    has_ipv6, socket.has_ipv6 = socket.has_ipv6, False
    try:
        yield
    finally:
        socket.has_ipv6 = has_ipv6
