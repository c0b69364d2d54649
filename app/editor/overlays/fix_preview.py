"""The preview of a `CertainFixJob`, which fills while the document is checked.

It is modal from the start. If it opened when the check ended, it would take the user's keystrokes.
"""

from dataclasses import replace

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt, QTimer
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
)

from ishara.app.editor.controllers.certain_fixes import CertainFixJob
from ishara.app.editor.view.fonts import create_text_font
from ishara.app.editor.view.text_view import TextView
from ishara.app.i18n import tr, translate
from ishara.app.widgets.controls import create_button, create_plain_label

CheckState = Qt.CheckState

_COLUMN_WIDTHS_EM = 9, 8  # of the text font; the last column takes the remaining width
_DIALOG_SIZE_EM = 40, 22
_REFRESH_INTERVAL_MS = 100  # each refresh lays out every row


class FixPreviewDialog(QDialog):
    def __init__(self, view: TextView, job: CertainFixJob) -> None:
        super().__init__(view)
        self.setWindowTitle(tr("Fix the sure mistakes"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._job = job
        self._font_options = replace(view.options, zoom=1)
        self._pending_items: list[QTreeWidgetItem] = []
        self._refresh_timer = QTimer(self, singleShot=True, interval=_REFRESH_INTERVAL_MS)
        self._refresh_timer.timeout.connect(self._refresh_widgets)

        self.status_label = create_plain_label()
        self.reason_label = create_plain_label()
        self.table = QTreeWidget()
        self.table.setRootIsDecorated(False)
        self.table.setUniformRowHeights(True)
        self.table.setAllColumnsShowFocus(True)
        self.table.setAccessibleName(tr("Fixes"))
        self.table.setHeaderLabels([tr("You wrote"), tr("Change to"), tr("In the text")])
        self.table.setItemDelegate(_CheckBoxDelegate(self.table))
        self.table.currentItemChanged.connect(self._show_reason)
        self.table.itemChanged.connect(self._record_selection)
        self.table.itemClicked.connect(self._handle_click)
        button_box = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        button_box.button(QDialogButtonBox.StandardButton.Cancel).setAutoDefault(False)
        self.apply_button = button_box.addButton("", QDialogButtonBox.ButtonRole.AcceptRole)
        self.apply_button.setDefault(True)
        button_box.accepted.connect(self.accept)
        button_box.rejected.connect(self.reject)
        button_row = QHBoxLayout()
        button_row.addWidget(create_button(tr("Tick all"), lambda: self._select_all(True)))
        button_row.addWidget(create_button(tr("Untick all"), lambda: self._select_all(False)))
        button_row.addWidget(button_box, stretch=1)
        layout = QVBoxLayout(self)
        layout.addWidget(self.status_label)
        layout.addWidget(self.table)
        layout.addWidget(self.reason_label)
        layout.addLayout(button_row)
        self._set_initial_size()

        job.fixes_discarded.connect(self._clear_rows)
        job.fix_found.connect(self._add_row)
        job.progress_changed.connect(self._schedule_refresh)
        job.failed.connect(self.reject)
        self.accepted.connect(job.apply_selected)
        self.rejected.connect(job.close_job)
        for index in range(len(job.fixes)):
            self._add_row(index)
        self._refresh_widgets()
        self.table.setFocus()

    def _set_initial_size(self) -> None:
        em = round(self._font_options.font_size * self.logicalDpiY() / 72)
        for column, width in enumerate(_COLUMN_WIDTHS_EM):
            self.table.setColumnWidth(column, width * em)
        self.resize(*(length * em for length in _DIALOG_SIZE_EM))
        self.resize(self.size().boundedTo(self.screen().availableSize()))

    def _add_row(self, index: int) -> None:
        mistake, excerpt, _ = self._job.fixes[index]
        texts = mistake.word, mistake.fixes[0], excerpt
        item = QTreeWidgetItem(list(map(_isolate_direction, texts)))
        font = create_text_font(self._font_options, excerpt)  # a fix may differ by one dot
        for column in range(len(texts)):
            item.setFont(column, font)
        item.setData(0, Qt.ItemDataRole.UserRole, index)
        description = tr("{word} becomes {fix}", word=mistake.word, fix=mistake.fixes[0])
        item.setData(0, Qt.ItemDataRole.AccessibleTextRole, description)
        reason = translate(mistake.reason) if mistake.reason else tr("Spelling")
        item.setData(0, Qt.ItemDataRole.AccessibleDescriptionRole, reason)
        _set_checked(item, self._job.is_selected(index))
        self._pending_items.append(item)

    def _clear_rows(self) -> None:
        self._pending_items = []
        self.table.clear()
        self._refresh_widgets()

    def _schedule_refresh(self) -> None:
        if self._job.is_complete:
            self._refresh_widgets()
        elif not self._refresh_timer.isActive():
            self._refresh_timer.start()

    def _refresh_widgets(self) -> None:
        job, table = self._job, self.table
        table.addTopLevelItems(self._pending_items)
        self._pending_items = []
        if not table.currentItem() and (first_item := table.topLevelItem(0)):
            table.setCurrentItem(first_item)
        if not job.is_complete:
            status = tr("Checking the text: {done:.0%}", done=float(job.progress))
        elif job.fixes:
            status = tr("Untick any fix that you do not want.")
        else:
            status = tr("There are no fixes that Ishara is sure of.")
        self.status_label.setText(status)
        self.apply_button.setText(tr("Make the fixes ({count:,})", count=job.selected_count))
        self.apply_button.setEnabled(job.is_complete and job.selected_count > 0)

    def _show_reason(self, item: QTreeWidgetItem | None) -> None:
        reason = item.data(0, Qt.ItemDataRole.AccessibleDescriptionRole) if item else ""
        self.reason_label.setText(reason)

    def _record_selection(self, item: QTreeWidgetItem) -> None:
        index = item.data(0, Qt.ItemDataRole.UserRole)
        self._job.set_selected(index, item.checkState(0) == CheckState.Checked)
        self._refresh_widgets()

    def _handle_click(self, item: QTreeWidgetItem, column: int) -> None:
        """Keep the focus on the column of check boxes, where Space toggles them."""
        self.table.setCurrentItem(item, 0)

    def _select_all(self, is_selected: bool) -> None:
        self._refresh_widgets()
        self.table.blockSignals(True)
        for index in range(len(self._job.fixes)):
            self._job.set_selected(index, is_selected)
            if item := self.table.topLevelItem(index):
                _set_checked(item, is_selected)
        self.table.blockSignals(False)
        self._refresh_widgets()


class _CheckBoxDelegate(QStyledItemDelegate):
    """Fusion darkens the window color for a box's border, which hides it in a dark theme."""

    def initStyleOption(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().initStyleOption(option, index)
        palette = option.palette
        palette.setBrush(QPalette.ColorRole.Window, palette.text())
        option.palette = palette


def _set_checked(item: QTreeWidgetItem, is_checked: bool) -> None:
    item.setCheckState(0, CheckState.Checked if is_checked else CheckState.Unchecked)


def _isolate_direction(text: str) -> str:
    return f"\N{FIRST STRONG ISOLATE}{text}\N{POP DIRECTIONAL ISOLATE}"
