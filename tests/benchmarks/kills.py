"""Kill the editor at random times during typing, saving and recovery, and measure the data loss.

    python tests/benchmarks/kills.py --kills 200

Each run continues the same two documents, one file and one untitled, and reports every keystroke
and every save to this process. After a kill, the file must be intact and no older than its last
save, and the next run must recover both documents. The exit status is 1 if a document is corrupt
or more than `MAX_LOST_SECONDS` of typing is lost.
"""

import argparse
import multiprocessing
import os
import random
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QTextCursor

from ishara.app.window import MainWindow, application

INITIAL_TEXT = "سطر قديم لا يمسّه أحد.\r\n" * 5000
TYPED_LINE = "ذهبت إلى المدرسة ثم عدت 😀\n"  # typed repeatedly
MAX_LOST_SECONDS = 1
MAX_TYPING_SECONDS = 2.5  # well above MAX_LOST_SECONDS, so that a missed flush is detected
STARTUP_TIMEOUT_SECONDS = 120


def get_typed_text(keystroke_count):
    return (TYPED_LINE * (keystroke_count // len(TYPED_LINE) + 1))[:keystroke_count]


def count_keystrokes(text, initial_text=""):
    """Return the number of keystrokes after `initial_text`, or None if `text` is corrupt."""
    appended_text = text[len(initial_text) :].replace("\r\n", "\n")
    is_intact = text.startswith(initial_text) and appended_text == get_typed_text(
        len(appended_text)
    )
    return len(appended_text) if is_intact else None


def run_typing_editor(path, connection, seed):
    """Run the editor with simulated typing, and send (event type, payload) to `connection`."""

    class TypingWindow(MainWindow):
        def restore_session(self, *arguments):
            super().restore_session(*arguments)
            self.file_document = self.tabs.find_tab(path)
            untitled_documents = [
                document for document in self.tabs.documents if document is not self.file_document
            ]
            self.untitled_document = max(
                untitled_documents or [self.tabs.create_tab()],
                key=lambda document: len(document.editor.text()),
            )
            self.keystroke_counts = {
                "file": count_keystrokes(self.file_document.editor.text(), INITIAL_TEXT),
                "untitled": count_keystrokes(self.untitled_document.editor.text()),
            }
            # Load the pack now, or most kills would occur while it loads.
            self.file_document.editor.assistant.suggest("")
            connection.send(("recovered", self.keystroke_counts))
            self.rng = random.Random(seed)
            QTimer(self, interval=5, timeout=self.perform_random_action).start()

        def perform_random_action(self):
            name = self.rng.choice(["file", "file", "untitled", "save"])
            document = self.untitled_document if name == "untitled" else self.file_document
            self.tabs.activate_tab(document)
            if name == "save":
                connection.send(("saving", None))
                self.action_registry.actions["save"].trigger()
                connection.send(("saved", self.keystroke_counts["file"]))
                return
            character = get_typed_text(self.keystroke_counts[name] + 1)[-1]
            key = Qt.Key_Return if character == "\n" else 0
            document.editor.moveCursor(QTextCursor.End)
            connection.send(("keystroke", (name, self.keystroke_counts[name], time.time())))
            event = QKeyEvent(QEvent.KeyPress, key, Qt.NoModifier, character)
            application.Application.sendEvent(document.editor, event)
            self.keystroke_counts[name] += 1

    application.MainWindow = TypingWindow
    application.run_editor([path], language="ar")


def run_until_killed(path, seed, delay_seconds, wait_for_startup):
    """Start the editor and kill it after `delay_seconds`. Return its events and the kill time."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.Process(target=run_typing_editor, args=(path, sender, seed))
    process.start()
    sender.close()
    if wait_for_startup and not receiver.poll(STARTUP_TIMEOUT_SECONDS):
        process.kill()
        sys.exit(f"The editor did not start within {STARTUP_TIMEOUT_SECONDS} s.")
    time.sleep(delay_seconds)
    process.kill()
    kill_time, events = time.time(), []
    process.join()
    with suppress(EOFError, OSError):
        while True:
            events.append(receiver.recv())
    return events, kill_time


def measure_data_loss(kill_count, path):
    """Print the totals, and return the exit status."""
    path.write_bytes(INITIAL_TEXT.encode())
    rng, startup_seconds = random.Random(0), 1.0
    recovered_counts = {"file": 0, "untitled": 0}  # keystrokes present at the last startup
    pending_keystrokes = []  # since that startup: (document name, index, seconds before the kill)
    lost_keystroke_ages = []
    saved_count = corruption_count = saving_kill_count = startup_kill_count = 0
    for run_index in range(kill_count + 1):  # the last run only checks the previous one's data
        is_startup_kill = run_index % 5 == 2 and run_index < kill_count
        start_time = time.time()
        if is_startup_kill:
            delay_seconds = rng.uniform(startup_seconds / 4, startup_seconds)
        else:
            delay_seconds = rng.uniform(0, MAX_TYPING_SECONDS)
        events, kill_time = run_until_killed(
            path, run_index, delay_seconds, wait_for_startup=not is_startup_kill
        )
        if not is_startup_kill:
            startup_seconds = kill_time - start_time - delay_seconds
        startup_kill_count += not events
        saving_kill_count += bool(events) and events[-1][0] == "saving"
        for event in events:
            match event:
                case "recovered", counts:
                    corruption_count += any(
                        count is None or count < recovered_counts[name]
                        for name, count in counts.items()
                    )
                    recovered_counts = {name: count or 0 for name, count in counts.items()}
                    lost_keystroke_ages += [
                        age
                        for name, index, age in pending_keystrokes
                        if index >= recovered_counts[name]
                    ]
                    pending_keystrokes.clear()
                case "keystroke", (name, index, keystroke_time):
                    pending_keystrokes.append((name, index, kill_time - keystroke_time))
                case "saved", count:
                    saved_count = count
        disk_count = count_keystrokes(path.read_bytes().decode(errors="replace"), INITIAL_TEXT)
        corruption_count += disk_count is None or disk_count < saved_count
    recovered_count = sum(recovered_counts.values())
    lost_seconds = max([0.0, *lost_keystroke_ages])
    print(
        f"kills: {kill_count}, during a save: {saving_kill_count}, "
        f"during startup: {startup_kill_count}"
    )
    print(
        f"keystrokes recovered: {recovered_count}, lost: {len(lost_keystroke_ages)}, "
        f"corruptions: {corruption_count}"
    )
    print(f"maximum typing time lost: {lost_seconds:.3f} s")
    return int(corruption_count > 0 or lost_seconds > MAX_LOST_SECONDS or recovered_count == 0)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=200)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home_directory:
        os.environ |= {
            "ISHARA_HOME": home_directory,
            "XDG_RUNTIME_DIR": home_directory,
            "QT_QPA_PLATFORM": "offscreen",
            "QT_LOGGING_RULES": "default.warning=false",  # hides the offscreen platform's warnings
        }
        return measure_data_loss(arguments.kills, Path(home_directory, "document.txt"))


if __name__ == "__main__":
    sys.exit(main())
