"""`ishara suggest`: completions of a text, one per line."""

from argparse import ArgumentParser, Namespace

from ishara.app.cli.console import (
    STANDARD_INPUT,
    print_line,
    read_input,
)
from ishara.app.cli.options import (
    add_language_option,
    add_profile_option,
    create_assistant,
    validate_limit,
)
from ishara.engine import IsharaError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", help="the text before the caret, or - for standard input")
    parser.add_argument("--limit", type=int, default=3, help="how many (default: 3)")
    add_language_option(parser)
    add_profile_option(parser)


def run_command(arguments: Namespace) -> int:
    text = arguments.text
    if text == STANDARD_INPUT:
        text = read_input(text).removesuffix("\n")  # echo appends one
    if not text:
        raise IsharaError("There is no text to complete: the input is empty.")
    validate_limit(arguments.limit)
    for suggestion in create_assistant(arguments).suggest(text, arguments.limit):
        print_line(suggestion.text)
    return 0
