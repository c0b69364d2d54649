"""Install a language pack in the data directory."""

import shutil
from pathlib import Path

from ishara.engine.installation.validation import validate_pack
from ishara.engine.packs.pack import CARD_FILE_NAME, LanguagePack, get_model_path
from ishara.engine.storage.paths import get_data_directory


def install_pack(source_directory: Path) -> LanguagePack:
    """Validate the pack in `source_directory`, and install it over any for the same language."""
    # Deferred: `staging` imports filelock, which is slow to load and is not needed for typing.
    from ishara.engine.installation.staging import PackStagingArea, make_foreign_files_error

    pack = LanguagePack(source_directory)
    validate_pack(pack)
    destination = get_data_directory() / "packs" / pack.card.code
    if destination.is_symlink():  # publishing would delete the directory that it points to
        raise make_foreign_files_error(destination)
    model_paths = [get_model_path(source_directory, name) for name in pack.list_models()]
    staging_area = PackStagingArea(destination)
    with staging_area.acquire_lock():
        staging_area.validate_destination(pack.card.code, allow_damaged=True)
        staging_area.draft_directory.mkdir()
        for path in [source_directory / CARD_FILE_NAME, *model_paths]:
            shutil.copyfile(path, staging_area.draft_directory / path.name)
        staging_area.publish_draft()
    return LanguagePack(staging_area.pack_directory)
