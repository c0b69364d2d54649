"""`ishara profile`: list, edit, export, import and erase profiles."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ishara.app.cli.console import print_line
from ishara.app.cli.options import (
    add_profile_option,
    resolve_profile_directory,
)
from ishara.engine import IsharaError
from ishara.engine.profile.directories import (
    get_current_profile_name,
    get_profile_directory,
    list_profile_names,
    set_current_profile_name,
)
from ishara.engine.profile.import_export import erase_profile, export_profile, import_profile
from ishara.engine.profile.profile import Profile


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION")

    def add_action(name: str, summary: str, *, has_profile_option: bool = True) -> ArgumentParser:
        action_parser = actions.add_parser(name, help=summary, description=summary)
        if has_profile_option:
            add_profile_option(action_parser)
        return action_parser

    add_action(
        "list",
        "name the profiles, with a * at the one in use (the default)",
        has_profile_option=False,
    )
    add_action(
        "use", "use this profile from now on, a new one too", has_profile_option=False
    ).add_argument("name")
    add_action("words", "list the words and phrases that have been learned")
    add_action("add", "add words, even forgotten ones").add_argument(
        "words", nargs="+", metavar="WORD"
    )
    abbreviate_parser = add_action(
        "abbreviate", "suggest TEXT when SHORT is typed; with no TEXT, stop"
    )
    abbreviate_parser.add_argument("short", metavar="SHORT")
    abbreviate_parser.add_argument("text", nargs="?", metavar="TEXT")
    add_action("restore", "bring back the model from before the last training")
    add_action("export", "copy the profile to a new file, or over an earlier export").add_argument(
        "file", type=Path
    )
    import_parser = add_action("import", "make a profile from an exported file")
    import_parser.add_argument("file", type=Path)
    import_parser.add_argument("--name", help="default: the file's")
    erase_parser = add_action("erase", "erase all that a profile has learned")
    erase_parser.add_argument("name", nargs="?", help="needed unless --profile is given")


def run_command(arguments: Namespace) -> int:
    match arguments.action:
        case "list" | None:
            for name in list_profile_names():
                print_line("*" if name == get_current_profile_name() else " ", name)
        case "use":
            set_current_profile_name(arguments.name)
        case "import":
            directory = arguments.profile or get_profile_directory(
                arguments.name or arguments.file.stem
            )
            import_profile(arguments.file, directory)
        case "erase":
            erase_profile(_get_named_directory(arguments))
        case _:
            _run_profile_action(Profile(resolve_profile_directory(arguments)), arguments)
    return 0


def _run_profile_action(profile: Profile, arguments: Namespace) -> None:
    match arguments.action:
        case "words":
            words, phrases = profile.list_words_and_phrases()
            for text in (*words, *phrases):
                print_line(text)
        case "add":
            for word in arguments.words:
                profile.add_word(word)
        case "abbreviate":
            profile.set_abbreviation(arguments.short, arguments.text)
        case "restore":
            print_line(
                "The previous model is in use again:",
                ", ".join(profile.restore_previous_training()),
            )
        case "export":
            export_profile(profile, arguments.file)


def _get_named_directory(arguments: Namespace) -> Path:
    """Return the profile to erase. It must be named, so that none is erased by default."""
    if not (arguments.profile or arguments.name):
        raise IsharaError("Name the profile to erase.")
    directory: Path = arguments.profile or get_profile_directory(arguments.name)
    if not directory.is_dir():
        raise IsharaError("There is no profile named {name}.", name=arguments.name or directory)
    return directory
