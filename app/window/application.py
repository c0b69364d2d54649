"""The `QApplication` and the start-up sequence."""

import gc
import os
import signal
import sys
from importlib import resources
from pathlib import Path

from PySide6.QtCore import QEvent, QLoggingCategory, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from ishara.app.settings import Settings
from ishara.app.window.crash_reporter import CrashReporter
from ishara.app.window.json_store import JsonStore
from ishara.app.window.main_window import MainWindow
from ishara.app.window.pack_preloader import PackPreloader
from ishara.app.window.qt_translator import localize_application
from ishara.app.window.single_instance import SingleInstance
from ishara.engine import Assistant, IsharaError
from ishara.engine.storage.paths import get_data_directory

_DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
_PLATFORMS_WITHOUT_SYSTEM_CLIPBOARD = ("offscreen", "minimal", "vnc", "linuxfb", "eglfs")


class Application(QApplication):
    open_requested = Signal(list)  # of paths

    def __init__(self) -> None:
        # Qt logs a warning for every font that it skips while searching for Bengali support.
        QLoggingCategory.setFilterRules("qt.text.font.db=false")
        super().__init__(["ishara"])
        self.setApplicationName("Ishara")
        self.setDesktopFileName("ishara")
        self.setStyle("Fusion")  # the only style that honors a custom palette on every platform
        self.setWindowIcon(QIcon(str(resources.files("ishara.resources") / "icon.png")))
        if self.platformName() in _PLATFORMS_WITHOUT_SYSTEM_CLIPBOARD:
            # Qt would delete the copied `QMimeData` after Python has exited, which is a segfault.
            self.aboutToQuit.connect(lambda: QApplication.clipboard().clear())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):  # macOS passes files as events, not as arguments
            self.open_requested.emit([Path(event.file())])
            return True
        return super().event(event)


def run_editor(files: list[Path], profile: Path | None = None, language: str | None = None) -> int:
    """Run the editor and return its exit code.

    If an instance with the same data directory, `profile` and `language` is running, forward
    `files` to it instead.
    """
    if sys.platform == "linux" and not any(map(os.environ.get, _DISPLAY_VARIABLES)):
        # Qt would abort the process.
        raise IsharaError("The editor needs a desktop, and there is no display here.")
    assistant = Assistant(language=language)
    application = Application()
    instance_key = f"{get_data_directory().absolute()} {profile and profile.absolute()} {language}"
    instance = SingleInstance(instance_key)
    if instance.forward_files(files):
        return 0
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # the journals make termination safe
    settings = JsonStore("settings", Settings())
    localize_application(application, settings.value.interface_language)
    crash_reporter = CrashReporter()
    crash_reporter.install_hooks()
    window = MainWindow(assistant, settings)
    instance.open_requested.connect(window.open_external_files)
    application.open_requested.connect(window.open_external_files)
    window.show()
    window.activateWindow()
    window.restore_session(files, profile, language)
    PackPreloader(assistant, window.tabs)
    gc.freeze()  # otherwise every full collection traverses all modules, which takes two frames
    exit_code = application.exec()
    instance.close()
    return exit_code
