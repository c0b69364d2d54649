import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ishara.app.window.search.query import SearchQuery

YYA, YA_NUKTA = "\N{BENGALI LETTER YYA}", "\N{BENGALI LETTER YA}\N{BENGALI SIGN NUKTA}"


def find_matched_texts(text, query, **options):
    data = text.encode("utf-16-le")
    spans = SearchQuery(query, **options).find_matches(text)
    return [data[2 * start : 2 * end].decode("utf-16-le") for start, end in spans]


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("كتب", "كَتَبَ"),
        ("كَتَبَ", "كتب"),
        ("جميل", "جمـــيل"),
        ("الاسلام", "الإسلام"),
        ("أحمد", "احمد"),
        ("الله", "ٱللَّه"),
        ("مسؤول", "مَسْئُول"),
        ("شئ", "شء"),
        ("cafe", "café"),
    ],
)
def test_only_loose_search_ignores_diacritics_tatweel_and_hamza_seats(query, text):
    assert find_matched_texts(f"😀 {text}.", query) == [text]
    assert find_matched_texts(f"😀 {text}.", query, ignore_diacritics=False) == []


@pytest.mark.parametrize("ignore_diacritics", [True, False])
@pytest.mark.parametrize(
    "pair",
    [(YYA, YA_NUKTA), *((word, unicodedata.normalize("NFD", word)) for word in ("কো", "أé"))],
)
def test_canonically_equivalent_letters_always_match(pair, ignore_diacritics):
    for query, text in (pair, pair[::-1]):
        assert find_matched_texts(text, query, ignore_diacritics=ignore_diacritics) == [text]


@pytest.mark.parametrize(
    ("query", "text"), [("কল", "কাল"), ("য", YA_NUKTA), ("قال", "قول"), ("a.c", "abc"), ("", "a")]
)
def test_different_letters_do_not_match(query, text):
    assert find_matched_texts(text, query) == []


def test_match_case_and_whole_words_restrict_matches():
    assert find_matched_texts("Cat cat cats", "cat") == ["Cat", "cat", "cat"]
    assert find_matched_texts("Cat cat cats", "cat", match_case=True, whole_words=True) == ["cat"]
    assert find_matched_texts("বাংলা বাংল", "বাংল", whole_words=True) == ["বাংল"]


@given(st.text("اأإؤئءَّـبaéİß[\\(*😀 কোয়", min_size=1, max_size=6), st.booleans())
def test_any_text_matches_itself(text, ignore_diacritics):
    assert SearchQuery(text, ignore_diacritics).find_matches(text)


def test_find_wraps_around_in_both_directions(driver, note_path):
    note_path.write_text("a b a b a")
    driver.start_window(note_path)
    driver.press_keys("Ctrl+F")
    driver.type_text("a")
    positions = []
    for keys in ("Return", "Return", "Return", "Return", "Shift+Return", "Esc", "Ctrl+G"):
        driver.press_keys(keys)
        positions.append(driver.editor.textCursor().selectionStart())
    assert positions == [0, 4, 8, 0, 8, 8, 0]
    assert driver.editor.hasFocus()
    assert driver.status_message == "Match 1 of 3"


def test_replace_all_after_single_replacement_is_one_undo_step(driver, note_path):
    note_path.write_bytes("😀 كَتَبَ\r\nكتب\nكتـب".encode())
    find_bar = driver.start_window(note_path).find_bar
    driver.press_keys("Ctrl+H")
    driver.type_text("كتب")
    find_bar.ignore_diacritics_checkbox.click()
    find_bar.replacement_field.setFocus()
    driver.type_text("\\1")
    driver.press_keys("Return")
    assert driver.texts == ["😀 \\1\r\nكتب\nكتـب"]
    find_bar.replace_all()
    assert driver.texts == ["😀 \\1\r\n\\1\n\\1"]
    assert find_bar.result_label.text() == "Replaced: 2"
    driver.press_keys("Esc", "Ctrl+Z")
    assert driver.texts == ["😀 \\1\r\nكتب\nكتـب"]


@pytest.mark.parametrize(
    ("text", "query", "expected"),
    [
        ("سأل سئل سال رسالة", "سأل", "X سئل سال رسالة"),
        ("عَلِمَ علم عَلَم معلم علمٌ", "علم", "عَلِمَ X عَلَم معلم علمٌ"),
        ("কল কলম বিকল কলি", "কল", "X কলম বিকল কলি"),
        ("র\N{ZERO WIDTH JOINER}্যাব র", "র", "র\N{ZERO WIDTH JOINER}্যাব X"),
        ("us US bus usé", "us", "X US bus usé"),
        ("can can't can’t 'can' can's", "can", "X can't can’t 'X' X's"),
        ("3 3.14 1,3 3.", "3", "X 3.14 1,3 X."),
        ("a,b, c", ",", "aXbX c"),
    ],
)
def test_replace_all_changes_only_exact_whole_words_by_default(
    driver, note_path, text, query, expected
):
    note_path.write_bytes(text.encode())
    find_bar = driver.start_window(note_path).find_bar
    driver.press_keys("Ctrl+F", "Ctrl+H")
    find_bar.query_field.setText(query)
    find_bar.replacement_field.setText("X")
    find_bar.replace_all()
    assert driver.texts == [expected]


def test_replace_skips_loose_match_selected_by_find(driver, note_path):
    note_path.write_bytes("سئل سأل".encode())
    find_bar = driver.start_window(note_path).find_bar
    driver.press_keys("Ctrl+F")
    driver.type_text("سأل")
    driver.press_keys("Return")
    assert find_bar.result_label.text() == "Match 1 of 2"
    driver.press_keys("Ctrl+H")
    find_bar.query_field.setText("سأل")
    find_bar.replacement_field.setFocus()
    driver.type_text("X")
    driver.press_keys("Return", "Return")
    assert driver.texts == ["سئل X"]
    driver.press_keys("Ctrl+F")
    assert find_bar.ignore_diacritics_checkbox.isChecked()
