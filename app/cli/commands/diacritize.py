"""`ishara diacritize`: Arabic text with diacritics added or removed, on standard output."""

from argparse import ArgumentParser, Namespace

from ishara.app.cli.console import (
    STANDARD_INPUT,
    get_input_name,
    read_input,
    write_user_text,
)
from ishara.engine import IsharaError
from ishara.engine.morphology import Morphology, remove_diacritics


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help=f"or {STANDARD_INPUT}")
    parser.add_argument("--remove", action="store_true", help="remove the diacritics instead")
    parser.add_argument("--lang", default="ar", help="a pack directory (default: the Arabic pack)")


def run_command(arguments: Namespace) -> int:
    morphology = None if arguments.remove else Morphology(arguments.lang)
    for name in arguments.files:
        text = read_input(name)
        if not text:
            raise IsharaError("{file} is empty.", file=get_input_name(name))
        text = text.removesuffix("\n") + "\n"
        if morphology is None:
            write_user_text(remove_diacritics(text))
            continue
        for piece in morphology.diacritizer.generate_diacritized_text(text):
            write_user_text(piece)
    return 0
