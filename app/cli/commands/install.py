"""`ishara install`: copy a language pack into the data directory."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ishara.app.cli.console import print_line
from ishara.engine.installation.installer import install_pack


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("pack", type=Path, metavar="DIR", help="the output of ishara build")


def run_command(arguments: Namespace) -> int:
    pack = install_pack(arguments.pack)
    print_line(f"Installed {pack.card.name} ({pack.card.code}) in {pack.directory}.")
    return 0
