"""Compare feed-forward networks whose inputs are Arabic words, segments, tags and diacritics.

python tests/benchmarks/study_rich_morphology.py ar/train/news.txt.xz
"""

from functools import partial
from pathlib import Path

from experiment import PerplexityTable, create_parser, plot_relative_perplexities

from ishara.engine.languages.registry import get_language
from ishara.engine.morphology import Morphology
from ishara.training.config.recipe import Recipe
from studies.factors import (
    DIACRITIC_COLUMNS,
    SEGMENT_COLUMNS,
    TAG_COLUMNS,
    WORD_COLUMNS,
    MorphologicalFactors,
)
from studies.networks import FeedForwardNetwork
from studies.neural import Shortlist, ShortlistModel, train_predictor
from studies.ngrams import train_word_ngram
from studies.study import Study, partition_documents, read_documents

NGRAM = "Kneser-Ney 4-gram"
NETWORK_MIXTURE = "The five networks"
FULL_MIXTURE = "The five + Kneser-Ney 4-gram"
NETWORK_VARIANTS = {  # (factor columns, published perplexity)
    "Words": (WORD_COLUMNS, 1456),
    "Segments": (SEGMENT_COLUMNS, 1378),
    "Words, segments": (WORD_COLUMNS + SEGMENT_COLUMNS, 1309),
    "Words, segments, tags": (WORD_COLUMNS + SEGMENT_COLUMNS + TAG_COLUMNS, 1189),
    "Words, segments, tags, diacritics": (
        WORD_COLUMNS + SEGMENT_COLUMNS + TAG_COLUMNS + DIACRITIC_COLUMNS,
        1165,
    ),
}
PUBLISHED_PERPLEXITIES = {NGRAM: 1563, NETWORK_MIXTURE: 1062, FULL_MIXTURE: 1011} | {
    name: perplexity for name, (_, perplexity) in NETWORK_VARIANTS.items()
}


def main():
    parser = create_parser(__doc__, word_count=200_000, epoch_count=2)
    parser.add_argument("text", type=Path, nargs="+")
    parser.add_argument("--shortlist", type=int, default=5000, help="output layer size")
    arguments = parser.parse_args()
    test, validation, training = partition_documents(
        read_documents(arguments.text), 20_000, 5_000, arguments.words
    )
    recipe = Recipe(min_documents=2, common_words=arguments.shortlist)
    study = Study.from_splits(get_language("ar"), [training, validation, test], recipe)
    factors = MorphologicalFactors(study, Morphology())
    table = PerplexityTable(study)
    table.add_model(NGRAM, lambda: train_word_ngram(study, 4))
    shortlist = Shortlist(table.models[NGRAM], study.vocabulary.common_word_count)

    def train_variant(columns):
        word_counts = study.vocabulary_counts[: shortlist.size]
        network = FeedForwardNetwork(factors.row_count, word_counts, len(columns))
        model = train_predictor(study, factors.create_encoder(columns), network, arguments.passes)
        return ShortlistModel(model, shortlist)

    for name, (columns, _) in NETWORK_VARIANTS.items():
        table.add_model(name, partial(train_variant, columns))
    table.add_mixture(*NETWORK_VARIANTS, name=NETWORK_MIXTURE)
    table.add_mixture(*NETWORK_VARIANTS, NGRAM, name=FULL_MIXTURE)
    perplexities = table.get_test_perplexities()
    plot_relative_perplexities(arguments.plot, NGRAM, perplexities, PUBLISHED_PERPLEXITIES)


if __name__ == "__main__":
    main()
