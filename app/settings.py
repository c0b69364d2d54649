"""The schema of `settings.json`. Field names are stored keys."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ishara.app.editor_options import EditorOptions
from ishara.app.json_record import FAIL_SAFE_VALUE


@dataclass(frozen=True)
class Settings:
    editor: EditorOptions = field(default_factory=EditorOptions)
    interface_language: str = "system"  # or a key of `i18n.LANGUAGES`
    theme: str = "system"  # or a key of `themes.THEMES`
    reopen_documents: bool = True
    private: bool = field(default=False, metadata={FAIL_SAFE_VALUE: True})  # disables learning
    phonetic: bool = False  # transliterate Latin input to Bengali
    preferred_languages: list[str] = field(default_factory=list)  # codes, most recent last
    # Overrides by action id, in Qt's portable text format. An empty string unbinds the action.
    shortcuts: Mapping[str, str] = field(default_factory=dict)
