"""Measure Bengali transliteration: word error rate (WER) against Avro's rules, and latency.

    python tests/benchmarks/phonetic.py SENTENCES.tsv.xz
    xvfb-run python tests/benchmarks/phonetic.py SENTENCES.tsv.xz --only editor

Each line of the file has a romanized sentence, a tab, and its Bengali reference. Words are compared
in NFC, without punctuation or joiners. No profile is used, and the top candidate is always chosen.
"""

import argparse
import os
import tempfile
import time
import unicodedata
from pathlib import Path

import avro
import regex
from latency import format_latencies
from rapidfuzz.distance import Levenshtein

from ishara.engine import Assistant
from ishara.engine.session.buffer import TextEdit
from ishara.engine.session.transliteration_state import TransliterationState
from ishara.training.data.text_files import read_lines

TUNING_LINE_COUNT = 500  # the transliterator's weights were tuned on the file's first lines


def split_words(text):
    normalized_text = unicodedata.normalize("NFC", regex.sub(r"\p{Cf}", "", text))
    return regex.findall(r"[\p{L}\p{M}\p{N}]+", normalized_text)


def compute_word_error_rate(outputs, references):
    error_count = word_count = 0
    for output, reference in zip(outputs, references, strict=True):
        reference_words = split_words(reference)
        error_count += Levenshtein.distance(split_words(output), reference_words)
        word_count += len(reference_words)
    return error_count / word_count


def transliterate_text(assistant, text):
    state = TransliterationState.from_language_code(assistant, "bn")
    return "".join(state.transliterate_text(text))


def measure_accuracy(sources, references):
    methods = {
        "one document": lambda assistant: transliterate_text(assistant, "\n".join(sources)).split(
            "\n"
        ),
        "independent lines": lambda assistant: [
            transliterate_text(assistant, line) for line in sources
        ],
        "avro.py": lambda _: [avro.parse(line) for line in sources],
    }
    word_count = sum(len(line.split()) for line in sources)
    for label, transliterate_lines in methods.items():
        start_time = time.process_time()
        outputs = transliterate_lines(Assistant())
        throughput = word_count / (time.process_time() - start_time)
        error_rate = compute_word_error_rate(outputs, references)
        holdout_error_rate = compute_word_error_rate(
            outputs[TUNING_LINE_COUNT:], references[TUNING_LINE_COUNT:]
        )
        print(
            f"{label}: WER {error_rate:.1%}, {holdout_error_rate:.1%} after the first "
            f"{TUNING_LINE_COUNT} lines; {throughput:,.0f} words/s"
        )


def measure_engine_latency(sources, references, keystroke_count):
    """Time each keystroke's conversion and suggestions, at the end of a long document."""
    state = TransliterationState.from_language_code(Assistant(), "bn")
    text, latencies_ms = "\n".join(references[:TUNING_LINE_COUNT]) + "\n", []
    list(state.prepare_suggestions(text))
    for character in "\n".join(sources[TUNING_LINE_COUNT:])[:keystroke_count]:
        start_time = time.process_time()
        edit = state.insert_text(text, character) or TextEdit(character)
        text = text[: len(text) - edit.delete_before] + edit.text
        list(state.prepare_suggestions(text))
        state.get_suggestions(text, 3)
        latencies_ms.append(1000 * (time.process_time() - start_time))
    print(f"keystroke: {format_latencies(latencies_ms)}")


def measure_editor_latency(sources, references, keystroke_count, output_directory):
    """Time from keystroke to paint in the middle of a 1 MB document, as `editor.py` does."""
    import editor  # only this measurement needs Qt

    application = editor.Application()
    window = editor.open_main_window(Assistant(), is_phonetic=True)
    path = output_directory / "document.txt"
    text = editor.generate_document(references[:TUNING_LINE_COUNT], editor.MEGABYTE)
    path.write_text(text, encoding="utf-8")
    print(f"platform: {application.platformName()}")
    words = " ".join(sources[TUNING_LINE_COUNT:]).split()
    editor.measure_keystrokes(window.file_controller.open_file(path), words, keystroke_count)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sentences", type=Path)
    parser.add_argument("--only", choices=["errors", "keys", "editor"])
    parser.add_argument("--keys", type=int, default=2000, help="the number of timed keystrokes")
    arguments = parser.parse_args()
    rows = [line.rstrip("\n").split("\t") for line, _ in read_lines(arguments.sentences)]
    sources, references = map(list, zip(*rows, strict=True))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home_directory:
        os.environ |= {"ISHARA_HOME": home_directory, "XDG_RUNTIME_DIR": home_directory}
        if arguments.only in (None, "keys"):
            measure_engine_latency(sources, references, arguments.keys)
        if arguments.only in (None, "errors"):
            measure_accuracy(sources, references)
        if arguments.only == "editor":
            measure_editor_latency(sources, references, arguments.keys, Path(home_directory))


if __name__ == "__main__":
    main()
