"""Measure the spell checker's correction accuracy, false positive rate and throughput.

    python tests/benchmarks/spelling.py ar MISTAKES.jsonl --hunspell /usr/share/hunspell/ar
    python tests/benchmarks/spelling.py PACK TEXT.txt

Each line of a `.jsonl` file is {"text": ..., "errors": [{"start", "end", "fix", "kind"}]}. Errors
of kind "other" are not scored. Any other file is treated as correct text, and seeded typos are
injected at `TYPO_RATE`. Diacritics and apostrophe style are ignored, and a grammar flag is never a
false positive. All times are CPU time.
"""

import argparse
import ctypes
import ctypes.util
import json
import random
import time
import unicodedata
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ishara.engine import Engine
from ishara.engine.languages.arabic.letters import araby
from ishara.engine.storage.decoding import read_text
from ishara.engine.text.boundaries import WORD

TYPO_RATE = 1 / 50  # among words of more than three letters


class Detection(NamedTuple):
    start: int
    end: int
    fixes: list[str]
    kind: str = "spelling"
    is_certain: bool = False


def generate_typo(word, paragraph, rng):
    """Apply one random edit inside `word`. An added letter is drawn from `paragraph`."""
    index = rng.randrange(1, len(word) - 1)
    prefix, letter, suffix = word[:index], word[index], word[index + 1 :]
    random_letter = rng.choice(rng.choice(WORD.findall(paragraph))).lower()
    typos = [
        prefix + suffix,  # deletion
        prefix + suffix[0] + letter + suffix[1:],  # transposition
        prefix + random_letter + suffix,  # substitution
        prefix + random_letter + letter + suffix,  # insertion
    ]
    return rng.choice([typo for typo in typos if typo != word])


def inject_typos(paragraph, rng):
    text, errors, offset = "", [], 0
    for match in WORD.finditer(paragraph):
        if len(match[0]) > 3 and rng.random() < TYPO_RATE:
            typo = generate_typo(match[0], paragraph, rng)
            text += paragraph[offset : match.start()] + typo
            span = {"start": len(text) - len(typo), "end": len(text)}
            errors.append({**span, "fix": match[0], "kind": "typo"})
            offset = match.end()
    return {"text": text + paragraph[offset:], "errors": errors}


def read_cases(path):
    lines = filter(str.strip, read_text(path).split("\n"))
    if path.suffix == ".jsonl":
        return [json.loads(line) for line in lines]
    rng = random.Random(0)
    return [inject_typos(line, rng) for line in lines]


def apply_fix(text, start, end, fix):
    """Return the corrected `text`, normalized for comparison."""
    corrected_text = unicodedata.normalize("NFC", text[:start] + fix + text[end:])
    return araby.strip_tatweel(araby.strip_tashkeel(corrected_text)).replace("’", "'")


def find_overlapping(detections, start, end):
    return [
        detection for detection in detections if detection.start < end and start < detection.end
    ]


def is_corrected(text, error, detections, limit):
    """Return whether the expected fix is among the first `limit` of a detection at `error`."""
    expected_text = apply_fix(text, error["start"], error["end"], error["fix"])
    return any(
        apply_fix(text, start, end, fix) == expected_text
        for start, end, fixes, *_ in find_overlapping(detections, error["start"], error["end"])
        for fix in fixes[:limit]
    )


def print_accuracy(cases, detections_by_case):
    error_counts, top_1_counts = Counter(), Counter()  # by kind of error
    top_5_count = correct_word_count = false_positive_count = 0
    for case, detections in zip(cases, detections_by_case, strict=True):
        text, errors = case["text"], case["errors"]
        for start, end in (match.span() for match in WORD.finditer(text)):
            if not any(error["start"] < end and start < error["end"] for error in errors):
                correct_word_count += 1
                kinds = [detection.kind for detection in find_overlapping(detections, start, end)]
                false_positive_count += "spelling" in kinds
        for error in errors:
            if error["kind"] != "other":
                error_counts[error["kind"]] += 1
                top_1_counts[error["kind"]] += is_corrected(text, error, detections, 1)
                top_5_count += is_corrected(text, error, detections, 5)
    denominator = max(error_counts.total(), 1)
    print(
        f"  top-1 accuracy {top_1_counts.total() / denominator:.1%} of {error_counts.total():,}, "
        f"top-5 accuracy {top_5_count / denominator:.1%}, "
        f"false positives {false_positive_count / correct_word_count:.2%}"
    )
    rates = (
        f"{kind} {top_1_counts[kind] / count:.1%}" for kind, count in error_counts.most_common()
    )
    print("  top-1 by kind:", ", ".join(rates))


def print_certainty(cases, detections_by_case):
    """Print the precision and coverage of the certain spelling fixes. A false positive is wrong."""
    certain_count = right_count = error_count = 0
    for case, detections in zip(cases, detections_by_case, strict=True):
        errors = [error for error in case["errors"] if error["kind"] != "other"]
        error_count += len(errors)
        for detection in detections:
            if detection.is_certain and detection.kind == "spelling":
                certain_count += 1
                right_count += any(
                    is_corrected(case["text"], error, [detection], 1) for error in errors
                )
    if certain_count:
        print(
            f"  certain fixes: {right_count / certain_count:.1%} of {certain_count:,} are right, "
            f"and correct {right_count / max(error_count, 1):.1%} of the mistakes"
        )


def create_ishara_checker(language, step_seconds):
    """Return a check function that appends the time of each incremental step to `step_seconds`."""
    engine = Engine(language)
    assert engine.scorer.network  # loaded before timing starts, as in the editor
    engine.check("")

    def check_text(text):
        detections, step_start = [], time.process_time()
        for mistake in engine.checking(text):
            if mistake:
                span, fixes = (mistake.start, mistake.end), list(mistake.fixes)
                detections.append(Detection(*span, fixes, mistake.kind, mistake.is_certain))
            step_end = time.process_time()
            step_seconds.append(step_end - step_start)
            step_start = step_end
        return detections

    return check_text


def create_hunspell_checker(dictionary_path):
    library = ctypes.CDLL(ctypes.util.find_library("hunspell-1.7"))
    library.Hunspell_create.restype = ctypes.c_void_p
    paths = [f"{dictionary_path}.{extension}".encode() for extension in ("aff", "dic")]
    handle = ctypes.c_void_p(library.Hunspell_create(*paths))

    def check_text(text):
        detections, fixes = [], ctypes.POINTER(ctypes.c_char_p)()
        for match in WORD.finditer(text):
            word = match[0].encode()
            if not library.Hunspell_spell(handle, word):
                count = library.Hunspell_suggest(handle, ctypes.byref(fixes), word)
                detections.append(Detection(*match.span(), [fix.decode() for fix in fixes[:count]]))
        return detections

    return check_text


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("language", help="a language code or a pack directory")
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--hunspell", metavar="DICTIONARY", help="also measure Hunspell")
    arguments = parser.parse_args()
    cases = [case for path in arguments.files for case in read_cases(path)]
    word_count = sum(len(WORD.findall(case["text"])) for case in cases)
    step_seconds = []
    checkers = {"Ishara": create_ishara_checker(arguments.language, step_seconds)}
    if arguments.hunspell:
        checkers["Hunspell"] = create_hunspell_checker(arguments.hunspell)
    for name, check_text in checkers.items():
        start_time = time.process_time()
        detections_by_case = [check_text(case["text"]) for case in cases]
        print(f"{name}: {word_count / (time.process_time() - start_time):,.0f} words/s")
        print_accuracy(cases, detections_by_case)
        print_certainty(cases, detections_by_case)
    p99_ms, max_ms = 1000 * np.percentile(step_seconds, [99, 100])
    print(f"Ishara's incremental steps: p99 {p99_ms:.1f} ms, maximum {max_ms:.1f} ms")


if __name__ == "__main__":
    main()
