"""The interface through which the settings dialog reads the action registry."""

from collections.abc import Mapping
from typing import Protocol

from PySide6.QtGui import QAction, QKeySequence


class ShortcutSource(Protocol):
    @property
    def actions(self) -> Mapping[str, QAction]:
        """The actions by id, in display order."""

    def get_shortcuts(self, action_id: str, overrides: Mapping[str, str]) -> list[QKeySequence]: ...
