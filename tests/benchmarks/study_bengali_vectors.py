"""Compare Bengali next-word accuracy of n-grams and of LSTMs over four kinds of frozen vectors.

    python tests/benchmarks/study_bengali_vectors.py bn/train/news.txt.xz bn/train/wikipedia.txt.xz

Each model is evaluated on held-out documents, and again on its training text.
"""

from pathlib import Path

from experiment import create_parser, plot_bars, print_header, print_row

from ishara.engine.languages.registry import get_language
from ishara.training.config.recipe import Recipe
from ishara.training.network.pretrained_vectors import train_word_vectors
from studies.factors import create_word_encoder
from studies.metrics import measure_top_k_accuracy
from studies.networks import FrozenEmbeddingLSTM
from studies.neural import train_predictor
from studies.ngrams import train_word_ngram
from studies.study import Study, build_corpus, decode_corpus, partition_documents, read_documents

EMBEDDING_SIZE = 100
PUBLISHED_TOP_5_BY_ORDER = {2: 5.6, 3: 26.5, 4: 42.8, 5: 58.6}
VECTOR_VARIANTS = {  # (method, skip_gram, published top-5 accuracy)
    "word2vec CBOW": ("word2vec", False, 55.3),
    "word2vec skip-gram": ("word2vec", True, 79.7),
    "fastText CBOW": ("fasttext", False, 59.9),
    "fastText skip-gram": ("fasttext", True, 63.0),
}


def train_models(study, vector_corpus, epoch_count):
    """Yield the name, the model and the published top-5 accuracy of each variant."""
    for order, published_top_5 in PUBLISHED_TOP_5_BY_ORDER.items():
        yield f"{order}-gram", train_word_ngram(study, order), published_top_5
    for name, (method, skip_gram, published_top_5) in VECTOR_VARIANTS.items():
        vectors = train_word_vectors(
            vector_corpus.token_ids,
            vector_corpus.document_starts,
            vector_corpus.types,
            EMBEDDING_SIZE,
            method=method,
            skip_gram=skip_gram,
        )
        network = FrozenEmbeddingLSTM(vectors[: len(study.vocabulary)], study.vocabulary_counts)
        model = train_predictor(study, create_word_encoder(study), network, epoch_count)
        yield f"LSTM, {name}", model, published_top_5


def main():
    parser = create_parser(__doc__, word_count=150_000, epoch_count=2)
    parser.add_argument("text", type=Path, nargs="+")
    parser.add_argument(
        "--more-words", type=int, default=250_000, help="extra words to train only the vectors on"
    )
    arguments = parser.parse_args()
    language = get_language("bn")
    test, training, vectors_only = partition_documents(
        read_documents(arguments.text), 4000, arguments.words, arguments.more_words
    )
    study = Study.from_splits(language, [training, test, test], Recipe(min_documents=2))
    vector_corpus = build_corpus(training + vectors_only, language)
    vector_corpus = vector_corpus.rename_types(vector_corpus.types, study.vocabulary.words)
    training_keys = decode_corpus(study.training_corpus)[:1000]
    print(f"Vocabulary: {len(study.vocabulary):,}. Test documents: {len(test)}.")

    print_header("Model", "Top-1", "Top-5", "Top-1 on training text", "Top-5 on training text")
    series = {"Ours, held-out documents": {}, "Ours, training text": {}, "The paper's": {}}
    for name, model, published_top_5 in train_models(study, vector_corpus, arguments.passes):
        test_percents, training_percents = (
            [100 * value for value in measure_top_k_accuracy(model, study.lexicon, keys, (1, 5))]
            for keys in (study.test_keys, training_keys)
        )
        print_row(name, *test_percents, *training_percents)
        top_5_percents = test_percents[1], training_percents[1], published_top_5
        for values, percent in zip(series.values(), top_5_percents, strict=True):
            values[name] = percent
    plot_bars(arguments.plot, "Top-5 next-word accuracy, %", series)


if __name__ == "__main__":
    main()
