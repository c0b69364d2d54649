"""Private mode is fail-safe, and concurrent processes preserve each other's changes."""

import json
from dataclasses import replace

import pytest

from ishara.app.json_record import read_private_mode
from ishara.app.settings import Settings
from ishara.app.window.documents.workspace import WorkspaceState
from ishara.app.window.json_store import JsonStore


def open_settings():
    return JsonStore("settings", Settings())


def test_stale_process_writes_only_its_own_changes(qapp):
    first, second = open_settings(), open_settings()
    first.update(private=True, editor=replace(first.value.editor, font_size=20))
    second.update(editor=replace(second.value.editor, zoom=2))
    stored = open_settings().value
    assert (stored.private, stored.editor.font_size, stored.editor.zoom) == (True, 20, 2)
    assert second.value == stored and read_private_mode()


def test_unknown_keys_are_ignored_and_missing_keys_take_defaults(qapp, home):
    (home / "settings.json").write_text('{"format": 1, "unknown": 1, "editor": {"zoom": 2}}')
    settings = open_settings()
    assert settings.read_error is None
    assert settings.value == Settings(editor=replace(Settings().editor, zoom=2))


def test_undecodable_file_names_round_trip(qapp):
    state = WorkspaceState(carets={"caf\udce9.txt": 3}, recent=["caf\udce9.txt"])
    JsonStore("session", WorkspaceState()).update(carets=state.carets, recent=state.recent)
    assert JsonStore("session", WorkspaceState()).value == state


def test_open_window_applies_changes_from_another_process(driver, qtbot):
    window, other_settings = driver.start_window(), open_settings()
    for is_private in (True, False, True):
        other_settings.update(private=is_private)
        qtbot.waitUntil(
            lambda expected=is_private: driver.editor.assistant.profile.is_private == expected
        )
    assert window.status_bar.private_badge.isVisible()


def test_settings_dialog_keeps_concurrent_changes(driver):
    def change_and_accept(dialog):
        open_settings().update(reopen_documents=False)
        driver.window.settings.reload()
        dialog.accept()

    driver.start_window()
    driver.expect_dialog(change_and_accept)
    driver.trigger_action("settings")
    assert not open_settings().value.reopen_documents


def test_recent_files_from_another_process_are_kept(driver, home, note_path):
    window = driver.start_window()
    (home / "session.json").write_text(json.dumps({"format": 1, "recent": ["other.txt"]}))
    window.file_controller.open_files([note_path])
    assert json.loads((home / "session.json").read_text())["recent"] == [
        str(note_path),
        "other.txt",
    ]


@pytest.mark.parametrize(
    "content",
    [b'{"format": 1, "private": true', b"", b"\0" * 9, b'{"format": 2}', b"[" * 100_000, None],
    ids=["truncated", "empty", "zeroed", "newer", "nested", "directory"],
)
def test_unreadable_settings_enable_private_mode_until_toggled(driver, home, content):
    path = home / "settings.json"
    if content is None:
        path.mkdir()
    else:
        path.write_bytes(content)
    driver.expect_message_box("OK")
    driver.start_window()
    driver.press_keys("Ctrl+=")
    assert "private mode is on" in driver.dialog_texts[0]
    assert driver.editor.assistant.profile.is_private and read_private_mode()
    driver.press_keys("Ctrl+Shift+P", "Ctrl+=")
    assert not driver.editor.assistant.profile.is_private


def test_damaged_or_deleted_file_does_not_disable_private_mode(qapp):
    settings = open_settings()
    settings.update(private=True)
    settings.path.write_bytes(b"{")
    settings.reload()
    assert settings.value.private
    settings.path.unlink()
    assert read_private_mode(current=True)
    settings.reload()
    assert open_settings().value.private


def test_private_mode_stays_enabled_and_warns_when_write_fails(driver, home):
    settings = driver.start_window().settings
    settings.update(theme="light")
    (home / "settings.json").chmod(0o444)
    driver.expect_message_box("OK")
    driver.press_keys("Ctrl+Shift+P")
    settings.reload()
    assert "this window only" in driver.dialog_texts[0]
    assert settings.value.private
