"""`ishara transliterate`: Bengali in Latin letters, in its own script on standard output."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import closing
from functools import partial

from ishara.app.cli.console import (
    STANDARD_INPUT,
    get_input_name,
    read_input,
    write_user_text,
)
from ishara.app.cli.options import (
    add_profile_option,
    create_assistant,
)
from ishara.app.cli.worker_pool import map_in_workers
from ishara.engine import IsharaError
from ishara.engine.packs.catalog import find_pack
from ishara.engine.session.transliteration_state import TransliterationState, split_text
from ishara.engine.transliteration.registry import TRANSLITERATED_LANGUAGES

_MIN_WORKER_LENGTH = 10_000  # code points per worker; fewer do not repay starting it


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help=f"or {STANDARD_INPUT}")
    parser.add_argument("--lang", default="bn", help="a pack directory (default: the Bengali pack)")
    add_profile_option(parser)


def run_command(arguments: Namespace) -> int:
    texts = {name: read_input(name) for name in arguments.files}
    for name, text in texts.items():
        if not text:
            raise IsharaError("{file} is empty.", file=get_input_name(name))
    if (card := find_pack(arguments.lang).card).code not in TRANSLITERATED_LANGUAGES:
        raise IsharaError("Phonetic typing is for Bengali, not {language}.", language=card.name)
    parts = [
        part
        for name in arguments.files
        for part in split_text(texts[name].removesuffix("\n") + "\n")
    ]
    create_converter = partial(_create_converter, arguments, card.code)
    max_worker_count = sum(map(len, parts)) // _MIN_WORKER_LENGTH
    with closing(map_in_workers(create_converter, parts, max_worker_count)) as converted_parts:
        for converted_part in converted_parts:
            write_user_text(converted_part)
    return 0


def _create_converter(arguments: Namespace, language_code: str) -> Callable[[str], str]:
    """Each part has its own state, so that the output is the same for any number of workers."""
    assistant = create_assistant(arguments)

    def convert_part(text: str) -> str:
        state = TransliterationState.from_language_code(assistant, language_code)
        return "".join(state.transliterate_text(text))

    return convert_part
