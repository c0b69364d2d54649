"""Measure the diacritizer's error rate on vocalized text, and its throughput.

    python tests/benchmarks/diacritics.py classical-test.txt.xz modern-test.txt.xz

The diacritics are removed, restored, and compared letter by letter. The first rate is over the
letters that have a diacritic in the reference, including case endings.
"""

import argparse
import statistics
import time
from pathlib import Path

import regex

from ishara.engine.morphology import Morphology, remove_diacritics
from ishara.training.data.text_files import read_lines

# The groups are a letter, its diacritics and the next letter of the word.
LETTER_PATTERN = regex.compile(r"([ء-غف-ي])([\u064b-\u0652]*)(?=([ء-غف-ي]?))")


def format_error_rates(reference, restored):
    errors = {"diacritized letters": [], "word-internal": [], "word-final": [], "all letters": []}
    pairs = zip(LETTER_PATTERN.findall(reference), LETTER_PATTERN.findall(restored), strict=True)
    for (_, expected, next_letter), (_, actual, _) in pairs:
        is_error = set(expected) != set(actual)
        errors["all letters"].append(is_error)
        if expected:
            errors["diacritized letters"].append(is_error)
            errors["word-internal" if next_letter else "word-final"].append(is_error)
    return ", ".join(f"{label} {statistics.fmean(flags):.2%}" for label, flags in errors.items())


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--pack", default="ar")
    arguments = parser.parse_args()
    start_time = time.process_time()
    morphology = Morphology(arguments.pack)
    morphology.diacritize("كتب")
    print(f"Time to first word: {time.process_time() - start_time:.2f} s")
    for path in arguments.files:
        reference = "".join(line for line, _ in read_lines(path))
        start_time = time.process_time()
        restored = morphology.diacritize(remove_diacritics(reference))
        throughput = len(reference.split()) / (time.process_time() - start_time)
        print(f"{path.name}: {format_error_rates(reference, restored)}; {throughput:,.0f} words/s")


if __name__ == "__main__":
    main()
