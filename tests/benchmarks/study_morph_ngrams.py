"""Compare morph and word n-grams: type growth, OOV rate, bits per letter and keystroke savings.

    python tests/benchmarks/study_morph_ngrams.py corpora/fi corpora/et corpora/tr corpora/arz

Each directory is named after its language code, and contains `train/` and `dev.txt`. Both models
are entropy-pruned to the same number of n-grams. An unseen word is absent from the training text.
"""

from functools import lru_cache, partial
from pathlib import Path

import numpy as np
from experiment import create_parser, get_sample_sizes, plot_curves, print_header, print_row

from ishara.engine import Suggestion, get_partial_word
from ishara.engine.evaluation import measure_keystroke_savings
from ishara.engine.languages.registry import get_language
from ishara.engine.lexicon.tokenizer import SPECIAL_TOKENS, is_word
from ishara.engine.models.context import Context
from ishara.training.config.recipe import Recipe
from ishara.training.data.locales import detect_script
from studies.metrics import find_top_words
from studies.ngrams import estimate_ngrams, train_word_ngram
from studies.study import Study, partition_documents, read_documents
from studies.subwords import HybridNgram, SubwordNgram, train_morph_segmenter

MORFESSOR_WORD_COUNT = 8000
TYPED_WORD_COUNT = 1000


def create_suggest_function(model, lexicon):
    context = Context(lexicon)

    @lru_cache(maxsize=1)
    def predict_next(context_text):
        context.update_text(context_text)
        return model.predict_next(context.history)

    def suggest(text_before, limit):
        typed = get_partial_word(text_before)
        distribution = predict_next(text_before.removesuffix(typed))
        keys = find_top_words(distribution, lexicon, lexicon.language.normalize_word(typed), limit)
        return [Suggestion(key, len(typed)) for key in keys]

    return suggest


def measure_vocabulary_growth(study):
    """Return two curves over corpus size: thousands of types, and the unseen test words in %."""
    corpus = study.training_corpus
    word_ids = corpus.token_ids[corpus.token_ids >= len(SPECIAL_TOKENS)]
    test_words = [key for key in study.test_keys if is_word(key)]
    type_curve, unseen_curve = [], []
    for token_count in get_sample_sizes(len(word_ids)):
        types = {corpus.types[word_id] for word_id in np.unique(word_ids[:token_count])}
        type_curve.append((token_count, len(types) / 1000))
        unseen_curve.append((token_count, 100 * np.mean([key not in types for key in test_words])))
    return type_curve, unseen_curve


def evaluate_model(model, study, typed_documents):
    """Return bits per letter and keystroke savings, each for all words and for unseen words.

    The end of a word counts as one letter.
    """
    keys, training_types = study.test_keys[1:], set(study.training_corpus.types)
    bits = -np.log2(model.score_sequence(study.test_keys))
    letter_counts = np.array([len(key) + 1 for key in keys])
    word_mask = np.array([is_word(key) for key in keys])
    unseen_mask = word_mask & [key not in training_types for key in keys]
    suggest = create_suggest_function(model, study.lexicon)
    savings = measure_keystroke_savings(suggest, typed_documents)
    normalize_word = study.lexicon.language.normalize_word
    return (
        *(
            f"{bits[mask].sum() / letter_counts[mask].sum():.3f}"
            for mask in (word_mask, unseen_mask)
        ),
        savings.percent,
        savings.get_percent_for_words(lambda word: normalize_word(word) not in training_types),
    )


def main():
    parser = create_parser(__doc__, word_count=400_000)
    parser.add_argument("directories", type=Path, nargs="+")
    parser.add_argument("--ngrams", type=int, default=250_000, help="n-grams kept in each model")
    arguments = parser.parse_args()
    type_curves, unseen_curves = {}, {}
    print_header(
        *("Language", "Word tokens", "Word types", "Unseen, %", "Model", "Units"),
        *("Bits per letter", "On unseen words", "Keystroke savings, %", "On unseen words"),
    )
    for directory in arguments.directories:
        code, test = directory.name, read_documents([directory / "dev.txt"])
        [training] = partition_documents(read_documents([directory / "train"]), arguments.words)
        [typed_documents] = partition_documents(test, TYPED_WORD_COUNT)
        language = get_language(code, detect_script(" ".join(test)))
        study = Study.from_splits(language, [training, test, test], Recipe(min_documents=2))
        type_curves[code], unseen_curves[code] = measure_vocabulary_growth(study)
        token_count, type_thousands = type_curves[code][-1]
        _, unseen_percent = unseen_curves[code][-1]
        corpus_cells = code, f"{token_count:,}", f"{1000 * type_thousands:,.0f}", unseen_percent

        estimator = partial(estimate_ngrams, max_ngram_count=arguments.ngrams)
        word_model = HybridNgram(train_word_ngram(study, 3, estimator))
        metrics = evaluate_model(word_model, study, typed_documents)
        print_row(*corpus_cells, "Words", f"{len(study.vocabulary):,}", *metrics)

        segmenter = train_morph_segmenter(study, MORFESSOR_WORD_COUNT)
        morph_model = SubwordNgram(study.training_corpus, segmenter, 5, arguments.ngrams)
        metrics = evaluate_model(morph_model, study, typed_documents)
        print_row("", "", "", "", "Morphs", f"{len(morph_model.units):,}", *metrics)
    panels = {"Thousands of word types": type_curves, "Unseen test words, %": unseen_curves}
    plot_curves(arguments.plot, panels)


if __name__ == "__main__":
    main()
