import io
import subprocess
import sys
import zipfile

import docx
import pytest

from ishara.engine.documents.docx_writer import render_docx


def parse_paragraphs(paragraphs, font_size_points=12):
    return docx.Document(io.BytesIO(render_docx(paragraphs, font_size_points))).paragraphs


@pytest.mark.parametrize(
    ("text", "is_rtl", "expected_runs"),
    [
        ("مرحبا Google Docs.", True, [("مرحبا ", True), ("Google Docs", False), (".", True)]),
        ("Say أهلاً 2!", False, [("Say ", False), ("أهلاً 2", True), ("!", False)]),
        ("<b>&amp;\x01\ud800", False, [("<b>&amp;", False)]),
        ("", True, []),
    ],
)
def test_paragraph_and_runs_declare_their_direction(text, is_rtl, expected_runs):
    (paragraph,) = parse_paragraphs([(text, is_rtl)])
    assert bool(paragraph._p.xpath("w:pPr/w:bidi")) == is_rtl
    assert [(run.text, bool(run.font.rtl)) for run in paragraph.runs] == expected_runs


def test_tabs_breaks_and_spaces_are_preserved():
    (paragraph,) = parse_paragraphs([(" a\tb\vc\N{LINE SEPARATOR}d\fe ", False)])
    assert paragraph.text == " a\tb\nc\nde "
    assert len(paragraph._p.xpath("w:r/w:br[@w:type='page']")) == 1
    assert paragraph._p.xpath("w:r/w:t[@xml:space='preserve']/text()") == [" a", "e "]


def test_font_size_applies_to_complex_scripts():
    (paragraph,) = parse_paragraphs([("مرحبا", True)], 10.5)
    assert paragraph._p.xpath("(.//w:sz | .//w:szCs)/@w:val") == ["21", "21"]


def test_package_has_no_metadata_or_template_parts():
    with zipfile.ZipFile(io.BytesIO(render_docx([("A fig.", False)], 12))) as archive:
        assert set(archive.namelist()) == {
            "[Content_Types].xml",
            "_rels/.rels",
            "word/document.xml",
        }


def test_importing_the_writer_does_not_import_python_docx():
    code = "import sys, ishara.engine.documents.docx_writer; sys.exit('docx' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
