"""The errors that several document formats share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ishara.engine.errors import IsharaError


def create_encrypted_error(path: Path) -> IsharaError:
    return IsharaError("{file} is encrypted. Save a copy without a password.", file=path)


def create_corrupt_error(path: Path) -> IsharaError:
    return IsharaError("{file} is damaged, or its format does not match its extension.", file=path)


def create_no_text_error(path: Path) -> IsharaError:
    return IsharaError("{file} has no text.", file=path)


def create_memory_error(path: Path) -> IsharaError:
    return IsharaError("{file} is damaged, or needs too much memory to be read.", file=path)


@contextmanager
def convert_parser_errors(path: Path) -> Iterator[None]:
    """Convert any exception to an `IsharaError` that names `path`.

    Third-party parsers raise arbitrary exception types on malformed input.
    """
    try:
        yield
    except IsharaError:
        raise
    except MemoryError:
        raise create_memory_error(path) from None
    except Exception as error:
        raise create_corrupt_error(path) from error
