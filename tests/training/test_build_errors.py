import io
import lzma
import random
import shutil
import sys

import pytest

from ishara.engine import IsharaError
from ishara.engine.packs.pack import LanguagePack
from ishara.training.build import build
from ishara.training.network.task import LanguageModelTask

BINARY_DATA = random.Random(0).randbytes(5000)


@pytest.mark.parametrize(
    ("data", "language", "expected_message"),
    [
        (b"", "fi", "the text is empty"),
        (b" \r\n\n", "", "the text is empty"),
        (b"yksi kaksi kolme", "fi", "too short: a pack needs 1,000 words, and it has 3."),
        (b"12 34 " * 2000, "fi", "it has 0."),
        (BINARY_DATA, "fi", "text.txt is not a text file"),
        (lzma.compress(BINARY_DATA), "fi", "text.txt is not a text file"),
        (b"sana " * 300_000 + b"\n\0\0\0", "fi", "text.txt is not a text file"),
        (lzma.compress(b"sana " * 2000)[:-20], "fi", "text.txt cannot be read"),
        ("ذهبت إلى ".encode() * 900, "fi", "in the Arabic script, but fi is written in the Latin"),
        (b"dobar dan " * 900, "sr", "in the Latin script, but sr is written in the Cyrillic"),
        ("你好世界。".encode() * 900, "zh", "needs spaces between words"),
        (b"sana " * 2000, "../fi", "is not a language code"),
        ("Καλή μέρα ".encode() * 900, "", "name it with --lang"),
    ],
    ids=range(13),
)
def test_unusable_corpus_is_reported_and_leaves_no_files(
    data, language, expected_message, run_build, tmp_path
):
    (tmp_path / "text.txt").write_bytes(data)
    status, stderr = run_build("--lang", language, tmp_path / "text.txt")
    assert status == 2
    assert expected_message in stderr.splitlines()[-1]
    assert [path.name for path in tmp_path.iterdir()] == ["text.txt"]


def test_error_names_standard_input(run_build, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(BINARY_DATA)))
    assert run_build("--lang", "fi", "-") == (2, "Standard input is not a text file.\n")


@pytest.mark.parametrize(
    ("options", "expected_message"),
    [
        (["missing.txt"], "missing.txt does not exist"),
        (["--misspellings", "missing.tsv"], "missing.tsv does not exist"),
        (["--passes", "0"], "schedule.passes cannot be 0.0: Expected `float` >= 0.001"),
        (["--passes", "nan"], "schedule.passes cannot be nan"),
        (["--seed", "-1"], "schedule.seed cannot be -1: Expected `int` >= 0"),
        (["--from", "qq"], "no pack for the language qq"),
    ],
)
def test_error_names_invalid_option(options, expected_message, run_build, corpus_path):
    status, stderr = run_build("--lang", "fi", *options, corpus_path)
    assert status == 2 and expected_message in stderr


@pytest.mark.parametrize(
    ("overrides", "expected_message"),
    [
        ({"min_documents": 500}, "No word is in 500 documents"),
        ({"network": {"width": 512, "cells": 1900}}, "layers.safetensors would be larger"),
        ({"dictionaries": ["xx_XX"]}, "needs Hunspell and its dictionary"),
    ],
)
def test_infeasible_recipe_is_rejected_before_training(
    overrides, expected_message, tmp_path, corpus_path, create_overrides
):
    reports = []
    with pytest.raises(IsharaError, match=expected_message):
        build([corpus_path], tmp_path / "fi", {**create_overrides(), **overrides}, reports.append)
    assert "Training the network" not in [str(progress.stage) for progress in reports]


def test_nonfinite_loss_stops_build(tmp_path, corpus_path, create_overrides, monkeypatch):
    compute_loss = LanguageModelTask.compute_loss
    monkeypatch.setattr(
        LanguageModelTask,
        "compute_loss",
        lambda *arguments: compute_loss(*arguments) * float("nan"),
    )
    with pytest.raises(IsharaError, match=r"diverged.*learning_rate below 0\.02"):
        build([corpus_path], tmp_path / "fi", create_overrides(learning_rate=0.02))
    assert not (tmp_path / "fi").exists()


@pytest.mark.parametrize(
    ("has_pack", "protected_name", "language"),
    [
        pytest.param(False, "out/notes.txt", "fi", id="directory"),
        pytest.param(False, "out", "fi", id="file"),
        pytest.param(True, "out/notes.txt", "fi", id="pack with user file"),
        pytest.param(True, "out/card.json", "et", id="pack of another language"),
    ],
)
def test_build_does_not_replace_unrelated_output(
    has_pack, protected_name, language, run_build, tmp_path, corpus_path, pack
):
    if has_pack:
        shutil.copytree(pack.directory, tmp_path / "out")
    protected_path = tmp_path / protected_name
    if not protected_path.exists():
        protected_path.parent.mkdir(exist_ok=True)
        protected_path.write_text("user data")
    expected = protected_path.read_bytes()
    status, stderr = run_build("--lang", language, corpus_path)
    assert status == 2 and "was not modified" in stderr
    assert protected_path.read_bytes() == expected


def test_uncreatable_output_directory_is_reported(run_build, corpus_path):
    status, stderr = run_build("--lang", "fi", corpus_path, output_directory=corpus_path / "inside")
    assert status == 2 and "cannot be written" in stderr


def test_concurrent_build_is_rejected(tmp_path, corpus_path, create_overrides, pack):
    errors = []

    def start_second_build(progress):
        with pytest.raises(IsharaError, match="already writing") as error:
            build([corpus_path], tmp_path / "fi", create_overrides(seed=1))
        errors.append(error)

    build([corpus_path], tmp_path / "fi", create_overrides(), start_second_build)
    assert errors and LanguagePack(tmp_path / "fi").card.identity == pack.card.identity
