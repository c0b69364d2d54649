"""Measure the correspondence n-gram: stock formulas, held-out letters, and its cost elsewhere.

python tests/benchmarks/correspondence.py en --letters letters/en.txt --general dev.txt

Each line of `formulas/CODE*.txt` is typed into an empty document. With `--letters`, the n-gram is
estimated again from the bundled text and nine tenths of the letters, and the rest are typed.
"""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from ishara.engine import Engine
from ishara.engine.evaluation import measure_keystroke_savings, split_documents
from ishara.engine.models.correspondence import CorrespondenceNgram
from ishara.engine.storage.decoding import read_text
from ishara.engine.text.boundaries import WORD
from ishara.training.pipeline.optional_models import find_correspondence_file

HOLDOUT_INTERVAL = 10  # letters


def join_words(text, engine):
    return " ".join(["", *map(engine.card.language.normalize_word, WORD.findall(text)), ""])


def measure_hit_rates(engine, formulas):
    """Return the percentage of words, after each formula's first, that are in the list of three."""
    normalize_word = engine.card.language.normalize_word

    def is_offered(formula, word, typed_length):
        suggestions = engine.suggest(formula[: word.start() + typed_length])
        first_words = (normalize_word(suggestion.text.split()[0]) for suggestion in suggestions)
        return normalize_word(word[0]) in first_words

    hits = {"next word": [], "by its first letter": [], "last word": []}
    for formula in formulas:
        for word in list(WORD.finditer(formula))[1:]:
            hits["next word"].append(is_hit := is_offered(formula, word, 0))
            hits["by its first letter"].append(is_hit or is_offered(formula, word, 1))
        hits["last word"].append(is_hit)
    return {name: 100 * sum(values) / len(values) for name, values in hits.items()}


def compare_savings(name, engines, documents):
    """Type each document with each engine in turn, so that machine load affects both alike."""
    totals = {label: [0, 0.0, 0] for label in engines}
    for document in documents:
        for label, engine in engines.items():
            start_time = time.process_time()
            savings = measure_keystroke_savings(engine.suggest, [document])
            totals[label][0] += savings.saved_count
            totals[label][1] += time.process_time() - start_time
            totals[label][2] += len(savings.latencies_seconds)
    for label, (saved_count, seconds, key_count) in totals.items():
        percent = 100 * saved_count / sum(map(len, documents))
        print(f"{name}, {label}: {percent:.2f}% saved, {1000 * seconds / key_count:.3f} ms a key")


def create_holdout_engine(code, training_letters):
    from ishara.training.correspondence import estimate_correspondence_model

    engine = Engine(code)
    with TemporaryDirectory() as directory:
        path = Path(directory, "letters.txt")
        path.write_text("\n\n".join(training_letters), encoding="utf-8")
        files = [find_correspondence_file(code), path]
        min_documents = engine.card.training["recipe"]["min_documents"]
        arrays = estimate_correspondence_model(files, engine.scorer.lexicon, min_documents)
    engine.scorer.correspondence = CorrespondenceNgram(arrays, engine.scorer.ngram)
    return engine


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=["ar", "bn", "en"])
    parser.add_argument("--letters", type=read_text, help="letters, separated by empty lines")
    parser.add_argument("--general", type=read_text, help="text that is not correspondence")
    arguments = parser.parse_args()
    code = arguments.language
    engines = {"without": Engine(code), "with": Engine(code)}
    engines["without"].scorer.correspondence = None

    training_text = read_text(find_correspondence_file(code)) + (arguments.letters or "")
    training_words = join_words(training_text, engines["with"])
    for path in sorted(Path(__file__).with_name("formulas").glob(f"{code}*.txt")):
        formulas = read_text(path).splitlines()
        seen_count = sum(join_words(line, engines["with"]) in training_words for line in formulas)
        print(f"{path.name}: {seen_count} of {len(formulas)} formulas are in the training text")
        for label, engine in engines.items():
            rates = measure_hit_rates(engine, formulas).items()
            print(f"{label}:", ", ".join(f"{name} {rate:.1f}%" for name, rate in rates))
    if arguments.general:
        compare_savings("general text", engines, split_documents(arguments.general))
    if arguments.letters:
        letters = split_documents(arguments.letters)
        held_out_letters = letters[::HOLDOUT_INTERVAL]
        del letters[::HOLDOUT_INTERVAL]
        engines["with"] = create_holdout_engine(code, letters)
        compare_savings("held-out letters", engines, held_out_letters)


if __name__ == "__main__":
    main()
