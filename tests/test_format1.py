"""Files that Ishara 0.1.0 wrote open whole. Only released names and stored keys are used."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from ishara.app.cli import main
from ishara.engine import Engine

FIXTURES = Path(__file__).parent / "fixtures" / "format1"
PACK = FIXTURES / "pack"
EVALUATION_TEXT = (
    "The astronomer calibrated the telescope after lunch. "
    "The baker watered the roses near the river.\n"
)
RECOVERED_LETTER = "Hello Marisol \N{HONEYBEE},\r\nThe roses are white.شكرا\r\nধন্যবাদ\r\n"
NOTES = "ذهبت إلى المدرسة\nআমি বাংলায় লিখি\n"

# Runs the `ishara` command with a probe in place of the event loop, and prints what it observes.
WINDOW_PROBE = """
import json, os
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMainWindow, QTabWidget
from ishara.app.cli import main
from ishara.app.editor import Editor

def probe_window(application):
    (window,) = [w for w in application.topLevelWidgets() if isinstance(w, QMainWindow)]
    QTest.qWaitForWindowActive(window)
    editors = window.findChildren(Editor)
    actions = window.findChildren(QAction)
    state = {
        "carets": {editor.text(): editor.textCursor().position() for editor in editors},
        "shortcuts": [keys.toString() for action in actions for keys in action.shortcuts()],
        "is_right_to_left": application.isRightToLeft(),
        "is_dark": window.palette().window().color().lightness() < 128,
    }
    tabs = window.findChild(QTabWidget)
    (letter,) = [editor for editor in editors if editor.text().startswith("Hello")]
    pages = [tabs.widget(index) for index in range(tabs.count())]
    tabs.setCurrentWidget(next(page for page in pages if page.isAncestorOf(letter)))
    QTest.keySequence(letter, QKeySequence("Ctrl+Alt+K"))  # the stored shortcut for Save
    QTest.keySequence(letter, QKeySequence("Ctrl+0"))  # resets the zoom, so settings are rewritten
    print(json.dumps(state), flush=True)
    os._exit(0)

QApplication.exec = probe_window
main([])
"""


@pytest.fixture
def run_command(capsys):
    def run(*arguments):
        assert main([str(argument) for argument in arguments]) == 0
        output, error = capsys.readouterr()
        assert not error
        return output

    return run


@pytest.fixture(params=["directory", "export"])
def profile_directory(request, tmp_path, run_command):
    directory = tmp_path / "profile"
    if request.param == "directory":
        return shutil.copytree(FIXTURES / "profile", directory)
    export = shutil.copy(FIXTURES / "export.ishara-profile", tmp_path)
    run_command("profile", "import", export, "--profile", directory)
    return directory


@pytest.fixture
def measure_perplexity(tmp_path, run_command):
    def measure(*options):
        (tmp_path / "text.txt").write_text(EVALUATION_TEXT)
        output = run_command("eval", "--json", tmp_path / "text.txt", "--lang", PACK, *options)
        return json.loads(output)["perplexity_of_known_words"]

    return measure


def get_suggestions(engine, text_before):
    return [suggestion.text for suggestion in engine.suggest(text_before, limit=6)]


def test_pack_installs_and_every_model_works(run_command):
    assert "Village English (en)" in run_command("install", PACK)
    engine = Engine("en")
    assert get_suggestions(engine, "We hope to see you in lo")[0] == "London"
    assert get_suggestions(engine, "The gardener repaired the b")[0] == "bicycle"
    assert engine.segment("watered") == ("", "water", "ed")
    (mistake,) = engine.check("The gardner watered the roses.")
    assert (mistake.start, mistake.end, mistake.fixes[0]) == (4, 11, "gardener")
    assert "\tthank you very much\n" in run_command("arpa", "--lang", "en")


def test_pack_gives_the_recorded_perplexity(measure_perplexity):
    # 0.1.0 multiplied in float32. Int8 activations move the perplexity by about 0.1%.
    assert measure_perplexity() == pytest.approx(2.818, abs=0.005)


def test_profile_words_phrases_and_abbreviations_are_suggested(profile_directory):
    plain, personalized = Engine(PACK), Engine(PACK, profile=profile_directory)
    for text_before, expected in {
        "Zeph": "Zephyrine",  # added
        "brgds": "With best regards from the village",  # abbreviation
        "at the gree": "greenhouse",  # typed
        "the beeh": "beehives",  # first training
        "The gardener cal": "calibrated",  # second training
        "our friend mar": "Marisol",  # surface form
        "it": "it’s",  # apostrophe variant
        "Please find ": "the harvest report attached to this letter",  # phrase
    }.items():
        assert expected in get_suggestions(personalized, text_before)
        assert expected not in get_suggestions(plain, text_before)


def test_profile_forgotten_word_stays_forgotten(profile_directory):
    assert "painter" in get_suggestions(Engine(PACK), "the pain")
    assert "painter" not in get_suggestions(Engine(PACK, profile=profile_directory), "the pain")


def test_profile_lists_words_of_every_script(profile_directory, run_command):
    lines = run_command("profile", "words", "--profile", profile_directory).splitlines()
    assert {"Zephyrine", "سلسبيلة", "ঝিঙেফুলি", "wheelbarrow", "telescope"} <= set(lines)


def test_profile_transliteration_choice_applies(profile_directory, run_command, tmp_path):
    (tmp_path / "latin.txt").write_text("kal")  # কাল without the profile
    output = run_command("transliterate", tmp_path / "latin.txt", "--profile", profile_directory)
    assert output == "খাল\n"


def test_profile_fine_tuned_weights_apply(profile_directory, measure_perplexity):
    with closing(sqlite3.connect(profile_directory / "profile.sqlite")) as connection:
        # The n-grams that lead into a variable part of a stored phrase are dropped on load.
        connection.executescript("DELETE FROM phrases")
        fine_tuned = measure_perplexity("--profile", profile_directory)
        connection.executescript("UPDATE trainings SET layers = NULL; DELETE FROM vectors")
    assert fine_tuned == pytest.approx(3.028, abs=0.005)
    assert measure_perplexity("--profile", profile_directory) != pytest.approx(3.028, abs=0.01)


def test_profile_previous_training_can_be_restored(profile_directory, run_command):
    run_command("profile", "restore", "--profile", profile_directory)
    engine = Engine(PACK, profile=profile_directory)
    assert "beehives" in get_suggestions(engine, "the beeh")
    assert "calibrated" not in get_suggestions(engine, "The gardener cal")


def test_window_opens_settings_session_and_journals(home, tmp_path):
    documents = shutil.copytree(FIXTURES / "documents", tmp_path / "writer")
    shutil.copytree(FIXTURES / "data", home, dirs_exist_ok=True)
    json_path = json.dumps(f"{documents}{os.sep}")[1:-1].encode()
    for path in [home / "session.json", *home.glob("recovery/*.journal")]:
        path.write_bytes(path.read_bytes().replace(b"/home/writer/", json_path))

    # An error dialog would block until the timeout.
    command = [sys.executable, "-c", WINDOW_PROBE]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stderr
    state = json.loads(result.stdout)

    assert state["carets"].keys() == {RECOVERED_LETTER, NOTES, "An untitled draft"}
    assert state["carets"][NOTES] == 5
    expected_bytes = b"\xff\xfe" + RECOVERED_LETTER.encode("utf-16-le")
    assert (documents / "letter.txt").read_bytes() == expected_bytes
    assert state["is_right_to_left"] and state["is_dark"]
    assert {"F9", "Shift+F9"} <= set(state["shortcuts"])
    assert not {"Ctrl+S", "Ctrl+F"} & set(state["shortcuts"])

    expected = json.loads((FIXTURES / "data" / "settings.json").read_bytes())
    settings = json.loads((home / "settings.json").read_bytes())
    assert settings.pop("editor").items() >= (expected.pop("editor") | {"zoom": 1}).items()
    assert settings.items() >= expected.items()
    assert (
        str(documents / "closed.txt") in json.loads((home / "session.json").read_bytes())["recent"]
    )
