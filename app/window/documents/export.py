"""Printing, and export to PDF and Word, with the direction of every paragraph preserved."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QBuffer, QLocale, Qt
from PySide6.QtGui import (
    QPageSize,
    QPdfWriter,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
)

from ishara.app.editor import (
    Editor,
    create_script_font,
    iterate_script_runs,
    resolve_paragraph_directions,
)
from ishara.app.editor.text.positions import group_edits
from ishara.app.i18n import tr
from ishara.app.widgets.dialogs import choose_save_path, report_errors, show_wait_cursor
from ishara.app.window.atomic_write import write_atomically
from ishara.app.window.documents.file_controller import FileController
from ishara.app.window.documents.tabs import DocumentTabs


class ExportController:
    def __init__(self, tabs: DocumentTabs, file_controller: FileController) -> None:
        self._tabs = tabs
        self._file_controller = file_controller

    def export_docx(self) -> None:
        self._export_document(tr("Word documents"), ".docx", _render_docx)

    def export_pdf(self) -> None:
        self._export_document(tr("PDF files"), ".pdf", _render_pdf)

    def print_document(self) -> None:
        from PySide6.QtPrintSupport import QPrintDialog, QPrinter

        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setDocName(self._tabs.current_document.name)
        dialog = QPrintDialog(printer, self._tabs)
        if dialog.exec():
            with show_wait_cursor():
                _create_print_document(self._tabs.current_document.editor).print_(printer)
        dialog.deleteLater()

    def _export_document(
        self, format_label: str, suffix: str, render: Callable[[Editor], bytes]
    ) -> None:
        document = self._tabs.current_document
        default_path = self._file_controller.get_default_path(document).with_suffix(suffix)
        if document.source_name:  # avoid the name of the rich-text original
            default_path = default_path.with_stem(f"{default_path.stem} ({tr('copy')})")
        name_filter = f"{format_label} (*{suffix})"
        if path := choose_save_path(self._tabs, tr("Export"), default_path, name_filter):
            with report_errors(self._tabs), show_wait_cursor():
                self._tabs.require_not_open(path)
                write_atomically(path, render(document.editor))
                self._tabs.notice_posted.emit(tr("Exported to {file}.", file=path))


def _get_paragraphs(editor: Editor) -> list[tuple[str, bool]]:
    """Return `(text, is_right_to_left)` for every paragraph."""
    texts = editor.document().toRawText().split("\N{PARAGRAPH SEPARATOR}")
    is_first_right_to_left = editor.is_right_to_left(editor.document().firstBlock())
    directions = resolve_paragraph_directions(texts, is_first_right_to_left)
    return list(zip(texts, directions, strict=True))


def _render_docx(editor: Editor) -> bytes:
    from ishara.engine.documents.docx_writer import render_docx  # not needed at start-up

    return render_docx(_get_paragraphs(editor), editor.options.font_size)


def _render_pdf(editor: Editor) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setCreator("Ishara")
    is_us = QLocale.system().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem
    writer.setPageSize(QPageSize.PageSizeId.Letter if is_us else QPageSize.PageSizeId.A4)
    _create_print_document(editor).print_(writer)
    return bytes(buffer.data().data())


def _create_print_document(editor: Editor) -> QTextDocument:
    """Copy the text into a document with explicit directions and fonts, ignoring the zoom."""
    options = replace(editor.options, zoom=1)
    document = QTextDocument(undoRedoEnabled=False)
    document.setDefaultFont(create_script_font(options, "Latin"))
    block_format, character_format = QTextBlockFormat(), QTextCharFormat()
    height_type = QTextBlockFormat.LineHeightTypes.ProportionalHeight.value
    block_format.setLineHeight(100 * options.line_spacing, height_type)
    with group_edits(QTextCursor(document)) as cursor:
        for index, (text, is_right_to_left) in enumerate(_get_paragraphs(editor)):
            if index:
                cursor.insertBlock()
            block_format.setLayoutDirection(
                Qt.LayoutDirection.RightToLeft
                if is_right_to_left
                else Qt.LayoutDirection.LeftToRight
            )
            cursor.setBlockFormat(block_format)
            for start, end, script in iterate_script_runs(text):
                character_format.setFont(create_script_font(options, script))
                cursor.insertText(text[start:end], character_format)
    return document
