"""The Python names, commands and options that the manual shows. None of them may be renamed."""

import inspect
import json
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from PySide6.QtWidgets import QPlainTextEdit

from ishara.app.cli import main
from ishara.app.editor import Editor, EditorOptions
from ishara.engine import Assistant, Engine, IsharaError, Mistake, Suggestion
from ishara.engine.morphology import Morphology, remove_diacritics

ROOT = Path(__file__).parent.parent
PACK = ROOT / "tests" / "fixtures" / "format1" / "pack"
COMMAND_OPTIONS = {
    "": "--lang --profile --version",
    "suggest": "--lang --profile --limit",
    "check": "--lang --profile --json",
    "eval": "--lang --profile --limit --json",
    "train": "--lang --profile",
    "forget": "--lang --profile",
    "build": "--out --lang --name --from --recipe --seed --passes --skip-gram --frozen --vectors"
    " random word2vec fasttext --softmax sampled adaptive --misspellings --morphology --phonetic"
    " --correspondence --minutes",
    "install": "",
    "diacritize": "--lang --remove",
    "rescore": "--lang --profile --weight --word-bonus --best",
    "arpa": "--lang",
    "transliterate": "--lang --profile",
    "ibus": "--lang --profile install remove",
    "profile list": "",
    "profile use": "",
    "profile words": "--profile",
    "profile add": "--profile",
    "profile abbreviate": "--profile",
    "profile export": "--profile",
    "profile import": "--profile --name",
    "profile erase": "--profile",
    "profile restore": "--profile",
}
EVAL_KEYS = [
    "keys_saved_percent",
    "keys_saved_without_lstm",
    "keys_saved_without_morphs",
    "keys_saved_on_known_words",
    "keys_saved_on_known_words_without_morphs",
    "keys_saved_on_unseen_words",
    "keys_saved_on_unseen_words_without_morphs",
    "withdrawn_percent",
    "perplexity_of_known_words",
    "unknown_words_percent",
    "milliseconds_a_key",
    "milliseconds_at_99th_percentile",
]
MISSPELLED_TEXT = "The gardner watered the roses."


@pytest.fixture
def text_file(tmp_path):
    path = tmp_path / "text.txt"
    path.write_text(MISSPELLED_TEXT)
    return str(path)


@pytest.mark.parametrize("facade", [Engine, Assistant])
def test_suggesting_and_checking(facade, tmp_path):
    instance = facade(language=PACK, profile=tmp_path)
    (suggestion,) = instance.suggest("Thank you very m", limit=1)
    assert isinstance(suggestion, Suggestion) and suggestion.text == "much"
    (mistake,) = instance.check(text=MISSPELLED_TEXT)
    assert isinstance(mistake, Mistake)
    assert (mistake.start, mistake.end, mistake.fixes[0]) == (4, 11, "gardener")
    assert list(filter(None, instance.checking(text=MISSPELLED_TEXT))) == [mistake]


def test_engine_segments_words_and_raises_ishara_error():
    parts = Engine(PACK).segment("watered")
    assert repr(parts) == "Parts(prefix='', stem='water', suffix='ed')"
    with pytest.raises(IsharaError):
        Engine("xx")


def test_assistant_prepares_and_learns():
    assistant = Assistant(PACK)
    assert set(assistant.prepare("Thank you very ")) <= {None}
    assert assistant.learn("Thank you very ") is None


def test_morphology():
    morphology = Morphology()
    assert morphology.root("وبالمدارس") == "درس"
    (word,) = morphology.analyse(text="وبمدرستهم", look_ahead=False)
    assert (word.start, word.segments, len(word.tags)) == (0, ("و", "ب", "مدرست", "هم"), 4)
    diacritized = morphology.diacritize("ذهب الولد")
    assert diacritized != remove_diacritics(diacritized) == "ذهب الولد"


def test_editor(qtbot):
    editor = Editor(assistant=Assistant(PACK), options=EditorOptions(suggestions=5))
    qtbot.addWidget(editor)
    editor.set_text("Thank you\r\n")
    assert isinstance(editor, QPlainTextEdit) and editor.text() == "Thank you\r\n"


@pytest.mark.parametrize(
    ("module", "function", "argument_count"),
    [("build", "build", 3), ("adaptation", "survey", 2), ("adaptation", "adapt", 2)],
)
def test_training_functions(module, function, argument_count):
    signature = inspect.signature(getattr(import_module(f"ishara.training.{module}"), function))
    signature.bind(*range(argument_count))


@pytest.mark.parametrize(("command", "options"), COMMAND_OPTIONS.items())
def test_command_options(command, options, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([*command.split(), "--help"])
    output = capsys.readouterr().out
    assert output.startswith(f"usage: ishara {command}")
    assert set(options.split()) <= set(re.findall(r"[\w-]+", output))


def test_module_entry_point_reads_standard_input():
    command = [sys.executable, "-m", "ishara.app.cli", "check", "--lang", PACK, "-"]
    result = subprocess.run(command, input=MISSPELLED_TEXT, capture_output=True, encoding="utf-8")
    assert result.returncode == 1
    assert result.stdout.startswith("-:1:5: gardner → gardener")


def test_check_json_keys(text_file, capsys):
    assert main(["check", "--json", "--lang", str(PACK), text_file]) == 1
    (finding,) = json.loads(capsys.readouterr().out)
    assert list(finding)[:5] == ["file", "line", "column", "word", "fixes"]


def test_eval_json_keys_and_lines(text_file, capsys):
    assert main(["eval", "--json", "--lang", str(PACK), text_file]) == 0
    assert list(json.loads(capsys.readouterr().out)) == EVAL_KEYS
    assert main(["eval", "--lang", str(PACK), text_file]) == 0
    labels = [line.rsplit(maxsplit=1)[0] for line in capsys.readouterr().out.splitlines()]
    assert labels == [key.replace("_", " ") for key in EVAL_KEYS]
