"""Measure the latency that IBus adds to a keystroke's round trip from an application to Ishara.

    python tests/benchmarks/ibus.py TEXT.txt
    python tests/benchmarks/ibus.py LATIN.txt --phonetic

The text is typed twice, each time with a new profile: through a real ibus-daemon on a private
socket, and directly into a `KeyHandler` in this process. A keystroke starts when the application
sends its surrounding text, and ends with the reply. The overhead is the difference per keystroke.
System load inflates that, so it is also reported as the total CPU time of the three processes.
"""

import argparse
import asyncio
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from ishara.app.ibus.key_handler import KeyHandler
from ishara.app.ibus.keys import KeyEvent
from ishara.app.ibus.preedit import SurroundingText
from ishara.engine import Assistant
from ishara.engine.storage.decoding import read_text

sys.path.append(str(Path(__file__).parents[1] / "app" / "ibus"))
from desktop import RELEASE_MASK, Desktop, get_keysym

WARMUP_KEYSTROKE_COUNT = 50  # untimed, since they load the pack
STARTUP_DELAY_SECONDS = 2
KEYSTROKE_INTERVAL_SECONDS = 0.02


class NullPanel:
    """A panel whose methods do nothing."""

    def __getattr__(self, name):
        return lambda *arguments, **keywords: None


def get_cpu_seconds(process_ids):
    # The clock id is the one that Linux's clock_getcpuclockid returns.
    return sum(time.clock_gettime(~pid << 3 | 2) for pid in process_ids)


def measure_through_ibus(text, is_phonetic, home_directory):
    """Return the wall time and the CPU time of each keystroke, in milliseconds."""
    desktop, wall_times_ms, cpu_times_ms = Desktop(home_directory), [], []
    try:
        desktop.run_ishara("ibus", "install").check_returncode()
        desktop.start_daemon()
        field = desktop.open_field("ishara-phonetic" if is_phonetic else "ishara")
        desktop.process_events(STARTUP_DELAY_SECONDS)
        daemon_pid = desktop.daemon.pid
        child_pids = Path(f"/proc/{daemon_pid}/task/{daemon_pid}/children").read_text().split()
        process_ids = [os.getpid(), daemon_pid, *map(int, child_pids)]
        for character in text:
            cpu_start, wall_start = get_cpu_seconds(process_ids), time.perf_counter()
            field.send_surrounding_text()
            field.press_key(get_keysym(character), character=character)
            wall_times_ms.append(1000 * (time.perf_counter() - wall_start))
            cpu_times_ms.append(1000 * (get_cpu_seconds(process_ids) - cpu_start))
            field.press_key(get_keysym(character), RELEASE_MASK)
            desktop.process_events(KEYSTROKE_INTERVAL_SECONDS)
    finally:
        desktop.close()
    return wall_times_ms[WARMUP_KEYSTROKE_COUNT:], cpu_times_ms[WARMUP_KEYSTROKE_COUNT:]


async def measure_in_process(text, is_phonetic, home_directory):
    """Return the CPU time of each keystroke, in milliseconds."""
    assistant = Assistant(profile=home_directory / "direct")
    handler, cpu_times_ms = KeyHandler(assistant, NullPanel(), is_phonetic), []
    handler.update_surrounding_text(SurroundingText(""))
    handler.set_phonetic(is_phonetic)
    await asyncio.sleep(STARTUP_DELAY_SECONDS)
    for character in text:
        cpu_start = time.thread_time()
        handler.handle_key(KeyEvent(get_keysym(character), 0, 0))
        cpu_times_ms.append(1000 * (time.thread_time() - cpu_start))
        await asyncio.sleep(KEYSTROKE_INTERVAL_SECONDS)
    return cpu_times_ms[WARMUP_KEYSTROKE_COUNT:]


def print_percentiles(label, times_ms):
    percentiles = statistics.quantiles(times_ms, n=100)
    print(f"{label}: median {percentiles[49]:.2f} ms, p99 {percentiles[98]:.2f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("text", type=Path)
    parser.add_argument("--phonetic", action="store_true")
    parser.add_argument("--keys", type=int, default=1500, help="the number of timed keystrokes")
    arguments = parser.parse_args()
    text = read_text(arguments.text)[: arguments.keys + WARMUP_KEYSTROKE_COUNT]
    with tempfile.TemporaryDirectory() as home_directory:
        os.environ["ISHARA_HOME"] = home_directory
        inputs = text, arguments.phonetic, Path(home_directory)
        wall_times_ms, cpu_times_ms = measure_through_ibus(*inputs)
        baselines_ms = asyncio.run(measure_in_process(*inputs))
    print_percentiles("through IBus", wall_times_ms)
    print_percentiles("in process", baselines_ms)
    for label, times_ms in (("IBus overhead", wall_times_ms), ("  in CPU time", cpu_times_ms)):
        pairs = zip(times_ms, baselines_ms, strict=True)
        print_percentiles(label, [total - baseline for total, baseline in pairs])


if __name__ == "__main__":
    main()
