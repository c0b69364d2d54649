"""Print a random sample of the suggestions that the simulated typist sees, to be labelled.

python tests/benchmarks/junk.py en dev.txt
"""

import argparse
import random

from ishara.engine import Engine
from ishara.engine.evaluation import measure_keystroke_savings, split_documents
from ishara.engine.storage.decoding import read_text

SAMPLE_SIZE = 600  # suggestions
EXCERPT_LENGTH = 200  # code points, from the start of each document


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language")
    parser.add_argument("text", type=read_text)
    arguments = parser.parse_args()
    engine, texts = Engine(arguments.language), []

    def record_suggestions(text_before, limit):
        suggestions = engine.suggest(text_before, limit)
        texts.extend(suggestion.text for suggestion in suggestions)
        return suggestions

    documents = split_documents(arguments.text)
    excerpts = [document[:EXCERPT_LENGTH].rpartition(" ")[0] for document in documents]
    measure_keystroke_savings(record_suggestions, excerpts)
    print(*sorted(random.Random(0).sample(texts, min(SAMPLE_SIZE, len(texts)))), sep="\n")


if __name__ == "__main__":
    main()
