"""The dialog page that lists and edits abbreviations and their expansions."""

from PySide6.QtWidgets import (
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from ishara.app.i18n import tr
from ishara.app.widgets.controls import create_button, create_plain_label, create_row_layout
from ishara.app.widgets.dialogs import report_errors
from ishara.engine.profile.profile import Profile


class AbbreviationsPage(QWidget):
    def __init__(self, profile: Profile) -> None:
        super().__init__()
        self._profile = profile
        self._expansions: dict[str, str] = {}
        self.table = QTreeWidget()
        self.table.setRootIsDecorated(False)
        self.table.setAccessibleName(tr("Abbreviations"))
        self.table.setHeaderLabels([tr("Abbreviation"), tr("Text")])
        self.table.setColumnWidth(0, 150)
        self.table.currentItemChanged.connect(self._edit_item)
        self.abbreviation_field = QLineEdit()
        self.expansion_field = QPlainTextEdit(tabChangesFocus=True)
        self.abbreviation_field.setAccessibleName(tr("Abbreviation"))
        self.expansion_field.setAccessibleName(tr("Text"))
        self.expansion_field.setMaximumHeight(5 * self.fontMetrics().height())
        self.save_button = create_button(
            tr("&Save"), lambda: self._store_expansion(self.expansion_field.toPlainText())
        )
        self.remove_button = create_button(tr("&Remove"), lambda: self._store_expansion(None))
        self.abbreviation_field.textChanged.connect(self._update_buttons)
        form_layout = QFormLayout()
        form_layout.addRow(tr("Abbreviation"), self.abbreviation_field)
        form_layout.addRow(tr("Text"), self.expansion_field)
        layout = QVBoxLayout(self)
        layout.addWidget(
            create_plain_label(tr("Type an abbreviation, and its text is offered first."))
        )
        layout.addWidget(self.table, 1)
        layout.addLayout(form_layout)
        layout.addLayout(create_row_layout(self.save_button, self.remove_button))
        self._load_abbreviations()

    def _load_abbreviations(self) -> None:
        self._expansions = dict(self._profile.dictionary.abbreviations.values())
        self.table.clear()
        for abbreviation, expansion in self._expansions.items():
            QTreeWidgetItem(self.table, [abbreviation, " ".join(expansion.split())])
        self.abbreviation_field.clear()
        self.expansion_field.clear()
        self._update_buttons()

    def _edit_item(self, item: QTreeWidgetItem | None) -> None:
        if item and item.text(0) in self._expansions:
            self.abbreviation_field.setText(item.text(0))
            self.expansion_field.setPlainText(self._expansions[item.text(0)])

    def _update_buttons(self) -> None:
        self.save_button.setEnabled(bool(self.abbreviation_field.text().strip()))
        self.remove_button.setEnabled(self.abbreviation_field.text() in self._expansions)

    def _store_expansion(self, expansion: str | None) -> None:
        """Save `expansion` for the entered abbreviation. None removes the abbreviation."""
        with report_errors(self):
            self._profile.set_abbreviation(self.abbreviation_field.text(), expansion)
            self._load_abbreviations()
            self.abbreviation_field.setFocus()
