"""The layout of the menu bar, and its dynamic submenus."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from ishara.app.i18n import tr
from ishara.app.window.actions.controllers import WindowControllers
from ishara.app.window.actions.registry import ActionRegistry
from ishara.app.window.documents.document import Document
from ishara.app.window.themes import get_theme_labels

type _Section = list[str | QMenu]  # the action ids and submenus between two separators

_MNEMONICS = "FEVWLH"  # of the English menu titles, in order


class MenuController:
    """The menu bar's contents, rebuilt on a tab switch because every editor has its own actions."""

    def __init__(
        self, menu_bar: QMenuBar, registry: ActionRegistry, controllers: WindowControllers
    ) -> None:
        self._menu_bar = menu_bar
        self._registry = registry
        self._controllers = controllers
        self._populated_document: Document | None = None
        self.language_menu = self._create_submenu(tr("Languages"), self._populate_languages)
        self._sections_by_menu = {
            menu_bar.addMenu(title): sections for title, sections in self._create_layout().items()
        }
        self._add_fallback_mnemonics()
        controllers.tabs.changed.connect(self._populate_menus)

    def _create_layout(self) -> dict[str, list[_Section]]:
        recent_menu = self._create_submenu(tr("Recent files"), self._populate_recent_files)
        theme_menu = self._create_submenu(tr("Theme"), self._populate_themes)
        return {
            tr("&File"): [
                ["new", "open", recent_menu],
                ["save", "save_as"],
                ["export_docx", "export_pdf", "print"],
                ["close", "quit"],
            ],
            tr("&Edit"): [
                ["undo", "redo"],
                ["cut", "copy", "paste", "select_all", "copy_all"],
                ["find", "find_next", "find_previous", "replace"],
                ["right_to_left", "left_to_right", "automatic_direction"],
                ["settings"],
            ],
            tr("&View"): [
                ["zoom_in", "zoom_out", "zoom_reset"],
                [theme_menu, "large_buttons"],
                ["next_tab", "previous_tab"],
            ],
            tr("&Writing"): [
                ["suggest", "take_word"],
                ["next_mistake", "previous_mistake", "fix_certain"],
                ["add_diacritics", "remove_diacritics"],
                ["read_sentence", "read_suggestions"],
                ["phonetic", self.language_menu],
            ],
            tr("&Learning"): [["train", "words", "profiles"], ["private"]],
            tr("&Help"): [["keys", "about"]],
        }

    def _create_submenu(self, title: str, populate: Callable[[QMenu], None]) -> QMenu:
        """Create a menu that `populate` rebuilds whenever it opens."""
        menu = QMenu(title, self._menu_bar.window())
        menu.aboutToShow.connect(menu.clear)
        menu.aboutToShow.connect(lambda: populate(menu))
        return menu

    def _add_fallback_mnemonics(self) -> None:
        """Bind the English mnemonic of every menu whose translated title has none.

        Arabic titles have none, because the underline would look like the dots of a letter.
        """
        window = self._menu_bar.window()
        for index, (menu, letter) in enumerate(
            zip(self._sections_by_menu, _MNEMONICS, strict=True)
        ):
            if "&" not in menu.title():
                action = QAction(window, shortcut=QKeySequence.mnemonic(f"&{letter}"))
                action.triggered.connect(partial(open_menu, self._menu_bar, index))
                window.addAction(action)

    def _populate_menus(self) -> None:
        document = self._controllers.tabs.current_document
        if document is self._populated_document:
            return
        self._populated_document = document
        actions = self._registry.actions
        for menu, sections in self._sections_by_menu.items():
            menu.clear()
            for index, section in enumerate(sections):
                if index:
                    menu.addSeparator()
                for item in section:
                    if isinstance(item, QMenu):
                        menu.addMenu(item)
                    else:
                        menu.addAction(actions[item])

    def _populate_recent_files(self, menu: QMenu) -> None:
        state = self._controllers.workspace.state
        for path in map(Path, state.value.recent):
            label = tr("{file}  —  {folder}", file=path.name, folder=path.parent)
            menu.addAction(
                _escape_label(label), partial(self._controllers.files.open_files, [path])
            )
        menu.addSeparator()
        clear_action = menu.addAction(tr("Clear the list"), lambda: state.update(recent=[]))
        clear_action.setEnabled(bool(state.value.recent))

    def _populate_themes(self, menu: QMenu) -> None:
        settings = self._controllers.settings
        _add_radio_group(menu, get_theme_labels(), settings.value.theme, settings.set_theme)

    def _populate_languages(self, menu: QMenu) -> None:
        packs = self._controllers.packs
        for script, cards in packs.group_cards_by_script().items():
            labels = {card.code: card.name for card in cards}
            selected_code = packs.get_preferred_card(script).code
            _add_radio_group(menu, labels, selected_code, packs.prefer_language)
            menu.addSeparator()
        menu.addAction(self._registry.actions["install_pack"])


def open_menu(menu_bar: QMenuBar, index: int) -> None:
    menu_bar.setActiveAction(menu_bar.actions()[index])


def _add_radio_group(
    menu: QMenu, labels: Mapping[str, str], selected_key: str, on_select: Callable[[str], object]
) -> None:
    """Add mutually exclusive items. `on_select` receives the item's key in `labels`."""
    group = QActionGroup(menu)
    for key, label in labels.items():
        action: QAction = menu.addAction(_escape_label(label), partial(on_select, key))
        action.setCheckable(True)
        action.setChecked(key == selected_key)
        group.addAction(action)
    action.destroyed.connect(group.deleteLater)  # `QMenu.clear` deletes only the actions


def _escape_label(text: str) -> str:
    """Escape `&`, which marks a mnemonic, and the tab, which starts the shortcut column."""
    return text.replace("&", "&&").replace("\t", " ")
