import multiprocessing
import random
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QInputDialog, QWizard

from ishara.app.profiles.entry_list import EntryList
from ishara.app.wizard import TrainingWizard
from ishara.app.wizard.savings_chart import SavingsChart
from ishara.engine import Assistant

TIMEOUT_MS = 300_000
RUSSIAN = "мы вы они дом сад река город видим любим знаем строим новый старый большой"
NEXT_BUTTON = QWizard.NextButton


@pytest.fixture
def documents(tmp_path):
    directory = tmp_path / "documents"
    directory.mkdir()
    license_text = (Path(__file__).parents[3] / "LICENSE").read_text(encoding="utf-8")
    (directory / "LICENCE.TXT").write_text(license_text[:14_000], encoding="utf-16")
    (directory / "note.md").write_text("We met **Zorblaxian** and Plinthorne. Plinthorne left.")
    (directory / "broken.docx").write_bytes(b"not a document")
    return directory


@pytest.fixture
def assistant(tmp_path):
    return Assistant(profile=tmp_path / "profile")


@pytest.fixture
def wizard(qtbot, assistant):
    wizard = TrainingWizard(assistant)
    qtbot.addWidget(wizard)
    wizard.show()
    return wizard


def drop_path(wizard, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    for event_type in (QDragEnterEvent, QDropEvent):
        actions = Qt.CopyAction | Qt.MoveAction
        event = event_type(QPointF(50, 50), actions, data, Qt.LeftButton, Qt.ShiftModifier)
        QApplication.sendEvent(wizard.currentPage(), event)
        assert event.dropAction() == Qt.CopyAction


def survey_path(qtbot, wizard, path):
    drop_path(wizard, path)
    qtbot.mouseClick(wizard.button(NEXT_BUTTON), Qt.LeftButton)
    qtbot.waitUntil(lambda: not wizard.review_page.job.is_running, timeout=TIMEOUT_MS)


def get_suggestions(assistant, text_before):
    return [suggestion.text for suggestion in assistant.suggest(text_before)]


def test_wizard_trains_forgets_and_restores(qtbot, wizard, assistant, documents):
    assert not wizard.button(NEXT_BUTTON).isEnabled()
    assert "Plinthorne" not in get_suggestions(assistant, "Ask Plinth")
    survey_path(qtbot, wizard, documents)
    english = wizard.review_page.file_tree.topLevelItem(0)
    assert english.text(0) == "English"
    assert (Path(english.child(1).text(0)).name, english.child(1).text(1)) == ("note.md", "7")
    assert "broken.docx is damaged" in wizard.review_page.skipped_list.item(0).text()

    qtbot.mouseClick(wizard.button(NEXT_BUTTON), Qt.LeftButton)
    stages = set()

    def is_finished():
        stages.add(wizard.training_page.job.stage_label.text())
        return not wizard.training_page.job.is_running

    qtbot.waitUntil(is_finished, timeout=TIMEOUT_MS)
    assert wizard.currentPage() is wizard.result_page, stages
    assert any(stage.startswith("Fine-tuning on ") for stage in stages)
    assert wizard.findChild(SavingsChart).accessibleName().startswith("Keys saved")
    assert "Plinthorne" in get_suggestions(assistant, "Ask Plinth")

    words = wizard.findChildren(EntryList)[0]
    words.list_view.setCurrentIndex(words.list_view.model().index(words.texts.index("Plinthorne")))
    qtbot.mouseClick(words.forget_button, Qt.LeftButton)
    assert "Plinthorne" not in words.texts + get_suggestions(assistant, "Ask Plinth")
    assert "Zorblaxian" in get_suggestions(assistant, "Ask Zorb")
    second_wizard = TrainingWizard(assistant, wizard)
    assert second_wizard.source_page.paths == [documents]

    qtbot.mouseClick(wizard.result_page.restore_button, Qt.LeftButton)
    assert "Zorblaxian" not in get_suggestions(assistant, "Ask Zorb")
    qtbot.mouseClick(wizard.button(QWizard.FinishButton), Qt.LeftButton)
    assert wizard.result() == QWizard.Accepted


def test_cancelling_ends_the_process_and_leaves_no_profile(qtbot, wizard, assistant, documents):
    survey_path(qtbot, wizard, documents)
    qtbot.mouseClick(wizard.button(NEXT_BUTTON), Qt.LeftButton)
    qtbot.waitUntil(
        lambda: "Counting" in wizard.training_page.job.stage_label.text(), timeout=TIMEOUT_MS
    )
    assert multiprocessing.active_children()
    qtbot.mouseClick(wizard.button(QWizard.CancelButton), Qt.LeftButton)
    assert not multiprocessing.active_children()
    assert not assistant.profile.directory.exists()


def test_a_process_that_dies_is_reported(qtbot, wizard, documents):
    drop_path(wizard, documents)
    qtbot.mouseClick(wizard.button(NEXT_BUTTON), Qt.LeftButton)
    (process,) = multiprocessing.active_children()
    process.kill()
    qtbot.waitUntil(lambda: "stopped unexpectedly" in wizard.review_page.job.stage_label.text())
    assert not wizard.button(NEXT_BUTTON).isEnabled()


def test_a_language_with_no_pack_can_have_one_built(qtbot, wizard, tmp_path, monkeypatch):
    words = RUSSIAN.split()
    rng = random.Random(0)
    text = "\n".join(" ".join(rng.choices(words, k=12)) + "." for _ in range(120))
    (tmp_path / "письмо.txt").write_text(text, encoding="utf-8")
    survey_path(qtbot, wizard, tmp_path / "письмо.txt")
    assert "Cyrillic" in wizard.review_page.file_tree.topLevelItem(0).text(0)
    assert not wizard.button(NEXT_BUTTON).isEnabled()
    monkeypatch.setattr(QInputDialog, "getText", lambda *_: ("ru", True))
    qtbot.mouseClick(wizard.review_page.build_button, Qt.LeftButton)
    qtbot.waitUntil(lambda: not wizard.review_page.job.is_running, timeout=TIMEOUT_MS)
    assert wizard.button(NEXT_BUTTON).isEnabled(), wizard.review_page.job.stage_label.text()
    assert wizard.review_page.file_tree.topLevelItem(0).text(0).lower() == "русский"
