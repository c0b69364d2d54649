"""Measure the editor's keystroke-to-paint latency, file opening time, startup time and idle CPU.

    xvfb-run -s "-screen 0 1280x1024x24" python tests/benchmarks/editor.py TEXT.txt

This drives the main window with default settings, so completion, spelling, learning and the
recovery journal are all enabled. Each document repeats the text, with its paragraphs numbered so
that no spelling result is cached. The text's last words are typed into the middle of the document.
A suggestion is accepted when it is the next word, and a typo is deleted after every tenth word.

Each keystroke is scheduled at a random time, so its latency includes the wait for background work.
The measurement ends when its suggestions have been painted.
"""

import argparse
import gc
import itertools
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from latency import format_latencies
from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest

from ishara.app.settings import Settings
from ishara.app.window.application import Application
from ishara.app.window.json_store import JsonStore
from ishara.app.window.main_window import MainWindow
from ishara.app.window.pack_preloader import PackPreloader
from ishara.engine import Assistant
from ishara.engine.storage.decoding import MEGABYTE, read_text

TYPED_WORD_COUNT = 2000  # held out of the documents

# Runs the real command. Prints its CPU time and peak memory when the first suggestion is painted,
# and later its CPU time over 10 idle seconds.
STARTUP_SCRIPT = """
import resource, signal, sys, time
from ishara.app.cli import main
from ishara.app.editor.overlays.suggestion_button import SuggestionButton
from PySide6.QtCore import QTimer

original_paint_event = SuggestionButton.paintEvent
has_painted = False

def report_first_paint(button, event):
    global has_painted
    original_paint_event(button, event)
    if not has_painted:
        has_painted = True
        print(time.process_time(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, flush=True)
        QTimer.singleShot(12_000, report_idle_time)

def report_idle_time():
    start_time = time.process_time()
    QTimer.singleShot(10_000, lambda: print(time.process_time() - start_time, flush=True))

SuggestionButton.paintEvent = report_first_paint
signal.alarm(120)
main(sys.argv[1:])
"""


class PaintObserver(QObject):
    def __init__(self, editor):
        super().__init__(editor)
        self.editor = editor
        self.has_painted = False
        editor.viewport().installEventFilter(self)

    def eventFilter(self, watched, event):
        self.has_painted |= event.type() == QEvent.Paint
        return False

    def wait_for_suggestions(self):
        while self.editor.completion.is_busy:
            Application.processEvents()

    def wait_for_paint(self):
        self.has_painted = False
        self.editor.viewport().update()
        while not self.has_painted:
            Application.processEvents()


def generate_document(paragraphs, byte_count):
    lines, numbered_paragraphs = [], enumerate(itertools.cycle(paragraphs))
    while byte_count > 0:
        number, paragraph = next(numbered_paragraphs)
        lines.append(f"{number} {paragraph}\n")
        byte_count -= len(lines[-1].encode())
    return "".join(lines)


def generate_keystrokes(editor, words):
    """Yield characters and Qt keys, checking the editor's suggestions before each one."""
    for word_index, word in enumerate(words):
        for character in word + " ":
            suggestions = [suggestion.text for suggestion in editor.completion.suggestions]
            if word in suggestions and character != " ":
                yield Qt.Key(Qt.Key_F1 + suggestions.index(word))
                break
            yield character
        if word_index % 10 == 0:
            yield from (word[0], Qt.Key_Backspace)


def run_event_loop(duration_ms):
    """Run background work for `duration_ms`. Return the deadline, which that work may overrun."""
    deadline, loop = time.perf_counter() + duration_ms / 1000, QEventLoop()
    timer = QTimer(singleShot=True, timerType=Qt.PreciseTimer)
    timer.timeout.connect(loop.quit)
    timer.start(duration_ms)
    loop.exec()
    return deadline


def open_main_window(assistant, *, is_phonetic):
    window = MainWindow(assistant, JsonStore("settings", Settings(phonetic=is_phonetic)))
    window.resize(1000, 750)
    window.show()
    window.restore_session([])
    window.activateWindow()
    PackPreloader(assistant, window.tabs)  # these two steps are those of `run_editor`
    gc.freeze()
    QTest.qWaitForWindowActive(window)
    return window


def measure_keystrokes(document, words, keystroke_count):
    editor = document.editor
    text = editor.text()
    document.set_caret_position(text.index(" ", len(text) // 2) + 1)
    observer, rng = PaintObserver(editor), random.Random(0)
    wall_times_ms, cpu_times_ms = [], []
    run_event_loop(1500)  # the delay between a click and the first keystroke
    for key in itertools.islice(generate_keystrokes(editor, words), keystroke_count):
        scheduled_time = run_event_loop(rng.randint(30, 250))
        cpu_start = time.thread_time()
        if isinstance(key, str):
            Application.sendEvent(editor, QKeyEvent(QEvent.KeyPress, 0, Qt.NoModifier, key))
        else:
            QTest.keyClick(editor, key)
        observer.wait_for_suggestions()
        observer.wait_for_paint()
        wall_times_ms.append(1000 * (time.perf_counter() - scheduled_time))
        cpu_times_ms.append(1000 * (time.thread_time() - cpu_start))
    print(f"  keystroke to paint: {format_latencies(wall_times_ms)}")
    print(f"  CPU time:           {format_latencies(cpu_times_ms)}")


def measure_file_opening(window, path):
    wall_start, cpu_start = time.perf_counter(), time.thread_time()
    PaintObserver(window.file_controller.open_file(path).editor).wait_for_paint()
    wall_seconds, cpu_seconds = time.perf_counter() - wall_start, time.thread_time() - cpu_start
    print(f"opening 10 MB: {wall_seconds:.2f} s, CPU {cpu_seconds:.2f} s")


def measure_startup(language_code, run_count=5):
    wall_times, cpu_times = [], []
    for run_index in range(run_count):
        start_time = time.perf_counter()
        command = [sys.executable, "-c", STARTUP_SCRIPT, "--lang", language_code]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            cpu_seconds, peak_kilobytes = map(float, process.stdout.readline().split())
            wall_times.append(time.perf_counter() - start_time)
            cpu_times.append(cpu_seconds)
            if run_index == run_count - 1:
                print(f"idle CPU: {1000 * float(process.stdout.readline()):.1f} ms in 10 s")
            process.kill()
    print(
        f"first suggestion: {statistics.median(wall_times):.2f} s, "
        f"CPU {statistics.median(cpu_times):.2f} s, {peak_kilobytes / 1000:.0f} MB"
    )


def run_benchmarks(text, keystroke_count, romanized_text, output_directory):
    words = text.split(" ")
    paragraphs = " ".join(words[:-TYPED_WORD_COUNT]).splitlines()
    typed_words = (romanized_text or " ".join(words[-TYPED_WORD_COUNT:])).split()
    application, assistant = Application(), Assistant()
    print(f"platform: {application.platformName()}")
    measure_startup(assistant.detect_dominant_language(text).code)

    window = open_main_window(assistant, is_phonetic=bool(romanized_text))
    path = output_directory / "document.txt"
    for label, document_text in {
        "1 MB": generate_document(paragraphs, MEGABYTE),
        "one paragraph of 5,000 words": " ".join(" ".join(paragraphs).split()[:5000]),
    }.items():
        print(label)
        path.write_text(document_text, encoding="utf-8")
        document = window.file_controller.open_file(path)
        measure_keystrokes(document, typed_words, keystroke_count)
        window.tabs.remove_document(document)
    path.write_text(generate_document(paragraphs, 10 * MEGABYTE), encoding="utf-8")
    measure_file_opening(window, path)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("text", type=Path, help="at least 7,000 words, one paragraph per line")
    parser.add_argument("--keys", type=int, default=500, help="keystrokes per document")
    parser.add_argument("--phonetic", type=Path, help="romanized Bengali to type instead")
    arguments = parser.parse_args()
    romanized_text = arguments.phonetic and read_text(arguments.phonetic)
    text = read_text(arguments.text)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home_directory:
        os.environ |= {"ISHARA_HOME": home_directory, "XDG_RUNTIME_DIR": home_directory}
        # An installed program starts from cached bytecode.
        if os.environ.pop("PYTHONDONTWRITEBYTECODE", None):
            os.environ["PYTHONPYCACHEPREFIX"] = home_directory
        run_benchmarks(text, arguments.keys, romanized_text, Path(home_directory))


if __name__ == "__main__":
    main()
