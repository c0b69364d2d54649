"""Resource limits that protect the readers from oversized and malformed documents."""

from ishara.engine.storage.decoding import MEGABYTE

MAX_FILE_SIZE = 200 * MEGABYTE  # embedded images included
MAX_UNCOMPRESSED_SIZE = 200 * MEGABYTE  # of the XML parts that hold the text of a docx or odt file
MAX_MAILBOX_SIZE = 20_000 * MEGABYTE
MAX_PAGE_COUNT = 5_000
MAX_TEXT_LENGTH = 50_000_000  # characters that a reader may produce, as `get_text_cost` counts
MAX_WORKER_MEMORY = 1000 * MEGABYTE  # address space of the parser process
MAX_STYLE_DEPTH = 32  # of style inheritance, which may be cyclic in a malformed file
_LINE_OVERHEAD = 20  # characters


def get_text_cost(text: str) -> int:
    """Return the length of `text` plus an overhead per line, so that empty lines count."""
    return len(text) + _LINE_OVERHEAD * (text.count("\n") + 1)
