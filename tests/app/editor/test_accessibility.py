"""The button bar, keyboard navigation, screen reader announcements and speech."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QAction, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit


def click_button(editor, name):
    QTest.mouseClick(editor.findChild(QAbstractButton, name), Qt.LeftButton)


@pytest.fixture
def bar_driver(driver):
    driver.set_options(large_buttons=True)
    QApplication.processEvents()
    return driver


@pytest.fixture
def spoken_texts(editor):
    """The texts passed to Qt's mock speech engine, which has an English voice only."""
    speech = pytest.importorskip("PySide6.QtTextToSpeech", exc_type=ImportError)
    texts = []
    engine = editor.announcer.synthesizer.engine = speech.QTextToSpeech("mock", editor)
    original_say = engine.say
    engine.say = lambda text: (texts.append(text), original_say(text))
    return texts


def test_button_bar_preserves_suggestion_positions(bar_driver, editor):
    assert bar_driver.type_keys("th").suggestions == ["the", "thank you very much", "there"]
    geometries = [button.geometry() for button in editor.presenter.buttons]
    assert bar_driver.type_keys("e").suggestions == [None, None, "there"]
    assert [button.geometry() for button in editor.presenter.buttons] == geometries
    assert not editor.suggestion_list.isVisible()
    assert bar_driver.type_keys("<F1><F3>").marked_text == "there |"


def test_button_bar_does_not_overlap_viewport(bar_driver, editor):
    assert editor.button_bar.y() > editor.viewport().geometry().bottom()
    assert editor.rect().contains(editor.button_bar.geometry())
    buttons = editor.button_bar.findChildren(QAbstractButton)
    assert min(button.height() for button in buttons if button.isVisible()) >= 44


def test_button_bar_supports_pointer_only_editing(bar_driver, editor):
    bar_driver.type_keys("teh hel")
    click_button(editor, "no_space")
    QTest.mouseClick(editor.presenter.buttons[0], Qt.LeftButton)
    assert bar_driver.marked_text in ("teh hello|", "teh help|")
    click_button(editor, "undo")
    click_button(editor, "fix")
    assert sorted(bar_driver.suggestions) == ["tea", "ten", "the"]
    QTest.mouseClick(editor.presenter.buttons[bar_driver.suggestions.index("the")], Qt.LeftButton)
    assert bar_driver.marked_text == "the hel|"
    click_button(editor, "copy")
    assert QApplication.clipboard().text() == "the hel"
    assert editor.hasFocus()


def test_controls_have_accessible_names(bar_driver, editor):
    bar_driver.type_keys("hel")
    controls = [editor, editor.button_bar, *editor.findChildren(QAbstractButton)]
    assert all(control.accessibleName() for control in controls)
    assert "hello" in " ".join(button.accessibleName() for button in editor.presenter.buttons)


def test_shift_tab_moves_focus_out_of_editor(driver, editor):
    driver.type_keys("hel<Shift+Backtab>")
    assert isinstance(QApplication.focusWidget(), QLineEdit)


def test_escape_reaches_window_only_without_suggestions(driver, editor):
    suggestions_at_trigger = []
    action = QAction(editor.window(), shortcut="Esc")
    action.triggered.connect(lambda: suggestions_at_trigger.append(driver.suggestions))
    editor.window().addAction(action)
    driver.type_keys("hel<Escape><Escape>")
    assert suggestions_at_trigger == [[]]


def test_custom_shortcut_replaces_default(driver, editor):
    editor.actions_by_id["take_2"].setShortcut("Ctrl+J")
    assert driver.type_keys("hel<F2><Ctrl+J>").marked_text == "help |"


def test_ctrl_wheel_requests_zoom(editor):
    step_counts = []
    editor.zoom_requested.connect(step_counts.append)
    for angle in (60, 60, -240):
        event_arguments = (
            QPoint(),
            QPoint(0, angle),
            Qt.NoButton,
            Qt.ControlModifier,
            Qt.NoScrollPhase,
            False,
        )
        QApplication.sendEvent(
            editor.viewport(), QWheelEvent(QPointF(), QPointF(), *event_arguments)
        )
    assert step_counts == [1, -2]


def test_announcer_reports_suggestions_and_mistakes(driver, qtbot, announcements):
    driver.type_keys("hel")
    qtbot.waitUntil(lambda: announcements == ["Suggestions: 1 hello, 2 help"])
    driver.type_keys("p rnd ")
    qtbot.waitUntil(lambda: "Misspelled: rnd" in announcements)
    driver.type_keys("<F7>")
    qtbot.waitUntil(lambda: announcements[-2:] == ["Misspelled: rnd", "Fixes: 1 R&D"])


@pytest.mark.parametrize(
    ("initial", "keys", "expected"),
    [
        ("One. Two is| here. Three.", "<Ctrl+R>", "Two is here."),
        ("One. Two. |", "<Ctrl+R>", "Two."),
        ("One ^two| three", "<Ctrl+R>", "two"),
        ("|", "hel<Ctrl+Shift+R>", "1 hello, 2 help"),
        ("|rnd", "<F7><Ctrl+Shift+R>", "1 R&D"),
    ],
)
def test_read_actions_speak_expected_text(driver, spoken_texts, initial, keys, expected):
    driver.load_text(initial).type_keys(keys)
    assert spoken_texts == [expected]


def test_speak_option_reads_suggestions_after_debounce(driver, qtbot, spoken_texts):
    driver.set_options(speak=True)
    driver.type_keys("hel")
    qtbot.waitUntil(lambda: spoken_texts == ["1 hello, 2 help"])


def test_missing_voice_posts_message(driver, editor, qtbot, spoken_texts):
    with qtbot.waitSignal(editor.message_posted) as blocker:
        driver.load_text("আমি|").type_keys("<Ctrl+R>")
    assert blocker.args == ["No voice for বাংলা is installed."]
    assert spoken_texts == []
