"""The tab widget that holds the open documents."""

import html
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QTabBar, QTabWidget, QToolButton, QWidget

from ishara.app.editor import Editor
from ishara.app.i18n import tr, translate
from ishara.app.settings import Settings
from ishara.app.window.documents.document import Document
from ishara.app.window.documents.recovery import RecoveryDirectory
from ishara.app.window.json_store import JsonStore
from ishara.engine import Assistant, IsharaError


class DocumentTabs(QTabWidget):
    document_added = Signal(Document)
    close_requested = Signal(Document)
    changed = Signal()  # the set of documents, the current one, or a document's name or state
    notice_posted = Signal(str)  # for the status bar and the screen reader

    def __init__(
        self, assistant: Assistant, settings: JsonStore[Settings], parent: QWidget
    ) -> None:
        super().__init__(parent, documentMode=True, movable=True)
        self.recovery_directory = RecoveryDirectory()
        self._assistant = assistant
        self._settings = settings
        self._documents_by_editor: dict[QWidget | None, Document] = {}
        self.setAccessibleName(tr("Documents"))
        self.tabBar().setAccessibleName(tr("Documents"))
        self.tabBar().setExpanding(False)
        self.setElideMode(Qt.TextElideMode.ElideMiddle)
        self.setUsesScrollButtons(True)
        self.currentChanged.connect(self._handle_tab_switch)
        settings.changed.connect(self._apply_settings)

    @property
    def documents(self) -> list[Document]:
        return [self._documents_by_editor[self.widget(index)] for index in range(self.count())]

    @property
    def current_document(self) -> Document:
        return self._documents_by_editor[self.currentWidget()]

    def create_tab(self) -> Document:
        editor = Editor(self._assistant, self._settings.value.editor)
        editor.setFrameShape(Editor.Shape.NoFrame)
        document = Document(editor, self.recovery_directory.create_journal_path())
        self._documents_by_editor[editor] = document
        document.changed.connect(self._update_tab_labels)
        document.journal.failed.connect(self.report_error)
        close_button = self._create_close_button(document)
        index = self.addTab(editor, "")
        self.tabBar().setTabButton(index, QTabBar.ButtonPosition.RightSide, close_button)
        self._apply_settings()
        self.document_added.emit(document)
        self.activate_tab(document)
        self._update_tab_labels()
        return document

    def get_empty_tab(self) -> Document:
        """Return the current document if it is blank and has no undo history, or else a new one."""
        if self.count():
            document = self.current_document
            if document.is_blank and not document.editor.document().isUndoAvailable():
                return document
        return self.create_tab()

    def find_tab(self, path: Path) -> Document | None:
        for document in self.documents:
            if document.file and document.file.is_same_file(path):
                return document
        return None

    def require_not_open(self, path: Path, *, except_in: Document | None = None) -> None:
        """Raise `IsharaError` if `path` is the file of a document other than `except_in`."""
        if self.find_tab(path) not in (None, except_in):
            raise IsharaError("{file} is open in a tab. Close it first.", file=path.name)

    def activate_tab(self, document: Document) -> None:
        self.setCurrentWidget(document.editor)
        document.editor.setFocus()

    def cycle_tabs(self, offset: int) -> None:
        self.activate_tab(self.documents[(self.currentIndex() + offset) % self.count()])

    def remove_document(self, document: Document) -> None:
        """Close the tab, discarding unsaved changes. The last tab is replaced by an empty one."""
        if self.count() == 1:
            self.create_tab()
        document.editor.session.finish()
        document.journal.delete_file()
        self.removeTab(self.indexOf(document.editor))
        del self._documents_by_editor[document.editor]
        document.editor.deleteLater()
        self.activate_tab(self.current_document)
        self.changed.emit()

    def refresh_editors(self) -> None:
        """Recompute suggestions and underlines after the profile or the packs have changed."""
        for document in self.documents:
            document.editor.refresh_assistant()

    def report_error(self, error: IsharaError) -> None:
        self.notice_posted.emit(translate(error.message))

    def _create_close_button(self, document: Document) -> QToolButton:
        button = QToolButton(autoRaise=True)
        button.setText("×")
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.setAccessibleName(tr("Close the tab"))
        button.clicked.connect(lambda: self.close_requested.emit(document))
        return button

    def _handle_tab_switch(self, index: int) -> None:
        if index >= 0:
            self.changed.emit()

    def _apply_settings(self) -> None:
        settings = self._settings.value
        for document in self.documents:
            if document.editor.options != settings.editor:
                document.editor.set_options(settings.editor)
            document.editor.set_transliteration("bn" if settings.phonetic else None)

    def _update_tab_labels(self) -> None:
        for index, document in enumerate(self.documents):
            accessible_name = document.name
            label = f"\N{FIRST STRONG ISOLATE}{document.name}\N{POP DIRECTIONAL ISOLATE}"
            if document.is_modified:
                accessible_name = tr("{file}, not saved", file=document.name)
                label += " •"
            self.setTabText(index, label.replace("&", "&&"))
            self.tabBar().setAccessibleTabName(index, accessible_name)
            escaped_path = html.escape(str(document.file.path)) if document.file else ""
            self.setTabToolTip(index, escaped_path and f"<nobr>{escaped_path}</nobr>")
        self.changed.emit()
