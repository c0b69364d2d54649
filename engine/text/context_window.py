"""The window of a document that the engine reads, which makes latency independent of its length."""

BLOCK_LENGTH = 1024
"""Code points. The window starts at a multiple of this, so most keystrokes do not move it."""
CONTEXT_LENGTH = 16 * BLOCK_LENGTH
"""Code points. The window has at least this many, where the document does."""


def get_context_start(caret_offset: int) -> int:
    """Return the offset of the earliest text that can affect suggestions at `caret_offset`."""
    return max(0, caret_offset - CONTEXT_LENGTH) // BLOCK_LENGTH * BLOCK_LENGTH
