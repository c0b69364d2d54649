import sys

from ishara.app.window.crash_reporter import CrashReporter


def test_exception_is_shown_once_and_logged_without_user_text(driver, qtbot, monkeypatch):
    def raise_key_error():
        return {}[driver.editor.text()]

    reporter = CrashReporter()
    monkeypatch.setattr(sys, "excepthook", reporter.report_exception)
    driver.start_window().action_registry.add_action("faulty", "Faulty", raise_key_error, "Ctrl+J")
    driver.type_text("my diary")
    driver.expect_message_box("OK")
    driver.press_keys("Ctrl+J", "Ctrl+J")
    qtbot.waitUntil(lambda: bool(driver.dialog_texts))
    qtbot.wait(30)
    assert driver.texts == ["my diary"]
    assert str(reporter.log_path) in driver.dialog_texts[0]
    log = reporter.log_path.read_text()
    assert "KeyError" in log and "raise_key_error" in log
    assert "diary" not in log
