"""What the editor keeps between keystrokes must equal what it would compute from scratch."""

import random

import pytest
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QApplication

from ishara.engine import get_context_start

WORDS = ["كَتَبَ الولد درسه، (abc) 12 المدرسه", "আমি বাংলায় গান গাই। ক্ষমা ১২ বাংলদেশ", "a few teh words"]


def move_caret(editor, position):
    cursor = editor.textCursor()
    cursor.setPosition(position)
    editor.setTextCursor(cursor)


def grab_viewport(editor):
    return editor.viewport().grab().toImage()


@pytest.mark.parametrize("repeat_count", [3, 1450])
@pytest.mark.parametrize("alphabet", ["ab ب ", "a😀 "])
def test_context_matches_document_after_any_edit(driver, editor, alphabet, repeat_count):
    rng = random.Random(0)
    driver.set_options(spelling=False)
    driver.load_text("hello there\n" * repeat_count + "|")
    keys = [*alphabet, "<Backspace>", "<Delete>", "<Left>", "<Up>", "<Return>", "<Tab>", "<Ctrl+Z>"]
    for _ in range(150):
        if rng.random() < 0.05:  # an edit before the caret, by another cursor
            QTextCursor(editor.textCursor().block().previous()).insertText("x")
        else:
            driver.type_keys(rng.choice(keys))
        end = editor.textCursor().position()
        expected = editor.text().encode("utf-16-le")[2 * get_context_start(end) : 2 * end]
        assert editor.text_input.get_context().text_before == expected.decode("utf-16-le")


@pytest.mark.parametrize("words", WORDS)
def test_long_paragraph_renders_like_full_layout_after_any_key(driver, editor, words):
    rng = random.Random(0)
    paragraph = " ".join(rng.choices(words.split(), k=600))
    driver.set_options(font_size=20)
    editor.window().resize(400, 350)
    driver.load_text(f"|first\n{paragraph}\nlast")
    editor.setCursorWidth(0)
    moves = ["<Up>" * 15, "<Down>" * 15, "<PgUp>", "<PgDown>", "<Ctrl+End>", "<Ctrl+Z>", "<End>"]
    partial_count = 0
    for _ in range(25):
        move_caret(editor, rng.randrange(6, len(paragraph) // 2) * 2 - 6)
        driver.type_keys("x" + rng.choice([words, "<Backspace>" * 15, "<Delete>" * 5, "1 "]))
        if (choice := rng.random()) < 0.3:
            driver.type_keys(rng.choice(moves))
        elif choice < 0.5:
            move_caret(editor, rng.randrange(len(paragraph)))
        image_after_typing = grab_viewport(editor)
        assert editor.viewport().rect().contains(editor.cursorRect().center())
        partial_count += editor.paragraph_layout.complete_partial_layout()
        assert grab_viewport(editor) == image_after_typing
    assert partial_count >= 5


def test_glyphs_of_hidden_paragraphs_are_released(driver, editor):
    driver.set_options(spelling=False, suggestions=0)
    driver.load_text("|" + (WORDS[0] * 3 + "\n") * 1000).wait_until_idle()
    editor.clearFocus()  # the caret would blink between the two images
    first_page, scroll_bar = grab_viewport(editor), editor.verticalScrollBar()
    for _ in range(100):
        scroll_bar.setValue(scroll_bar.value() + scroll_bar.pageStep())
        QApplication.processEvents()
    blocks = map(editor.document().findBlockByNumber, range(editor.blockCount()))
    assert 0 < sum(block.layout().cacheEnabled() for block in blocks) < 250
    scroll_bar.setValue(0)
    assert grab_viewport(editor) == first_page


def test_click_inside_word_prepares_engine_without_showing_suggestions(driver, assistant):
    driver.load_text("say th|ose").wait_until_idle()
    assert assistant.suggest_calls[-1] == "say th"
    assert driver.suggestions == []
