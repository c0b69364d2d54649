"""`ishara ibus`: the input method for Linux, and its installation for this user."""

import asyncio
import os
import sys
from argparse import ArgumentParser, Namespace

from ishara.app.cli.console import (
    print_error,
    print_line,
)
from ishara.app.cli.options import (
    add_language_option,
    add_profile_option,
    create_assistant,
)
from ishara.app.i18n import LANGUAGES, set_language
from ishara.engine import IsharaError
from ishara.engine.packs.catalog import find_pack


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "action",
        nargs="?",
        choices=["install", "remove"],
        help="for this user (default: run the input method, as IBus does by itself)",
    )
    add_language_option(parser)
    add_profile_option(parser)


def run_command(arguments: Namespace) -> int:
    if not sys.platform.startswith("linux"):
        raise IsharaError("The input method is for Linux. Windows and macOS have the editor only.")
    from ishara.app.ibus import component, service

    if arguments.action == "remove":
        print(
            "Removed. Run “ibus restart”."
            if component.remove_component()
            else "It was not installed."
        )
    elif arguments.action == "install":
        print_line("Installed", component.install_component(_get_service_options(arguments)))
        print("Run “ibus restart” or log in again, then add Ishara to your input sources.")
        if framework := component.find_other_framework():
            print_error(
                f"Warning: this session uses {framework}, so its programs do not use IBus.",
                "Make IBus the input method framework, and log in again.",
            )
    else:
        if (language := os.environ.get("LANG", "")[:2]) in LANGUAGES:
            set_language(language)
        asyncio.run(service.run_service(create_assistant(arguments), arguments.profile))
    return 0


def _get_service_options(arguments: Namespace) -> list[str]:
    """Return options with absolute paths, because IBus uses another working directory."""
    options = ["--profile", str(arguments.profile.absolute())] if arguments.profile else []
    if arguments.lang:
        options += ["--lang", str(find_pack(arguments.lang).directory.absolute())]
    return options
