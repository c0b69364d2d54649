import pytest
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication

from ishara.app.editor.view import caret_blink


@pytest.mark.parametrize(
    ("text_before", "word", "text_after"),
    [
        ("a ", "teh", " b"),
        ("😀😀 كَتَبَ ", "المدرسه", " هنا"),
        ("في ", "teh", " هنا"),
        ("\N{ZERO WIDTH NO-BREAK SPACE}a ", "teh", " b"),
        ("আমি ", "বাংলদেশ", "।"),
        ("A long paragraph. " * 70 + "😀 ", "teh", "."),
    ],
)
def test_underline_is_aligned_with_word(driver, editor, text_before, word, text_after):
    driver.load_text(f"{text_before}{word}{text_after}|").wait_until_idle()
    ((mistake, segment),) = editor.underlines.get_segments()
    inner_points = [driver.get_point(position) for position in (mistake.start + 1, mistake.end - 1)]
    assert (mistake.word, mistake.start) == (word, len(text_before.encode("utf-16-le")) // 2)
    assert all(segment.x1() < point.x() < segment.x2() for point in inner_points)
    assert segment.dx() < 15 * len(word)
    assert 0 < segment.y1() - inner_points[0].y() < editor.cursorRect().height()

    image_with_underline = editor.viewport().grab().toImage()
    driver.set_options(spelling=False)
    assert editor.viewport().grab().toImage() != image_with_underline


def test_word_being_typed_is_not_underlined(driver):
    assert driver.type_keys("teh").wait_until_idle().underlined_words == []
    assert driver.type_keys(" ").wait_until_idle().underlined_words == ["teh"]
    assert driver.type_keys("<Left>").underlined_words == ["teh"]


def test_underlines_persist_while_paragraph_is_edited(driver, editor, assistant):
    driver.load_text("|a teh").wait_until_idle().type_keys("😀 ")
    assert [mistake.start for mistake, _ in editor.underlines.get_segments()] == [5]
    assert assistant.checked_texts == ["a teh"]


def test_underlines_shift_with_preedit_text(driver, editor):
    driver.load_text("a| teh").wait_until_idle()
    x = editor.underlines.get_segments()[0][1].x1()
    driver.send_preedit("mmm")
    assert editor.underlines.get_segments()[0][1].x1() > x + 30


def test_checker_starts_with_viewport_and_checks_passages_once(driver, assistant):
    lines = [f"Line {index}" for index in range(300)]
    driver.load_text("\n".join(lines) + "|").wait_until_idle()
    assert lines[-1] in assistant.checked_texts[:30]
    assert sorted(assistant.checked_texts) == sorted(lines)


def test_keystroke_in_long_paragraph_rechecks_one_sentence(driver, assistant):
    driver.load_text(
        "".join(f"Sentence {index}. " for index in range(200)) + "end|"
    ).wait_until_idle()
    assistant.checked_texts.clear()
    driver.type_keys("s").wait_until_idle()
    assert assistant.checked_texts == ["ends"]


def test_refresh_assistant_clears_check_cache(driver, editor, assistant):
    driver.load_text("teh|").wait_until_idle()
    assistant.checking = lambda text: iter(())
    editor.refresh_assistant()
    assert driver.wait_until_idle().underlined_words == []


def test_context_menu_lists_five_fixes_without_editing(driver):
    menu = driver.load_text("a teh b|").open_menu(3)
    labels = [action.text() for action in menu.actions() if action.text()]
    assert labels[:8] == [
        *("the", "ten", "tea", "tech", "eh"),
        *("Fix all: the", "Ignore", "Add to dictionary"),
    ]
    menu.close()
    assert driver.marked_text == "a teh b|"


@pytest.mark.parametrize(
    ("initial", "click_position", "label", "expected"),
    [
        ("a teh b|", 3, "ten", "a ten b|"),
        ("😀 المدرسه هنا|", 5, "المدرسة", "😀 المدرسة هنا|"),
        ("a teh| b", None, "tech", "a tech| b"),
        ("rnd |", 1, "R&&D", "R&D |"),
        ("teh tehran\n😀 teh |", 1, "Fix all: the", "the tehran\n😀 the |"),
    ],
)
def test_fix_is_one_undo_step(driver, editor, initial, click_position, label, expected):
    driver.load_text(initial).click_menu_item(click_position, label)
    assert driver.marked_text == expected
    editor.undo()
    assert editor.text() == initial.replace("|", "")


@pytest.mark.parametrize(
    ("label", "expected_words"), [("Ignore", set()), ("Add to dictionary", {"teh"})]
)
def test_ignoring_or_adding_word_removes_its_underlines(driver, assistant, label, expected_words):
    driver.load_text("teh xqz teh |").wait_until_idle().click_menu_item(1, label)
    assert driver.underlined_words == ["xqz"]
    assert assistant.added_words == expected_words


@pytest.mark.parametrize(
    ("initial", "keys", "expected"),
    [
        ("|a teh\nxqz", "<F7>", "a ^teh|\nxqz"),
        ("|a teh\nxqz", "<F7><F7>", "a teh\n^xqz|"),
        ("|a teh\nxqz", "<F7><F7><F7>", "a ^teh|\nxqz"),
        ("|a teh\nxqz", "<Shift+F7>", "a teh\n^xqz|"),
        ("teh xqz a|", "<Shift+F7><Shift+F7>", "^teh| xqz a"),
        ("teh a|", "<F7><F7>", "^teh| a"),
        ("|teh a", "<F7><Tab>", "the| a"),
        ("|teh teh", "<F7><F2><F7><F5>", "ten eh|"),
    ],
)
def test_mistake_navigation_selects_and_wraps_around(driver, initial, keys, expected):
    assert driver.load_text(initial).type_keys(keys).marked_text == expected


def test_search_without_mistakes_posts_message(driver, editor, qtbot):
    with qtbot.waitSignal(editor.message_posted) as blocker:
        driver.load_text("fine|").type_keys("<F7>")
    assert blocker.args == ["No mistakes found."]


def test_idle_editor_runs_no_timers_and_does_not_paint(monkeypatch, request, qtbot):
    class EventRecorder(QObject):
        def eventFilter(self, watched, event):
            event_types.append(event.type())
            return False

    monkeypatch.setattr(caret_blink, "_IDLE_TIMEOUT_MS", 50)
    flash_time, event_types, recorder = QApplication.cursorFlashTime(), [], EventRecorder()
    driver = request.getfixturevalue("driver")
    driver.type_keys("teh hel").wait_until_idle()
    qtbot.wait(100)
    assert not any(timer.isActive() for timer in driver.editor.findChildren(QTimer))
    driver.editor.viewport().installEventFilter(recorder)
    qtbot.wait(flash_time * 2 // 3)
    assert QEvent.Paint not in event_types
    driver.editor.clearFocus()
    assert QApplication.cursorFlashTime() == flash_time


@pytest.mark.parametrize(
    ("text", "expected_words"),
    [
        ("```\nteh\n\nteh\n```\nxqz", ["xqz"]),
        ("<script>\nteh\n</script> xqz", ["xqz"]),
        ("😀 `teh 😀` xqz", ["xqz"]),
        ("A long paragraph. " * 70 + "😀 `A. teh. B` xqz", ["xqz"]),
        ("---\ntitle: teh\ntags: teh\n---\nxqz", ["xqz"]),
        ("Run:\n\n    teh\n    Use teh.\nxqz", ["xqz"]),
    ],
    ids=["fence", "element", "span", "span across sentences", "front matter", "indented"],
)
def test_code_is_not_underlined(driver, text, expected_words):
    assert driver.load_text(text + "|").wait_until_idle().underlined_words == expected_words


def test_editing_a_fence_changes_the_paragraphs_after_it(driver):
    driver.load_text("a\n``|\nteh\n" + "line\n" * 1000 + "xqz").wait_until_idle()
    assert driver.underlined_words == ["teh"]
    assert driver.type_keys("`").underlined_words == []
    assert driver.type_keys("<Shift+F7>").marked_text.startswith("a\n```|")
    assert driver.type_keys("<Backspace><Shift+F7>").marked_text.endswith("^xqz|")


def test_accepted_fixes_are_reported_for_learning(driver, assistant):
    driver.load_text("|😀 teh a egg teh").type_keys("<F7><F2><F7><Tab>").click_menu_item(15, "tea")
    assert driver.editor.text() == "😀 ten an egg tea"
    assert assistant.learned_corrections == [
        ("😀 ", "teh", "ten", 3),
        ("😀 ten an egg ", "teh", "tea", 14),
    ]
