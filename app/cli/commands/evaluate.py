"""`ishara eval`: keystroke savings and perplexity on a text, with an ablation of each model."""

import json
from argparse import ArgumentParser, Namespace

import numpy as np

from ishara.app.cli.console import (
    get_input_name,
    read_input,
)
from ishara.app.cli.options import (
    add_language_option,
    add_profile_option,
    create_engine,
    validate_limit,
)
from ishara.engine import Engine, IsharaError
from ishara.engine.completion.completer import Completer
from ishara.engine.evaluation import (
    KeystrokeSavings,
    measure_keystroke_savings,
    measure_perplexity,
    split_documents,
)
from ishara.engine.text.boundaries import WORD


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", help="text with an empty line between documents, or -")
    parser.add_argument("--limit", type=int, default=3, help="suggestions shown (default: 3)")
    parser.add_argument("--json", action="store_true", help="print the metrics as one object")
    add_language_option(parser)
    add_profile_option(parser)


def run_command(arguments: Namespace) -> int:
    text, name = read_input(arguments.file), get_input_name(arguments.file)
    if not WORD.search(text):
        raise IsharaError("{file} has no words.", file=name)
    validate_limit(arguments.limit)
    engine = create_engine(arguments, text)
    if not any(token.is_word for token in engine.scorer.lexicon.tokenize_text(text)):
        raise IsharaError(
            "{file} has no words in {language}.", file=name, language=engine.card.name
        )

    metrics = _compute_metrics(engine, split_documents(text), arguments.limit)
    if arguments.json:
        rounded = {
            key: None if np.isnan(value) else round(value, 3) for key, value in metrics.items()
        }
        print(json.dumps(rounded))
    else:
        for key, value in metrics.items():
            print(f"{key.replace('_', ' '):46}{value:9.2f}")
    return 0


def _compute_metrics(engine: Engine, documents: list[str], limit: int) -> dict[str, float]:
    scorer = engine.scorer

    def measure_savings(use_network: bool = True, use_morph_model: bool = True) -> KeystrokeSavings:
        completer = Completer(
            scorer,
            engine.spell_checker,
            engine.user_model,
            use_network=use_network,
            use_morph_model=use_morph_model,
        )
        return measure_keystroke_savings(completer.get_suggestions, documents, limit)

    def is_known(word: str) -> bool:
        return scorer.language.normalize_word(word) in scorer.vocabulary.ids

    def is_unseen(word: str) -> bool:
        return scorer.language.matches_script(word) and not is_known(word)

    savings, savings_no_morphs = measure_savings(), measure_savings(use_morph_model=False)
    perplexity = measure_perplexity(
        engine.user_model.interpolate_model(scorer.create_mixture()), scorer.lexicon, documents
    )
    return {
        "keys_saved_percent": savings.percent,
        "keys_saved_without_lstm": measure_savings(use_network=False).percent,
        "keys_saved_without_morphs": savings_no_morphs.percent,
        "keys_saved_on_known_words": savings.get_percent_for_words(is_known),
        "keys_saved_on_known_words_without_morphs": savings_no_morphs.get_percent_for_words(
            is_known
        ),
        "keys_saved_on_unseen_words": savings.get_percent_for_words(is_unseen),
        "keys_saved_on_unseen_words_without_morphs": savings_no_morphs.get_percent_for_words(
            is_unseen
        ),
        "withdrawn_percent": 100 * savings.withdrawn_count / max(savings.consistent_count, 1),
        "perplexity_of_known_words": perplexity.in_vocabulary,
        "unknown_words_percent": perplexity.oov_percent,
        "milliseconds_a_key": 1000 * float(np.mean(savings.latencies_seconds)),
        "milliseconds_at_99th_percentile": 1000
        * float(np.percentile(savings.latencies_seconds, 99)),
    }
