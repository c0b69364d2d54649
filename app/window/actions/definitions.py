"""The window's actions: id, label, handler and default shortcuts.

Action ids are stored keys in `settings.json`. The shortcuts page lists the actions in this order.
"""

import sys
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenuBar, QMessageBox, QWidget

from ishara.app.i18n import tr
from ishara.app.widgets.dialogs import show_message
from ishara.app.window.actions.controllers import WindowControllers
from ishara.app.window.actions.menus import open_menu
from ishara.app.window.actions.registry import ActionRegistry

# On macOS, Qt maps Ctrl to Command, and the system reserves Command+Tab and Command+H.
_TAB_MODIFIER = "Meta" if sys.platform == "darwin" else "Ctrl"
_REPLACE_SHORTCUT = "Ctrl+Alt+F" if sys.platform == "darwin" else "Ctrl+H"


def register_actions(
    registry: ActionRegistry, controllers: WindowControllers, menu_bar: QMenuBar
) -> None:
    _register_file_actions(registry, controllers)
    _register_view_actions(registry, controllers, menu_bar)
    _register_search_actions(registry, controllers)
    _register_language_actions(registry, controllers)
    _register_application_actions(registry, controllers)


def _register_file_actions(registry: ActionRegistry, controllers: WindowControllers) -> None:
    add_action = registry.add_action
    tabs, files, export = controllers.tabs, controllers.files, controllers.export
    add_action("new", tr("New"), tabs.create_tab, "Ctrl+N", "Ctrl+T")
    add_action("open", tr("Open…"), files.show_open_dialog, "Ctrl+O")
    add_action("save", tr("Save"), lambda: files.save_document(tabs.current_document), "Ctrl+S")
    add_action(
        "save_as",
        tr("Save as…"),
        lambda: files.save_document_as(tabs.current_document),
        "Ctrl+Shift+S",
    )
    add_action("export_docx", tr("Export for Word…"), export.export_docx)
    add_action("export_pdf", tr("Export as PDF…"), export.export_pdf)
    add_action("print", tr("Print…"), export.print_document, "Ctrl+P")
    add_action(
        "close", tr("Close the tab"), lambda: files.close_document(tabs.current_document), "Ctrl+W"
    )


def _register_view_actions(
    registry: ActionRegistry, controllers: WindowControllers, menu_bar: QMenuBar
) -> None:
    add_action = registry.add_action
    tabs, settings = controllers.tabs, controllers.settings
    add_action("zoom_in", tr("Zoom in"), partial(settings.change_zoom, 1), "Ctrl++", "Ctrl+=")
    add_action("zoom_out", tr("Zoom out"), partial(settings.change_zoom, -1), "Ctrl+-")
    add_action("zoom_reset", tr("Actual size"), partial(settings.change_zoom, 0), "Ctrl+0")
    add_action(
        "next_tab",
        tr("Next tab"),
        partial(tabs.cycle_tabs, 1),
        f"{_TAB_MODIFIER}+Tab",
        "Ctrl+PgDown",
    )
    add_action(
        "previous_tab",
        tr("Previous tab"),
        partial(tabs.cycle_tabs, -1),
        f"{_TAB_MODIFIER}+Shift+Tab",
        "Ctrl+PgUp",
    )
    add_action("menus", tr("Open the menus"), partial(open_menu, menu_bar, 0), "F10")
    registry.add_toggle_action(
        "large_buttons",
        tr("Large buttons"),
        lambda: settings.value.editor.large_buttons,
        lambda is_enabled: settings.set_editor_options(large_buttons=is_enabled),
        "Ctrl+Shift+B",
    )


def _register_search_actions(registry: ActionRegistry, controllers: WindowControllers) -> None:
    add_action, find_bar = registry.add_action, controllers.find_bar
    add_action("find", tr("Find…"), find_bar.show_bar, "Ctrl+F")
    add_action("find_next", tr("Find next"), find_bar.find_next, "Ctrl+G")
    add_action("find_previous", tr("Find previous"), find_bar.find_previous, "Ctrl+Shift+G")
    add_action(
        "replace", tr("Replace…"), partial(find_bar.show_bar, is_replacing=True), _REPLACE_SHORTCUT
    )


def _register_language_actions(registry: ActionRegistry, controllers: WindowControllers) -> None:
    add_action = registry.add_action
    packs, profiles, settings = controllers.packs, controllers.profiles, controllers.settings
    add_action("install_pack", tr("Install a language pack…"), packs.show_install_dialog)
    add_action("train", tr("Learn from my documents…"), profiles.show_training_wizard)
    add_action("words", tr("My words…"), profiles.show_words_dialog)
    add_action("profiles", tr("Profiles…"), profiles.show_profiles_dialog)
    registry.add_toggle_action(
        "phonetic",
        tr("Type Bengali in Latin letters"),
        lambda: settings.value.phonetic,
        settings.set_phonetic_mode,
        "F12",  # as in Avro Keyboard
    )
    registry.add_toggle_action(
        "private",
        tr("Private mode"),
        lambda: settings.value.private,
        settings.set_private_mode,
        "Ctrl+Shift+P",
    )


def _register_application_actions(registry: ActionRegistry, controllers: WindowControllers) -> None:
    add_action, window = registry.add_action, controllers.tabs.window()
    show_settings = partial(controllers.settings.show_dialog, registry)
    settings_action = add_action("settings", tr("Settings…"), show_settings, "Ctrl+,")
    add_action("keys", tr("Keyboard shortcuts…"), partial(show_settings, show_shortcuts=True))
    about_action = add_action("about", tr("About Ishara"), partial(_show_about_dialog, window))
    quit_action = add_action("quit", tr("Quit"), window.close, "Ctrl+Q")
    # macOS moves actions with these roles to the application menu.
    settings_action.setMenuRole(QAction.MenuRole.PreferencesRole)
    about_action.setMenuRole(QAction.MenuRole.AboutRole)
    quit_action.setMenuRole(QAction.MenuRole.QuitRole)


def _show_about_dialog(parent: QWidget) -> None:
    from importlib.metadata import version  # slow to import

    text = tr(
        "Ishara {version} finishes your words and fixes their spelling. Nothing that you write"
        " leaves this computer. It is free software, under the GNU GPL, version 3 or later.",
        version=version("ishara"),
    )
    show_message(parent, text, QMessageBox.Icon.Information)
