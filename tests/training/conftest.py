"""Small packs for a synthetic language in which each verb determines the case of the next noun."""

import random

import pytest

from ishara.app.cli import main
from ishara.training.build import build
from ishara.training.config.recipe import read_overrides

CASE_SUFFIX_BY_VERB = {"asuu": "ssa", "tulee": "sta", "antaa": "lle", "muuttuu": "ksi"}
TINY_RECIPE = """
[network]
width = 16
cells = 16
state = 16
heads = 1

[schedule]
passes = 1
batch = 8
window = 32
samples = 64
dropout = 0.1
checkpoint_seconds = 0
"""


def generate_synthetic_text(
    sentence_count=400, seed=0, consonants="kmprtv", phrase="Hyvää huomenta Helsinki."
):
    """Return documents of ten sentences. Every seventh sentence is `phrase`."""
    generator = random.Random(seed)
    syllables = [consonant + vowel for consonant in consonants for vowel in "aiou"]
    stems = ["".join(generator.choices(syllables, k=3)) for _ in range(80)]
    zipf_weights = [1 / rank for rank in range(5, 85)]
    lines = []
    for number in range(1, sentence_count + 1):
        verb, suffix = generator.choice(list(CASE_SUFFIX_BY_VERB.items()))
        subject, noun = generator.choices(stems, zipf_weights, k=2)
        lines.append(f"{subject.title()} {verb} {noun}{suffix}." if number % 7 else phrase)
        if number % 10 == 0:
            lines.append("")
    return "\n".join(lines) + "\n"


@pytest.fixture(scope="session")
def generate_text():
    return generate_synthetic_text


@pytest.fixture(scope="session")
def recipe_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("recipe") / "tiny.toml"
    path.write_text(TINY_RECIPE)
    return path


@pytest.fixture(scope="session")
def create_overrides(recipe_path):
    """Return a factory for the tiny recipe with a language and changes to its schedule."""

    def create_tiny_overrides(language="fi", **schedule):
        recipe = read_overrides(recipe_path)
        return {**recipe, "language": language, "schedule": {**recipe["schedule"], **schedule}}

    return create_tiny_overrides


@pytest.fixture(scope="session")
def corpus_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "text.txt"
    path.write_text(generate_synthetic_text(), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def pack(tmp_path_factory, corpus_path, create_overrides):
    """A pack trained for one epoch on `corpus_path`. Tests share it and must not modify it."""
    return build([corpus_path], tmp_path_factory.mktemp("packs") / "fi", create_overrides())


@pytest.fixture(scope="session")
def trained_pack(tmp_path_factory, create_overrides):
    """A pack trained long enough to learn the case rule. Tests must not modify it."""
    directory = tmp_path_factory.mktemp("trained")
    (directory / "text.txt").write_text(generate_synthetic_text(1500), encoding="utf-8")
    overrides = create_overrides(passes=5, learning_rate=0.02)
    return build([directory / "text.txt"], directory / "fi", overrides)


@pytest.fixture
def run_build(tmp_path, recipe_path, capsys):
    """Return a function that runs `ishara build` and returns its exit status and stderr."""

    def run_build_command(*arguments, output_directory=tmp_path / "out"):
        options = ["--out", output_directory, "--recipe", recipe_path]
        status = main(["build", *map(str, [*options, *arguments])])
        return status, capsys.readouterr().err

    return run_build_command
