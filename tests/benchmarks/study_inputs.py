"""Count the input embeddings needed for Arabic words and for their morphs, by corpus size.

python tests/benchmarks/study_inputs.py ar/train
"""

from pathlib import Path

import numpy as np
from experiment import create_parser, get_sample_sizes, plot_curves, print_header, print_row

from ishara.engine.languages.registry import get_language
from ishara.engine.lexicon.tokenizer import SPECIAL_TOKENS
from ishara.training.lexicon.segmentation import select_segmentations
from studies.study import build_corpus, partition_documents, read_documents

PUBLISHED_POINTS = {"The paper's words": [(9.6e6, 360)], "The paper's morphs": [(9.6e6, 98)]}


def main():
    parser = create_parser(__doc__, word_count=9_600_000)
    parser.add_argument("text", type=Path, nargs="+")
    arguments = parser.parse_args()
    language = get_language("ar")
    [documents] = partition_documents(read_documents(arguments.text), arguments.words)
    corpus = build_corpus(documents, language)
    word_types = corpus.types[len(SPECIAL_TOKENS) :]
    segmentations = select_segmentations(word_types, language.generate_segmentations)
    word_ids = corpus.token_ids[corpus.token_ids >= len(SPECIAL_TOKENS)] - len(SPECIAL_TOKENS)

    print_header("Word tokens", "Word types", "Prefixes", "Stems", "Suffixes", "Morphs")
    curves = {"Words": [], "Morphs": []}
    for token_count in get_sample_sizes(len(word_ids)):
        type_ids = np.flatnonzero(np.bincount(word_ids[:token_count]))
        slots = zip(*(segmentations[type_id] for type_id in type_ids), strict=True)
        morph_counts = [len(set(morphs)) for morphs in slots]
        counts = token_count, len(type_ids), *morph_counts, sum(morph_counts)
        print_row(*(f"{count:,}" for count in counts))
        curves["Words"].append((token_count, len(type_ids) / 1000))
        curves["Morphs"].append((token_count, sum(morph_counts) / 1000))
    plot_curves(arguments.plot, {"Thousands of inputs": curves | PUBLISHED_POINTS})


if __name__ == "__main__":
    main()
