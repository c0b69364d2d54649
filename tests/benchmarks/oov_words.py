"""Measure the precision of generated out-of-vocabulary (OOV) suggestions: how many are real words.

    python tests/benchmarks/oov_words.py ar dev.txt --aspell ar-large --corpus more-text/*.xz

A suggestion is generated if neither the vocabulary nor the text before the caret has it. Each
validator also checks the text's OOV words. Those are real, so that acceptance rate is its recall.
"""

import argparse
import subprocess
from pathlib import Path

from ishara.engine import Engine
from ishara.engine.evaluation import measure_keystroke_savings, split_documents
from ishara.engine.storage.decoding import read_text
from ishara.engine.text.boundaries import WORD
from ishara.training.data.text_files import read_lines
from ishara.training.spelling.hunspell import HunspellDictionary


def collect_generated_words(engine, documents):
    """Return a normalized word for each generated suggestion shown, and the keystroke savings."""
    generated_words = []

    def suggest(text_before, limit):
        suggestions = engine.suggest(text_before, limit)
        for suggestion in suggestions:
            key = engine.scorer.language.normalize_word(suggestion.text.split()[0])
            is_known = key in engine.scorer.vocabulary.ids
            if not is_known and key not in engine.completer.context.history.keys:
                generated_words.append(key)
        return suggestions

    return generated_words, measure_keystroke_savings(suggest, documents)


def filter_by_aspell(words, dictionary_name):
    command = ["aspell", "--master", dictionary_name, "--encoding", "utf-8", "list"]
    rejected = subprocess.check_output(command, input="\n".join(words), encoding="utf-8")
    return words - set(rejected.split())


def filter_by_corpus(words, paths, language):
    chunks = {chunk for path in paths for line, _ in read_lines(path) for chunk in line.split()}
    return words & set(map(language.normalize_word, set(WORD.findall(" ".join(chunks)))))


def format_acceptance_rate(words, accepted_words):
    return f"{sum(word in accepted_words for word in words) / max(len(words), 1):10.0%}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language")
    parser.add_argument("text", type=read_text)
    parser.add_argument("--hunspell", nargs="+", metavar="DICTIONARY")
    parser.add_argument("--aspell", metavar="DICTIONARY")
    parser.add_argument("--corpus", nargs="+", type=Path, help="word lists or text, not trained on")
    arguments = parser.parse_args()
    engine = Engine(arguments.language)
    language, word_ids = engine.scorer.language, engine.scorer.vocabulary.ids
    generated_words, savings = collect_generated_words(engine, split_documents(arguments.text))
    text_words = map(
        language.normalize_word, filter(language.matches_script, WORD.findall(arguments.text))
    )
    real_words = [key for key in text_words if key not in word_ids]
    words = {*generated_words, *real_words}

    accepted_by_validator = {}
    if arguments.hunspell:
        accepted_by_validator["hunspell"] = set(
            filter(HunspellDictionary(arguments.hunspell).has_word, words)
        )
    if arguments.aspell:
        accepted_by_validator["aspell"] = filter_by_aspell(words, arguments.aspell)
    if arguments.corpus:
        accepted_by_validator["corpus"] = filter_by_corpus(words, arguments.corpus, language)
    accepted_by_validator["any"] = set().union(*accepted_by_validator.values())

    print(f"{len(generated_words)} generated in {len(savings.latencies_seconds)} keystrokes")
    print(f"{savings.percent:.2f}% of keystrokes saved")
    print(f"{'validator':10}{'generated':>10}{'real':>10}")
    for validator, accepted_words in accepted_by_validator.items():
        rates = (
            format_acceptance_rate(sample, accepted_words)
            for sample in (generated_words, real_words)
        )
        print(f"{validator:10}{''.join(rates)}")


if __name__ == "__main__":
    main()
