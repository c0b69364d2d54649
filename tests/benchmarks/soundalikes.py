"""Measure how often completion offers the intended word to a typist who misspells it.

    python tests/benchmarks/soundalikes.py en en-dev.jsonl [--learn]

Each line of the file is `{"text": ..., "errors": [{"start", "end", "fix", "kind"}]}`. The typist
enters each misspelled word after the text that preceded it. The error is recovered if its fix is
among three suggestions at the first wrong letter or later. With `--learn`, the typist accepts every
fix, from the list or from the spelling menu, and the profile learns from it.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from rapidfuzz.distance import Prefix

from ishara.engine import Assistant
from ishara.engine.text.boundaries import WORD


def read_errors(line: dict) -> Iterator[tuple[str, str, str]]:
    """Yield the preceding text, the misspelling and the fix of each single-word error."""
    text = line["text"]
    for error in line["errors"]:
        typed, fix = text[error["start"] : error["end"]], error["fix"]
        if error["kind"] != "other" and WORD.fullmatch(typed) and WORD.fullmatch(fix):
            yield text[: error["start"]], typed, fix


def count_recoveries(code: str, lines: list[dict], should_learn: bool) -> Counter[tuple[str, str]]:
    assistant = Assistant(code)
    engine, learner = assistant.get_engine(code), assistant.create_learner()
    normalize_word = engine.scorer.language.normalize_word
    counts: Counter[tuple[str, str]] = Counter()
    seen_pairs = set()
    for index, line in enumerate(lines):
        for text_before, typed, fix in read_errors(line):
            typed_key, key = pair = normalize_word(typed), normalize_word(fix)
            if typed_key == key:
                continue
            first_length = min(Prefix.similarity(typed_key, key) + 1, len(typed))
            is_recovered = any(
                key == normalize_word(suggestion.text)
                for length in range(first_length, len(typed) + 1)
                for suggestion in engine.suggest(text_before + typed[:length])
            )
            groups = ["all", "odd lines" if index % 2 else "even lines"]
            for group in groups + ["first occurrences"] * (pair not in seen_pairs):
                counts[group, "errors"] += 1
                counts[group, "recovered"] += is_recovered
            seen_pairs.add(pair)
            if should_learn:
                assistant.learn_correction(learner, text_before, typed, fix, len(text_before))
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language")
    parser.add_argument("mistakes", type=Path)
    parser.add_argument("--learn", action="store_true", help="learn from the accepted fixes")
    args = parser.parse_args()
    lines = list(map(json.loads, args.mistakes.read_text("utf-8").splitlines()))
    counts = count_recoveries(args.language, lines, args.learn)
    for group in ("all", "even lines", "odd lines", "first occurrences"):
        error_count = counts[group, "errors"]
        print(f"{group}: {counts[group, 'recovered'] / max(error_count, 1):.1%} of {error_count}")


if __name__ == "__main__":
    main()
