"""The find-and-replace bar below the editor."""

import bisect
from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QPalette, QTextCharFormat
from PySide6.QtWidgets import (
    QCheckBox,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QPushButton,
    QTextEdit,
    QWidget,
)

from ishara.app.editor import Editor, announce_text
from ishara.app.editor.text.line_endings import insert_unformatted_text
from ishara.app.editor.text.positions import select_range
from ishara.app.i18n import tr
from ishara.app.widgets.dialogs import show_wait_cursor
from ishara.app.window.documents.tabs import DocumentTabs
from ishara.app.window.search.query import SearchQuery

_HIGHLIGHT_RADIUS = 100  # matches highlighted on each side of the caret
_DEBOUNCE_MS = 150  # between a keystroke in the query and the search
_MAX_PREFILL_LENGTH = 200  # characters; only a shorter selection becomes the query


class FindBar(QWidget):
    def __init__(self, tabs: DocumentTabs) -> None:
        super().__init__(visible=False)
        self._tabs = tabs
        self._cache_key: object = None
        self._cached_matches: list[tuple[int, int]] = []
        self.query_field = _create_line_edit(tr("Find"))
        self.replacement_field = _create_line_edit(tr("Replace with"))
        self.ignore_diacritics_checkbox = QCheckBox(
            tr("Ignore diacritics, tatweel and hamza seats")
        )
        self.ignore_diacritics_checkbox.setChecked(True)
        self.match_case_checkbox = QCheckBox(tr("Match case"))
        self.whole_words_checkbox = QCheckBox(tr("Whole words"))
        self.result_label = QLabel()
        self._is_replacing = False
        # The options of the other mode. Replace defaults to exact whole words, so that it does not
        # change the near matches that Find accepts.
        self._inactive_options = {
            self.ignore_diacritics_checkbox: False,
            self.match_case_checkbox: True,
            self.whole_words_checkbox: True,
        }
        self._debounce_timer = QTimer(self, singleShot=True, interval=_DEBOUNCE_MS)
        self._debounce_timer.timeout.connect(self._search_from_selection)
        self.query_field.textEdited.connect(lambda: self._debounce_timer.start())

        grid = QGridLayout(self)
        grid.setColumnStretch(0, 1)
        grid.addWidget(self.query_field, 0, 0)
        grid.addWidget(_create_button(tr("Find next"), self.find_next), 0, 1)
        grid.addWidget(_create_button(tr("Find previous"), self.find_previous), 0, 2)
        self._replace_widgets: list[QWidget] = [
            self.replacement_field,
            _create_button(tr("Replace"), self.replace_match),
            _create_button(tr("Replace all"), self.replace_all),
        ]
        for column, widget in enumerate(self._replace_widgets):
            grid.addWidget(widget, 1, column)
        options_layout = QHBoxLayout()
        grid.addLayout(options_layout, 2, 0, 1, 4)
        for checkbox in self._inactive_options:
            options_layout.addWidget(checkbox)
            checkbox.toggled.connect(self._search_from_selection)
        options_layout.addStretch()
        options_layout.addWidget(self.result_label)
        grid.addWidget(_create_button(tr("Close"), self.hide_bar), 0, 3)

    def show_bar(self, *, is_replacing: bool = False) -> None:
        selected_text = self._editor.textCursor().selectedText()
        if (
            0 < len(selected_text) < _MAX_PREFILL_LENGTH
            and "\N{PARAGRAPH SEPARATOR}" not in selected_text
        ):
            self.query_field.setText(selected_text)
        if is_replacing != self._is_replacing:
            self._is_replacing = is_replacing
            self._swap_options()
        for widget in self._replace_widgets:
            widget.setVisible(is_replacing)
        self.result_label.clear()
        self.show()
        self.query_field.setFocus()
        self.query_field.selectAll()

    def hide_bar(self) -> None:
        self._debounce_timer.stop()
        self.hide()
        for document in self._tabs.documents:
            document.editor.setExtraSelections([])
        self._editor.setFocus()

    def find_next(self) -> None:
        self._select_match(self._editor.textCursor().selectionEnd())

    def find_previous(self) -> None:
        self._select_match(self._editor.textCursor().selectionStart(), index_offset=-1)

    def replace_match(self) -> None:
        """Replace the selection if it is a match, then select the next match."""
        cursor = self._editor.textCursor()
        if (cursor.selectionStart(), cursor.selectionEnd()) in self._find_matches():
            insert_unformatted_text(cursor, self.replacement_field.text())
            self._editor.setTextCursor(cursor)
        self._select_match(cursor.selectionStart())

    def replace_all(self) -> None:
        self._debounce_timer.stop()
        self._editor.setExtraSelections([])
        with show_wait_cursor():
            matches = self._find_matches()
            self._editor.text_input.replace_ranges(matches, self.replacement_field.text())
        self._announce_result(tr("Replaced: {count:,}", count=len(matches)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif isinstance(button := self.focusWidget(), QPushButton):
            button.click()
        elif self.focusWidget() is self.replacement_field:
            self.replace_match()
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.find_previous()
        else:
            self.find_next()

    @property
    def _editor(self) -> Editor:
        return self._tabs.current_document.editor

    def _swap_options(self) -> None:
        for checkbox, is_checked in self._inactive_options.items():
            self._inactive_options[checkbox] = checkbox.isChecked()
            with QSignalBlocker(checkbox):
                checkbox.setChecked(is_checked)
        self._editor.setExtraSelections([])

    def _find_matches(self) -> list[tuple[int, int]]:
        query = SearchQuery(
            self.query_field.text(),
            self.ignore_diacritics_checkbox.isChecked(),
            self.match_case_checkbox.isChecked(),
            self.whole_words_checkbox.isChecked(),
        )
        text = self._editor.document().toRawText()
        if self._cache_key != (query, text):
            self._cache_key, self._cached_matches = (query, text), query.find_matches(text)
        return self._cached_matches

    def _search_from_selection(self) -> None:
        self._select_match(self._editor.textCursor().selectionStart())

    def _select_match(self, position: int, index_offset: int = 0) -> None:
        """Select the first match at or after `position`, shifted by `index_offset`; wrap around."""
        self._debounce_timer.stop()
        if not self.query_field.text() and self.isHidden():
            self.show_bar()
        matches = self._find_matches()
        if not matches:
            self._editor.setExtraSelections([])
            self._announce_result(tr("Not found") if self.query_field.text() else "")
            return
        index = (bisect.bisect_left(matches, (position, position)) + index_offset) % len(matches)
        self._editor.setTextCursor(select_range(self._editor.document(), *matches[index]))
        self._announce_result(
            tr("Match {number:,} of {count:,}", number=index + 1, count=len(matches))
        )
        if self.isVisible():
            self._highlight_matches(
                matches[max(0, index - _HIGHLIGHT_RADIUS) : index + _HIGHLIGHT_RADIUS]
            )

    def _highlight_matches(self, matches: list[tuple[int, int]]) -> None:
        color = self.palette().color(QPalette.ColorRole.Highlight)
        color.setAlphaF(0.3)
        text_format = QTextCharFormat()
        text_format.setBackground(color)
        selections = [QTextEdit.ExtraSelection() for _ in matches]
        for selection, match in zip(selections, matches, strict=True):
            selection.cursor = select_range(self._editor.document(), *match)
            selection.format = text_format
        self._editor.setExtraSelections(selections)

    def _announce_result(self, message: str) -> None:
        self.result_label.setText(message)
        if self.isHidden():
            self._tabs.notice_posted.emit(message)
        else:
            announce_text(self, message)


def _create_line_edit(label: str) -> QLineEdit:
    line_edit = QLineEdit(placeholderText=label)
    line_edit.setAccessibleName(label)
    return line_edit


def _create_button(text: str, handler: Callable[[], None]) -> QPushButton:
    button = QPushButton(text)
    button.clicked.connect(handler)
    return button
