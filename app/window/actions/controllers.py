"""The dependencies of the actions and menus."""

from dataclasses import dataclass

from ishara.app.window.documents.export import ExportController
from ishara.app.window.documents.file_controller import FileController
from ishara.app.window.documents.tabs import DocumentTabs
from ishara.app.window.documents.workspace import Workspace
from ishara.app.window.pack_controller import PackController
from ishara.app.window.preferences.settings_controller import SettingsController
from ishara.app.window.profile_controller import ProfileController
from ishara.app.window.search.find_bar import FindBar


@dataclass(frozen=True)
class WindowControllers:
    """The components of the main window that an action or a menu item can call."""

    tabs: DocumentTabs
    files: FileController
    export: ExportController
    workspace: Workspace
    find_bar: FindBar
    packs: PackController
    profiles: ProfileController
    settings: SettingsController
