"""Measure the accuracy and throughput of Arabic root extraction.

    python tests/benchmarks/roots.py word-root-test.tsv.xz

The file is a table with the columns `word` and `root`, or a treebank with `Root=` in ArabTeX, such
as UD Arabic-PADT. Any listed root is correct, hamzas are normalized, and rows with no root are
skipped.
"""

import argparse
import csv
import time
from collections import defaultdict
from pathlib import Path

import regex

from ishara.engine.languages.arabic.orthography import ARABIC
from ishara.engine.morphology import Morphology
from ishara.training.data.text_files import read_lines

HAMZA_TABLE = str.maketrans("أإآؤئ", "ءءءءء")
ARABTEX_CODES = "' b t _t ^g .h _h d _d r z s ^s .s .d .t .z ` .g f q k l m n h w y"
LETTER_BY_CODE = dict(zip(ARABTEX_CODES.split(), "ءبتثجحخدذرزسشصضطظعغفقكلمنهوي", strict=True))


def read_table_roots(path):
    for row in csv.DictReader((line for line, _ in read_lines(path)), delimiter="\t"):
        if roots := regex.findall(r"\w+", row["root"] or ""):
            yield row["word"], {root.translate(HAMZA_TABLE) for root in roots}


def read_treebank_roots(path):
    """Return (word, roots) for each distinct word whose root has three or four radicals."""
    roots_by_word = defaultdict(set)
    for line, _ in read_lines(path):
        if match := regex.match(r"\d+\t(\S+).*Root=([^|\s]+)", line):
            radicals = regex.findall(r"(?:^|_)(_?[^_]+)", match[2])
            if len(radicals) in (3, 4) and all(radical in LETTER_BY_CODE for radical in radicals):
                root = "".join(LETTER_BY_CODE[radical] for radical in radicals)
                roots_by_word[ARABIC.normalize_word(match[1])].add(root)
    return roots_by_word.items()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", type=Path)
    parser.add_argument("--pack", default="ar")
    arguments = parser.parse_args()
    read_roots = read_treebank_roots if ".conllu" in arguments.file.suffixes else read_table_roots
    cases = list(read_roots(arguments.file))
    start_time = time.process_time()
    morphology = Morphology(arguments.pack)
    predictions = [morphology.root(word) for word, _ in cases]
    cpu_seconds = time.process_time() - start_time
    correct_count = sum(
        root in expected_roots for root, (_, expected_roots) in zip(predictions, cases, strict=True)
    )
    print(
        f"Accuracy: {correct_count / len(cases):.1%} of {len(cases):,} words, "
        f"{predictions.count(None)} with no predicted root"
    )
    print(f"{len(cases) / cpu_seconds:,.0f} words/s, including load time")


if __name__ == "__main__":
    main()
