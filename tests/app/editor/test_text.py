"""The widget preserves its text exactly through loading, editing, undo and the clipboard."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QMimeData, QUrl
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication

from ishara.app.editor import iterate_script_runs

NBSP = "\N{NO-BREAK SPACE}"
SPECIAL_STRINGS = [
    *("\n", "\r\n", "\r", "\t", "\f", "\0", "\x85", " ", NBSP, "\ufdd0", "\ufdd1", "\ufffe"),
    *("\N{LINE SEPARATOR}", "\N{PARAGRAPH SEPARATOR}", "\N{ZERO WIDTH NON-JOINER}"),
    *("\N{ZERO WIDTH NO-BREAK SPACE}", "\N{OBJECT REPLACEMENT CHARACTER}"),
    *("\N{RIGHT-TO-LEFT MARK}", "😀", "a", "ب", "কি", "<b>"),
]
FRAGMENTS = st.sampled_from(SPECIAL_STRINGS) | st.characters(codec="utf-8")
TEXTS = st.lists(FRAGMENTS, max_size=12).map("".join)
KEYS = ["a", "ب", " ", "<Return>", "<Tab>", "<Backspace>", "<Delete>", "<Left>", "<Right>", "<F1>"]
KEYS += ["<Shift+Left>", "<Down>", "<Ctrl+End>", "<Ctrl+X>", "<Ctrl+V>"]
SHARED_EDITOR_SETTINGS = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@settings(SHARED_EDITOR_SETTINGS, max_examples=300)
@given(TEXTS)
def test_set_text_round_trips_any_text(editor, text):
    editor.set_text(text)
    editor.viewport().repaint()
    assert editor.text() == text
    assert not editor.document().isModified()
    assert not editor.document().isUndoAvailable()


@SHARED_EDITOR_SETTINGS
@given(TEXTS, st.lists(st.sampled_from(KEYS), max_size=12))
def test_undoing_all_edits_restores_text(driver, editor, text, keys):
    editor.set_text(text)
    driver.type_keys("".join(keys))
    editor.viewport().repaint()
    while editor.document().isUndoAvailable():
        driver.type_keys("<Ctrl+Z>")
    assert editor.text() == text


@pytest.mark.parametrize(
    ("text", "keys", "expected"),
    [
        ("a\r\nb", "<Ctrl+End><Return>c", "a\r\nb\r\nc"),
        ("a\r\nb\r\nc\nd", "x<Ctrl+End><Return>e", "xa\r\nb\r\nc\nd\r\ne"),
        ("a\nb\n\r\nc", "<Down><Down><Delete>", "a\nb\nc"),
        ("a\r\n\nb\n", "<Down>x<Return>", "a\r\nx\n\nb\n"),
    ],
)
def test_edit_preserves_other_line_endings(driver, editor, text, keys, expected):
    editor.set_text(text)
    driver.type_keys(keys)
    assert editor.text() == expected


def test_copy_and_paste_preserve_characters(driver, editor):
    text = f"a{NBSP}😀\N{ZERO WIDTH NON-JOINER}\t\N{LINE SEPARATOR}\n"
    driver.load_text(f"^{text}|").type_keys("<Ctrl+C>")
    assert QApplication.clipboard().text() == text
    driver.type_keys("<Ctrl+End><Ctrl+V>")
    assert editor.text() == text * 2


def test_copy_all_preserves_paragraph_directions(driver):
    driver.load_text("كتب <b>\n12\nabc|").type_keys("<Ctrl+Shift+C>")
    mime_data = QApplication.clipboard().mimeData()
    assert mime_data.text() == "كتب <b>\n12\nabc"
    assert [part[:3] for part in mime_data.html().split('dir="')[1:]] == ["rtl", "rtl", "ltr"]
    assert "&lt;b&gt;" in mime_data.html()
    assert driver.marked_text.endswith("abc|")


def test_exception_in_key_handler_propagates_without_crash(driver, editor):
    editor.direction_chord.handle_release = lambda event: [].pop()
    with pytest.raises(IndexError):
        driver.type_keys("a")
    assert editor.text() == "a"


def test_dropped_file_is_not_inserted(editor, tmp_path):
    mime_data = QMimeData()
    mime_data.setUrls([QUrl.fromLocalFile(tmp_path)])
    assert not editor.canInsertFromMimeData(mime_data)


def test_scrolling_and_zooming_emit_no_contents_change(driver, editor):
    driver.load_text("|" + "كتب abc\n" * 200).wait_until_idle()
    changes = []
    editor.document().contentsChange.connect(lambda *change: changes.append(change))
    driver.set_options(zoom=1.5, line_spacing=2)
    driver.type_keys("<PgDown><Ctrl+End>").wait_until_idle().type_keys("x")
    assert changes == [(1600, 0, 1)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("كَتَب، 12 abc. আমি।", [("كَتَب، 12 ", "Arabic"), ("abc. ", "Latin"), ("আমি।", "Bengali")]),
        ("কিكتب", [("কি", "Bengali"), ("كتب", "Arabic")]),
    ],
)
def test_script_runs_attach_neutral_characters_to_preceding_run(text, expected):
    assert [
        (text[start:end], script) for start, end, script in iterate_script_runs(text)
    ] == expected


def test_scripts_use_configured_fonts(driver, editor):
    fonts = {"Latin": "DejaVu Sans", "Arabic": "Noto Kufi Arabic"}  # DejaVu has Arabic too
    if not all(map(QFontDatabase.hasFamily, fonts.values())):
        pytest.skip("needs the DejaVu and Noto fonts")
    driver.set_options(fonts=fonts)
    layout = (
        driver.load_text("😀😀abc كتب|").wait_until_idle().editor.document().firstBlock().layout()
    )
    for start, script in ((4, "Latin"), (8, "Arabic")):
        assert {run.rawFont().familyName() for run in layout.glyphRuns(start, 3)} == {fonts[script]}


@pytest.mark.parametrize(("options", "factor"), [({"line_spacing": 2}, 2), ({"zoom": 2}, 2)])
def test_line_spacing_and_zoom_scale_line_pitch(driver, options, factor):
    def measure_line_pitch():
        return driver.get_point(4).y() - driver.get_point(0).y()

    driver.set_options(line_spacing=1)
    driver.load_text("كتب\N{LINE SEPARATOR}كتب|")
    single_pitch = measure_line_pitch()
    driver.set_options(**{"line_spacing": 1, **options})
    assert measure_line_pitch() == pytest.approx(factor * single_pitch, abs=3)
    driver.set_options(line_spacing=0.5)  # would clip the diacritics
    assert measure_line_pitch() == single_pitch
