"""A driver for a real `MainWindow`: it sends key events and answers modal dialogs."""

import pytest
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from ishara.app.settings import Settings
from ishara.app.window import MainWindow
from ishara.app.window.json_store import JsonStore
from ishara.app.window.qt_translator import localize_application
from ishara.app.window.themes import apply_theme
from ishara.engine import Assistant

TIMEOUT_MS = 60_000  # allows for a heavily loaded machine


class StubAssistant(Assistant):
    """An assistant that loads no pack, because most of these tests do not need one."""

    def prepare(self, text_before):
        return iter(())

    def checking(self, text):
        return iter(())

    def suggest(self, text_before, limit=3):
        return []

    def learn_word(self, learner, text_before, end_offset):
        pass


class WindowDriver:
    def __init__(self, qtbot):
        self.qtbot = qtbot
        self.window = None
        self.assistant_class = StubAssistant
        self.dialog_texts = []  # of the message boxes answered so far
        self.dialog_handlers = []  # one per expected dialog, in order
        self.handler_errors = []
        self.dialog_timer = QTimer(interval=5)
        self.dialog_timer.timeout.connect(self._handle_active_dialog)
        self.dialog_timer.start()

    @property
    def document(self):
        return self.window.tabs.current_document

    @property
    def editor(self):
        return self.document.editor

    @property
    def texts(self):
        return [document.editor.text() for document in self.window.tabs.documents]

    @property
    def status_message(self):
        return self.window.status_bar.currentMessage()

    def start_window(self, *files, **options):
        self.window = MainWindow(self.assistant_class(), JsonStore("settings", Settings()))
        self.window.show()
        self.window.restore_session(list(files), **options)
        self.activate_window()
        return self.window

    def kill_window(self):
        """Simulate process termination: destroy the window without a close event."""
        self.qtbot.wait(1)
        self.window.tabs.recovery_directory.release_lock()  # as the operating system would
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.DeferredDelete)
        self.window = None

    def activate_window(self):
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)

    def type_text(self, text):
        for character in text:
            key = Qt.Key_Return if character == "\n" else ord(character.upper())
            event = QKeyEvent(QEvent.KeyPress, key, Qt.NoModifier, character.replace("\n", "\r"))
            QApplication.sendEvent(QApplication.focusWidget(), event)

    def press_keys(self, *shortcuts):
        for shortcut in shortcuts:
            if not QApplication.activeModalWidget():
                self.activate_window()
            combination = QKeySequence(shortcut)[0]
            QTest.keyClick(
                QApplication.focusWidget(), combination.key(), combination.keyboardModifiers()
            )

    def wait_for_suggestions(self):
        completion = self.editor.completion
        self.qtbot.waitUntil(lambda: not completion.is_busy, timeout=TIMEOUT_MS)
        return [suggestion.text for suggestion in completion.suggestions]

    def trigger_action(self, action_id):
        self.window.action_registry.actions[action_id].trigger()

    def expect_dialog(self, handler):
        """Queue `handler`, which receives the next modal dialog and must close it."""
        self.dialog_handlers.append(handler)

    def expect_message_box(self, button_label):
        """Record the next message box's text, and click the button that starts with the label."""

        def click_button(message_box):
            self.dialog_texts.append(message_box.text())
            next(
                button
                for button in message_box.buttons()
                if button.text().replace("&", "").startswith(button_label)
            ).click()

        self.expect_dialog(click_button)

    def expect_file_dialog(self, path):
        def select_path(dialog):
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            dialog.accept()

        self.expect_dialog(select_path)

    def _handle_active_dialog(self):
        if dialog := QApplication.activeModalWidget():
            try:
                description = dialog.text() if hasattr(dialog, "text") else dialog
                assert self.dialog_handlers, f"unexpected dialog: {description}"
                self.dialog_handlers.pop(0)(dialog)
            except Exception as error:  # an open dialog would block the test forever
                self.handler_errors.append(error)
                dialog.done(0)


@pytest.fixture
def driver(qtbot, qapp):
    qapp.setStyle("Fusion")
    driver = WindowDriver(qtbot)
    yield driver
    driver.dialog_timer.stop()
    if driver.window:
        driver.kill_window()
    localize_application(qapp, "en")
    apply_theme(qapp, "system")
    assert not driver.handler_errors
    assert not driver.dialog_handlers, "an expected dialog did not open"


@pytest.fixture
def note_path(tmp_path):
    path = tmp_path / "note.txt"
    path.write_bytes(b"one\n")
    return path
