"""The `--lang` and `--profile` options, and the objects that they select."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ishara.engine import Assistant, Engine, IsharaError
from ishara.engine.packs.catalog import find_pack
from ishara.engine.profile.directories import get_current_profile_name, get_profile_directory


def add_language_option(parser: ArgumentParser) -> None:
    parser.add_argument("--lang", help="a language code or a pack directory (default: by script)")


def add_profile_option(parser: ArgumentParser) -> None:
    parser.add_argument("--profile", type=Path, metavar="DIR", help="default: the current profile")


def resolve_profile_directory(arguments: Namespace) -> Path:
    directory: Path = arguments.profile or get_profile_directory(get_current_profile_name())
    return directory


def create_assistant(arguments: Namespace) -> Assistant:
    return Assistant(arguments.lang, resolve_profile_directory(arguments))


def create_engine(arguments: Namespace, text: str) -> Engine:
    """Load the engine that `--lang` names, or else the one for the dominant script of `text`."""
    assistant = create_assistant(arguments)
    if arguments.lang:
        return assistant.get_engine(find_pack(arguments.lang).card.code)
    return assistant.get_engine(assistant.detect_dominant_language(text).code)


def validate_limit(limit: int) -> None:
    if limit < 1:
        raise IsharaError("--limit must be at least 1, not {limit}.", limit=limit)
