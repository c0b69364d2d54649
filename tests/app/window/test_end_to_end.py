"""The installed executable in a real X server, with real input events and process termination."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from ...x11 import TIMEOUT_SECONDS, wait_until

EXECUTABLE = Path(sysconfig.get_path("scripts"), "ishara")


def test_typing_completion_correction_and_saving_with_arabic_layout(desktop, home, tmp_path):
    def save_and_read():
        desktop.press_keys("ctrl+39")  # Ctrl+S by keycode, because this layout has no S
        return letter_path.read_text(encoding="utf-8")

    letter_path, other_path = tmp_path / "رسالة.txt", tmp_path / "other.txt"
    letter_path.touch()
    other_path.touch()
    # The zoom makes the first word a large click target.
    (home / "settings.json").write_text('{"format": 1, "editor": {"zoom": 2.5}}')
    desktop.run_command("setxkbmap", "ara")
    process = desktop.start_process(EXECUTABLE, letter_path, "--lang", "ar")
    wait_until(lambda: desktop.get_title() == "رسالة.txt — Ishara")
    window_id = desktop.run_command("xdotool", "getwindowfocus").strip()
    width = int(
        desktop.run_command("xdotool", "getwindowgeometry", window_id).split()[-1].split("x")[0]
    )

    desktop.type_text("الى الولايات المتح")
    wait_until(lambda: save_and_read() == "الى الولايات المتح")
    # Repeat Alt+1 until the pack has loaded and the suggestion list is shown.
    wait_until(lambda: desktop.press_keys("alt+10") or save_and_read() != "الى الولايات المتح")
    assert save_and_read().startswith("الى الولايات المتحدة ")
    desktop.run_command(
        "xdotool", "mousemove", "--window", window_id, str(width - 50), "115", "click", "3"
    )
    desktop.press_keys("Down", "Return")
    wait_until(lambda: save_and_read().startswith("إلى الولايات المتحدة "))
    desktop.press_keys("37+50")  # the left Ctrl and Shift
    wait_until(lambda: save_and_read().startswith("\N{LEFT-TO-RIGHT MARK}إلى"))

    assert desktop.start_process(EXECUTABLE, other_path, "--lang", "ar").wait(TIMEOUT_SECONDS) == 0
    wait_until(lambda: desktop.get_title() == "other.txt — Ishara")
    desktop.press_keys("ctrl+24")  # Ctrl+Q
    assert process.wait(TIMEOUT_SECONDS) == 0


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_missing_display_is_reported(home):
    result = subprocess.run([EXECUTABLE], env={"ISHARA_HOME": home}, capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "no display" in result.stderr


def test_quitting_after_copy_exits_cleanly_without_system_clipboard():
    script = """
from PySide6.QtCore import QTimer
from ishara.app.editor.text.clipboard import create_plain_data
from ishara.app.window.application import Application
application = Application()
application.clipboard().setMimeData(create_plain_data("text"))
QTimer.singleShot(0, application.quit)
application.exec()
"""
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    assert subprocess.run([sys.executable, "-c", script], env=environment).returncode == 0


def test_process_termination_damages_no_file_and_loses_at_most_one_second():
    script_path = Path(__file__).parents[2] / "benchmarks" / "kills.py"
    result = subprocess.run(
        [sys.executable, script_path, "--kills", "4"], capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
