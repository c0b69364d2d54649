"""Compare a trigram model with its mixture with the factored RNN, on English meeting transcripts.

python tests/benchmarks/study_meetings.py ami/train.txt.xz ami/dev.txt.xz ami/eval.txt.xz
"""

from pathlib import Path

from experiment import PerplexityTable, create_parser, plot_relative_perplexities

from ishara.engine.languages.registry import get_language
from ishara.training.config.recipe import Recipe
from studies.factors import count_morph_rows, create_morph_encoder
from studies.networks import SigmoidRNN
from studies.neural import train_predictor
from studies.ngrams import train_word_ngram
from studies.study import Study, read_documents

TRIGRAM, FACTORED_RNN = "Kneser-Ney 3-gram", "Factored RNN"
PUBLISHED_PERPLEXITIES = {TRIGRAM: 82.8, f"{FACTORED_RNN} + {TRIGRAM}": 69.7}


def main():
    parser = create_parser(__doc__, epoch_count=2)
    parser.add_argument("texts", type=Path, nargs=3, help="the train, dev and eval files")
    arguments = parser.parse_args()
    splits = [read_documents([path]) for path in arguments.texts]
    study = Study.from_splits(get_language("en"), splits, Recipe(words=10_000))
    table = PerplexityTable(study)
    table.add_model(TRIGRAM, lambda: train_word_ngram(study, 3))
    network = SigmoidRNN(count_morph_rows(study), study.vocabulary_counts)
    table.add_model(
        FACTORED_RNN,
        lambda: train_predictor(study, create_morph_encoder(study), network, arguments.passes),
    )
    table.add_mixture(FACTORED_RNN, TRIGRAM)
    perplexities = table.get_test_perplexities()
    plot_relative_perplexities(arguments.plot, TRIGRAM, perplexities, PUBLISHED_PERPLEXITIES)


if __name__ == "__main__":
    main()
