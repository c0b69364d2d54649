"""Small widgets that the dialogs and the wizard share."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QHBoxLayout, QLabel, QPushButton, QWidget


def create_plain_label(text: str = "") -> QLabel:
    """Create a word-wrapped label that never interprets `text`, such as a file name, as markup."""
    return QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=True)


def create_button(text: str, on_click: Callable[[], object]) -> QPushButton:
    button = QPushButton(text, autoDefault=False)
    button.clicked.connect(on_click)
    return button


def create_row_layout(*widgets: QWidget) -> QHBoxLayout:
    layout = QHBoxLayout()
    for widget in widgets:
        layout.addWidget(widget)
    layout.addStretch()
    return layout


class ImmediateDialog(QDialog):
    """A dialog whose changes apply immediately. Enter does not activate its only button, Close."""

    def __init__(self, title: str, parent: QWidget | None) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.button_box = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self.button_box.button(QDialogButtonBox.StandardButton.Close).setAutoDefault(False)
        self.button_box.rejected.connect(self.reject)
