"""The window and a profile that another process changes, or that is damaged."""

from ishara.app.cli import main
from ishara.engine import Assistant
from ishara.engine.profile.directories import get_profile_directory
from ishara.engine.profile.profile import Profile
from ishara.engine.profile.records import Ngram, TrainingRecord


def train_default_profile():
    profile = Profile(get_profile_directory("default"))
    profile.install_trainings([TrainingRecord("en", ngram_counts={Ngram("", "zarvikon"): 5})])
    return profile.directory


def test_external_erase_removes_displayed_suggestion_without_input(driver, qtbot):
    directory = train_default_profile()
    driver.assistant_class = Assistant
    driver.start_window()
    driver.type_text("we met zarv")
    assert driver.wait_for_suggestions()[0] == "zarvikon"
    assert main(["profile", "erase", "default"]) == 0
    qtbot.waitUntil(lambda: "zarvikon" not in driver.wait_for_suggestions(), timeout=60_000)
    driver.editor.assistant.finish_learning()
    assert not directory.exists()
    driver.press_keys("Tab")
    assert "zarvikon" not in driver.editor.text()


def test_damaged_table_is_reported_and_suggestions_continue(driver, qtbot):
    with (train_default_profile() / "profile.sqlite").open("r+b") as stream:
        stream.seek(5 * 4096)  # the `phrases` table
        stream.write(b"\xff" * 4096)
    driver.assistant_class = Assistant
    driver.start_window()
    driver.type_text("Thank you ver")
    assert driver.wait_for_suggestions()[0] == "very"
    qtbot.waitUntil(lambda: "is damaged" in driver.status_message)
    driver.window.status_bar.clearMessage()
    driver.type_text("y muc")
    assert driver.wait_for_suggestions()[0] == "much"
    driver.window.profile_controller.sync_profile()
    assert not driver.status_message
