"""Measure keystroke savings as a function of the number of suggestions shown.

python tests/benchmarks/list_lengths.py ar.txt bn.txt en.txt --presage 36.1 43.3 46.0 --plot k.png
"""

import argparse
from pathlib import Path

from matplotlib.figure import Figure

from ishara.engine import Assistant
from ishara.engine.evaluation import measure_keystroke_savings, split_documents
from ishara.engine.storage.decoding import read_text

SUGGESTION_COUNTS = (1, 2, 3, 4, 6)
PRESAGE_SUGGESTION_COUNT = 3
LANGUAGE_NAMES = {"ar": "Arabic", "bn": "Bengali", "en": "English"}


def plot_savings(output_path, curves, presage_percents):
    figure = Figure(figsize=(6.5, 3.8), layout="constrained")
    axes = figure.subplots()
    for name, percents in curves.items():
        axes.plot(SUGGESTION_COUNTS, percents, "o-", label=name)
    for line, percent in zip(list(axes.lines), presage_percents, strict=False):
        style = {"color": line.get_color(), "markersize": 8, "markeredgewidth": 2}
        axes.plot(PRESAGE_SUGGESTION_COUNT, percent, "x", **style)
    if presage_percents:
        axes.plot([], [], "kx", markeredgewidth=2, label="Presage")
    axes.set(xlabel="Suggestions shown", ylabel="Keystroke savings, %", xticks=SUGGESTION_COUNTS)
    axes.grid(alpha=0.3)
    axes.legend(frameon=False, loc="lower right")
    figure.savefig(output_path, dpi=90)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="+", type=read_text)
    parser.add_argument(
        "--presage",
        nargs="+",
        type=float,
        default=[],
        help="Presage's keystroke savings on each text, in percent, with three suggestions",
    )
    parser.add_argument("--plot", type=Path, help="output path for a plot")
    arguments = parser.parse_args()
    assistant, curves = Assistant(), {}
    for text in arguments.texts:
        code = assistant.detect_dominant_language(text).code
        suggest, documents = assistant.get_engine(code).suggest, split_documents(text)
        percents = {
            limit: measure_keystroke_savings(suggest, documents, limit).percent
            for limit in SUGGESTION_COUNTS
        }
        curves[LANGUAGE_NAMES.get(code, code)] = list(percents.values())
        cells = (f"{limit}: {percent:.2f}%" for limit, percent in percents.items())
        print(code, *cells, flush=True)
    if arguments.plot:
        plot_savings(arguments.plot, curves, arguments.presage)


if __name__ == "__main__":
    main()
