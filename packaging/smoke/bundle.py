"""An unpacked bundle, run with an empty home directory."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

TIMEOUT_SECONDS = 600


def expect(condition: object, expected: str) -> None:
    if not condition:
        sys.exit(f"Expected: {expected}")


def wait_until(
    condition: Callable[[], object], expected: str, interval_seconds: float = 0.2
) -> None:
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not condition():
        expect(time.monotonic() < deadline, expected)
        time.sleep(interval_seconds)


class Bundle:
    def __init__(self, file: Path, home: Path) -> None:
        self.file, self.home = file, home
        self.directory, self.data = home / "ishara", home / "data"
        self.environment = {"HOME": str(home), "PATH": "", "ISHARA_HOME": str(self.data)}
        self.command = self.editor = self.directory / "ishara"
        self.contents = self.directory / "_internal"
        if sys.platform == "win32":
            self.command = self.directory / "ishara.exe"
            self.editor = self.directory / "ishara-editor.exe"
            self.environment |= dict.fromkeys(("USERPROFILE", "TEMP"), str(home))
            self.environment |= {name: os.environ[name] for name in ("SYSTEMROOT", "USERNAME")}
        elif sys.platform == "darwin":
            self.command = self.editor = self.directory / "Ishara.app/Contents/MacOS/ishara"
            self.contents = self.directory / "Ishara.app/Contents/Resources"

    @contextmanager
    def unpack(self) -> Iterator[None]:
        self.home.mkdir()
        if sys.platform == "win32":
            silent_options = ("/VERYSILENT", "/SUPPRESSMSGBOXES")
            subprocess.run([self.file, *silent_options, f"/DIR={self.directory}"], check=True)
            try:
                yield
            finally:
                subprocess.run([self.directory / "unins000.exe", *silent_options], check=True)
        elif sys.platform == "darwin":
            subprocess.run(
                ["hdiutil", "attach", self.file, "-mountpoint", self.directory], check=True
            )
            try:
                yield
            finally:
                subprocess.run(["hdiutil", "detach", "-force", self.directory], check=True)
        else:
            subprocess.run(["tar", "-xf", self.file, "-C", self.home], check=True)
            yield

    def run_command(self, *arguments: str | Path, stdin: str = "", expected_status: int = 0) -> str:
        """Run `ishara`, and return its standard output and error."""
        result = subprocess.run(
            [self.command, *arguments],
            input=stdin,
            env=self.environment,
            cwd=self.home,
            capture_output=True,
            encoding="utf-8",
            timeout=TIMEOUT_SECONDS,
        )
        output = result.stdout + result.stderr
        expect(
            result.returncode == expected_status,
            f"status {expected_status}, not {result.returncode}:\n{output}",
        )
        return output

    def expect_output(
        self, expected: str, *arguments: str | Path, stdin: str = "", expected_status: int = 0
    ) -> None:
        output = self.run_command(*arguments, stdin=stdin, expected_status=expected_status)
        expect(expected in output, f"“{expected}” in:\n{output}")

    @contextmanager
    def start_editor(self, file: Path, **variables: str) -> Iterator[subprocess.Popen[bytes]]:
        file.touch()
        environment = self.environment | variables
        with subprocess.Popen([self.editor, file], env=environment, cwd=self.home) as editor:
            try:
                yield editor
            finally:
                editor.kill()
