"""Installing language packs, and selecting among the languages that share a script."""

from collections import defaultdict
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from ishara.app.i18n import tr
from ishara.app.settings import Settings
from ishara.app.widgets.dialogs import report_errors, show_wait_cursor
from ishara.app.window.documents.tabs import DocumentTabs
from ishara.app.window.json_store import JsonStore
from ishara.app.window.qt_translator import get_system_languages
from ishara.engine import Assistant, PackCard


class PackController:
    def __init__(
        self, assistant: Assistant, settings: JsonStore[Settings], tabs: DocumentTabs
    ) -> None:
        self._assistant = assistant
        self._settings = settings
        self._tabs = tabs

    def restore_preferences(self, last_code: str, *, has_explicit_language: bool) -> None:
        """Replay the language preferences in order of increasing priority.

        An empty document starts in the language that the assistant was created with if
        `has_explicit_language`, otherwise in `last_code`, otherwise in the system language.
        """
        installed_codes = {card.code for card in self._assistant.languages}
        codes = [*reversed(get_system_languages()), *self._settings.value.preferred_languages]
        if has_explicit_language:
            codes.append(self._assistant.detect_current_language("").code)
        else:
            codes.append(last_code)
        for code in codes:
            if code in installed_codes:
                self._assistant.prefer_language(code)

    def group_cards_by_script(self) -> dict[str, list[PackCard]]:
        cards_by_script = defaultdict(list)
        for card in self._assistant.languages:
            cards_by_script[card.script].append(card)
        return cards_by_script

    def get_preferred_card(self, script: str) -> PackCard:
        return self._assistant.get_preferred_language(script)

    def prefer_language(self, code: str) -> None:
        self._assistant.prefer_language(code)
        other_codes = [other for other in self._settings.value.preferred_languages if other != code]
        self._settings.update(preferred_languages=[*other_codes, code])
        self._tabs.refresh_editors()

    def show_install_dialog(self) -> None:
        title = tr("Choose the language pack's folder")
        if pack_directory := QFileDialog.getExistingDirectory(self._tabs, title):
            with report_errors(self._tabs), show_wait_cursor():
                card = self._assistant.install_pack(Path(pack_directory))
                self.prefer_language(card.code)
                self._tabs.notice_posted.emit(tr("{language} is installed.", language=card.name))
