"""Compare Arabic n-grams, RNNs and mixtures on a 10,000-word vocabulary: perplexity and spelling.

    python tests/benchmarks/study_factored_rnn.py ar/train/news.txt.xz \\
        --spelling spelling/ar-train.jsonl spelling/ar-dev.jsonl
"""

import json
from functools import partial
from pathlib import Path

from experiment import (
    PerplexityTable,
    create_parser,
    plot_relative_perplexities,
    print_header,
    print_row,
)

from ishara.engine.languages.registry import get_language
from ishara.engine.lexicon.tokenizer import START_TOKEN, tokenize
from ishara.engine.models.base import History
from ishara.training.config.recipe import NetworkConfig, Recipe, ScheduleConfig
from studies.channel import ConfusionMatrix, CorrectionCandidates
from studies.factors import count_morph_rows, create_morph_encoder, create_word_encoder
from studies.good_turing import estimate_good_turing
from studies.lstm import train_lstm
from studies.networks import SigmoidRNN
from studies.neural import train_predictor
from studies.ngrams import train_word_ngram
from studies.study import Study, partition_documents, read_documents

ARABIC = get_language("ar")
GOOD_TURING_3, GOOD_TURING_5 = "Good-Turing 3-gram", "Good-Turing 5-gram"
KNESER_NEY_3, KNESER_NEY_5 = "Kneser-Ney 3-gram", "Kneser-Ney 5-gram"
PLAIN_RNN, FACTORED_RNN, LSTM = "Plain RNN", "Factored RNN", "Ishara's LSTM"
PUBLISHED_PERPLEXITIES = {
    GOOD_TURING_5: 113.5,
    KNESER_NEY_3: 99.2,
    KNESER_NEY_5: 98.9,
    PLAIN_RNN: 70.6,
    FACTORED_RNN: 68.4,
}


def compare_perplexities(study, epoch_count, lstm_epoch_count):
    table = PerplexityTable(study)
    table.add_model(GOOD_TURING_3, lambda: train_word_ngram(study, 3, estimate_good_turing))
    table.add_model(GOOD_TURING_5, lambda: train_word_ngram(study, 5, estimate_good_turing))
    table.add_model(KNESER_NEY_3, lambda: train_word_ngram(study, 3))
    table.add_model(KNESER_NEY_5, lambda: train_word_ngram(study, 5))
    for name, encoder, embedding_count in (
        (PLAIN_RNN, create_word_encoder(study), len(study.vocabulary)),
        (FACTORED_RNN, create_morph_encoder(study), count_morph_rows(study)),
    ):
        network = SigmoidRNN(embedding_count, study.vocabulary_counts)
        table.add_model(name, partial(train_predictor, study, encoder, network, epoch_count))
    if lstm_epoch_count:
        schedule = ScheduleConfig(passes=lstm_epoch_count, dropout=0.1, weight_decay=0.1, muon=True)
        table.add_model(LSTM, lambda: train_lstm(study, NetworkConfig(), schedule))
    network_names = [name for name in (PLAIN_RNN, FACTORED_RNN, LSTM) if name in table.models]
    for name in network_names:
        table.add_mixture(name, KNESER_NEY_5)
    table.add_mixture(*network_names, KNESER_NEY_5, name=f"All networks + {KNESER_NEY_5}")
    return table


def tokenize_keys(text):
    return [token.key for token in tokenize(text, ARABIC)]


def read_misspellings(path):
    """Return (corrected context, typed, fix) for each one-word error, and all corrected keys."""
    misspellings, corrected_keys = [], []
    for case in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        text, keys, offset = case["text"], [START_TOKEN], 0
        for error in sorted(case["errors"], key=lambda error: error["start"]):
            context = keys + tokenize_keys(text[offset : error["start"]])
            typed = tokenize_keys(text[error["start"] : error["end"]])
            fix = tokenize_keys(error["fix"])
            if len(typed) == len(fix) == 1 and typed != fix and error["kind"] != "other":
                misspellings.append((context, *typed, *fix))
            keys, offset = context + fix, error["end"]
        corrected_keys += keys + tokenize_keys(text[offset:])
    return misspellings, corrected_keys


def compare_spelling_accuracy(table, training_path, test_path):
    training_misspellings, corrected_keys = read_misspellings(training_path)
    pairs = ((typed, fix) for _, typed, fix in training_misspellings)
    confusion_matrix = ConfusionMatrix(pairs, corrected_keys)
    test_misspellings, _ = read_misspellings(test_path)
    cases = [
        (History(context), CorrectionCandidates(table.study, confusion_matrix, typed), fix)
        for context, typed, fix in test_misspellings
    ]
    print_header("Model", f"Correction accuracy, % of {len(cases)}")
    oracle_count = sum(fix in candidates.words.keys for _, candidates, fix in cases)
    print_row("Oracle (the fix is a candidate)", 100 * oracle_count / len(cases))
    for name, model in table.models.items():
        correct_count = sum(
            candidates.select_fix(model, history) == fix for history, candidates, fix in cases
        )
        print_row(name, 100 * correct_count / len(cases))


def main():
    parser = create_parser(__doc__, word_count=1_900_000, epoch_count=4)
    parser.add_argument("text", type=Path, nargs="+")
    parser.add_argument(
        "--lstm-passes", type=float, help="also train the product's network, for this many epochs"
    )
    parser.add_argument("--spelling", type=Path, nargs=2, metavar=("TRAIN", "TEST"))
    arguments = parser.parse_args()
    test, validation, training = partition_documents(
        read_documents(arguments.text), 70_000, 20_000, arguments.words
    )
    recipe = Recipe(words=10_000, stems=15_000)
    study = Study.from_splits(ARABIC, [training, validation, test], recipe)
    table = compare_perplexities(study, arguments.passes, arguments.lstm_passes)
    perplexities = table.get_test_perplexities()
    reduction = 1 - min(perplexities.values()) / perplexities[KNESER_NEY_5]
    print(f"\nThe best perplexity is {reduction:.1%} below that of the {KNESER_NEY_5}.")
    plot_relative_perplexities(arguments.plot, KNESER_NEY_5, perplexities, PUBLISHED_PERPLEXITIES)
    if arguments.spelling:
        compare_spelling_accuracy(table, *arguments.spelling)


if __name__ == "__main__":
    main()
