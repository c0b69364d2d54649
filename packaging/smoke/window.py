"""The editor. On Linux it receives real key events; elsewhere it only opens files."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from bundle import TIMEOUT_SECONDS, Bundle, expect, wait_until
from documents import ENGLISH, NEW_WORD, write_documents

_SAVE, _ACCEPT_FIRST = "ctrl+39", "F1"  # keycode 39 is S in any layout


class Screen:
    def __init__(self, display: str) -> None:
        self.display = display

    def run_command(self, *command: str) -> str:
        environment = {"DISPLAY": self.display, "LC_ALL": "C.UTF-8", "PATH": "/usr/bin:/bin"}
        return subprocess.run(command, env=environment, capture_output=True).stdout.decode()

    def press_keys(self, *keys: str) -> None:
        self.run_command("xdotool", "key", *keys)

    def type_text(self, text: str) -> None:
        self.run_command("xdotool", "type", text)

    def find_windows(self, title: str) -> list[str]:
        return self.run_command("xdotool", "search", "--onlyvisible", "--name", title).split()

    def focus_window(self, title: str) -> None:
        """Waits for the window. There is no window manager to give it the keyboard."""
        wait_until(
            lambda: self.find_windows(title), f"a window named {title}", interval_seconds=0.02
        )
        self.run_command("xdotool", "windowfocus", "--sync", self.find_windows(title)[0])

    def confirm_dialog(self, title: str) -> None:
        """Presses Enter until the window is gone."""
        self.press_until("Return", lambda: not self.find_windows(title), f"{title} to close")

    def press_until(self, key: str, condition: Callable[[], bool], expected: str) -> None:
        def press_and_check() -> bool:
            self.press_keys(key)
            time.sleep(0.5)
            return condition()

        wait_until(press_and_check, expected)

    def expect_saved(self, file: Path, suffix: str, *, after: str = "") -> None:
        """Presses `after` until the text changes: it does nothing while a pack is loading."""

        def save_and_read() -> str:
            self.press_keys(_SAVE)
            time.sleep(0.5)
            return file.read_text("utf-8")

        if after:
            old_text = save_and_read()
            self.press_until(
                after, lambda: save_and_read() != old_text, f"{after} to change {old_text!r}"
            )
        wait_until(
            lambda: save_and_read().endswith(suffix), f"{suffix!r} at the end of {file.name}"
        )


@contextmanager
def start_x_server() -> Iterator[Screen]:
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0"]
    with subprocess.Popen([*command, "1280x900x24"], stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield Screen(f":{server.stdout.readline().strip()}")
        finally:
            server.terminate()


def check_startup(bundle: Bundle) -> None:
    seconds = []
    with start_x_server() as screen:
        for number in range(5):
            start = time.monotonic()
            with bundle.start_editor(bundle.home / f"start{number}.txt", DISPLAY=screen.display):
                screen.focus_window(f"^start{number}.txt")
                seconds.append(time.monotonic() - start)
    print(f"  first in {seconds[0]:.2f} s, median {statistics.median(seconds):.2f} s")


def check_editing_and_training(bundle: Bundle) -> None:
    letter = bundle.home / "letter رسالة.txt"
    with start_x_server() as screen, bundle.start_editor(letter, DISPLAY=screen.display) as editor:
        screen.focus_window("^letter")
        _type_and_fix(screen, letter)
        _run_wizard(screen, bundle)
        screen.focus_window("^letter")
        screen.press_keys("Return")
        screen.type_text(f"Yesterday {NEW_WORD[:4]}")
        screen.expect_saved(letter, NEW_WORD[:4])
        screen.expect_saved(letter, f"{NEW_WORD} ", after=_ACCEPT_FIRST)
        loaded = Path(f"/proc/{editor.pid}/maps").read_text("utf-8").splitlines()
        foreign_libraries = {
            line for line in loaded if "python" in line and str(bundle.directory) not in line
        }
        expect(not foreign_libraries, f"nothing from another Python: {foreign_libraries}")
        screen.press_keys("ctrl+q")
        expect(editor.wait(TIMEOUT_SECONDS) == 0, "a clean exit")
    expect(not (bundle.data / "errors.log").read_text("utf-8"), "an empty log of errors")
    print(*(f"  {line}" for line in letter.read_text("utf-8").splitlines()), sep="\n")


def _type_and_fix(screen: Screen, letter: Path) -> None:
    screen.type_text("Thank you very mu")
    screen.expect_saved(letter, "very mu")
    screen.expect_saved(letter, "very much ", after=_ACCEPT_FIRST)
    screen.type_text("for the letter, which I did not recieve")
    screen.press_keys("space", "F7")
    screen.expect_saved(letter, "recieve ")
    screen.expect_saved(letter, "receive ", after=_ACCEPT_FIRST)
    screen.press_keys("ctrl+End", "Return")
    for layout, typed, finished in (
        ("ara", "الولايات المتح", "المتحدة "),
        ("bd", "অনেক ধন্যবা", "ধন্যবাদ "),
    ):
        screen.run_command("setxkbmap", layout)
        screen.type_text(typed)
        screen.expect_saved(letter, typed)
        screen.expect_saved(letter, finished, after=_ACCEPT_FIRST)
        screen.press_keys("Return")
    screen.run_command("setxkbmap", "us")
    screen.press_keys("F12")
    screen.type_text("ami ")
    screen.expect_saved(letter, "আমি ")
    screen.press_keys("F12")


def _run_wizard(screen: Screen, bundle: Bundle) -> None:
    write_documents(bundle.home / "letters", ENGLISH)
    screen.press_keys("alt+l", "Return")
    screen.focus_window("^Learn from my documents")
    screen.press_keys("alt+o")
    screen.focus_window("^Choose your documents")
    screen.type_text("letters")
    screen.confirm_dialog("^Choose your documents")
    screen.focus_window("^Learn from my documents")
    screen.confirm_dialog(
        "^Learn from my documents"
    )  # Next, Train and Finish, each once it is enabled
    bundle.expect_output(NEW_WORD, "profile", "words")


def check_single_instance(bundle: Bundle, **variables: str) -> None:
    first, second = bundle.home / "first.txt", bundle.home / "second ফাইল.txt"
    session = bundle.data / "session.json"

    def is_open(name: str) -> bool:
        return session.exists() and name in session.read_text("utf-8")

    with bundle.start_editor(first, **variables) as editor:
        wait_until(lambda: editor.poll() is not None or is_open("first.txt"), "a window")
        with bundle.start_editor(second, **variables) as second_editor:
            expect(
                second_editor.wait(TIMEOUT_SECONDS) == 0, "the second start to hand over and end"
            )
        wait_until(lambda: is_open("second "), "a second tab")
        expect(editor.poll() is None, "the first window to stay")


def check_single_instance_on_x11(bundle: Bundle) -> None:
    with start_x_server() as screen:
        check_single_instance(bundle, DISPLAY=screen.display)


def check_crash_recovery(bundle: Bundle) -> None:
    """Must run last: it causes the error by deleting QtPrintSupport from the bundle."""
    next(bundle.contents.glob("PySide6/QtPrintSupport.*")).unlink()
    document = bundle.home / "diary.txt"
    with start_x_server() as screen, bundle.start_editor(document, DISPLAY=screen.display):
        screen.focus_window("^diary")
        screen.type_text("a private thought")
        screen.press_keys("ctrl+p")
        screen.focus_window("^Ishara$")
        screen.confirm_dialog("^Ishara$")
        screen.focus_window("^diary")
        screen.expect_saved(document, "a private thought")
    log = (bundle.data / "errors.log").read_text("utf-8")
    expect("print_document" in log and "private" not in log, f"a log with no text of ours:\n{log}")


CHECKS = (
    [
        check_startup,
        check_editing_and_training,
        check_single_instance_on_x11,
        check_crash_recovery,
    ]
    if sys.platform == "linux"
    else [check_single_instance]
)
