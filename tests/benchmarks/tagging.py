"""Measure clitic segmentation and tagging accuracy on the held-out tenth of a treebank.

python tests/benchmarks/tagging.py pud.conllu.xz
"""

import argparse
import statistics
import time
from pathlib import Path

from ishara.engine.lexicon.tokenizer import is_word
from ishara.engine.morphology import Morphology
from ishara.engine.morphology.segmenter import CLITIC_MARKER
from ishara.training.morphology.readers import read_treebank


def join_morphs(morphs):
    return "".join(morph.strip(CLITIC_MARKER) for morph in morphs)


def measure_accuracy(morphology, sentences, *, look_ahead):
    """Return the formatted accuracies of segmentation, of tagging, and of both in sequence."""
    segmentation_hits, tagging_hits, pipeline_hits = [], [], []
    for gold_words, gold_tags in sentences:
        keys = [join_morphs(morphs) for morphs in gold_words]
        predicted_words = morphology.segmenter.segment_words(keys, look_ahead)
        pipeline_tags = morphology.tagger.tag_words(predicted_words, look_ahead)
        predicted_tags = morphology.tagger.tag_words(gold_words, look_ahead)
        for index, key in enumerate(keys):
            is_segmentation_correct = predicted_words[index] == gold_words[index]
            if is_word(key):
                segmentation_hits.append(is_segmentation_correct)
            for morph_index, gold_tag in enumerate(gold_tags[index]):
                tagging_hits.append(predicted_tags[index][morph_index] == gold_tag)
                pipeline_hits.append(
                    is_segmentation_correct and pipeline_tags[index][morph_index] == gold_tag
                )
    hits_by_label = {
        "segmentation of Arabic words": segmentation_hits,
        "tagging of gold segments": tagging_hits,
        "tagging of predicted segments": pipeline_hits,
    }
    return "; ".join(
        f"{label} {statistics.fmean(hits):.1%} of {len(hits):,}"
        for label, hits in hits_by_label.items()
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("treebank", type=Path)
    parser.add_argument("--pack", default="ar")
    arguments = parser.parse_args()
    morphology = Morphology(arguments.pack)
    treebank = read_treebank(arguments.treebank)
    print("Full context:", measure_accuracy(morphology, treebank.holdout, look_ahead=True))
    print("Left context:", measure_accuracy(morphology, treebank.holdout, look_ahead=False))
    keys = [join_morphs(morphs) for sentence in treebank.training for morphs in sentence.words]
    text = " ".join(filter(is_word, keys))
    start_time = time.process_time()
    word_count = len(morphology.analyse(text))
    print(f"{word_count / (time.process_time() - start_time):,.0f} words/s")


if __name__ == "__main__":
    main()
