"""`ishara arpa`: a pack's n-gram in the ARPA format, on standard output."""

import sys
from argparse import ArgumentParser, Namespace
from itertools import batched

from ishara.app.cli.console import (
    escape_controls,
    write_unescaped,
)
from ishara.engine.lexicon.vocabulary import Vocabulary
from ishara.engine.models.arpa import generate_arpa_lines
from ishara.engine.packs.catalog import find_pack


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--lang", required=True, help="a language code or a pack directory")


def run_command(arguments: Namespace) -> int:
    pack = find_pack(arguments.lang)
    words = [escape_controls(word) for word in Vocabulary(pack.read_arrays("vocabulary")).words]
    for lines in batched(generate_arpa_lines(pack.read_arrays("ngram"), words), 1024, strict=False):
        write_unescaped(sys.stdout, "\n".join([*lines, ""]).encode())  # so Windows adds no CR
    return 0
