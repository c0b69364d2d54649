"""The desktop application: the main window, its tabs, menus and dialogs."""

from ishara.app.window.application import run_editor
from ishara.app.window.main_window import MainWindow

__all__ = ["MainWindow", "run_editor"]
