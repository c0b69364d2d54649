import os
import socket
import subprocess
import sys

import pytest

from ishara.engine import Engine
from ishara.engine.packs.pack import LanguagePack


def read_embeddings(pack_directory):
    return Engine(pack_directory).scorer.network.embeddings.common_words


@pytest.mark.skipif(sys.platform != "linux", reason="names Linux's loopback interface")
def test_two_ranks_under_torchrun_match_single_process(
    tmp_path, corpus_path, recipe_path, run_build
):
    """With no dropout and an exact softmax, only rounding differs."""
    exact_recipe = recipe_path.read_text().replace("samples = 64", "samples = 4096")
    exact_recipe_path = tmp_path / "exact.toml"
    exact_recipe_path.write_text(exact_recipe.replace("dropout = 0.1", "dropout = 0"))
    options = ["--lang", "fi", "--recipe", exact_recipe_path, corpus_path]
    with socket.create_server(("127.0.0.1", 0)) as server:
        free_port = server.getsockname()[1]
    command = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    command += ["--master-addr=127.0.0.1", f"--master-port={free_port}"]
    command += ["-m", "ishara.app.cli", "build", "--out", tmp_path / "distributed", *options]
    result = subprocess.run(
        command,
        env={**os.environ, "GLOO_SOCKET_IFNAME": "lo", "CUDA_VISIBLE_DEVICES": ""},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    assert result.stdout.count("Built suomi") == 1
    assert LanguagePack(tmp_path / "distributed").card.training["processes"] == 2

    assert run_build(*options)[0] == 0
    expected, actual = read_embeddings(tmp_path / "out"), read_embeddings(tmp_path / "distributed")
    assert abs(actual - expected).mean() < 0.02 * abs(expected).mean()
