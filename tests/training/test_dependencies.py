"""Each optional library is hidden in a subprocess, as if its extra were not installed."""

import shlex
import subprocess
import sys
from pathlib import Path

import pytest

NLP_MODULES = "bnlp gensim nltk"
MAIN_WITHOUT_MODULES = """
import sys
sys.modules.update(dict.fromkeys(sys.argv[1].split()))
from ishara.app.cli import main
sys.exit(main(sys.argv[2:]))
"""


@pytest.fixture
def run_build_without(tmp_path, recipe_path):
    def run_build_subprocess(hidden_modules, *arguments):
        command = [sys.executable, "-c", MAIN_WITHOUT_MODULES, hidden_modules, "build"]
        command += ["--out", tmp_path / "out", "--recipe", recipe_path, *arguments]
        return subprocess.run(command, capture_output=True, encoding="utf-8")

    return run_build_subprocess


def parse_install_command(result):
    assert result.returncode == 2
    assert "Traceback" not in result.stderr
    command = result.stderr.splitlines()[-1].partition("run: ")[2]
    return shlex.split(command, posix=sys.platform != "win32")


@pytest.mark.parametrize("method", ["word2vec", "fasttext"])
def test_gensim_is_requested_before_corpus_is_read(
    method, run_build_without, corpus_path, tmp_path
):
    result = run_build_without(NLP_MODULES, "--lang", "fi", "--vectors", method, corpus_path)
    *_, gensim_directory, requirement = parse_install_command(result)
    assert requirement == "ishara[nlp]"
    assert Path(gensim_directory, "pyproject.toml").is_file()
    assert result.stderr.count("\n") == 1
    assert list(tmp_path.iterdir()) == []


def test_bengali_text_requests_nlp_extra(run_build_without, tmp_path):
    (tmp_path / "text.txt").write_text("আমি বই পড়ি।\n" * 400, encoding="utf-8")
    result = run_build_without(NLP_MODULES, "--lang", "bn", tmp_path / "text.txt")
    assert parse_install_command(result)[-1] == "ishara[nlp]"
    assert result.stderr.count("\n") == 1


def test_other_builds_do_not_need_nlp_extra(run_build_without, corpus_path):
    result = run_build_without(NLP_MODULES, "--lang", "fi", corpus_path)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("module", ["babel", "morfessor", "torch"])
def test_missing_training_library_reports_pip_command(module, run_build_without, corpus_path):
    command = parse_install_command(run_build_without(module, "--lang", "fi", corpus_path))
    assert command == [sys.executable, "-m", "pip", "install", "ishara[training]"]


def test_environment_without_pip_reports_uv_command(run_build_without, corpus_path):
    command = parse_install_command(run_build_without("pip torch", "--lang", "fi", corpus_path))
    assert command == ["uv", "pip", "install", "--python", sys.executable, "ishara[training]"]
