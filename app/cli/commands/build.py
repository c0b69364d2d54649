"""`ishara build`: a language pack from plain text."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ishara.app.cli.console import print_line
from ishara.app.cli.progress_bar import ProgressBar
from ishara.engine.packs.catalog import find_pack
from ishara.training.config.overrides import RecipeOverrides
from ishara.training.config.recipe import read_overrides
from ishara.training.pipeline.optional_models import OptionalModelInputs, find_correspondence_file


def add_arguments(parser: ArgumentParser) -> None:
    add_option = parser.add_argument
    add_option(
        "paths", nargs="+", type=Path, metavar="PATH", help="plain or xz text, a directory, or -"
    )
    add_option("--out", required=True, type=Path, metavar="DIR", help="the output directory")
    add_option("--lang", help="a code such as fi or sr-Latn (default: the installed one that fits)")
    add_option("--name", help="what the editor calls the language")
    add_option("--from", dest="base", metavar="PACK", help="a base pack: a code or a directory")
    add_option("--recipe", help="a TOML file, or ar, bn or en for a bundled pack's")

    add_option = parser.add_argument_group("training", "These override the recipe.").add_argument
    add_option("--seed", type=int, help="default: 0")
    add_option("--passes", type=float, help="training epochs (default: by corpus size)")
    add_option("--minutes", type=float, help="a time budget for training the network")
    add_option(
        "--vectors",
        choices=["random", "word2vec", "fasttext"],
        help="how to initialize the embeddings",
    )
    add_option(
        "--skip-gram", action="store_const", const=True, help="use skip-gram instead of CBOW"
    )
    add_option("--frozen", action="store_const", const=True, help="do not train the embeddings")
    add_option("--softmax", choices=["sampled", "adaptive"], help="default: sampled")

    add_option = parser.add_argument_group(
        "optional training data", "Each may be repeated."
    ).add_argument
    for option, help_text in (
        ("--misspellings", "lines of a wrong spelling, a tab and the right one"),
        ("--morphology", "for Arabic: lemmas (.tsv), a treebank (.conllu) or vocalised text"),
        ("--phonetic", "for Bengali: lines of a word in Latin letters, a tab and the word"),
    ):
        add_option(option, action="append", default=[], type=Path, metavar="FILE", help=help_text)
    add_option(
        "--correspondence",
        action="append",
        default=[],
        type=find_correspondence_file,
        metavar="FILE",
        help="letters and messages, or ar, bn or en for the bundled ones",
    )


def run_command(arguments: Namespace) -> int:
    overrides = _get_overrides(arguments)
    base_pack = find_pack(arguments.base) if arguments.base else None
    optional_inputs = OptionalModelInputs(
        arguments.misspellings, arguments.morphology, arguments.phonetic, arguments.correspondence
    )

    from ishara.training.build import build
    from ishara.training.network.task import run_worker_rank
    from ishara.training.optimization.distributed import join_process_group

    with join_process_group() as process_group, ProgressBar() as progress_bar:
        if process_group.rank:
            run_worker_rank(process_group)
            return 0
        pack = build(
            arguments.paths,
            arguments.out,
            overrides,
            progress_bar,
            base=base_pack,
            optional_inputs=optional_inputs,
            process_group=process_group,
        )
    print_line(f"Built {pack.card.name} ({pack.card.code}) in {arguments.out}.")
    return 0


def _get_overrides(arguments: Namespace) -> RecipeOverrides:
    recipe = read_overrides(arguments.recipe) if arguments.recipe else {}
    schedule = _drop_unset(
        seed=arguments.seed,
        passes=arguments.passes,
        minutes=arguments.minutes,
        softmax=arguments.softmax,
    )
    vectors = _drop_unset(
        method=arguments.vectors, skip_gram=arguments.skip_gram, frozen=arguments.frozen
    )
    return {
        **recipe,
        **_drop_unset(language=arguments.lang, name=arguments.name),
        "schedule": {**recipe.get("schedule", {}), **schedule},
        "vectors": {**recipe.get("vectors", {}), **vectors},
    }


def _drop_unset(**options: object) -> RecipeOverrides:
    return {name: value for name, value in options.items() if value is not None}
