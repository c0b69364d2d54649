"""The dialogs that display and edit the contents of profiles."""

from ishara.app.profiles.profiles_dialog import ProfilesDialog
from ishara.app.profiles.words_dialog import WordsDialog

__all__ = ["ProfilesDialog", "WordsDialog"]
