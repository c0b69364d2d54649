import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAccessible, QKeyEvent, QPalette
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QSpinBox,
    QTabWidget,
    QWidget,
)

from ishara.app.window.themes import THEMES


def find_unnamed_controls(root):
    controls = (
        widget for widget in root.findChildren(QWidget) if widget.focusPolicy() & Qt.TabFocus
    )
    return [
        control
        for control in controls
        if control.isVisible()
        and not control.focusProxy()
        and not QAccessible.queryAccessibleInterface(control).text(QAccessible.Name)
    ]


def test_every_control_has_accessible_name(driver):
    def check_pages(dialog):
        pages = dialog.findChild(QTabWidget)
        for index in range(pages.count()):
            pages.setCurrentIndex(index)
            assert find_unnamed_controls(dialog) == []
        dialog.reject()

    window = driver.start_window()
    driver.press_keys("Ctrl+Shift+B", "Ctrl+H")
    assert find_unnamed_controls(window) == []
    driver.expect_dialog(check_pages)
    driver.press_keys("Ctrl+,")


def test_every_action_has_unique_shortcut_or_menu_item(driver):
    window = driver.start_window()
    window.menu_controller.language_menu.aboutToShow.emit()
    menus = [
        window.menu_controller.language_menu,
        *(action.menu() for action in window.menuBar().actions()),
    ]
    menu_actions = {action for menu in menus for action in menu.actions()}
    actions = window.action_registry.actions.values()
    assert all(action in menu_actions or action.shortcuts() for action in actions)
    shortcuts = [shortcut.toString() for action in actions for shortcut in action.shortcuts()]
    assert len(shortcuts) == len(set(shortcuts))
    driver.press_keys("F10")
    assert QApplication.activePopupWidget() is menus[1]
    menus[1].close()


def test_menus_apply_to_current_tab(driver):
    window = driver.start_window()
    driver.type_text("1")
    driver.press_keys("Ctrl+N")
    driver.type_text("2")
    driver.press_keys("Ctrl+Shift+Tab")
    window.menuBar().actions()[1].menu().actions()[0].trigger()  # Undo
    assert driver.texts == ["", "2"]


@pytest.mark.parametrize("letter", ["س", "ু"])
@pytest.mark.parametrize("focus_shortcut", ["Esc", "Ctrl+F"])
def test_ctrl_s_saves_with_any_keyboard_layout_and_focus(driver, note_path, letter, focus_shortcut):
    driver.start_window(note_path)
    driver.type_text("7")
    driver.press_keys(focus_shortcut)
    event = QKeyEvent(QEvent.KeyPress, ord(letter), Qt.ControlModifier, 39, 1, 0, letter)
    QApplication.sendEvent(QApplication.focusWidget(), event)
    assert note_path.read_text() == "7one\n"
    assert driver.window.find_bar.query_field.text() == ""


def test_settings_apply_to_every_tab_and_persist(driver):
    def edit_settings(dialog):
        dialog.findChild(QSpinBox).setValue(5)
        next(
            checkbox for checkbox in dialog.findChildren(QCheckBox) if "grey" in checkbox.text()
        ).click()
        dialog.accept()

    driver.start_window()
    driver.press_keys("Ctrl+N", "Ctrl+=", "Ctrl+=", "Ctrl+-")
    driver.expect_dialog(edit_settings)
    driver.press_keys("Ctrl+,")
    for _ in range(2):
        for document in driver.window.tabs.documents:
            options = document.editor.options
            assert (options.suggestions, options.grey_text, options.zoom) == (5, False, 1.1)
        driver.kill_window()
        driver.start_window()


def test_shortcut_override_unbinds_previous_action_and_rejects_typing_keys(
    driver, qtbot, note_path
):
    def edit_settings(dialog):
        page = dialog.shortcuts_page
        for action_id, key, modifier in [
            ("save", Qt.Key_N, Qt.ControlModifier),
            ("save", Qt.Key_A, Qt.NoModifier),
            ("undo", Qt.Key_F12, Qt.NoModifier),
        ]:
            page.action_list.setCurrentItem(page.items_by_id[action_id])
            qtbot.keyClick(page.key_sequence_edit, key, modifier)
        dialog.accept()

    driver.start_window(note_path)
    driver.expect_dialog(edit_settings)
    driver.trigger_action("keys")
    driver.kill_window()
    driver.start_window()
    driver.type_text("7")
    driver.press_keys("Ctrl+N")
    assert driver.texts == [note_path.read_text()] == ["7one\n"]
    driver.press_keys("F12")
    assert driver.texts == ["one\n"]


def get_luminance(color):
    """Return the relative luminance that WCAG defines for an sRGB color."""
    red, green, blue, _ = (
        channel / 12.92 if channel <= 0.04045 else ((channel + 0.055) / 1.055) ** 2.4
        for channel in color.getRgbF()
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize("theme", THEMES)
def test_theme_applies_to_editor_with_wcag_contrast(driver, qtbot, theme):
    driver.start_window().settings.update(theme=theme)
    qtbot.waitUntil(lambda: driver.editor.palette().text().color().name() == THEMES[theme].text)
    for roles in [
        (QPalette.Text, QPalette.Base),
        (QPalette.PlaceholderText, QPalette.Base),
        (QPalette.WindowText, QPalette.Window),
        (QPalette.HighlightedText, QPalette.Highlight),
    ]:
        dark, light = sorted(get_luminance(driver.editor.palette().color(role)) for role in roles)
        assert (light + 0.05) / (dark + 0.05) >= (7 if theme == "contrast" else 4.5)  # WCAG


def test_leaving_high_contrast_theme_resets_every_color(driver, qtbot):
    driver.start_window().settings.update(theme="contrast")
    driver.kill_window()
    window = driver.start_window()
    driver.press_keys("Ctrl+N")
    window.settings.update(theme="light")
    qtbot.wait(10)
    text_colors = {
        widget.palette().windowText().color().name() for widget in window.findChildren(QWidget)
    }
    assert THEMES["contrast"].text not in text_colors


def test_private_mode_is_shown_and_persists(driver):
    assert not driver.start_window().status_bar.private_badge.isVisible()
    driver.press_keys("Ctrl+Shift+P")
    driver.kill_window()
    window = driver.start_window()
    assert window.status_bar.private_badge.isVisible()
    assert window.action_registry.actions["private"].isChecked()
    assert driver.editor.assistant.profile.is_private
    driver.press_keys("Ctrl+Shift+P")
    assert not driver.editor.assistant.profile.is_private


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"format": 2}', "newer version"),
        ('{"format": 1, "edi', "damaged"),
        ('{"format": 1, "editor": {"zoom": "big"}}', "damaged"),
        ('{"format": 1, "shortcuts": {"save": 7}}', "$.shortcuts"),
        ('{"format": 1, "private": "\\udcff"}', "damaged"),
        ("[]", "damaged"),
    ],
)
def test_unreadable_settings_are_reported_and_not_overwritten(driver, home, content, cause):
    (home / "settings.json").write_text(content)
    driver.expect_message_box("OK")
    driver.start_window()
    driver.press_keys("Ctrl+=")
    assert cause in driver.dialog_texts[0]
    assert driver.editor.options.zoom == 1.1
    assert (home / "settings.json").read_text() == content
