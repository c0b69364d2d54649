import random
import struct
import textwrap
import zipfile
from pathlib import Path

import pytest

from ishara.engine.documents.registry import read_document
from ishara.engine.errors import IsharaError
from ishara.training.adaptation.document_collector import Document, SkippedFile, collect_documents

SAMPLE_DIRECTORY = Path(__file__).parent / "samples"  # garden.html, converted by LibreOffice
ARABIC = "ذهبت إلى المدرسة في الصباح، وقال المعلم إن الامتحان قريب."


def write_file(directory, name, content):
    path = directory / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def write_package(path, parts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as package:
        for name, content in parts.items():
            package.writestr(name, content)
    return path


def read_sample(suffix):
    return (SAMPLE_DIRECTORY / f"garden.{suffix}").read_bytes()


def read_paragraphs(path):
    return [line for line in read_document(path).split("\n") if line]


@pytest.mark.parametrize("suffix", ["doc", "docx", "odt", "rtf"])
def test_word_processor_formats_give_the_same_paragraphs(suffix):
    lines = read_paragraphs(SAMPLE_DIRECTORY / f"garden.{suffix}")
    assert lines == read_paragraphs(SAMPLE_DIRECTORY / "garden.html")
    assert lines[3] == "كَتَبَ الطالبُ الدرسَ أيضاً في ١٢٥ دقيقة."
    assert lines[-2:] == ["left cell\tright cell", "See the list for more 🌳."]


@pytest.mark.parametrize("suffix", ["docx", "odt", "rtf", "html"])
def test_format_is_detected_despite_a_doc_extension(tmp_path, suffix):
    path = write_file(tmp_path, "A.DOC", read_sample(suffix))
    assert read_paragraphs(path) == read_paragraphs(SAMPLE_DIRECTORY / "garden.html")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1256"])
@pytest.mark.parametrize(
    ("name", "template"), [("a.TXT", "{}"), ("a.md", "# {}\r\n"), ("a.Htm", "<p>\r\n{}</p>")]
)
def test_text_is_independent_of_encoding_newlines_and_extension_case(
    tmp_path, name, template, encoding
):
    (document,) = collect_documents(
        [write_file(tmp_path, name, template.format(ARABIC).encode(encoding))]
    )
    assert document.text == ARABIC


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("a.html", "<nav>menu</nav><p>a <b>fi</b>g&amp;<script>x()</script>", "a fig&"),
        ("a.html", "a<br>b<div>c</div>d<pre>e\nf</pre>", "a b c d e f"),
        ("a.md", "---\nid: x\n---\nA *ripe*\n[fig](a.md).\n\n```\nx = 1\n```", "A ripe fig."),
        ("a.rtf", r"{\rtf1\ansi\ansicpg1256 \'d3\'e1\'c7\'e3{\deleted  gone}\par fig}", "سلام fig"),
    ],
)
def test_markup_is_removed(tmp_path, name, source, expected):
    assert read_document(write_file(tmp_path, name, source)).replace("\n", " ") == expected


def test_docx_includes_insertions_and_text_boxes_once_and_omits_deletions(tmp_path):
    text_box = "<w:p><w:r><w:t>Boxed.</w:t></w:r></w:p>"
    body = (
        "<w:body><w:p><w:r><w:t>A </w:t><w:instrText>PAGE</w:instrText></w:r>"
        f"<mc:Choice>{text_box}</mc:Choice><mc:Fallback>{text_box}</mc:Fallback>"
        "<w:del><w:delText>green</w:delText></w:del><w:ins><w:t>ripe</w:t></w:ins>"
        "<w:r><w:t> fig.</w:t></w:r></w:p></w:body>"
    )
    parts = {"word/footnotes.xml": text_box.replace("Boxed", "Noted"), "word/document.xml": body}
    assert read_document(write_package(tmp_path / "a.docx", parts)) == "A ripe fig.\nBoxed.\nNoted."


def test_encrypted_file_is_reported(tmp_path):
    doc = bytearray(read_sample("doc"))
    doc[doc.index(b"\xec\xa5") + 11] |= 1
    docx = bytearray(read_sample("doc"))
    entry_offset = docx.index("WordDocument".encode("utf-16-le"))
    struct.pack_into("<64sH", docx, entry_offset, "EncryptedPackage".encode("utf-16-le"), 34)
    manifest = {"content.xml": b"\x93\x01", "META-INF/manifest.xml": "<manifest:encryption-data/>"}
    for path in (
        write_file(tmp_path, "a.doc", bytes(doc)),
        write_file(tmp_path, "a.docx", bytes(docx)),
        write_package(tmp_path / "a.odt", manifest),
        SAMPLE_DIRECTORY / "locked.pdf",
    ):
        with pytest.raises(IsharaError, match=f"{path.name} is encrypted"):
            read_document(path)


@pytest.mark.parametrize("suffix", ["doc", "docx", "odt", "pdf", "rtf"])
def test_truncated_file_is_reported_as_damaged(tmp_path, suffix):
    with pytest.raises(IsharaError, match="is damaged"):
        read_document(write_file(tmp_path, f"a.{suffix}", read_sample(suffix)[:4000]))


@pytest.mark.parametrize("suffix", ["doc", "docx", "odt", "pdf", "rtf"])
def test_random_corruption_yields_text_or_a_skip_reason(tmp_path, suffix):
    rng = random.Random(1)
    for index in range(20):
        data = bytearray(read_sample(suffix))
        for _ in range(8):
            data[rng.randrange(len(data))] = rng.randrange(256)
        write_file(tmp_path, f"{index}.{suffix}", bytes(data))
    assert len({item.path for item in collect_documents([tmp_path])}) == 20


def test_file_size_and_uncompressed_size_are_limited(tmp_path):
    with (tmp_path / "a.pdf").open("wb") as file:
        file.truncate(200_000_001)
    with pytest.raises(IsharaError, match="larger than the limit of 200 MB"):
        read_document(tmp_path / "a.pdf")
    data = bytearray(write_package(tmp_path / "a.docx", {"word/document.xml": "<a/>"}).read_bytes())
    struct.pack_into("<I", data, data.index(b"PK\x01\x02") + 24, 10**9)
    with pytest.raises(IsharaError, match=r"uncompressed size of .* exceeds the limit"):
        read_document(write_file(tmp_path, "a.docx", bytes(data)))


def test_directory_yields_each_file_once_or_a_skip_reason(tmp_path):
    (tmp_path / "কাজ").mkdir()
    valid_path = write_file(tmp_path / "কাজ", "good.txt", "A ripe fig.")
    invalid_files = {
        "photo.jpg": (b"\xff\xd8", "not in a supported document format"),
        "empty.txt": (" \n", "has no text"),
        "empty.docx": ("", "has no text"),
        "binary.txt": (bytes(range(256)), "not a text file"),
        "broken.docx": ("words", "is damaged"),
        "~$lock.docx": ("me", "hidden or temporary"),
    }
    for name, (content, _) in invalid_files.items():
        write_file(tmp_path, name, content)
    items = list(collect_documents([tmp_path, valid_path, tmp_path / "gone.pdf"]))
    assert [item for item in items if isinstance(item, Document)] == [
        Document(valid_path, "good.txt", "A ripe fig.")
    ]
    reasons = {item.path.name: str(item.reason) for item in items if isinstance(item, SkippedFile)}
    assert "does not exist" in reasons.pop("gone.pdf")
    assert reasons.keys() == invalid_files.keys()
    for name, (_, expected_reason) in invalid_files.items():
        assert name in reasons[name]
        assert expected_reason in reasons[name]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_bijoy_lines_are_removed_and_reported(tmp_path, encoding):
    bijoy = "wkivbvg\nAvwg evsjvq Mvb MvB\nwe‡K‡j †Q‡jiv gv‡V †Lj‡Z †Mj|\n"
    (skipped_file,) = collect_documents([write_file(tmp_path, "a.txt", bijoy.encode(encoding))])
    assert "Bijoy" in str(skipped_file.reason)
    english = "Harvard's obvious TV revival showed vs. McDonald's iPhone vlog in Lviv."
    document, skipped_file = collect_documents(
        [write_file(tmp_path, "b.txt", (bijoy + english).encode(encoding))]
    )
    assert document.text.endswith(english)
    assert "Avwg" not in document.text
    assert "Bijoy" in str(skipped_file.reason)


def test_hard_wrapped_plain_text_is_unwrapped(tmp_path):
    paragraph = " ".join(["The roses by the garden wall need water twice a week in summer"] * 4)
    (tmp_path / "note.txt").write_text(f"Roses\n\n{textwrap.fill(paragraph, 72)}\n")
    (document,) = collect_documents([tmp_path])
    assert document.text == f"Roses\n\n{paragraph}"
