"""Measure how many recurring misspellings, and how many of a user's words, learning rejects.

    python tests/benchmarks/misspellings.py ar ar-dev.jsonl documents/

Each line of the mistakes file is `{"text": ..., "errors": [{"start", "end", "fix"}]}`. Counts are
of distinct words. Frequent words are excluded, since a profile never exempts them from the check.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ishara.engine import Engine
from ishara.engine.learning.policy import MIN_TYPO_USE_COUNT, is_learnable
from ishara.engine.lexicon.tokenizer import START_TOKEN, is_sentence_start
from ishara.engine.personalization.casing import Casing, get_casing, get_casings


def read_misspellings(engine: Engine, path: Path) -> Iterator[tuple[str, Casing]]:
    for line in map(json.loads, path.read_text("utf-8").splitlines()):
        for error in line["errors"]:
            tokens = list(
                engine.scorer.lexicon.tokenize_text(line["text"][error["start"] : error["end"]])
            )
            expected_key = engine.scorer.language.normalize_word(error["fix"])
            if len(tokens) == 1 and tokens[0].is_word and tokens[0].key != expected_key:
                yield tokens[0].key, get_casing(tokens[0].text)


def read_recurring_words(engine: Engine, directory: Path) -> Iterator[tuple[str, Casing]]:
    word_counts: Counter[tuple[str, str, bool]] = Counter()
    key_counts: Counter[str] = Counter()
    for path in directory.glob("*.txt"):
        previous_key = earlier_key = START_TOKEN
        for token in engine.scorer.lexicon.tokenize_text(path.read_text("utf-8")):
            if token.is_word:
                word_counts[
                    token.key, token.text, is_sentence_start(previous_key, earlier_key)
                ] += 1
                key_counts[token.key] += 1
            previous_key, earlier_key = token.key, previous_key
    for key, casing in get_casings(word_counts).items():
        if key_counts[key] >= MIN_TYPO_USE_COUNT:
            yield key, casing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language")
    parser.add_argument("mistakes", type=Path)
    parser.add_argument("documents", type=Path)
    arguments = parser.parse_args()
    engine = Engine(arguments.language)
    for label, words in [
        ("misspellings", read_misspellings(engine, arguments.mistakes)),
        ("recurring words", read_recurring_words(engine, arguments.documents)),
    ]:
        casings = {key: casing for key, casing in words if not engine.user_model.is_frequent(key)}
        rejected_count = sum(
            not is_learnable(
                key,
                MIN_TYPO_USE_COUNT,
                casing,
                user_model=engine.user_model,
                spell_checker=engine.spell_checker,
            )
            for key, casing in casings.items()
        )
        print(f"{label}: {rejected_count} of {len(casings)} rejected")


if __name__ == "__main__":
    main()
