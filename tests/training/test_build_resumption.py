import json
import os
import shutil
import subprocess
import sys

import pytest

from ishara.engine import Engine
from ishara.training.build import build

TRAINING_STAGE = "Training the network"
RESTART_STAGE = "Restarting the build: the text, the settings or Ishara have changed"
BUILD_AND_EXIT_HALFWAY = """
import json, os, sys
from pathlib import Path
from ishara.training.build import build
from ishara.training.progress import ProgressTracker

corpus_path, output_directory = map(Path, sys.argv[1:3])

def exit_halfway(tracker, fraction):
    if 0.4 < fraction < 0.6 and list(output_directory.parent.rglob("checkpoint.*")):
        os._exit(9)  # like SIGKILL: no cleanup runs, and the lock file remains

ProgressTracker.update_progress = exit_halfway
build([corpus_path], output_directory, json.loads(sys.argv[3]))
"""


def interrupt_build(corpus_path, output_directory, overrides, stage=TRAINING_STAGE, fraction=1.0):
    def raise_interrupt(progress):
        if str(progress.stage) == stage and progress.fraction >= fraction:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build([corpus_path], output_directory, overrides, raise_interrupt)


def build_with_progress(corpus_path, output_directory, overrides):
    """Return the pack, and the first reported fraction of each stage."""
    reports = []
    pack = build([corpus_path], output_directory, overrides, reports.append)
    return pack, {str(progress.stage): progress.fraction for progress in reversed(reports)}


def read_files(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


def test_terminated_build_resumes_to_identical_pack(tmp_path, corpus_path, create_overrides, pack):
    output_directory = tmp_path / "fi"
    arguments = [corpus_path, output_directory, json.dumps(create_overrides())]
    result = subprocess.run([sys.executable, "-c", BUILD_AND_EXIT_HALFWAY, *arguments])
    assert result.returncode == 9 and not output_directory.exists()
    resumed_pack, initial_fractions = build_with_progress(
        corpus_path, output_directory, create_overrides()
    )
    assert 0.4 < initial_fractions[TRAINING_STAGE] < 0.6
    assert not any(stage.startswith("Reading") for stage in initial_fractions)
    assert resumed_pack.card.identity == pack.card.identity
    assert list(tmp_path.iterdir()) == [output_directory]


def test_changed_corpus_with_same_size_and_mtime_restarts_build(
    tmp_path, corpus_path, create_overrides
):
    copy_path = shutil.copy2(corpus_path, tmp_path / "text.txt")
    interrupt_build(copy_path, tmp_path / "fi", create_overrides())
    copy_path.write_bytes(corpus_path.read_bytes().replace(b"Helsinki", b"Hyvinkaa"))
    shutil.copystat(corpus_path, copy_path)
    pack, initial_fractions = build_with_progress(copy_path, tmp_path / "fi", create_overrides())
    assert RESTART_STAGE in initial_fractions
    assert initial_fractions[TRAINING_STAGE] == 0
    assert "hyvinkaa" in Engine(pack.directory).scorer.vocabulary.ids


def test_older_checkpoint_layout_restarts_build(
    tmp_path, corpus_path, create_overrides, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr("ishara.training.optimization.checkpoints._LAYOUT_VERSION", 1)
        interrupt_build(corpus_path, tmp_path / "fi", create_overrides())
    _, initial_fractions = build_with_progress(corpus_path, tmp_path / "fi", create_overrides())
    assert RESTART_STAGE in initial_fractions
    assert initial_fractions[TRAINING_STAGE] == 0


def test_truncated_checkpoint_is_recomputed(tmp_path, corpus_path, create_overrides, pack):
    interrupt_build(corpus_path, tmp_path / "fi", create_overrides())
    os.truncate(next(tmp_path.rglob("checkpoint.safetensors")), 1000)
    rebuilt_pack = build([corpus_path], tmp_path / "fi", create_overrides())
    assert rebuilt_pack.card.identity == pack.card.identity


def test_interrupted_build_leaves_old_pack_intact(tmp_path, corpus_path, create_overrides, pack):
    output_directory = shutil.copytree(pack.directory, tmp_path / "fi")
    expected_files = read_files(output_directory)
    overrides = create_overrides(seed=1)
    interrupt_build(corpus_path, output_directory, overrides, "Fitting the mixture weights", 0)
    assert read_files(output_directory) == expected_files
    new_pack, initial_fractions = build_with_progress(corpus_path, output_directory, overrides)
    assert initial_fractions[TRAINING_STAGE] == 1
    assert new_pack.card.identity != pack.card.identity
