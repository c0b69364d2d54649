"""The `ishara` command. Only the module of the command that is run is imported.

A command's module has `add_arguments(parser)` and `run_command(arguments)`, which returns the
exit status.
"""

import sys
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from ishara.app.cli.console import EXIT_ERROR, EXIT_INTERRUPTED, guard_output_streams, print_error
from ishara.app.cli.options import (
    add_language_option,
    add_profile_option,
)
from ishara.engine import IsharaError
from ishara.training.dependencies import explain_missing_extras

COMMANDS = {  # name: (module, summary)
    "suggest": ("suggest", "suggest what follows a text"),
    "check": ("check", "find spelling mistakes"),
    "train": ("train", "learn from your own documents"),
    "forget": ("forget", "never suggest these words again"),
    "profile": ("profile", "list, export, import and erase profiles"),
    "build": ("build", "make a language pack from plain text"),
    "install": ("install", "install a language pack"),
    "eval": ("evaluate", "measure keys saved, perplexity and unknown words"),
    "diacritize": ("diacritize", "add the vowel marks to Arabic text"),
    "transliterate": ("transliterate", "turn Bengali in Latin letters into Bengali script"),
    "rescore": ("rescore", "rerank N-best lists"),
    "arpa": ("arpa", "export a pack's n-gram"),
    "ibus": ("ibus", "use Ishara in every program on Linux"),
}


def main(argv: Sequence[str] | None = None) -> int:
    with guard_output_streams():
        try:
            try:
                with explain_missing_extras():
                    return _dispatch_command(list(sys.argv[1:] if argv is None else argv))
            finally:
                sys.stdout.flush()  # also after --help, which raises SystemExit
        except IsharaError as error:
            print_error(error)
        except MemoryError:
            print_error(IsharaError("There is not enough memory to finish this command."))
        except KeyboardInterrupt:
            return EXIT_INTERRUPTED
    return EXIT_ERROR


def _dispatch_command(argv: list[str]) -> int:
    if not argv or argv[0] not in COMMANDS:
        return _run_editor(_create_editor_parser().parse_intermixed_args(argv))
    module_name, summary = COMMANDS[argv[0]]
    command = import_module(f"{__name__}.commands.{module_name}")
    description = f"{summary[0].upper()}{summary[1:]}."
    # The guarded streams would escape argparse's color codes.
    parser = ArgumentParser(f"ishara {argv[0]}", description=description, color=False)
    command.add_arguments(parser)
    exit_status: int = command.run_command(parser.parse_args(argv[1:]))
    return exit_status


def _create_editor_parser() -> ArgumentParser:
    commands = "\n".join(f"  {name:15}{summary}" for name, (_, summary) in COMMANDS.items())
    parser = ArgumentParser(
        "ishara",
        usage="ishara [options] [FILE ...]\n       ishara COMMAND ...",
        description="Open the editor, or run a command.",
        epilog=f"commands:\n{commands}",
        formatter_class=RawDescriptionHelpFormatter,
        color=False,
    )
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE")
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    add_language_option(parser)
    add_profile_option(parser)
    return parser


def _run_editor(arguments: Namespace) -> int:
    if arguments.version:
        from importlib.metadata import version

        print("Ishara", version("ishara"))
        return 0
    from ishara.app.window import run_editor

    return run_editor(arguments.files, arguments.profile, arguments.lang)
