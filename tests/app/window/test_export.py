import io
import zipfile
from xml.etree import ElementTree

import pypdfium2
from PySide6.QtPrintSupport import QPrinter

from ishara.engine.documents.docx_writer import render_docx

WORD_NAMESPACE = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
TEXT = "مرحبا Google Docs.\n123\nHello <b>&amp;\x01\n\N{RIGHT-TO-LEFT MARK}forced"


def read_docx_paragraphs(docx_file):
    """Return `(is_right_to_left, runs)` per paragraph; a run is `(text, is_right_to_left)`."""
    root = ElementTree.fromstring(zipfile.ZipFile(docx_file).read("word/document.xml"))
    return [
        (
            paragraph.find(f".//{WORD_NAMESPACE}bidi") is not None,
            [
                ("".join(run.itertext()), run.find(f".//{WORD_NAMESPACE}rtl") is not None)
                for run in paragraph.iter(f"{WORD_NAMESPACE}r")
            ],
        )
        for paragraph in root.iter(f"{WORD_NAMESPACE}p")
    ]


def read_pdf_alignments(pdf_path):
    """Return "L" or "R" for every line of the first page, from top to bottom."""
    with pypdfium2.PdfDocument(pdf_path) as document:
        page = document[0]
        text_page = page.get_textpage()
        alignments_by_y = {}
        for left, bottom, _, top in map(text_page.get_rect, range(text_page.count_rects())):
            if bottom > 100:  # above the page number
                line_y = next((y for y in alignments_by_y if bottom < y < top), (bottom + top) / 2)
                alignments_by_y[line_y] = "R" if left > page.get_width() / 2 else "L"
        return "".join(alignments_by_y[y] for y in sorted(alignments_by_y, reverse=True))


def test_docx_export_sets_paragraph_and_run_directions(driver, note_path, tmp_path):
    note_path.write_bytes(TEXT.encode())
    driver.start_window(note_path)
    driver.expect_file_dialog(tmp_path / "out")
    driver.trigger_action("export_docx")
    arabic, digits, english, forced = read_docx_paragraphs(tmp_path / "out.docx")
    assert arabic == (True, [("مرحبا ", True), ("Google Docs", False), (".", True)])
    assert digits[0] and forced[0]
    assert english == (False, [("Hello <b>&amp;", False)])


def test_docx_arabic_inside_english_is_a_separate_run():
    (paragraph,) = read_docx_paragraphs(io.BytesIO(render_docx([("Say أهلاً بِكَ!", False)], 12)))
    assert paragraph == (False, [("Say ", False), ("أهلاً بِكَ", True), ("!", False)])


def test_pdf_export_and_print_align_paragraphs_by_direction(driver, note_path, tmp_path):
    def print_to_file(dialog):
        dialog.printer().setOutputFormat(QPrinter.PdfFormat)
        dialog.printer().setOutputFileName(str(tmp_path / "printed.pdf"))
        dialog.done(dialog.DialogCode.Accepted)

    note_path.write_bytes("مرحبا\n123\nHello\n\N{RIGHT-TO-LEFT MARK}forced".encode())
    driver.start_window(note_path)
    driver.expect_file_dialog(tmp_path / "out.pdf")
    driver.trigger_action("export_pdf")
    driver.expect_dialog(print_to_file)
    driver.press_keys("Ctrl+P")
    assert (
        read_pdf_alignments(tmp_path / "out.pdf")
        == read_pdf_alignments(tmp_path / "printed.pdf")
        == "RRLR"
    )
