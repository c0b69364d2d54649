"""Translation of the interface, with gettext catalogs and locale-aware formatting.

Every visible string is an English template, as in `tr("{file} is empty.", file=name)`, or comes
from the engine as a `Message` with such a template. The `ishara` domain translates those templates.
The `system` domain translates Qt's own dialogs and the operating system's error strings.
"""

import gettext
import string
from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import Any, Literal

from ishara.engine.errors import IsharaError, Message

LANGUAGES = {"en": "English", "ar": "العربية", "bn": "বাংলা"}
SOURCE_LANGUAGE = "en"
_DIGITS = {"bn": "০১২৩৪৫৬৭৮৯"}


def load_catalog(language: str, domain: Literal["ishara", "system"]) -> gettext.NullTranslations:
    """Load the compiled catalog. That of `SOURCE_LANGUAGE` returns every string unchanged."""
    directory = str(files("ishara.resources") / "translations")
    return gettext.translation(domain, directory, [language], fallback=True)


class _MessageFormatter(string.Formatter):
    """Translates a template and its nested messages, and localizes digits and text direction."""

    def __init__(self, language: str, is_right_to_left: bool = False) -> None:
        self._catalog = load_catalog(language, "ishara")
        self._system_catalog = load_catalog(language, "system")
        self._digit_table = str.maketrans(string.digits, _DIGITS.get(language, string.digits))
        self._is_right_to_left = is_right_to_left

    def format_message(self, message: Message) -> str:
        return self.vformat(self._catalog.gettext(message.template), (), message.values)

    def get_value(self, key: int | str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        value = super().get_value(key, args, kwargs)
        # gettext maps the empty string to the catalog's header.
        is_system_error = key == "reason" and isinstance(value, str) and value
        return self._system_catalog.gettext(value) if is_system_error else value

    def format_field(self, value: object, format_spec: str) -> str:
        if isinstance(value, IsharaError):
            value = value.message
        if isinstance(value, Message):
            return self.format_message(value)
        text = format(value, format_spec)
        if isinstance(value, int | float):
            return text.translate(self._digit_table)
        if self._is_right_to_left:
            # Without the isolate, the surrounding sentence reorders a path such as /home/a.txt.
            return f"\N{FIRST STRONG ISOLATE}{text}\N{POP DIRECTIONAL ISOLATE}"
        return text


_formatter = _MessageFormatter(SOURCE_LANGUAGE)


def set_language(language: str, is_right_to_left: bool = False) -> None:
    """Select the language of `tr` and `translate` for the whole process."""
    global _formatter
    _formatter = _MessageFormatter(language, is_right_to_left)


def tr(template: str, /, **values: object) -> str:
    """Translate and format `template`, which must be a literal. Do not call at import time."""
    return translate(Message(template, **values))


def translate(message: Message) -> str:
    """Translate and format `message`, and any of its values that is itself a `Message`."""
    return _formatter.format_message(message)
