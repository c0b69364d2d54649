"""A list of learned words or phrases, any of which can be forgotten."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QListView, QVBoxLayout, QWidget

from ishara.app.i18n import tr
from ishara.app.widgets.controls import create_button, create_plain_label, create_row_layout
from ishara.app.widgets.dialogs import report_errors, show_wait_cursor


class EntryList(QWidget):
    def __init__(
        self, name: str, on_forget: Callable[..., None], texts: Iterable[str] = ()
    ) -> None:
        """`on_forget` receives the selected texts as positional arguments."""
        super().__init__()
        self._name, self._on_forget = name, on_forget
        self._title_label = create_plain_label()
        self._model = QStringListModel(self)
        self.list_view = QListView(uniformItemSizes=True)
        self.list_view.setModel(self._model)
        self.list_view.setAccessibleName(name)
        self.list_view.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.list_view.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.list_view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list_view.selectionModel().selectionChanged.connect(self._update_controls)
        self.forget_button = create_button(tr("Forget"), self._forget_selected)
        delete_shortcut = QShortcut(
            QKeySequence.StandardKey.Delete, self.list_view, self.forget_button.click
        )
        delete_shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._title_label)
        layout.addWidget(self.list_view)
        layout.addLayout(create_row_layout(self.forget_button))
        self.set_texts(texts)

    @property
    def texts(self) -> list[str]:
        return self._model.stringList()

    def set_texts(self, texts: Iterable[str]) -> None:
        self._model.setStringList(list(texts))
        self._update_controls()

    def _update_controls(self) -> None:
        self._title_label.setText(
            tr("{name}: {count:,}", name=self._name, count=self._model.rowCount())
        )
        self.forget_button.setEnabled(self.list_view.selectionModel().hasSelection())

    def _forget_selected(self) -> None:
        selected_texts = {
            index.data() for index in self.list_view.selectionModel().selectedIndexes()
        }
        scroll_position = self.list_view.verticalScrollBar().value()
        with report_errors(self), show_wait_cursor():
            self._on_forget(*selected_texts)
            self.set_texts(text for text in self.texts if text not in selected_texts)
            self.list_view.doItemsLayout()
            self.list_view.verticalScrollBar().setValue(scroll_position)
