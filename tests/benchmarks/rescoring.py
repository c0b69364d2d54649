"""Measure the word error rate of synthetic N-best lists before and after rescoring, and the speed.

    python tests/benchmarks/rescoring.py ar dev.txt

Each word of a sentence has up to three competitors: frequent words at edit distance 1. A simulated
recognizer gives them all noisy scores, with a higher mean for the reference word, and outputs the
ten best hypotheses.
"""

import argparse
import heapq
import random
import time
from pathlib import Path

import regex
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from ishara.engine import Engine
from ishara.engine.models.rescoring import Hypothesis, rescore_hypotheses
from ishara.engine.storage.decoding import read_text

SENTENCE_COUNT = 150
BEAM_WIDTH = 10
MAX_COMPETITOR_COUNT = 3
REFERENCE_MARGIN_NATS = 6.0
NOISE_DEVIATION_NATS = 2.5


def simulate_recognizer(reference_words, frequent_words, rng):
    """Return the best (score, words) hypotheses, in descending order."""
    beam = [(0.0, ())]
    for reference in reference_words:
        neighbors = process.extract(
            reference, frequent_words, scorer=Levenshtein.distance, score_cutoff=1
        )
        competitors = [word for word, distance, _ in neighbors if distance][:MAX_COMPETITOR_COUNT]
        candidates = [
            (rng.gauss(REFERENCE_MARGIN_NATS * (word == reference), NOISE_DEVIATION_NATS), word)
            for word in (reference, *competitors)
        ]
        extensions = (
            (prefix_score + word_score, (*prefix, word))
            for prefix_score, prefix in beam
            for word_score, word in candidates
        )
        beam = heapq.nlargest(BEAM_WIDTH, extensions)
    return beam


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("language")
    parser.add_argument("text", type=Path)
    arguments = parser.parse_args()
    scorer, rng = Engine(arguments.language).scorer, random.Random(0)
    frequent_words = scorer.vocabulary.words[scorer.vocabulary.tiers[0][0] : 12_000]
    sentences = [
        [token.key for token in scorer.lexicon.tokenize_text(sentence) if token.is_word]
        for sentence in regex.split(r"[\n.!?؟।]", read_text(arguments.text))
    ]
    references = rng.sample([words for words in sentences if 5 <= len(words) <= 20], SENTENCE_COUNT)
    hypotheses = [
        Hypothesis(str(index), score, " ".join(words))
        for index, reference in enumerate(references)
        for score, words in simulate_recognizer(reference, frequent_words, rng)
    ]
    model = scorer.create_mixture()
    start_time = time.process_time()
    rescored_lists = list(rescore_hypotheses(hypotheses, model, scorer.lexicon))
    throughput = len(hypotheses) / (time.process_time() - start_time)

    def count_errors(hypothesis):
        return Levenshtein.distance(hypothesis.text.split(), references[int(hypothesis.id)])

    first_pass_best = {hypothesis.id: hypothesis for hypothesis in reversed(hypotheses)}
    for label, selections in {
        "first pass": first_pass_best.values(),
        "rescored": [ranked[0] for ranked in rescored_lists],
        "oracle": [min(ranked, key=count_errors) for ranked in rescored_lists],
    }.items():
        error_rate = sum(map(count_errors, selections)) / sum(map(len, references))
        print(f"Word error rate, {label}: {error_rate:.1%}")
    print(f"{throughput:,.0f} hypotheses/s")


if __name__ == "__main__":
    main()
