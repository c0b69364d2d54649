"""Ablate each component of completion, and measure the keystroke savings without it.

python tests/benchmarks/parts.py ar dev.txt
"""

import argparse
from contextlib import nullcontext
from unittest.mock import patch

from ishara.engine import Engine
from ishara.engine.completion.capitalization import CapitalizationModel
from ishara.engine.completion.completer import Completer
from ishara.engine.evaluation import measure_keystroke_savings, split_documents
from ishara.engine.models.scorer import Scorer
from ishara.engine.storage.decoding import read_text

ABLATIONS = {  # (keyword arguments for `Completer`, a patch)
    "nothing": ({}, nullcontext()),
    "network": ({"use_network": False}, nullcontext()),
    "mixture": ({}, patch.object(Scorer, "create_reranker", lambda self, mixture: self.network)),
    "ranker": ({}, patch.object(Scorer, "create_reranker", lambda self, mixture: mixture)),
    "unseen": ({"use_morph_model": False}, nullcontext()),
    "phrases": ({}, patch.object(Completer, "_add_phrase", lambda *_: None)),
    "capitals": (
        {},
        patch.object(
            CapitalizationModel, "condition_on_case", lambda self, typed, distribution: distribution
        ),
    ),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language")
    parser.add_argument("text", type=read_text)
    parser.add_argument("--without", nargs="+", choices=ABLATIONS, default=ABLATIONS)
    arguments = parser.parse_args()
    engine, documents = Engine(arguments.language), split_documents(arguments.text)
    for component in arguments.without:
        options, patcher = ABLATIONS[component]
        with patcher:
            completer = Completer(engine.scorer, engine.spell_checker, engine.user_model, **options)
            percent = measure_keystroke_savings(completer.get_suggestions, documents).percent
        print(f"without {component:10}{percent:7.2f}%", flush=True)


if __name__ == "__main__":
    main()
