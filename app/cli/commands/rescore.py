"""`ishara rescore`: rerank N-best lists with the language model."""

import math
from argparse import ArgumentParser, Namespace

from ishara.app.cli.console import (
    get_input_name,
    read_input,
    write_user_text,
)
from ishara.app.cli.options import (
    add_language_option,
    add_profile_option,
    create_engine,
)
from ishara.engine import IsharaError
from ishara.engine.models.rescoring import parse_hypotheses, rescore_hypotheses


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", help="lines of id, score and text, separated by tabs, or -")
    parser.add_argument("--weight", type=float, default=1.0, help="of the language model (1)")
    parser.add_argument("--word-bonus", type=float, default=0.0, help="added for each word (0)")
    parser.add_argument("--best", action="store_true", help="print only the best of each list")
    add_language_option(parser)
    add_profile_option(parser)


def run_command(arguments: Namespace) -> int:
    if not math.isfinite(arguments.weight + arguments.word_bonus):
        raise IsharaError("--weight and --word-bonus must be finite numbers.")
    hypotheses = parse_hypotheses(read_input(arguments.file), get_input_name(arguments.file))
    engine = create_engine(arguments, " ".join(hypothesis.text for hypothesis in hypotheses))
    model = engine.user_model.interpolate_model(engine.scorer.create_mixture())
    lexicon = engine.scorer.lexicon
    for ranked in rescore_hypotheses(
        hypotheses, model, lexicon, arguments.weight, arguments.word_bonus
    ):
        for hypothesis in ranked[:1] if arguments.best else ranked:
            write_user_text(f"{hypothesis.id}\t{hypothesis.score:.3f}\t{hypothesis.text}\n")
    return 0
