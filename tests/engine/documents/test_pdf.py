from pathlib import Path

import pytest

from ishara.engine.documents.registry import read_document
from ishara.engine.errors import IsharaError

SAMPLE_DIRECTORY = Path(__file__).parent / "samples"


@pytest.fixture
def read_pages(tmp_path):
    """Write a PDF and return its text.

    A page is a list of lines, and a line lists glyph texts from left to right. None is a glyph
    without a Unicode mapping.
    """

    def read(*pages, operators=""):
        glyphs = list(dict.fromkeys(glyph for page in pages for line in page for glyph in line))
        codes = {glyph: f"{33 + index:02x}" for index, glyph in enumerate(glyphs)}
        mappings = [
            f"<{codes[glyph]}> <{glyph.encode('utf-16-be').hex()}>"
            for glyph in glyphs
            if glyph is not None
        ]
        streams = [
            "begincmap 1 begincodespacerange <00> <ff> endcodespacerange "
            f"{len(mappings)} beginbfchar {' '.join(mappings)} endbfchar endcmap"
        ]
        for page in pages:
            lines = "".join(f"<{''.join(map(codes.get, line))}> Tj T* " for line in page)
            streams.append(f"BT /F 10 Tf 14 TL 20 800 Td {lines}{operators}ET")
        first_page_id = len(streams) + 4
        kids = " ".join(f"{first_page_id + index} 0 R" for index in range(len(pages)))
        objects = [
            "<</Type/Catalog/Pages 2 0 R>>",
            f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
            "<</Type/Font/Subtype/TrueType/BaseFont/Test/ToUnicode 4 0 R"
            f"/FirstChar 0/LastChar 255/Widths[{'500 ' * 256}]>>",
            *(f"<</Length {len(stream)}>>stream\n{stream}\nendstream" for stream in streams),
            *(
                "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 840]"
                f"/Resources<</Font<</F 3 0 R>>>>/Contents {5 + index} 0 R>>"
                for index in range(len(pages))
            ),
        ]
        body = "".join(
            f"{object_id} 0 obj\n{content}\nendobj\n"
            for object_id, content in enumerate(objects, 1)
        )
        (tmp_path / "a.pdf").write_bytes(f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode())
        return read_document(tmp_path / "a.pdf")

    return read


def test_libreoffice_pdf_in_three_scripts_matches_its_source():
    text = read_document(SAMPLE_DIRECTORY / "garden.pdf")
    source_lines = read_document(SAMPLE_DIRECTORY / "garden.html").split("\n")
    assert text.split("\n")[:2] == source_lines[:2]
    assert "لا بد من السلام والإصلاح في عام 2024 (بإذن الله). ثم قرأنا عن لغة Python 3 و" in text
    assert source_lines[3] in text
    assert source_lines[4] in text


@pytest.mark.parametrize(
    ("glyphs", "expected"),
    [
        (["م", "لا", "س", "ل", "ا", " ", "في"], "في السلام"),
        ("\ufee1\ufefc\ufeb4\ufedf\ufe8d", "السلام"),
        (".12.5 ماع new york يف", "في new york عام 12.5."),
        ("he said ريخلا حابص to me today", "he said صباح الخير to me today"),
        ("مالــسلا", "السلام"),
        ("িবেকেল কমর্ী েকােনা িচিঠ", "বিকেলে কর্মী কোনো চিঠি"),
    ],
)
def test_visual_order_is_converted_to_logical_order(read_pages, glyphs, expected):
    assert read_pages([glyphs]) == expected


@pytest.mark.parametrize(
    ("page", "expected_error"),
    [
        ([], "may be a scan"),
        ([[*"িক", None, *" ব", None, *"র জন", None]], "Bengali text .* is garbled"),
        (["আমি বাাংলায় গাান ্গই"], "Bengali text .* is garbled"),
        ([[*"ةم", None, *"ا ", None, *"ير"]], "no Unicode mapping"),
        (["المدرسة الكبيرة في المدينة القديمة"], "stored backwards"),
    ],
)
def test_irreparable_text_is_rejected_with_its_cause(read_pages, page, expected_error):
    with pytest.raises(IsharaError, match=expected_error):
        read_pages(page)


def test_running_headers_are_removed_and_paragraphs_span_pages(read_pages):
    lines = [
        "We sat under the old fig tree until the light",
        "was gone, and talked about what to plant along",
        "the north wall.",
    ]
    pages = [["Garden notes", line, f"- {index} -"] for index, line in enumerate(lines)]
    assert read_pages(*pages) == " ".join(lines)


@pytest.mark.parametrize(
    ("glyphs", "expected"),
    [
        ("bank      quenzibar     old one", "bank\tquenzibar\told one"),
        ("ناقدرمز      كنب", "بنك\tزمردقان"),
        ("mail     omar     ديربلا باسح", "حساب البريد\tomar\tmail"),
        ("1)     first", "1. first"),
    ],
)
def test_wide_gaps_separate_cells_but_not_a_list_marker(read_pages, glyphs, expected):
    assert read_pages([glyphs]) == expected


@pytest.mark.parametrize(("glyphs", "expected"), [("fig", "fig"), ("نيت", "تين")])
def test_invisible_text_is_omitted(read_pages, glyphs, expected):
    assert read_pages([glyphs], operators="3 Tr <232122> Tj ") == expected
