"""Decide which words may be suggested at the current position."""

from ishara.engine.lexicon.lexicon import Lexicon
from ishara.engine.models.context import Context
from ishara.engine.personalization.surface_forms import SurfaceFormResolver
from ishara.engine.personalization.user_model import UserModel
from ishara.engine.spelling.checker import SpellChecker


class SuggestionFilter:
    def __init__(
        self,
        lexicon: Lexicon,
        checker: SpellChecker,
        user_model: UserModel,
        context: Context,
        surface_forms: SurfaceFormResolver,
    ) -> None:
        self._lexicon = lexicon
        self._checker = checker
        self._user_model = user_model
        self._context = context
        self._surface_forms = surface_forms

    def is_suggestible(self, key: str) -> bool:
        """Return False for a malformed, offensive, blocked, misspelled or secret word."""
        checker, context = self._checker, self._context
        get_form = self._surface_forms.get_user_form
        return not (
            not key[0].isalpha()  # a word that starts with a tatweel can normalize to a bare mark
            or key in checker.offensive_words
            or self._user_model.is_blocked(key)
            or checker.misspellings.is_copied_misspelling(key, context.history.keys, get_form)
            or not self._lexicon.language.is_valid_spelling(key)
            or checker.is_probable_typo(key)
            or context.is_secret(key)
        )

    def is_valid_oov_word(self, key: str, prefix: str) -> bool:
        """Return whether a word that was generated to complete `prefix` probably exists."""
        return self._checker.is_valid_oov_word(key, prefix, self._is_document_name)

    def _is_document_name(self, key: str) -> bool:
        """Return whether the document has `key`, not in lowercase. Any uncased word qualifies."""
        if key not in self._context.history.keys:
            return False
        if form := self._surface_forms.get_user_form(key):
            return not form.islower()
        return not key.islower() or key not in self._lexicon.vocabulary.ids
