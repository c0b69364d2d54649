"""Each way to install Ishara, from a fresh clone into a fresh environment. Needs the network."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from ..x11 import wait_until

PROJECT_DIRECTORY = Path(__file__).parents[2]
UV = PROJECT_DIRECTORY / ".uv" / "bin" / "uv"  # installed by run-tests
SAMPLE_PDF = PROJECT_DIRECTORY / "tests" / "engine" / "documents" / "samples" / "garden.pdf"
NO_COMPILER = {"CC": "/bin/false", "CXX": "/bin/false"}
INSTALL_TIMEOUT_SECONDS = 900

pytestmark = [
    pytest.mark.installation,
    pytest.mark.skipif(sys.platform != "linux", reason="needs Xvfb"),
]


def run_command(*command, expected_status=0, variables=None, **options):
    result = subprocess.run(
        command,
        env=os.environ | (variables or {}),
        capture_output=True,
        encoding="utf-8",
        timeout=INSTALL_TIMEOUT_SECONDS,
        **options,
    )
    assert result.returncode == expected_status, result.stdout + result.stderr
    return result


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """A repository of the working tree's files. The test runs outside it."""
    directory = tmp_path / "إشارة checkout"
    list_files = ("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    for name in run_command(*list_files, cwd=PROJECT_DIRECTORY).stdout.split("\0"):
        if (PROJECT_DIRECTORY / name).is_file():
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(PROJECT_DIRECTORY / name, directory / name)
    git = ("git", "-C", directory, "-c", "user.name=test", "-c", "user.email=test@example.org")
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Snapshot"]):
        run_command(*git, *arguments)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    yield directory
    shutil.rmtree(tmp_path)  # an environment with torch takes several GB


def assert_editor_suggests(desktop, program):
    def save_text():
        desktop.press_keys("ctrl+s")
        return letter.read_text("utf-8")

    letter = Path("letter.txt")
    letter.touch()
    editor = desktop.start_process(program, letter)
    wait_until(
        lambda: editor.poll() is not None or desktop.get_title() == "letter.txt — Ishara",
        INSTALL_TIMEOUT_SECONDS,
    )
    assert editor.poll() is None
    desktop.type_text("Thank you very mu")
    wait_until(lambda: save_text() == "Thank you very mu")
    # F1 does nothing until the pack has loaded.
    wait_until(lambda: desktop.press_keys("F1") or save_text() != "Thank you very mu")
    assert save_text().startswith("Thank you very much ")
    desktop.press_keys("ctrl+q")
    assert editor.wait(INSTALL_TIMEOUT_SECONDS) == 0


def assert_commands_work(program):
    for text, expected in [
        ("الولايات المتح", "المتحدة"),
        ("অনেক ধন্যবা", "ধন্যবাদ"),
        ("Thank you very mu", "much"),
    ]:
        result = run_command(program, "suggest", text)
        assert (result.stdout.splitlines()[0], result.stderr) == (expected, "")
    result = run_command(program, "check", "-", input="I recieve letters", expected_status=1)
    assert "recieve → receive" in result.stdout


def write_documents():
    directory = Path("documents")
    directory.mkdir()
    shutil.copy(PROJECT_DIRECTORY / "LICENSE", directory / "licence.txt")  # enough to fine-tune on
    (directory / "note.txt").write_text("We met Plinthorne today. Then Plinthorne left.", "utf-8")
    shutil.copy(SAMPLE_PDF, directory)
    return directory


def assert_training_works(program):
    result = run_command(program, "train", write_documents())
    assert "Fine-tuning on" in result.stderr and "Warning" not in result.stderr
    assert "garden.pdf: " in result.stdout and "Skipped" not in result.stdout
    assert "Plinthorne" in run_command(program, "suggest", "Ask Plinth").stdout


def test_the_run_command_installs_once_and_opens_the_editor(checkout, desktop):
    program = checkout / "run"
    desktop.environment |= NO_COMPILER
    assert_editor_suggests(desktop, program)
    assert_commands_work(program)  # standard error is empty, so nothing was installed again
    assert_training_works(program)

    with (checkout / "requirements.lock").open("a") as lock_file:
        lock_file.write("# changed\n")
    result = run_command(program, "suggest", "-", input="Thank you very mu")
    assert "Ishara: installing" in result.stderr
    assert result.stdout.splitlines()[0] == "much"


def test_a_failed_installation_is_reported_without_a_traceback(checkout):
    result = run_command(checkout / "run", expected_status=2, variables={"PIP_NO_INDEX": "1"})
    assert "Run the same command" in result.stderr and "Traceback" not in result.stderr


def test_the_wheel_works_on_python_3_15_and_can_install_its_nlp_extra(checkout, desktop):
    environment_directory = Path("environment").absolute()
    program = environment_directory / "bin" / "ishara"
    run_command(UV, "build", "--wheel", "--out-dir", "dist", checkout)
    [wheel] = Path("dist").glob("*.whl")
    run_command(UV, "venv", "--seed", "--python", "3.15", environment_directory)
    shutil.copy(checkout / "requirements.lock", ".")
    shutil.rmtree(checkout)
    run_command(
        *(UV, "pip", "install", "--python", environment_directory, f"{wheel}[training]"),
        # playa-pdf has no wheel for 3.15, and builds as pure Python.
        *("--constraints", "requirements.lock", "--only-binary=:all:", "--no-binary=playa-pdf"),
        variables=NO_COMPILER,
    )
    assert_commands_work(program)
    assert_editor_suggests(desktop, program)
    assert_training_works(program)

    build = (program, "build", "--lang", "en", "--vectors", "word2vec", "--passes", "0.1")
    build += ("--out", "pack", "documents/licence.txt")
    [message] = run_command(*build, expected_status=2).stderr.splitlines()
    install_command = message.partition("run: ")[2]
    lock_variables = {"PIP_CONSTRAINT": str(Path("requirements.lock").absolute())}
    run_command("sh", "-c", install_command, variables=lock_variables)
    assert "Built English" in run_command(*build).stdout


def test_pip_installs_from_git(checkout):
    run_command(sys.executable, "-m", "venv", "environment")
    pip_install = ("environment/bin/pip", "install", "--no-compile")
    lock_options = ("--constraint", checkout / "requirements.lock")
    run_command(*pip_install, *lock_options, f"git+{checkout.as_uri()}", variables=NO_COMPILER)
    shutil.rmtree(checkout)
    assert_commands_work("environment/bin/ishara")
    result = run_command("environment/bin/ishara", "train", write_documents(), expected_status=2)
    assert result.stderr.endswith("-m pip install 'ishara[training]'\n")
