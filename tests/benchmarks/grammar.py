"""Measure the grammar checker's alarms on correct text, its recall, and its share of the time.

    python tests/benchmarks/grammar.py en TEXT.txt --documents 0:14 --list
    python tests/benchmarks/grammar.py en MISTAKES.jsonl

A text has an empty line between documents, and every grammar mistake in it counts as an alarm. A
`.jsonl` file has the format of `spelling.py`. Each paragraph is checked alone, as in the editor.
All times are CPU time.
"""

import argparse
import json
import time
from collections import Counter
from pathlib import Path

import numpy as np
from spelling import apply_fix, find_overlapping

from ishara.engine import Engine
from ishara.engine.storage.decoding import read_text
from ishara.engine.text.boundaries import WORD

CONTEXT_LENGTH = 40  # code points on either side of a listed mistake


def read_cases(path, document_slice):
    if path.suffix == ".jsonl":
        return [json.loads(line) for line in read_text(path).split("\n") if line.strip()]
    documents = read_text(path).split("\n\n")[document_slice]
    return [{"text": line, "errors": []} for text in documents for line in text.split("\n")]


def classify_mistake(case, mistake):
    """Return "fixed" or "flagged" if `mistake` is at a marked error, and otherwise "unmarked"."""
    text = case["text"]
    errors = [
        error
        for error in case["errors"]
        if find_overlapping([mistake], error["start"], error["end"])
    ]
    fixed_text = apply_fix(text, mistake.start, mistake.end, mistake.fixes[0])
    if any(
        apply_fix(text, error["start"], error["end"], error["fix"]) == fixed_text
        for error in errors
    ):
        return "fixed"
    return "flagged" if errors else "unmarked"


def print_mistake(text, mistake, outcome):
    before = text[max(mistake.start - CONTEXT_LENGTH, 0) : mistake.start]
    typed, after = text[mistake.start : mistake.end], text[mistake.end :][:CONTEXT_LENGTH]
    print(
        f"{outcome}{', certain' * mistake.is_certain}: {before}[{typed}→{mistake.fixes[0]}]{after}"
    )


def print_timings(language, texts):
    """Use a new engine, whose caches are empty, and alternate between the two checkers."""
    engine = Engine(language)
    engine.check(texts[0])
    spelling_seconds, step_seconds = 0.0, []
    for text in texts[1:]:
        start_time = time.process_time()
        list(engine.spell_checker.find_mistakes(text))
        spelling_seconds += time.process_time() - start_time
        start_time = time.process_time()
        for _ in engine.checker.find_grammar_mistakes(text):
            step_seconds.append(time.process_time() - start_time)
            start_time = time.process_time()
    p99_ms, max_ms = 1000 * np.percentile(step_seconds, [99, 100])
    print(
        f"grammar adds {sum(step_seconds) / spelling_seconds:.1%} to the time of spelling; "
        f"steps: p99 {p99_ms:.1f} ms, maximum {max_ms:.1f} ms"
    )


def parse_slice(text):
    return slice(*(int(bound) if bound else None for bound in text.split(":")))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("language", help="a language code or a pack directory")
    parser.add_argument("file", type=Path)
    parser.add_argument("--documents", type=parse_slice, default=slice(None), metavar="START:END")
    parser.add_argument("--list", action="store_true", help="print each grammar mistake")
    parser.add_argument("--time", action="store_true", help="also compare the time with spelling")
    arguments = parser.parse_args()
    cases = read_cases(arguments.file, arguments.documents)
    engine = Engine(arguments.language)
    outcome_counts, reason_counts = Counter(), Counter()
    for case in cases:
        for mistake in engine.check(case["text"]):
            if mistake.kind == "grammar":
                outcome = classify_mistake(case, mistake)
                outcome_counts[outcome] += 1
                reason_counts[str(mistake.reason)] += 1
                if arguments.list:
                    print_mistake(case["text"], mistake, outcome)
    for reason, count in reason_counts.most_common():
        print(f"{count:5} {reason}")
    word_count = sum(len(WORD.findall(case["text"])) for case in cases)
    unmarked_count = outcome_counts["unmarked"]
    print(
        f"{word_count:,} words: {unmarked_count} alarms at no marked error, "
        f"{2000 * unmarked_count / word_count:.2f} in 2,000 words"
    )
    if error_count := sum(len(case["errors"]) for case in cases):
        print(
            f"{error_count:,} marked errors: {outcome_counts['fixed'] + outcome_counts['flagged']} "
            f"flagged as grammar, {outcome_counts['fixed']} with the right fix first"
        )
    if arguments.time:
        print_timings(arguments.language, [case["text"] for case in cases])


if __name__ == "__main__":
    main()
