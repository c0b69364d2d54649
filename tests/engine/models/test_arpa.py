import math

import numpy as np
import pytest

from ishara.app.cli import main
from ishara.engine.lexicon.tokenizer import PARAGRAPH_TOKEN, START_TOKEN, UNKNOWN_TOKEN
from ishara.engine.models.arpa import ARPA_TOKENS, generate_arpa_lines
from ishara.engine.models.ngram import KneserNey
from ishara.training.ngram.kneser_ney import estimate_kneser_ney

KEYS = [UNKNOWN_TOKEN, START_TOKEN, PARAGRAPH_TOKEN, *"abcdefg"]


def compute_log10_probability(entries, ngram):
    """Score the last word of `ngram` by the back-off rule of the ARPA format."""
    if ngram in entries:
        return entries[ngram][0]
    _, backoff = entries.get(ngram[:-1], (0, 0))
    return backoff + compute_log10_probability(entries, ngram[1:])


@pytest.mark.parametrize("max_ngram_count", [0, 40, 10_000])
def test_arpa_file_reproduces_the_model_probabilities(max_ngram_count):
    ids = np.random.default_rng(0).zipf(1.5, 2000).astype(np.int32) % len(KEYS)
    arrays = estimate_kneser_ney(
        ids, np.array([0]), len(KEYS), max_ngram_count=max_ngram_count, min_documents=1
    )
    header, *sections, footer = "\n".join(generate_arpa_lines(arrays, KEYS)).split("\n\n")
    rows_by_order = [[line.split("\t") for line in section.split("\n")[1:]] for section in sections]
    counts = [f"ngram {order}={len(rows)}" for order, rows in enumerate(rows_by_order, 1)]
    assert (header.split("\n"), footer) == (["\\data\\", *counts], "\\end\\")

    entries = {
        tuple(ngram.split()): (float(log_probability), float(backoff[0]) if backoff else 0)
        for rows in rows_by_order
        for log_probability, ngram, *backoff in rows
    }
    test_ids = ids[:-300:-1]
    words = tuple(ARPA_TOKENS.get(KEYS[word_id], KEYS[word_id]) for word_id in test_ids)
    for index, expected in enumerate(KneserNey(arrays).score_sequence(test_ids)):
        actual = compute_log10_probability(entries, words[max(index - 3, 0) : index + 1])
        assert actual == pytest.approx(math.log10(expected), abs=1e-5)


def test_arpa_command_exports_a_pack(capsysbinary):
    assert main(["arpa", "--lang", "en"]) == 0
    output = capsysbinary.readouterr().out
    assert output.startswith(b"\\data\\\nngram 1=")
    assert b"\tthe united states" in output
    assert output.endswith(b"\n\\end\\\n")
