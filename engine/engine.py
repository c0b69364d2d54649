"""`Engine`: the facade for completion, spelling and grammar in one language."""

from collections.abc import Iterator
from functools import cached_property, partial
from itertools import chain, filterfalse
from pathlib import Path
from typing import TYPE_CHECKING

from ishara.engine.completion.completer import Completer
from ishara.engine.languages.base import Parts
from ishara.engine.models.scorer import Scorer
from ishara.engine.packs.catalog import find_pack
from ishara.engine.personalization.scorer_adaptation import personalize_scorer
from ishara.engine.personalization.user_model import UserModel
from ishara.engine.profile.profile import Profile
from ishara.engine.results import Mistake, Suggestion
from ishara.engine.spelling.checker import SpellChecker

if TYPE_CHECKING:
    from ishara.engine.checking import Checker

_SPARE_SUGGESTION_COUNT = 3  # requested to replace those that complete a blocked sequence


class Engine:
    """Results depend only on the text, the pack and the profile. No method stores anything."""

    def __init__(self, language: str | Path, profile: Profile | Path | str | None = None) -> None:
        """`language` is a language code or a pack directory. The default `profile` is in memory."""
        self._pack = find_pack(language)
        self.card = self._pack.card
        if not isinstance(profile, Profile):
            profile = Profile(None if profile is None else Path(profile), strict=False)
        self.profile = profile
        self._load_models()

    @property
    def is_stale(self) -> bool:
        """Whether any process has changed the training or the blocklist since the models loaded."""
        self.profile.refresh_if_changed()
        return self._profile_revision != self.profile.revision

    @cached_property
    def completer(self) -> Completer:
        return Completer(self.scorer, self.spell_checker, self.user_model)

    @cached_property
    def checker(self) -> Checker:
        from ishara.engine.checking import Checker  # not needed for the first suggestion

        return Checker(self.scorer, self.user_model, self.spell_checker)

    def suggest(self, text_before: str, limit: int = 3) -> list[Suggestion]:
        """Return up to `limit` suggestions for a caret at the end of `text_before`, best first."""
        self._reload_if_stale()
        suggestions = self.completer.get_suggestions(text_before, limit)
        is_blocked = partial(self._is_blocked, text_before)
        if not any(map(is_blocked, suggestions)):
            return suggestions
        suggestions = self.completer.get_suggestions(text_before, limit + _SPARE_SUGGESTION_COUNT)
        return list(filterfalse(is_blocked, suggestions))[:limit]

    def prepare(self, text_before: str) -> Iterator[None]:
        """Process `text_before` in short steps, so that the next `suggest` call is fast."""
        self._reload_if_stale()
        return chain(
            self.scorer.network.build_incrementally(), self.completer.prepare_context(text_before)
        )

    def check(self, text: str) -> list[Mistake]:
        return [mistake for mistake in self.checking(text) if mistake]

    def checking(self, text: str) -> Iterator[Mistake | None]:
        """Run `check` in short steps. A step that finds no mistake yields None."""
        self._reload_if_stale()
        return chain(self.scorer.network.build_incrementally(), self.checker.find_mistakes(text))

    def segment(self, word: str) -> Parts:
        """Return the prefix, stem and suffix of any word. Their concatenation is `word`."""
        return self.scorer.lexicon.segment_word(word)

    def _load_models(self) -> None:
        profile = self.profile
        revision = profile.revision
        data = profile.load_language_data(self._pack)
        self.scorer = personalize_scorer(Scorer(self._pack), data)
        self.user_model = UserModel(self.scorer.lexicon, data, lambda: profile.dictionary)
        self.spell_checker = SpellChecker(self.scorer, self.user_model)
        for name in ("checker", "completer"):  # reset the cached properties
            vars(self).pop(name, None)
        self._profile_revision = revision

    def _reload_if_stale(self) -> None:
        if self.is_stale:
            self._load_models()

    def _is_blocked(self, text_before: str, suggestion: Suggestion) -> bool:
        """Test the final text, which covers the pack, the fine-tuned weights and all caches.

        An abbreviation's expansion is exempt, because the user entered it explicitly.
        """
        dictionary = self.profile.dictionary
        if not dictionary.blocklist:
            return False
        retained_text = text_before[: len(text_before) - suggestion.replace_length]
        if not dictionary.blocklist.is_completed_by(retained_text, suggestion.text):
            return False
        return all(suggestion.text != text for _, text in dictionary.abbreviations.values())
