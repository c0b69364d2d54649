import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog, QPushButton

from ishara.app.profiles import ProfilesDialog, WordsDialog, profiles_dialog
from ishara.app.widgets import dialogs
from ishara.engine import Assistant
from ishara.engine.profile.directories import get_profile_directory, set_current_profile_name
from ishara.engine.profile.profile import Profile
from ishara.engine.profile.records import Ngram, Phrase, TrainingRecord


@pytest.fixture
def assistant():
    assistant = Assistant(profile=get_profile_directory("default"))
    ngram_counts = {
        Ngram("", "kite"): 2,
        Ngram("", "zorblaxian"): 2,
        Ngram("<form> zorblaxian", "Zorblaxian"): 2,
    }
    assistant.profile.install_trainings(
        [TrainingRecord("en", ngram_counts=ngram_counts, phrases=[Phrase("fly a kite", 1, 3)])]
    )
    return assistant


@pytest.fixture
def messages(monkeypatch):
    messages = []
    monkeypatch.setattr(dialogs, "show_message", lambda _, text: messages.append(text))
    return messages


def show_dialog(qtbot, dialog):
    qtbot.addWidget(dialog)
    dialog.show()
    return dialog


def click_button(dialog, label):
    buttons = dialog.findChildren(QPushButton)
    next(button for button in buttons if button.text().replace("&", "").startswith(label)).click()


def test_words_are_listed_filtered_added_and_forgotten(qtbot, assistant, messages):
    dialog = show_dialog(qtbot, WordsDialog(assistant))
    page = dialog.words_page
    assert (page.word_list.texts, page.phrase_list.texts) == (
        ["kite", "Zorblaxian"],
        ["fly a kite"],
    )
    qtbot.keyClicks(page.search_field, "Quorvex\r")
    assert dialog.isVisible()
    assert assistant.profile.is_added("quorvex")
    qtbot.keyClicks(page.search_field, "KIT")
    assert page.word_list.texts == ["kite"]
    page.word_list.list_view.selectAll()
    page.word_list.forget_button.click()
    page.search_field.clear()
    assert (page.word_list.texts, page.phrase_list.texts) == (["Quorvex", "Zorblaxian"], [])
    qtbot.keyClicks(page.search_field, "two words\r")
    assert "not a word" in messages[0]
    page.search_field.setText("tomorrow")
    page.block_button.click()
    assert "tomorrow" in assistant.profile.dictionary.blocklist


def test_abbreviations_are_saved_changed_and_removed(qtbot, assistant):
    dialog = show_dialog(qtbot, WordsDialog(assistant))
    page = dialog.abbreviations_page
    qtbot.keyClicks(page.abbreviation_field, "brb")
    qtbot.keyClicks(page.expansion_field, "be right back")
    page.save_button.click()
    page.table.setCurrentItem(page.table.topLevelItem(0))
    qtbot.keyClick(page.expansion_field, Qt.Key_End)
    qtbot.keyClicks(page.expansion_field, " soon")
    page.save_button.click()
    assert assistant.suggest("brb")[0].text == "be right back soon"
    page.table.setCurrentItem(page.table.topLevelItem(0))
    page.remove_button.click()
    assert not assistant.profile.dictionary.abbreviations


def test_profiles_are_exported_imported_created_and_erased(
    qtbot, assistant, messages, monkeypatch, tmp_path
):
    dialog = show_dialog(qtbot, ProfilesDialog(assistant))

    def select_profile(name):
        set_current_profile_name(name)
        assistant.switch_profile(get_profile_directory(name))

    dialog.profile_selected.connect(select_profile)
    export_path, names = tmp_path / "mine.ishara-profile", iter(["copy", "COPY", "work"])
    monkeypatch.setattr(profiles_dialog, "choose_save_path", lambda *_: export_path)
    monkeypatch.setattr(profiles_dialog, "ask_question", lambda *_: "erase")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(export_path), ""))
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, text: (next(names), True))

    def get_listed_names():
        return [dialog.profile_list.item(row).text() for row in range(dialog.profile_list.count())]

    for label in ("Export", "Erase", "Import", "Use"):
        click_button(dialog, label)
    assert get_listed_names() == ["default", "copy (in use)"]
    assert Profile(get_profile_directory("default")).list_words_and_phrases() == ([], [])
    assert assistant.profile.list_words_and_phrases()[1] == ["fly a kite"]
    click_button(dialog, "Undo")
    assert assistant.profile.list_words_and_phrases() == ([], [])
    click_button(dialog, "New")
    assert messages == ["There is already a profile named COPY."]
    click_button(dialog, "New")
    assert get_listed_names() == ["default", "copy", "work (in use)"]


def test_export_does_not_overwrite_document(qtbot, assistant, messages, monkeypatch, tmp_path):
    (path := tmp_path / "letter.txt").write_text("Dear Amira")
    monkeypatch.setattr(profiles_dialog, "choose_save_path", lambda *_: path)
    click_button(show_dialog(qtbot, ProfilesDialog(assistant)), "Export")
    assert "not an exported profile" in messages[0]
    assert path.read_text() == "Dear Amira"
