"""Text-to-speech with the system's voices."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QLocale, QObject

if TYPE_CHECKING:
    from PySide6.QtTextToSpeech import QTextToSpeech


class SpeechSynthesizer(QObject):
    def speak_text(self, text: str, language_code: str) -> bool:
        """Start speaking `text`. Return False if the engine fails or lacks `language_code`.

        There is no fallback to another language's voice, which would be unintelligible.
        """
        language = QLocale(language_code).language()
        if language == QLocale.Language.C or not (engine := self.engine):  # C: an unknown code
            return False
        if engine.locale().language() != language:
            locales = [
                locale for locale in engine.availableLocales() if locale.language() == language
            ]
            if not locales:
                return False
            engine.setLocale(locales[0])
        engine.say(text.replace("<", " "))  # some engines interpret <...> as markup
        return engine.state() != engine.State.Error

    @cached_property
    def engine(self) -> QTextToSpeech | None:
        try:  # the import is slow, and needs multimedia libraries that a system may lack
            from PySide6.QtTextToSpeech import QTextToSpeech
        except ImportError:
            return None
        return QTextToSpeech(self)
