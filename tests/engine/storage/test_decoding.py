import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ishara.engine import IsharaError
from ishara.engine.storage.decoding import decode_text, read_text

ARABIC = "ذهبت إلى المدرسة في الصباح الباكر، ثم عدت إلى البيت.\r\nكان الجو جميلاً.\r\n"
BENGALI = "আমি বাংলায় গান গাই।\nআমি বাংলার গান গাই।"


@pytest.mark.parametrize(
    ("text", "encoding", "bom"),
    [
        (ARABIC, "utf-8", b""),
        (ARABIC, "utf-8", codecs.BOM_UTF8),
        (ARABIC, "cp1256", b""),
        (ARABIC, "utf-16-le", codecs.BOM_UTF16_LE),
        (ARABIC, "utf-16-le", b""),
        (BENGALI, "utf-16-be", codecs.BOM_UTF16_BE),
        (BENGALI, "utf-32-le", codecs.BOM_UTF32_LE),
        ("It’s a “naïve” café, isn’t it?", "cp1252", b""),
        ("An English line.\n" * 20_000 + ARABIC * 200, "cp1256", b""),
        ("", "utf-8", b""),
    ],
    ids=lambda value: ascii(value)[:16],
)
def test_decode_text_round_trips_the_bytes(text, encoding, bom):
    data = bom + text.encode(encoding)
    decoded = decode_text(data, "a.txt")
    assert decoded.text == text
    assert decoded.bom + decoded.text.encode(decoded.encoding) == data


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_decode_text_always_detects_valid_utf8(text):
    assert decode_text(text.encode(), "a.txt").text == text


def test_read_text_removes_the_bom_and_normalizes_line_endings(tmp_path):
    path = tmp_path / "a.txt"
    path.write_bytes("a\r\nb\rc\n".encode("utf-8-sig"))
    assert read_text(path) == "a\nb\nc\n"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (None, "does not exist"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not a text file"),
        (b"a" * 1001, "larger than the limit"),
        (ARABIC.encode() + b"\xff" + ARABIC.encode(), "damaged: byte"),
        (ARABIC.encode("utf-16")[:-1], "damaged: byte"),
    ],
    ids=["missing", "binary", "large", "invalid byte", "truncated"],
)
def test_read_text_errors_name_the_file_and_the_cause(tmp_path, data, cause):
    path = tmp_path / "a.txt"
    if data is not None:
        path.write_bytes(data)
    with pytest.raises(IsharaError, match=f"a.txt.*{cause}"):
        read_text(path, limit=1000)


@pytest.mark.parametrize("text", ["It’s a café", "naïve", ARABIC, "لا", BENGALI])
@pytest.mark.parametrize("invalid_byte", [b"\xff", b"\x92", b"\xe9"])
def test_decode_text_replaces_and_reports_an_invalid_utf8_byte(text, invalid_byte):
    for index in range(len(text) + 1):
        prefix, suffix = text[:index], text[index:]
        data = prefix.encode() + invalid_byte + suffix.encode()
        decoded = decode_text(data, "a.txt", replace_invalid=True)
        assert decoded.text == f"{prefix}\N{REPLACEMENT CHARACTER}{suffix}"
        assert f"byte {len(prefix.encode()) + 1} is not UTF-8" in str(decoded.warning)


def test_decode_text_does_not_warn_about_a_valid_replacement_character():
    assert decode_text("a\N{REPLACEMENT CHARACTER}".encode(), "a.txt").warning is None


def test_decode_text_with_allow_nul_accepts_text_and_rejects_binary_data():
    assert decode_text(b"one\0two", "a.txt", allow_nul=True).text == "one\0two"
    with pytest.raises(IsharaError, match="not a text file"):
        decode_text(bytes(range(256)), "a.png", allow_nul=True, replace_invalid=True)
