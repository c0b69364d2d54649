"""Readers give the text as displayed: with its tables and lists, and without what is hidden."""

import sys
import zipfile
from pathlib import Path

import pytest

from ishara.engine.documents.registry import read_document
from ishara.engine.errors import IsharaError
from ishara.training.adaptation.document_collector import collect_documents

SAMPLE_DIRECTORY = Path(__file__).parent / "samples"  # structure.fodt, converted by LibreOffice


@pytest.fixture
def read_source(tmp_path):
    def read(name, source):
        (tmp_path / name).write_text(source, "utf-8")
        (document,) = collect_documents([tmp_path / name])
        return document.text

    return read


@pytest.fixture
def read_parts(tmp_path):
    def read(parts, compression=zipfile.ZIP_DEFLATED):
        with zipfile.ZipFile(tmp_path / "a.docx", "w", compression) as archive:
            for name, content in parts.items():
                archive.writestr(name, content)
        return read_document(tmp_path / "a.docx")

    return read


def create_run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


@pytest.mark.parametrize("suffix", ["doc", "docx", "odt", "rtf"])
def test_word_processor_formats_give_the_displayed_text(suffix):
    (document,) = collect_documents([SAMPLE_DIRECTORY / f"structure.{suffix}"])
    *lines, first_anchored, second_anchored, footer = filter(None, document.text.split("\n"))
    assert lines == [
        "Page header",
        "A ripe fig is well-kept.",
        *("1. first", "• প্রথম", "2. ثانيا", "4. Scope", "4.1. Terms"),
        *("Site\tPassword\tNote", "\tquenzibar\ttwo lines", "bank\t\told"),
        "Anchor.",
    ]
    assert {first_anchored, second_anchored} == {"A note.", "A text box."}
    assert footer == "Page footer"


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("a.md", "| Site | Password |\n|-|-|\n| | *vorp* |", "Site\tPassword\n\tvorp"),
        ("a.md", "3. one\n\n   - two\n\n4. three", "3. one\n• two\n4. three"),
        ("a.md", "Site,Password\nbank,vorp\nmail,quen", "Site,Password\nbank,vorp\nmail,quen"),
        ("a.md", "Site\tPassword\nbank\tvorp", "Site\tPassword\nbank\tvorp"),
        ("a.html", "<table><tr><th>Password<tr><td>vorp</table>", "Password\t\nvorp\t"),
        ("a.html", "<table><tr><td colspan=2>a<td>b<br>c</table>", "a\t\tb c"),
        ("a.html", "<table><tr><td rowspan=2>a<td>b<tr><td>c<tr><td>d<td>e", "a\tb\n\tc\nd\te"),
        ("a.html", "<table><tr><td>a<td>b<table><tr><td>c<td>d</table></table>", "a\tb\nc\td"),
        ("a.html", "<ol><li><p>a<li value=7>b<li hidden>x<li>c</ol>", "1. a\n7. b\n8. c"),
        ("a.txt", "Site\tPassword\n\tvorp\n\n\tIndented.", "Site\tPassword\n\tvorp\n\nIndented."),
    ],
)
def test_rows_and_items_are_one_line_each(read_source, name, source, expected):
    assert read_source(name, source) == expected


@pytest.mark.parametrize("separator", [",", ";", "،", "\t", " | ", "    ", ": "])
def test_unwrapping_does_not_join_records(read_source, separator):
    prose = "We sat under the tree until the light was gone, and talked about it all"
    row = f"international agricultural development bank account{separator}quenzibar"
    source = "\n".join([prose, row, row, prose])
    assert read_source("a.txt", source) == source


@pytest.mark.parametrize(
    "hidden",
    [
        "<span hidden>x</span>",
        "<span style='color: red; DISPLAY : none !important'><b>x</b></span>",
        "<span style='visibility:hidden'>x</span>",
        "<span style='opacity:0'>x</span>",
        "<span style='font-size:0px'><b>x</b></span>",
        "<span style='mso-hide:all'>x</span>",
        "<span style='max-height:0;overflow:hidden'>x</span>",
        "<span class=note>x</span><style>/* } */ p { top: 0 } #a, .note { display:none }</style>",
        "<del>x</del>",
        "<!-- x -->",
    ],
)
def test_hidden_html_is_omitted(read_source, hidden):
    assert read_source("a.html", f"<p>A ripe {hidden}fig.") == "A ripe fig."


@pytest.mark.parametrize(
    "source",
    [
        "<div style='font-size:0'><p style='font-size:0.9em; opacity:0.5'>A fig.</div>",
        "<style>@media print { p { display:none } } p:: { display:none }</style><p>A fig.",
    ],
)
def test_visible_html_is_kept(read_source, source):
    assert read_source("a.html", source) == "A fig."


@pytest.mark.parametrize(
    "hidden",
    [
        r"{\v x}",
        r"\v x\v0 ",
        r"\v x\plain ",
        r"{\v{\b x}\u1605?\'e3\tab\{}",
        r"\deleted x\deleted0 ",
        r"{\v{\footnote\plain x}}",
    ],
)
def test_hidden_rtf_is_omitted(read_source, hidden):
    assert read_source("a.rtf", rf"{{\rtf1\viewkind4 A ripe {hidden}fig.}}") == "A ripe fig."


DOCX_STYLES = """<w:styles>
<w:style w:styleId="Base"><w:rPr><w:vanish/></w:rPr></w:style>
<w:style w:styleId="Derived"><w:basedOn w:val="Base"/></w:style>
<w:style w:styleId="Cycle"><w:basedOn w:val="Cycle"/></w:style></w:styles>"""


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (create_run("a") + create_run("x", "<w:vanish/>"), "a"),
        (create_run("a", '<w:vanish w:val="false"/>'), "a"),
        (create_run("a", "<w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>"), "a"),
        ("<w:pPr><w:rPr><w:vanish/></w:rPr></w:pPr>" + create_run("a"), "a"),
        (create_run("a") + create_run("x", '<w:rStyle w:val="Derived"/>'), "a"),
        (create_run("a", '<w:rStyle w:val="Cycle"/>'), "a"),
        (
            '<w:pPr><w:pStyle w:val="Derived"/></w:pPr>'
            + create_run("x")
            + create_run("a", '<w:vanish w:val="0"/>'),
            "a",
        ),
        (create_run("a") + f"<w:moveFrom>{create_run('x')}</w:moveFrom>", "a"),
        (create_run("left") + "<w:r><w:ptab/></w:r>" + create_run("right"), "left\tright"),
        ('<w:r><w:t>5</w:t><w:noBreakHyphen/><w:sym w:font="Symbol" w:char="F06D"/></w:r>', "5-μ"),
    ],
)
def test_docx_paragraph_gives_its_visible_runs(read_parts, content, expected):
    parts = {"word/document.xml": f"<w:p>{content}</w:p>", "word/styles.xml": DOCX_STYLES}
    assert read_parts(parts) == expected


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            "<text:p>Dear <text:user-field-get>Amira</text:user-field-get>, see page "
            "<text:bookmark-ref>4</text:bookmark-ref> by <text:author-name>Omar</text:author-name>."
            "</text:p>",
            "Dear Amira, see page 4 by Omar.",
        ),
        ("<text:p>a<text:hidden-text>x</text:hidden-text></text:p>", "a"),
        ('<text:p>a<text:variable-set text:display="none">x</text:variable-set></text:p>', "a"),
        ("<text:p>a</text:p><text:p>x<text:hidden-paragraph/></text:p>", "a"),
        (
            '<text:p>a</text:p><text:section text:display="none"><text:p>x</text:p></text:section>',
            "a",
        ),
        ("<text:p>a<office:annotation><text:p>x</text:p></office:annotation></text:p>", "a"),
        ("<text:p>a<draw:frame><svg:title>x</svg:title></draw:frame></text:p>", "a"),
        ('<text:p>a<text:s text:c="999999999"/>b</text:p>', f"a{' ' * 100}b"),
        (
            '<table:table><table:table-row table:number-rows-repeated="999999999">'
            '<table:table-cell table:number-columns-repeated="999999999"><text:p>a</text:p>'
            "</table:table-cell></table:table-row></table:table>",
            "a",
        ),
    ],
)
def test_odt_gives_its_visible_content(read_parts, content, expected):
    text = read_parts({"content.xml": f"<office:text>{content}</office:text>"})
    assert text.rstrip("\t") == expected


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html"])
def test_word_with_an_invalid_byte_is_reported_and_not_learned(tmp_path, name):
    (tmp_path / name).write_bytes("It’s a café by the ".encode() + b"gar\xffden wall")
    document, skipped_file = collect_documents([tmp_path])
    assert document.text == "It’s a café by the \N{REPLACEMENT CHARACTER} wall"
    assert str(skipped_file.reason).endswith("cannot be decoded. Words left out: 1.")


def test_packages_that_expand_beyond_their_declared_size_are_rejected(read_parts):
    body = f"<w:p>{create_run('&a;')}</w:p>"
    with pytest.raises(IsharaError, match="is damaged"):
        read_parts({"word/document.xml": f'<!DOCTYPE p [<!ENTITY a "text">]>{body}'})
    with pytest.raises(IsharaError, match="is damaged"):
        read_parts({"word/document.xml": body.replace("&a;", "a")}, zipfile.ZIP_BZIP2)


def test_too_many_lines_are_rejected(tmp_path):
    (tmp_path / "a.txt").write_text("a\n" * 3_000_000)
    with pytest.raises(IsharaError, match="too much memory"):
        read_document(tmp_path / "a.txt")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory limit")
def test_parser_that_exhausts_memory_does_not_affect_other_files(tmp_path):
    # The HTML parser copies every unclosed formatting element into each later paragraph.
    unclosed_tags = "".join(f"<b id={index}>" for index in range(5000))
    (tmp_path / "a.html").write_text(f"<p>{unclosed_tags}" + "<p>a" * 50_000)
    (tmp_path / "b.html").write_text("<p>A fig.")
    skipped_file, document = collect_documents([tmp_path])
    assert "a.html is damaged" in str(skipped_file.reason)
    assert document.text == "A fig."
