"""Project-wide rules that the import contracts in pyproject.toml cannot check."""

import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
TYPING_SCRIPT = """
import sys
sys.addaudithook(lambda event, _: event.startswith("socket.") and print(event))
from ishara.engine import Assistant
assistant = Assistant()
for text in ("ذهبت إلى المد", "আমি বাং", "Thank you ver"):
    assert assistant.suggest(text)
    assistant.check(text)
print(*{"torch", "gensim", "bnlp", "PySide6"} & sys.modules.keys())
"""


def test_typing_loads_no_training_library_and_opens_no_socket():
    result = subprocess.run([sys.executable, "-c", TYPING_SCRIPT], capture_output=True, check=True)
    assert result.stdout.split() == []


def test_importing_without_cached_bytecode_prints_no_warning(tmp_path):
    command = [sys.executable, "-X", f"pycache_prefix={tmp_path}", "-c", "import ishara.engine"]
    assert subprocess.run(command, capture_output=True, check=True).stderr == b""


@pytest.mark.parametrize("directory", ["app", "engine", "resources", "training", "tests"])
def test_source_has_no_unescaped_format_character(directory):
    for path in (ROOT / directory).rglob("*.py"):
        characters = set(path.read_text("utf-8"))
        assert "Cf" not in map(unicodedata.category, characters), path
