"""The model of one tab: an editor, the file that backs it, and its recovery journal."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from ishara.app.editor import Editor
from ishara.app.editor.text.line_endings import insert_unformatted_text
from ishara.app.editor.text.positions import get_utf16_length, group_edits, select_range
from ishara.app.i18n import tr, translate
from ishara.app.window.documents.journal import Journal
from ishara.app.window.documents.journal_format import RecoverySnapshot
from ishara.app.window.documents.text_file import TextFile
from ishara.app.window.documents.word_count import WordCounter
from ishara.engine import IsharaError

# Differs from every stat signature, so that the next `sync_with_disk` compares the contents.
_UNKNOWN_SIGNATURE = object()


class Document(QObject):
    changed = Signal()  # the name, the encoding or the modification state

    def __init__(self, editor: Editor, journal_path: Path) -> None:
        super().__init__(editor)
        self.editor = editor
        self.file: TextFile | None = None
        self.source_name = ""  # of the rich-text file that an untitled document was imported from
        self.journal = Journal(journal_path, editor.document(), self._create_snapshot)
        self.word_counter = WordCounter(editor.document())
        self._stat_signature: object = None  # at the last `sync_with_disk`
        self._revision_at_deletion: int | None = None  # set if the text was unmodified then
        editor.modificationChanged.connect(self.changed)

    @property
    def name(self) -> str:
        if self.file:
            return self.file.path.name
        if self.source_name:
            return tr("Untitled copy of {file}", file=self.source_name)
        return tr("Untitled")

    @property
    def is_modified(self) -> bool:
        return self.editor.document().isModified()

    @property
    def is_blank(self) -> bool:
        """Whether the document has neither a file nor any text."""
        return self.file is None and self.editor.document().isEmpty()

    @property
    def caret_position(self) -> int:
        return self.editor.textCursor().position()

    def set_caret_position(self, position: int) -> None:
        """Move the caret to `position`, in UTF-16 units, clamped to the end of the text."""
        position = min(position, self.editor.document().characterCount() - 1)
        self.editor.setTextCursor(select_range(self.editor.document(), position, position))

    def load_text(self, file: TextFile | None, text: str) -> None:
        self.file, self._stat_signature = file, _UNKNOWN_SIGNATURE
        self.journal.delete_file()
        self.editor.set_text(text)
        self.changed.emit()

    def reload_file(self) -> None:
        """Read the file again as one undo step, so that the previous text can be restored."""
        if not self.file:
            return
        caret_position = self.caret_position
        scroll_position = self.editor.verticalScrollBar().value()
        file, text = TextFile.read_file(self.file.path)
        self.editor.composition.commit_preedit()
        self.journal.delete_file()
        self.file, self._stat_signature = file, _UNKNOWN_SIGNATURE
        self.editor.replace_text(text)
        self.editor.document().setModified(False)
        self.set_caret_position(caret_position)
        self.editor.verticalScrollBar().setValue(scroll_position)
        self.changed.emit()

    def save_file(self, file: TextFile) -> None:
        self.journal.ensure_snapshot()
        self.file = file.write_text(self.editor.text())
        self.editor.document().setModified(False)
        self.changed.emit()

    def restore_snapshot(self, snapshot: RecoverySnapshot) -> None:
        """Load `snapshot`, replay its edits, and move the caret to the end of the last one."""
        self.source_name = snapshot.source_name
        self.load_text(snapshot.file, snapshot.text)
        text_document = self.editor.document()
        with group_edits(select_range(text_document, 0, 0)):
            for position, removed_length, inserted_text in snapshot.edits:
                cursor = select_range(text_document, position, position + removed_length)
                insert_unformatted_text(cursor, inserted_text)
        text_document.clearUndoRedoStacks()
        if snapshot.edits:
            position, _, inserted_text = snapshot.edits[-1]
            self.set_caret_position(position + get_utf16_length(inserted_text))
        text_document.setModified(True)
        if not self.file:
            return
        try:
            saved_file, saved_text = TextFile.read_file(self.file.path)
        except IsharaError:
            return
        if saved_text == self.editor.text():  # the process was terminated just after a save
            self.file = saved_file
            text_document.setModified(False)

    def sync_with_disk(self) -> str | None:
        """Handle an external change to the file, and return a message for the user if any.

        An unmodified document is reloaded. One whose file is missing counts as modified.
        """
        if not self.file or (signature := self.file.get_stat_signature()) == self._stat_signature:
            return None
        self._stat_signature = signature
        text_document = self.editor.document()
        if signature is None:
            self._revision_at_deletion = None if self.is_modified else text_document.revision()
            text_document.setModified(True)
            return tr("{file} was moved or deleted. Its text is still here.", file=self.name)
        if self._revision_at_deletion == text_document.revision():  # recreated before any edit
            text_document.setModified(False)
        self._revision_at_deletion = None
        if not self.file.has_changed_on_disk():
            return None
        if not self.is_modified:
            try:
                self.reload_file()
            except IsharaError:
                text_document.setModified(True)
            else:
                notice = tr("{file} was changed by another program, and reloaded.", file=self.name)
                return f"{notice} {translate(self.file.warning)}" if self.file.warning else notice
        return tr("{file} was changed by another program.", file=self.name)

    def _create_snapshot(self) -> RecoverySnapshot:
        return RecoverySnapshot(self.editor.text(), self.source_name, self.file)
