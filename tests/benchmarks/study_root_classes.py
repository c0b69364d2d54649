"""Compare an Arabic word trigram model with its mixture with a trigram model over roots.

python tests/benchmarks/study_root_classes.py ar/train/news.txt.xz
"""

from pathlib import Path

from experiment import PerplexityTable, create_parser, plot_relative_perplexities

from ishara.engine.languages.registry import get_language
from ishara.engine.morphology import Morphology
from ishara.training.config.recipe import Recipe
from studies.ngrams import train_root_ngram, train_word_ngram
from studies.study import Study, partition_documents, read_documents

WORD_NGRAM, ROOT_NGRAM = "Word 3-gram", "Root 3-gram"
PUBLISHED_RATIOS = {WORD_NGRAM: 100, f"{WORD_NGRAM} + {ROOT_NGRAM}": 98.3}


def main():
    parser = create_parser(__doc__, word_count=1_000_000)
    parser.add_argument("text", type=Path, nargs="+")
    arguments = parser.parse_args()
    test, validation, training = partition_documents(
        read_documents(arguments.text), 70_000, 20_000, arguments.words
    )
    recipe = Recipe(min_documents=2)
    study = Study.from_splits(get_language("ar"), [training, validation, test], recipe)
    table = PerplexityTable(study)
    table.add_model(WORD_NGRAM, lambda: train_word_ngram(study, 3))
    table.add_model(ROOT_NGRAM, lambda: train_root_ngram(study, 3, Morphology().root))
    table.add_mixture(WORD_NGRAM, ROOT_NGRAM)
    perplexities = table.get_test_perplexities()
    plot_relative_perplexities(arguments.plot, WORD_NGRAM, perplexities, PUBLISHED_RATIOS)


if __name__ == "__main__":
    main()
