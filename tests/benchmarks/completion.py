"""Measure keystroke latency, start-up, memory, the first word in another script, and the layers.

python tests/benchmarks/completion.py ARABIC.txt BENGALI.txt ENGLISH.txt
python tests/benchmarks/completion.py --layers

Times are CPU time, so that other processes disturb them less. Memory is the resident set of a new
process, including the pages of mapped files, and is measured only on Linux.
"""

import argparse
import multiprocessing
import resource
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from ishara.engine import Assistant
from ishara.engine.evaluation import measure_keystroke_savings, split_documents
from ishara.engine.models.neural.layers import HEAD_SIZE, NetworkLayers
from ishara.engine.storage.decoding import read_text

PAGE_LENGTH = 2000  # code points
CONTEXT_TOKEN_COUNT = 300
# Embedding size, cells, state size, layers and heads.
LAYER_SIZES = [(256, 448, 320, 2, 4), (256, 640, 512, 6, 6)]


def measure_ms(function, *arguments):
    start_time = time.thread_time()
    function(*arguments)
    return 1000 * (time.thread_time() - start_time)


def run_in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        return executor.submit(function, *arguments).result()


def read_megabytes(field_name):
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field_name)) * 1024 / 1e6


def measure_latency(engine, preceding_text, typed_text):
    """Format the mean and p99 keystroke latency of typing `typed_text` after `preceding_text`."""
    latencies_ms = []

    def suggest(text_before, limit):
        document = preceding_text + typed_text[: len(text_before)]
        start_time = time.thread_time()
        suggestions = engine.suggest(document, limit)
        latencies_ms.append(1000 * (time.thread_time() - start_time))
        return suggestions

    engine.suggest(preceding_text)
    measure_keystroke_savings(suggest, [typed_text])
    return f"mean {np.mean(latencies_ms):.2f} ms, p99 {np.percentile(latencies_ms, 99):.2f} ms"


def measure_memory(texts, key_count=0):
    """Return the peak MB after a page of each text, and the growth over `key_count` keystrokes."""
    assistant = Assistant()
    for text in texts:
        page = text[:PAGE_LENGTH]
        # Not `assistant.suggest`, where one foreign word would load another language.
        engine = assistant.get_engine(assistant.detect_dominant_language(page).code)
        engine.suggest(page)
        engine.check(page)
    peak, initial = read_megabytes("VmHWM"), read_megabytes("VmRSS")
    for document in split_documents(texts[-1]):
        if key_count > 0:
            savings = measure_keystroke_savings(engine.suggest, [document[: 2 * key_count]])
            key_count -= len(savings.latencies_seconds)
    return peak, read_megabytes("VmRSS") - initial


def measure_first_word_ms(text, is_preloaded):
    """Return the time of the first suggestion, optionally after the editor's idle-time steps."""
    assistant = Assistant()
    if is_preloaded:
        engine = assistant.get_engine(assistant.detect_dominant_language(text).code)
        list(engine.scorer.network.build_incrementally())
        engine.check(engine.card.name)
        engine.suggest(engine.card.name[:2])
    return measure_ms(assistant.suggest, next(filter(str.isalpha, text)))


def measure_startup_seconds(text):
    def get_child_seconds():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start_seconds = get_child_seconds()
    subprocess.check_output([sys.executable, "-m", "ishara.app.cli", "suggest", text[:100]])
    return get_child_seconds() - start_seconds


def create_random_weights(embedding_size, cell_count, state_size, layer_count, head_count):
    """Return the tensors of a `layers` file."""
    attention_size = head_count * HEAD_SIZE
    shapes = {
        "lstm.weight_ih_l0": (4 * cell_count, embedding_size),
        "lstm.weight_hh_l0": (4 * cell_count, cell_count),
        "mix.weight": (state_size, embedding_size + cell_count),
        "remember.weight": (2 * attention_size + HEAD_SIZE, 2 * state_size),
        "predict.weight": (embedding_size + HEAD_SIZE + 1, state_size),
    }
    for index in range(layer_count):
        shapes[f"layers.{index}.ask.weight"] = attention_size, state_size
        shapes[f"layers.{index}.answer.weight"] = state_size, attention_size
        shapes[f"layers.{index}.widen.weight"] = 2 * state_size, state_size
        shapes[f"layers.{index}.narrow.weight"] = state_size, 2 * state_size
    generator, weights = np.random.default_rng(0), {}
    for name, shape in shapes.items():
        weights[name] = generator.integers(-127, 128, shape, np.int8)
        weights[f"{name}.scales"] = np.full(shape[0], shape[1] ** -0.5 / 127, np.float32)
        weights[name.replace("weight", "bias")] = np.zeros(shape[0], np.float32)
    return weights


def measure_layers_ms(layers, embedding_size, token_count, *, should_predict):
    """Return the median time to read `token_count` tokens, and optionally predict after each."""
    generator = np.random.default_rng(0)
    embeddings = generator.standard_normal((token_count, 1, embedding_size), np.float32)
    hidden_states, cell_states = np.zeros((2, token_count + 1, 1, layers.hidden_size), np.float32)
    states = generator.standard_normal((CONTEXT_TOKEN_COUNT + 1, layers.state_size), np.float32)
    key_values = np.ascontiguousarray(layers.compute_key_values(states))
    positions = np.zeros((token_count, CONTEXT_TOKEN_COUNT), np.float32)

    def run_layers():
        states[-token_count:] = layers.run_lstm(embeddings, hidden_states, cell_states)
        layers.compute_key_values(states[-token_count - 1 :])
        if should_predict:
            layers.compute_outputs(states[-token_count:], key_values, positions, positions[0])

    return np.median([measure_ms(run_layers) for _ in range(50)])


def print_layer_times():
    for sizes in LAYER_SIZES:
        weights = create_random_weights(*sizes)
        layers = NetworkLayers(weights)
        weight_count = sum(array.size for array in weights.values() if array.ndim == 2)
        print(f"{weight_count / 1e6:.1f}M weights")
        for label, token_count, should_predict in [
            ("one word", 1, True),
            ("spelling, 3 tokens", 3, True),
            ("spelling, 12 tokens", 12, True),
            ("prefill, 6 tokens", 6, False),
            ("prefill, 200 tokens", 200, False),
        ]:
            duration = measure_layers_ms(
                layers, sizes[0], token_count, should_predict=should_predict
            )
            print(f"  {label}: {duration:.2f} ms")


def print_language_figures(text, key_count):
    assistant = Assistant()
    engine = assistant.get_engine(assistant.detect_dominant_language(text).code)
    print(engine.card.code, f"first suggestion {measure_startup_seconds(text):.2f} s")
    cold, preloaded = (
        run_in_new_process(measure_first_word_ms, text, flag) for flag in (False, True)
    )
    print(f"  first word in this script: {cold:.0f} ms, or {preloaded:.1f} ms after a pause")
    if sys.platform == "linux":
        peak, growth = run_in_new_process(measure_memory, [text], key_count)
        print(f"  memory: {peak:.0f} MB, and {growth:.0f} MB more after {key_count:,} keystrokes")
    typed_text, filler_text = text[: 3 * PAGE_LENGTH], text[3 * PAGE_LENGTH :]
    book_length = 300 * PAGE_LENGTH
    book = (filler_text * (book_length // len(filler_text) + 1))[:book_length] + "\n"
    engine.check(typed_text[:100])  # as in the editor, this builds the speller's index
    print("  keystroke on page 1:  ", measure_latency(engine, "", typed_text))
    print("  keystroke on page 300:", measure_latency(engine, book, typed_text))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="*", type=read_text)
    parser.add_argument("--keys", type=int, default=30_000, help="keystrokes for memory growth")
    parser.add_argument("--layers", action="store_true", help="time layers with random weights")
    arguments = parser.parse_args()
    if arguments.layers:
        print_layer_times()
    texts = [text[: 300 * PAGE_LENGTH] for text in arguments.texts]
    for text in texts:
        print_language_figures(text, arguments.keys)
    if len(texts) > 1 and sys.platform == "linux":
        print(f"all languages: {run_in_new_process(measure_memory, texts)[0]:.0f} MB")


if __name__ == "__main__":
    main()
