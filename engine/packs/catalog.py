"""The available packs: those bundled with Ishara, and those that the user installed."""

from importlib.resources import files
from pathlib import Path

from ishara.engine.errors import IsharaError
from ishara.engine.packs.pack import CARD_FILE_NAME, LANGUAGE_CODE, LanguagePack
from ishara.engine.storage.paths import get_data_directory


def find_pack_directories() -> dict[str, Path]:
    """Map language codes to directories, bundled first. An installed pack overrides its code."""
    roots = Path(str(files("ishara.resources"))) / "packs", get_data_directory() / "packs"
    return {
        card_path.parent.name: card_path.parent
        for root in roots
        for card_path in sorted(root.glob(f"*/{CARD_FILE_NAME}"))
    }


def find_pack(language: str | Path) -> LanguagePack:
    """Open the pack for `language`, which is a language code or a pack directory."""
    directories = find_pack_directories()
    if isinstance(language, str) and language in directories:
        return LanguagePack(directories[language])
    if LANGUAGE_CODE.fullmatch(str(language)) and not Path(language).exists():
        raise IsharaError(
            "There is no pack for the language {code}; these are installed: {codes}.",
            code=language,
            codes=", ".join(directories),
        )
    return LanguagePack(Path(language))
