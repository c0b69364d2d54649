"""Modal dialogs. Their text is plain, so that a file name is never interpreted as markup."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QWidget

from ishara.app.i18n import tr, translate
from ishara.engine import IsharaError


def show_message(
    parent: QWidget | None, text: str, icon: QMessageBox.Icon = QMessageBox.Icon.Warning
) -> None:
    box = _create_message_box(parent, icon, text)
    box.exec()
    box.deleteLater()


def ask_question(parent: QWidget, question: str, answers: Mapping[str, str]) -> str | None:
    """Return the key of the chosen answer, or None for Cancel.

    `answers` maps keys to button labels. The first answer is the default button.
    """
    box = _create_message_box(parent, QMessageBox.Icon.Question, question)
    buttons = {
        key: box.addButton(label, QMessageBox.ButtonRole.AcceptRole)
        for key, label in answers.items()
    }
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(next(iter(buttons.values())))
    box.exec()
    box.deleteLater()
    return next((key for key, button in buttons.items() if button is box.clickedButton()), None)


@contextmanager
def report_errors(parent: QWidget) -> Iterator[None]:
    """Catch an `IsharaError` raised in the block, and show its message in a dialog."""
    try:
        yield
    except IsharaError as error:
        show_message(parent, translate(error.message))


@contextmanager
def show_wait_cursor() -> Iterator[None]:
    QApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
    try:
        yield
    finally:
        QApplication.restoreOverrideCursor()


def choose_save_path(
    parent: QWidget, title: str, default_path: Path, name_filters: str
) -> Path | None:
    """Return the chosen path, or None for Cancel. Overwriting a file needs the user's consent.

    A new name without a suffix gets that of `default_path`. `QFileDialog.setDefaultSuffix` is
    unsafe for this: with a native dialog, Qt appends the suffix after the overwrite confirmation.
    """
    suffix, path = default_path.suffix, default_path
    while True:
        dialog = QFileDialog(parent, title, str(path), name_filters)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        is_accepted = dialog.exec()
        dialog.deleteLater()
        if not is_accepted:
            return None
        path = Path(dialog.selectedFiles()[0])
        if path.suffix or os.path.lexists(path):  # the dialog has confirmed this exact path
            return path
        path = path.with_name(path.name + suffix)
        if not os.path.lexists(path):
            return path
        answer = ask_question(
            parent,
            tr("{file} already exists.", file=path.name),
            {"rename": tr("Choose another name…"), "overwrite": tr("Overwrite it with mine")},
        )
        if answer != "rename":
            return path if answer else None


def _create_message_box(parent: QWidget | None, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(icon, tr("Ishara"), text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box
