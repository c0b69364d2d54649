"""The dialog that lists, adds and forgets words, phrases and abbreviations."""

from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QTabWidget, QVBoxLayout, QWidget

from ishara.app.i18n import tr
from ishara.app.profiles.abbreviations_page import AbbreviationsPage
from ishara.app.profiles.entry_list import EntryList
from ishara.app.widgets.controls import ImmediateDialog, create_button
from ishara.app.widgets.dialogs import report_errors, show_wait_cursor
from ishara.engine import Assistant
from ishara.engine.profile.profile import Profile


class WordsDialog(ImmediateDialog):
    def __init__(self, assistant: Assistant, parent: QWidget | None = None) -> None:
        super().__init__(tr("My words"), parent)
        assistant.finish_learning()
        assistant.profile.refresh()
        self.words_page = _WordsPage(assistant.profile)
        self.abbreviations_page = AbbreviationsPage(assistant.profile)
        tabs = QTabWidget()
        tabs.setAccessibleName(tr("My words"))
        tabs.addTab(self.words_page, tr("&Words and phrases"))
        tabs.addTab(self.abbreviations_page, tr("A&bbreviations"))
        layout = QVBoxLayout(self)
        layout.addWidget(tabs)
        layout.addWidget(self.button_box)
        self.words_page.search_field.setFocus()
        self.resize(720, 520)


class _WordsPage(QWidget):
    def __init__(self, profile: Profile) -> None:
        super().__init__()
        self._profile = profile
        self.search_field = QLineEdit(placeholderText=tr("Find, add or forget a word"))
        self.search_field.setAccessibleName(self.search_field.placeholderText())
        self.add_button = create_button(tr("&Add"), self._add_word)
        self.block_button = create_button(tr("&Never offer"), self._block_text)
        self.search_field.textChanged.connect(self._apply_filter)
        self.search_field.returnPressed.connect(self.add_button.click)
        self.word_list = EntryList(tr("Words"), self._forget_texts)
        self.phrase_list = EntryList(tr("Phrases"), self._forget_texts)
        search_layout, list_layout = QHBoxLayout(), QHBoxLayout()
        for widget in (self.search_field, self.add_button, self.block_button):
            search_layout.addWidget(widget)
        list_layout.addWidget(self.word_list, 2)
        list_layout.addWidget(self.phrase_list, 3)
        layout = QVBoxLayout(self)
        layout.addLayout(search_layout)
        layout.addLayout(list_layout)
        self._load_entries()

    def _load_entries(self) -> None:
        self._all_texts = self._profile.list_words_and_phrases()
        self._apply_filter()

    def _apply_filter(self) -> None:
        query = self.search_field.text().strip().casefold()
        entry_lists = self.word_list, self.phrase_list
        for entry_list, texts in zip(entry_lists, self._all_texts, strict=True):
            entry_list.set_texts(text for text in texts if query in text.casefold())
        self.add_button.setEnabled(bool(query))
        self.block_button.setEnabled(bool(query))

    def _add_word(self) -> None:
        with report_errors(self):
            self._profile.add_word(self.search_field.text())
            self.search_field.clear()
            self._load_entries()

    def _block_text(self) -> None:
        with report_errors(self), show_wait_cursor():
            self._forget_texts(self.search_field.text())
            self.search_field.clear()

    def _forget_texts(self, *texts: str) -> None:
        self._profile.forget_texts(*texts)
        self._load_entries()
