"""The status bar: messages, mode badges, word count, keystroke savings, encoding and language."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QLabel, QMenu, QPushButton, QStatusBar

from ishara.app.editor import announce_text
from ishara.app.i18n import tr
from ishara.app.settings import Settings
from ishara.app.window.documents.document import Document
from ishara.app.window.documents.tabs import DocumentTabs
from ishara.app.window.json_store import JsonStore

_MESSAGE_TIMEOUT_MS = 12_000


class StatusBar(QStatusBar):
    def __init__(
        self, tabs: DocumentTabs, settings: JsonStore[Settings], language_menu: QMenu
    ) -> None:
        super().__init__(sizeGripEnabled=False)
        self._tabs = tabs
        self._settings = settings
        self.private_badge = self._add_badge(tr("Private: nothing is learned"))
        self.phonetic_badge = self._add_badge(tr("Phonetic Bengali"))
        self.profile_label = self._add_label()
        self.word_count_label = self._add_label()
        self.keystroke_savings_label = self._add_label()
        self.encoding_label = self._add_label()
        self.language_button = QPushButton(tr("Languages"), flat=True)
        self.language_button.setMenu(language_menu)
        self.addPermanentWidget(self.language_button)
        tabs.notice_posted.connect(self.announce_message)
        tabs.document_added.connect(self._connect_document)
        tabs.changed.connect(self._update_document_labels)
        settings.changed.connect(self._update_badges)
        self._update_badges()

    def announce_message(self, message: str) -> None:
        """Show `message`, and send it to the screen reader."""
        self._show_timed_message(message)
        announce_text(self, message)

    def show_profile(self, name: str) -> None:
        self.profile_label.setText(tr("Profile: {name}", name=name))
        self.profile_label.setVisible(name not in ("", "default"))

    def _show_timed_message(self, message: str) -> None:
        self.showMessage(message, _MESSAGE_TIMEOUT_MS)

    def _add_label(self) -> QLabel:
        label = QLabel(textFormat=Qt.TextFormat.PlainText)
        label.setContentsMargins(8, 0, 8, 0)
        self.addPermanentWidget(label)
        return label

    def _add_badge(self, text: str) -> QLabel:
        badge = self._add_label()
        badge.setText(text)
        badge.setAutoFillBackground(True)
        badge.setBackgroundRole(QPalette.ColorRole.Highlight)
        badge.setForegroundRole(QPalette.ColorRole.HighlightedText)
        return badge

    def _update_badges(self) -> None:
        self.private_badge.setVisible(self._settings.value.private)
        self.phonetic_badge.setVisible(self._settings.value.phonetic)

    def _connect_document(self, document: Document) -> None:
        editor = document.editor
        editor.message_posted.connect(self._show_timed_message)  # the editor has announced it
        editor.language_changed.connect(self._update_document_labels)
        editor.keystroke_savings_changed.connect(self._update_document_labels)
        document.word_counter.changed.connect(self._update_document_labels)

    def _update_document_labels(self) -> None:
        document = self._tabs.current_document
        word_count = document.word_counter.word_count
        self.word_count_label.setText(
            "" if word_count is None else tr("Words: {count:,}", count=word_count)
        )
        text_input = document.editor.text_input
        saved_count = text_input.saved_keystroke_count
        saved_fraction = saved_count / max(1, text_input.written_character_count)
        self.keystroke_savings_label.setText(
            tr("Keys saved: {count:,} ({fraction:.0%})", count=saved_count, fraction=saved_fraction)
        )
        self.encoding_label.setText(document.file.encoding.upper() if document.file else "UTF-8")
        if language := document.editor.completion.language:
            self.language_button.setText(language.name.replace("&", "&&"))
            self.language_button.setAccessibleName(tr("Language: {name}", name=language.name))
