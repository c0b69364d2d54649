"""The options, Markdown tables and plots shared by the `study_*.py` scripts."""

import argparse
import time
from pathlib import Path

import numpy as np
import torch
from matplotlib.figure import Figure

from ishara.engine.lexicon.vocabulary import UNKNOWN_ID
from studies.metrics import compute_perplexity, interpolate_probabilities, score_splits
from studies.neural import NeuralModel, ShortlistModel


def create_parser(docstring, *, word_count=None, epoch_count=None):
    """Seed torch and create a parser. Its defaults match docs/reference/experiments.md."""
    torch.manual_seed(0)
    parser = argparse.ArgumentParser(description=docstring.splitlines()[0])
    if word_count:
        parser.add_argument("--words", type=int, default=word_count, help="training set size")
    if epoch_count:
        parser.add_argument("--passes", type=float, default=epoch_count, help="epoch count")
    parser.add_argument("--plot", type=Path, help="output path for a plot")
    return parser


def get_sample_sizes(token_count):
    """Return the corpus sizes at which a growth curve is sampled."""
    return (token_count * np.array([1, 2, 4, 8, 12, 16]) // 16).tolist()


def print_row(*cells):
    texts = (f"{cell:,.1f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(texts), "|", flush=True)


def print_header(*column_names):
    print()
    print_row(*column_names)
    print("|---" * len(column_names) + "|")


class PerplexityTable:
    """A table with one row per model or mixture, each printed when it is added."""

    def __init__(self, study):
        self.study = study
        self.models = {}
        self._probabilities = {}
        oov_rate = (study.encode_keys(study.test_keys) == UNKNOWN_ID).mean()
        print(
            f"Tokens: {len(study.training_ids):,} training,"
            f" {len(study.validation_keys):,} validation, {len(study.test_keys):,} test."
            f" Vocabulary: {len(study.vocabulary):,}. Test OOV rate: {oov_rate:.1%}."
        )
        print_header("Model", "Validation", "Test", "Training CPU seconds", "MB")

    def add_model(self, name, train_model):
        start_time = time.process_time()
        model = self.models[name] = train_model()
        seconds = round(time.process_time() - start_time)
        self._add_row(name, score_splits(model, self.study), seconds, get_size_megabytes(model))

    def add_mixture(self, *component_names, name=None):
        mixture = interpolate_probabilities(*map(self._probabilities.get, component_names))
        self._add_row(name or " + ".join(component_names), mixture, "", "")

    def get_test_perplexities(self):
        return {
            name: compute_perplexity(probabilities.test)
            for name, probabilities in self._probabilities.items()
        }

    def _add_row(self, name, probabilities, *cost_cells):
        self._probabilities[name] = probabilities
        print_row(name, *map(compute_perplexity, probabilities), *cost_cells)


def get_size_megabytes(model):
    if isinstance(model, ShortlistModel):
        model = model.neural_model
    arrays = model.network.parameters() if isinstance(model, NeuralModel) else model.arrays.values()
    return sum(array.nbytes for array in arrays) / 1e6


def plot_bars(output_path, axis_label, series):
    """Plot `series`, which is {legend label: {bar name: value}}, unless `output_path` is None."""
    if output_path is None:
        return
    names = list(dict.fromkeys(name for values in series.values() for name in values))
    figure = Figure(figsize=(7.5, 1.1 + 0.2 * len(series) * len(names)), layout="constrained")
    axes, height = figure.subplots(), 0.8 / len(series)
    for index, (label, values) in enumerate(series.items()):
        positions = [names.index(name) + (index + 0.5) * height - 0.4 for name in values]
        axes.bar_label(axes.barh(positions, values.values(), height, label=label), fmt=" %.1f")
    axes.set_yticks(range(len(names)), names)
    axes.set(xlabel=axis_label, xmargin=0.12, yinverted=True)
    figure.legend(loc="outside upper center", ncols=len(series), frameon=False)
    figure.savefig(output_path, dpi=90)


def plot_relative_perplexities(output_path, baseline_name, measured, published):
    series = {
        label: {name: 100 * value / values[baseline_name] for name, value in values.items()}
        for label, values in {"Ours": measured, "The paper's": published}.items()
    }
    plot_bars(output_path, f"Perplexity, as a percentage of {baseline_name}", series)


def plot_curves(output_path, panels):
    """Plot `panels`, which is {y label: {curve name: [(word count, value)]}}, if given a path."""
    if output_path is None:
        return
    figure = Figure(figsize=(2 + 3.6 * len(panels), 3.4), layout="constrained")
    all_axes = figure.subplots(1, len(panels), squeeze=False)[0]
    for axes, (y_label, curves) in zip(all_axes, panels.items(), strict=True):
        for name, points in curves.items():
            axes.plot([x / 1e6 for x, _ in points], [y for _, y in points], "o-", label=name)
        axes.set(xlabel="Millions of words of text", ylabel=y_label, xlim=0, ylim=0)
        axes.legend(frameon=False)
    figure.savefig(output_path, dpi=90)
