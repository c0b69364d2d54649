"""The settings dialog. Changes are applied when it is accepted."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QLabel,
    QSpinBox,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from ishara.app.editor_options import MAX_SUGGESTION_COUNT
from ishara.app.i18n import LANGUAGES, tr
from ishara.app.settings import Settings
from ishara.app.window.json_store import JsonStore
from ishara.app.window.preferences.shortcut_source import ShortcutSource
from ishara.app.window.preferences.shortcuts_page import ShortcutsPage
from ishara.app.window.themes import get_theme_labels

type _Getters = dict[str, Callable[[], Any]]  # by field name; each returns its control's value


class SettingsDialog(QDialog):
    def __init__(
        self, settings: JsonStore[Settings], shortcut_source: ShortcutSource, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Settings"))
        self._settings = settings
        self._initial_value = settings.value
        self.shortcuts_page = ShortcutsPage(shortcut_source, settings.value.shortcuts)
        self._settings_getters: _Getters = {"shortcuts": lambda: self.shortcuts_page.overrides}
        self._editor_getters: _Getters = {}

        self._pages = QTabWidget()
        self._pages.setAccessibleName(tr("Settings"))
        self._pages.tabBar().setAccessibleName(tr("Settings"))
        self._pages.addTab(self._create_general_page(), tr("General"))
        self._pages.addTab(self._create_typing_page(), tr("Typing"))
        self._pages.addTab(self._create_fonts_page(), tr("Fonts"))
        self._pages.addTab(self.shortcuts_page, tr("Shortcuts"))
        button_box = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        button_box.accepted.connect(self.accept)
        button_box.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.addWidget(self._pages)
        layout.addWidget(button_box)
        self.resize(600, 480)

    def show_shortcuts_page(self) -> None:
        self._pages.setCurrentWidget(self.shortcuts_page)

    def accept(self) -> None:
        """Write only the edited fields, because another process may have changed the others."""
        editor_changes = _get_changed_fields(self._initial_value.editor, self._editor_getters)
        changes = _get_changed_fields(self._initial_value, self._settings_getters)
        editor_options = replace(self._settings.value.editor, **editor_changes)
        self._settings.update(editor=editor_options, **changes)
        super().accept()

    def _create_general_page(self) -> QWidget:
        form, settings, getters = _Form(), self._initial_value, self._settings_getters
        getters["interface_language"] = form.add_combo_box(
            tr("Language of the menus"),
            {"system": tr("As the system"), **LANGUAGES},
            settings.interface_language,
        )
        form.add_hint(tr("A new language shows when Ishara next starts."))
        getters["theme"] = form.add_combo_box(tr("Theme"), get_theme_labels(), settings.theme)
        getters["reopen_documents"] = form.add_checkbox(
            tr("Reopen the last documents at the start"), settings.reopen_documents
        )
        return form

    def _create_typing_page(self) -> QWidget:
        form, options, getters = _Form(), self._initial_value.editor, self._editor_getters
        getters["suggestions"] = form.add_spin_box(
            tr("Number of suggestions"), options.suggestions, maximum=MAX_SUGGESTION_COUNT
        )
        checkbox_labels = {
            "grey_text": tr("Show the next word as grey text"),
            "spelling": tr("Underline spelling mistakes"),
            "grammar": tr("Underline grammar mistakes too"),
            "autocorrect": tr("Fix the sure mistakes as I type"),
            "visual_arrows": tr("Arrow keys move as they point, not in the order of typing"),
            "large_buttons": tr("Large buttons"),
            "speak": tr("Read suggestions and fixes aloud"),
        }
        for field_name, label in checkbox_labels.items():
            getters[field_name] = form.add_checkbox(label, getattr(options, field_name))
        return form

    def _create_fonts_page(self) -> QWidget:
        form, options, getters = _Form(), self._initial_value.editor, self._editor_getters
        labels_by_script = {
            "Arabic": tr("Font for Arabic"),
            "Bengali": tr("Font for Bengali"),
            "Latin": tr("Font for Latin letters"),
        }
        family_getters = {}
        for script, label in labels_by_script.items():
            families = QFontDatabase.families(QFontDatabase.WritingSystem[script])
            items = {"": tr("Automatic"), **{family: family for family in families}}
            family_getters[script] = form.add_combo_box(label, items, options.fonts.get(script, ""))
        getters["fonts"] = lambda: {
            script: get_family() for script, get_family in family_getters.items() if get_family()
        }
        getters["font_size"] = form.add_double_spin_box(
            tr("Size in points"), options.font_size, minimum=6, maximum=72, step=1
        )
        getters["line_spacing"] = form.add_double_spin_box(
            tr("Line spacing"), options.line_spacing, minimum=1, maximum=3, step=0.1
        )
        return form


class _Form(QWidget):
    """A page of labeled controls. Adding a control returns a getter for its current value."""

    def __init__(self) -> None:
        super().__init__()
        self._layout = QFormLayout(self)

    def add_hint(self, text: str) -> None:
        self._layout.addRow("", QLabel(text))

    def add_checkbox(self, label: str, is_checked: bool) -> Callable[[], bool]:
        checkbox = QCheckBox(label)
        checkbox.setChecked(is_checked)
        self._layout.addRow(checkbox)
        return checkbox.isChecked

    def add_combo_box(
        self, label: str, items: Mapping[str, str], selected_key: str
    ) -> Callable[[], str]:
        """Add a list of `items`, given as labels by key."""
        combo_box = QComboBox()
        for key, item_label in items.items():
            combo_box.addItem(item_label, key)
        if selected_key not in items:  # such as an uninstalled font, which must not be reset
            combo_box.addItem(selected_key, selected_key)
        combo_box.setCurrentIndex(combo_box.findData(selected_key))
        self._add_row(label, combo_box)
        return combo_box.currentData

    def add_spin_box(self, label: str, value: int, *, maximum: int) -> Callable[[], int]:
        spin_box = QSpinBox(maximum=maximum, value=value)
        spin_box.setSpecialValueText(tr("None"))
        self._add_row(label, spin_box)
        return spin_box.value

    def add_double_spin_box(
        self, label: str, value: float, *, minimum: float, maximum: float, step: float
    ) -> Callable[[], float]:
        spin_box = QDoubleSpinBox(
            decimals=1, minimum=minimum, maximum=maximum, singleStep=step, value=value
        )
        self._add_row(label, spin_box)
        return spin_box.value

    def _add_row(self, label: str, control: QWidget) -> None:
        control.setAccessibleName(label)
        self._layout.addRow(label, control)


def _get_changed_fields(initial_record: object, getters: _Getters) -> dict[str, Any]:
    values = {name: get_value() for name, get_value in getters.items()}
    return {name: value for name, value in values.items() if value != getattr(initial_record, name)}
