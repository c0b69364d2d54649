"""Opening, saving and closing documents, with a confirmation before any loss of data."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, QStandardPaths, Signal
from PySide6.QtWidgets import QFileDialog

from ishara.app.i18n import tr, translate
from ishara.app.widgets.dialogs import (
    ask_question,
    choose_save_path,
    report_errors,
    show_message,
    show_wait_cursor,
)
from ishara.app.window.documents.document import Document
from ishara.app.window.documents.tabs import DocumentTabs
from ishara.app.window.documents.text_file import (
    MAX_PARAGRAPH_LENGTH,
    AmbiguousEncodingError,
    TextFile,
    has_long_paragraph,
    split_long_paragraphs,
)
from ishara.engine import IsharaError


class FileController(QObject):
    file_accessed = Signal(Path)  # a file was opened, or saved under a new name

    def __init__(self, tabs: DocumentTabs) -> None:
        super().__init__(tabs)
        self._tabs = tabs

    def show_open_dialog(self) -> None:
        from ishara.engine.documents.registry import SUPPORTED_SUFFIXES

        patterns = " ".join(f"*{suffix}" for suffix in sorted(SUPPORTED_SUFFIXES))
        name_filters = f"{tr('Documents')} ({patterns});;{tr('All files')} (*)"
        directory = self.get_default_path(self._tabs.current_document).parent
        paths, _ = QFileDialog.getOpenFileNames(
            self._tabs, tr("Open"), str(directory), name_filters
        )
        self.open_files(map(Path, paths))

    def open_files(self, paths: Iterable[Path]) -> None:
        """Open every path. A failure is reported in a dialog and does not stop the others."""
        for path in paths:
            with report_errors(self._tabs):
                with show_wait_cursor():
                    file = self.open_file(path).file
                self.file_accessed.emit(path.absolute())
                if file and file.warning:
                    notice = tr("What could not be read is shown as “\N{REPLACEMENT CHARACTER}”.")
                    show_message(self._tabs, f"{translate(file.warning)} {notice}")

    def open_file(self, path: Path) -> Document:
        """Activate the tab of `path`, loading the file if necessary. May raise `IsharaError`."""
        path = path.absolute()
        document = self._tabs.find_tab(path)
        if document is None:
            if _is_rich_text(path):  # open a copy: saving plain text would destroy the original
                file, text = None, _import_text(path)
            else:
                file, text = TextFile.read_file(path)
            document = self._tabs.get_empty_tab()
            document.source_name = "" if file else path.name
            document.load_text(file, text)
            if file and file.warning:
                self._tabs.notice_posted.emit(translate(file.warning))
        self._tabs.activate_tab(document)
        return document

    def save_document(self, document: Document) -> bool:
        """Return False if the user canceled, or if saving failed and the error was shown."""
        document.editor.composition.commit_preedit()  # include the input method's pending text
        file = document.file
        if file is None:
            return self.save_document_as(document)
        if file.has_changed_on_disk():
            question = tr("{file} was changed by another program.", file=document.name)
            return self._resolve_conflict(document, file, question, can_reload=True)
        if file.path.exists() and not document.is_modified:
            return True
        if file.path.exists() and file.warning:
            notice = tr("Saving over it replaces those bytes with “\N{REPLACEMENT CHARACTER}”.")
            question = f"{translate(file.warning)} {notice}"
            return self._resolve_conflict(document, file, question, can_reload=False)
        return self._write_document(document, file)

    def save_document_as(self, document: Document) -> bool:
        document.editor.composition.commit_preedit()
        name_filters = f"{tr('Text files')} (*.txt *.md);;{tr('All files')} (*)"
        path = choose_save_path(
            self._tabs, tr("Save as"), self.get_default_path(document), name_filters
        )
        if path is None:
            return False
        with report_errors(self._tabs):
            if _is_rich_text(path):
                raise IsharaError(
                    "Ishara saves plain text, which {file} is not. Use Export for Word and PDF.",
                    file=path.name,
                )
            self._tabs.require_not_open(path, except_in=document)
            file = replace(document.file, path=path) if document.file else TextFile(path)
            if self._write_document(document, file):
                self.file_accessed.emit(path)
                return True
        return False

    def confirm_close(self, document: Document) -> bool:
        """Ask whether to save any changes, and return whether `document` can be closed."""
        document.editor.composition.commit_preedit()
        if document.is_blank or not document.is_modified:
            return True
        self._tabs.activate_tab(document)
        answer = ask_question(
            self._tabs,
            tr("Save the changes to {file}?", file=document.name),
            {"save": tr("Save"), "discard": tr("Discard the changes")},
        )
        return answer == "discard" or (answer == "save" and self.save_document(document))

    def close_document(self, document: Document) -> None:
        if self.confirm_close(document):
            self._tabs.remove_document(document)

    def get_default_path(self, document: Document) -> Path:
        """Return the document's path, or a proposed one if it is untitled."""
        if document.file:
            return document.file.path
        stem = Path(document.source_name).stem or tr("Untitled")
        return self._get_default_directory() / f"{stem}.txt"

    def _get_default_directory(self) -> Path:
        """Return the directory of the last tab with a file, or else Documents, or else home."""
        for document in reversed(self._tabs.documents):
            if document.file:
                return document.file.path.parent
        location = QStandardPaths.StandardLocation.DocumentsLocation
        directory = Path(QStandardPaths.writableLocation(location))
        return directory if os.access(directory, os.W_OK) else Path.home()

    def _resolve_conflict(
        self, document: Document, file: TextFile, question: str, *, can_reload: bool
    ) -> bool:
        """Ask what to do when saving would destroy data in `file`. Return False if unresolved."""
        answers = {
            "copy": tr("Save mine under another name…"),
            "overwrite": tr("Overwrite it with mine"),
        }
        if can_reload:
            answers["reload"] = tr("Discard mine and reload")
        answer = ask_question(self._tabs, question, answers)
        if answer == "copy":
            return self.save_document_as(document)
        if answer == "reload":
            with report_errors(self._tabs):
                document.reload_file()
                return True
        return answer == "overwrite" and self._write_document(document, file)

    def _write_document(self, document: Document, file: TextFile) -> bool:
        """Write `document` to `file`, offering UTF-8 if its encoding cannot represent the text."""
        if not self._limit_paragraph_length(document):
            return False
        try:
            with report_errors(self._tabs), show_wait_cursor():
                document.save_file(file)
                return True
            return False
        except UnicodeEncodeError as error:
            question = tr(
                "{file} is in the encoding {encoding}, which has no “{letter}”.",
                file=file.path.name,
                encoding=file.encoding.upper(),
                letter=error.object[error.start],
            )
        except AmbiguousEncodingError:
            question = tr(
                "{file} is in the encoding {encoding}, in which this text would open with the"
                " wrong letters.",
                file=file.path.name,
                encoding=file.encoding.upper(),
            )
        answer = ask_question(self._tabs, question, {"utf-8": tr("Save as UTF-8")})
        return answer is not None and self._write_document(document, file.to_utf8())

    def _limit_paragraph_length(self, document: Document) -> bool:
        """Offer to split paragraphs that `TextFile.read_file` would reject. False if declined."""
        text = document.editor.text()
        if not has_long_paragraph(text):
            return True
        question = tr(
            "A paragraph is longer than {count:,} characters, so the file could not be opened"
            " again.",
            count=MAX_PARAGRAPH_LENGTH,
        )
        if not ask_question(self._tabs, question, {"split": tr("Split the paragraph and save")}):
            return False
        with show_wait_cursor():
            document.editor.replace_text(split_long_paragraphs(text))
        return True


def _is_rich_text(path: Path) -> bool:
    if path.suffix == ".txt":  # avoid importing the document readers, which takes 0.1 s
        return False
    from ishara.engine.documents.registry import RICH_TEXT_SUFFIXES

    return path.suffix.lower() in RICH_TEXT_SUFFIXES


def _import_text(path: Path) -> str:
    from ishara.engine.documents.registry import read_document

    return split_long_paragraphs(read_document(path))
