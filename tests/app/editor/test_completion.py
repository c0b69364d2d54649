import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from ishara.engine import IsharaError, Suggestion


@pytest.mark.parametrize(
    ("initial", "keys", "expected"),
    [
        ("|", "hel<Tab>", "hello |"),
        ("|", "hel<F2>", "help |"),
        ("|", "hel<Alt+2>", "help |"),
        ("|", "hel<F3>", "hel|"),
        ("ذهبت إلى |", "المد<Tab>", "ذهبت إلى المدرسة |"),
        ("|", "বাং<F2>", "বাংলাদেশ |"),
        ("😀 |", "hel<Tab>", "😀 hello |"),
        # Enter and Space never accept a suggestion
        ("|", "hel ", "hel |"),
        ("|", "hel<Return>", "hel\n|"),
        # Punctuation deletes the automatic space, but never a typed one
        ("|", "hel<Tab>,", "hello,|"),
        ("|", "المد<Tab>؟", "المدرسة؟|"),
        ("|", "আম<Tab>।", "আমি।|"),
        ("|", "hel<Tab>(", "hello (|"),
        ("|", "hello ,", "hello ,|"),
        ("|", "hel<Tab><Left><Right>,", "hello ,|"),
        ("|", "hel<Tab><Backspace> ,", "hello ,|"),
        # No space is doubled, or inserted before existing punctuation
        ("| world", "hel<Tab>", "hello |world"),
        ("|.", "hel<Tab>", "hello|."),
        ("|world", "hel<Tab>", "hello |world"),
        # Without the space, to add a suffix
        ("|", "hel<Shift+F2>ful", "helpful|"),
        # Phrases
        ("|", "tha<Tab>", "thank you very much |"),
        ("|", "tha<F8>", "thank |"),
        ("|", "الس<F8>", "السلام |"),
        # An acceptance is exactly one undo step
        ("|", "hel<Tab><Ctrl+Z>", "hel|"),
        ("|", "a <Tab><Ctrl+Z>", "a |"),
        ("|", "a <Tab><Tab><Ctrl+Z>", "a the |"),
        ("|", "hel<Tab>you<Ctrl+Z>", "hello |"),
        ("|", "hel<Tab>,<Ctrl+Z>", "hello |"),
        ("|", "one two three<Ctrl+Z><Ctrl+Z>", "one |"),
        # Backspace never reverts an acceptance: Avro on Windows sends it in bursts
        ("|", "hel<Tab><Backspace>", "hello|"),
        ("|", "আম<Tab><Backspace><Backspace>ার", "আমার|"),
        ("|", "ক<Backspace>খ<Backspace>খা<Backspace><Backspace>ক্ষা", "ক্ষা|"),
        # Tab indents only when no suggestions are expected
        ("a|", "<Return><Tab>", "a\nthe |"),
        ("a|", "<Return><Escape><Tab><Tab>", "a\n\t\t|"),
        ("a|", "<Return><F1>", "a\nthe |"),
        ("|", "zz<Tab>", "zz\t|"),
        ("|", "hel<Escape><Tab>", "hel\t|"),
        ("^a\nb|\nc", "<Tab>", "\t^a\n\tb|\nc"),
        # Escape hides the suggestions until the next word
        ("|", "h<Escape>e<F1>", "he|"),
        ("|", "h<Escape> he<F1>", "h hello |"),
        ("|", "h<Escape>e<F9><F1>", "hello |"),
        # A caret move invalidates the suggestions
        ("|", "hel<Left><F1>", "he|l"),
    ],
)
def test_completion_keys_produce_expected_text(driver, initial, keys, expected):
    assert driver.load_text(initial).type_keys(keys).marked_text == expected


@pytest.mark.parametrize(("count", "expected_count"), [(0, 0), (1, 1), (3, 3), (6, 6), (9, 6)])
def test_suggestion_count_follows_option(driver, count, expected_count):
    driver.set_options(suggestions=count)
    assert len(driver.type_keys("th").suggestions) == expected_count


@pytest.mark.parametrize(
    ("initial", "keys", "expected"),
    [
        ("|", "a ", "the"),
        ("|", "إلى ", "المدرسة"),
        ("|", "إلى الم", ""),
        ("|", "a <Escape>", ""),
        ("|more", "a ", ""),
        ("a|", "<Return>", "the"),
    ],
)
def test_inline_suggestion_appears_only_between_words_at_paragraph_end(
    driver, initial, keys, expected
):
    assert driver.load_text(initial).type_keys(keys).inline_text == expected


@pytest.mark.parametrize(("text", "side"), [("a ", 1), ("إلى ", -1)])
def test_inline_suggestion_is_painted_after_caret(driver, editor, text, side):
    def grab_beside_caret():
        strip = editor.cursorRect().translated(25 * side, 0).adjusted(-15, 0, 15, 0)
        return editor.viewport().grab(strip).toImage()

    driver.type_keys(text)
    image_with_suggestion = grab_beside_caret()
    driver.set_options(grey_text=False)
    assert driver.type_keys("<F9>").suggestions
    assert grab_beside_caret() != image_with_suggestion


def test_click_accepts_suggestion_and_preserves_focus(driver, editor):
    driver.type_keys("hel")
    QTest.mouseClick(editor.presenter.buttons[1], Qt.LeftButton)
    QTest.mouseDClick(editor.presenter.buttons[1], Qt.LeftButton)
    assert driver.marked_text == "help |"
    QTest.mouseClick(editor.presenter.buttons[0], Qt.LeftButton, Qt.ShiftModifier)
    assert driver.marked_text == "help the|"
    assert QApplication.focusWidget() is editor


@pytest.mark.parametrize("key", [Qt.Key_Tab, Qt.Key_F1])
def test_auto_repeat_accepts_only_one_suggestion(driver, editor, key):
    driver.type_keys("hel")
    for auto_repeat in (False, True, True):
        driver.press_key(key, auto_repeat=auto_repeat, release=False)
    assert driver.marked_text == "hello |"


@pytest.mark.parametrize(
    ("text", "expected"), [("hel| x", ["hello", "help"]), ("he|l", []), ("^hel|", [])]
)
def test_caret_move_suggests_only_at_word_end(driver, text, expected):
    assert driver.load_text(text).suggestions == []
    assert driver.wait_until_idle().suggestions == expected


def test_keystroke_does_not_block_on_slow_prepare(driver, assistant):
    driver.type_keys("t")
    assistant.prepare_step_count = 20
    assistant.suggest_calls.clear()
    assert driver.type_keys(" he").suggestions == []
    assert driver.wait_until_idle().suggestions == ["hello", "help"]
    assert assistant.suggest_calls == ["t he"]


def test_assistant_receives_only_context_window(driver, assistant):
    driver.load_text("x" + "😀" * 20_000 + "\nhe|").type_keys("l")
    assert assistant.suggest_calls[-1].endswith("😀\nhel")
    assert len(assistant.suggest_calls[-1].encode("utf-16-le")) < 36_000


@pytest.mark.parametrize("word", ["hello ", "المدرسة "])
@pytest.mark.parametrize("corner", [(0, 0), (-200, -200), (500, 500)])
def test_list_stays_on_screen_without_covering_caret(driver, editor, word, corner):
    editor.window().move(*corner)
    QApplication.processEvents()
    screen, popup = editor.screen().availableGeometry(), editor.suggestion_list
    on_screen_count = 0
    for index in range(130):
        driver.type_keys(word[-2:] if index % 2 else word)
        caret_rect = editor.cursorRect()
        caret_rect.moveTopLeft(editor.viewport().mapToGlobal(caret_rect.topLeft()))
        if screen.contains(caret_rect):
            on_screen_count += 1
            popup_rect = QRect(popup.mapToGlobal(QPoint()), popup.size())
            assert popup.isVisible()
            assert screen.contains(popup_rect)
            assert editor.viewport().geometry().contains(popup.geometry())
            assert not popup_rect.intersects(caret_rect)
    assert on_screen_count


@pytest.mark.parametrize("text_after", ["", "\nmore" * 30])
@pytest.mark.parametrize("line", ["hel", "المد"])
def test_view_scrolls_to_fit_list_below_caret(driver, editor, line, text_after):
    driver.load_text("|" + text_after)
    for _ in range(20):
        driver.type_keys(f"<Return>{line}")
        assert editor.suggestion_list.y() > editor.cursorRect().bottom() > 0


@pytest.mark.parametrize(("text", "is_mirrored"), [("hel", False), ("المد", True)])
def test_list_follows_paragraph_direction(driver, editor, text, is_mirrored):
    driver.type_keys(text)
    assert editor.presenter.buttons[0].isRightToLeft() == is_mirrored


def test_list_hides_on_focus_loss(driver, editor):
    driver.type_keys("hel<Shift+Tab>")
    assert not editor.hasFocus()
    assert (driver.marked_text, driver.suggestions) == ("hel|", [])


@pytest.mark.parametrize(
    ("initial", "keys", "expected"),
    [
        ("|", "one two, ", ["one ", "one two,"]),
        ("|", "don't<Return>", ["don't\n"]),
        ("|", "hel<Tab>.", ["hello ", "hello."]),
        ("|", "hel<Shift+F2>ful ", ["helpful "]),
        ("|", "الس<Tab>", ["السلام ", "السلام عليكم "]),
        ("one ^two |", "<Ctrl+C><End><Ctrl+V><Ctrl+Z>", []),
    ],
)
def test_completed_words_are_learned(driver, assistant, initial, keys, expected):
    driver.load_text(initial).type_keys(keys)
    assert assistant.learned_texts == expected


@pytest.mark.parametrize(
    ("keys", "saved_count", "written_count"),
    [("hel", 0, 3), ("hel<Tab>", 2, 6), ("hel<Tab>,", 1, 6), ("hel<Tab><Ctrl+Z>", 0, 3)],
)
def test_keystroke_savings_are_counted(driver, editor, keys, saved_count, written_count):
    counts = []
    editor.keystroke_savings_changed.connect(lambda *count: counts.append(count))
    driver.type_keys(keys)
    assert counts[-1] == (saved_count, written_count)


def test_language_follows_typed_script(driver, editor):
    driver.wait_until_idle()
    codes = []
    editor.language_changed.connect(lambda card: codes.append(card.code))
    driver.type_keys("في ok আমি")
    assert codes == ["ar", "en", "bn"]


def test_suggestion_can_replace_more_than_partial_word(driver, assistant):
    assistant.suggest = lambda text_before, limit: [Suggestion("<b>a\nb", 3, "en")]
    assert driver.type_keys("x😀yz<Tab>").marked_text == "x<b>a\nb |"


def test_engine_error_is_reported_once_and_typing_continues(driver, editor, assistant):
    def raise_error(*_):
        raise IsharaError("{file} is damaged.", file="pack")

    messages = []
    editor.message_posted.connect(messages.append)
    driver.type_keys("t")
    assistant.suggest = assistant.learn_word = assistant.checking = raise_error
    assert driver.type_keys("h is<Tab>").wait_until_idle().marked_text == "th is\t|"
    assert messages == ["pack is damaged."]


def test_read_only_editor_rejects_all_edits(driver, editor):
    driver.load_text("teh hel|")
    editor.setReadOnly(True)
    driver.type_keys("<F9><F1>x<Backspace><Return><F7><F1>").send_preedit("", "y")
    editor.actions_by_id["right_to_left"].trigger()
    assert editor.text() == "teh hel"
