"""A string that bypasses `tr` appears as English in a localized window, and fails here."""

import pytest
import regex
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QLineEdit, QTabBar, QWidget

from ishara.app.window.qt_translator import localize_application

SCRIPT_PATTERNS = {"ar": r"\p{Arabic}", "bn": r"\p{Bengali}"}
DIALOG_ACTION_IDS = ["settings", "about", "open", "save_as", "print", "words", "profiles"]


def iterate_labels(root):
    for widget in (root, *root.findChildren(QWidget)):
        yield from (widget.accessibleName(), widget.accessibleDescription())
        if widget is root:
            yield widget.windowTitle()
        if isinstance(widget, QLabel | QAbstractButton):
            yield widget.text()
        elif isinstance(widget, QLineEdit):
            yield widget.placeholderText()
        elif isinstance(widget, QTabBar):
            yield from map(widget.tabText, range(widget.count()))
        elif isinstance(widget, QComboBox) and widget.objectName() != "lookInCombo":
            yield widget.itemText(0)
    yield from (action.text() for action in root.findChildren(QAction))


@pytest.mark.parametrize("language", SCRIPT_PATTERNS)
def test_window_and_dialogs_show_no_english(driver, qapp, language):
    def collect_labels(dialog):
        labels.update(iterate_labels(dialog))
        dialog.reject()

    localize_application(qapp, language)
    window = driver.start_window(language=language)
    driver.press_keys("Ctrl+H")
    labels = set(iterate_labels(window))
    for action_id in DIALOG_ACTION_IDS:
        driver.expect_dialog(collect_labels)
        driver.trigger_action(action_id)
    latin_labels = {text for text in labels if regex.search("[a-z]{2}", text)}
    assert len(labels) > 150
    assert {
        text for text in latin_labels if not regex.search(SCRIPT_PATTERNS[language], text)
    } == set()
    assert window.isRightToLeft() == (language == "ar")
    driver.press_keys("Alt+E")
    menu = qapp.activePopupWidget()
    assert menu is window.menuBar().actions()[1].menu()
    menu.close()
