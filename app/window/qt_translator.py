"""Applying the interface language: Ishara's catalog, Qt's dialogs, layout direction and font."""

from PySide6.QtCore import QLibraryInfo, QLocale, Qt, QTranslator
from PySide6.QtGui import QFont, QFontDatabase
from PySide6.QtWidgets import QApplication

from ishara.app.i18n import LANGUAGES, SOURCE_LANGUAGE, load_catalog, set_language

_FALLBACK_FONT_FAMILIES = {
    "ar": ("Noto Sans Arabic UI", "Noto Sans Arabic"),
    "bn": ("Noto Sans Bengali",),
}


class _SystemCatalogTranslator(QTranslator):
    """Translations of Qt's own strings. Qt ships none for Bengali, and its Arabic is incomplete."""

    def __init__(self, language: str, parent: QApplication) -> None:
        super().__init__(parent)
        self._catalog = load_catalog(language, "system")

    def isEmpty(self) -> bool:
        return False

    def translate(
        self, context: str, source: str, disambiguation: str | None = None, n: int = -1
    ) -> str | None:
        """Return None, not "", for a missing entry, so that Qt queries the next translator."""
        if context == "QShortcut":  # key names must match the labels on the keyboard
            return source
        template = source.replace("&", "")
        translation = template and self._catalog.gettext(template)
        return translation if translation != template else None


def get_system_languages() -> list[str]:
    """Return the system's language codes in order of preference, then `SOURCE_LANGUAGE`."""
    return [*(tag.partition("-")[0] for tag in QLocale.system().uiLanguages()), SOURCE_LANGUAGE]


def localize_application(application: QApplication, preferred_code: str) -> None:
    """Switch to `preferred_code`, or to the system language if it is not in `LANGUAGES`."""
    language = next(code for code in (preferred_code, *get_system_languages()) if code in LANGUAGES)
    direction = QLocale(language).textDirection()
    set_language(language, direction == Qt.LayoutDirection.RightToLeft)
    _replace_translators(application, language)
    application.setLayoutDirection(direction)
    application.setFont(_create_interface_font(language))


def _replace_translators(application: QApplication, language: str) -> None:
    for translator in application.findChildren(QTranslator):
        application.removeTranslator(translator)
    if language == SOURCE_LANGUAGE:
        return
    bundled_translator = QTranslator(application)
    directory = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    if bundled_translator.load(f"qtbase_{language}", directory):
        application.installTranslator(bundled_translator)
    application.installTranslator(_SystemCatalogTranslator(language, application))


def _create_interface_font(language: str) -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
    if language != SOURCE_LANGUAGE:
        font.setPointSizeF(font.pointSizeF() + 1)  # to match the legibility of Latin text
        fallback_families = filter(QFontDatabase.hasFamily, _FALLBACK_FONT_FAMILIES[language])
        font.setFamilies([font.family(), *fallback_families])
    return font
