"""`ishara forget`: remove words or phrases from a profile, and never suggest them again."""

from argparse import ArgumentParser, Namespace

from ishara.app.cli.console import (
    STANDARD_INPUT,
    read_input,
)
from ishara.app.cli.options import (
    add_language_option,
    add_profile_option,
    resolve_profile_directory,
)
from ishara.engine import IsharaError
from ishara.engine.profile.profile import Profile


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "words",
        nargs="+",
        metavar="WORD",
        help="a word, a quoted phrase, or - for one a line on standard input",
    )
    add_language_option(parser)  # a word is forgotten in all languages, whichever is named
    add_profile_option(parser)


def run_command(arguments: Namespace) -> int:
    texts = [text for text in arguments.words if text != STANDARD_INPUT]
    if STANDARD_INPUT in arguments.words:
        texts += filter(str.strip, read_input(STANDARD_INPUT).splitlines())
    if not texts:
        raise IsharaError("There is nothing to forget: the input is empty.")
    Profile(resolve_profile_directory(arguments)).forget_texts(*texts)
    return 0
