"""`Assistant`: the facade for front ends, over all installed languages and one profile."""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from weakref import WeakSet

import regex

from ishara.engine.engine import Engine
from ishara.engine.errors import IsharaError
from ishara.engine.installation.installer import install_pack
from ishara.engine.learning.online_learner import Correction, OnlineLearner
from ishara.engine.learning.usage import UsageCounter
from ishara.engine.packs import catalog
from ishara.engine.packs.pack import LanguagePack, PackCard
from ishara.engine.profile.import_export import erase_profile
from ishara.engine.profile.profile import Profile
from ishara.engine.results import Mistake, Suggestion
from ishara.engine.text.boundaries import WORD, get_partial_word

_DETECTION_WINDOW_LENGTH = 400  # code points
_DETECTION_WORD_COUNT = 3


class Assistant:
    """Selects the language by script. Among packs with the same script, the preferred one wins."""

    def __init__(self, language: str | Path | None = None, profile: Path | None = None) -> None:
        """`language`, a language code or a pack directory, is the initially preferred language."""
        self.profile = Profile(profile, strict=False)
        self._pack_directories = catalog.find_pack_directories()
        self._cards: dict[str, PackCard] = {}  # by language code, in order of preference
        self._engines: dict[str, Engine] = {}
        self._counter = UsageCounter(self.profile, self._engines.get)
        self._learners: WeakSet[OnlineLearner] = WeakSet()
        self._default_learner = self.create_learner()  # used by `learn`
        for code, pack_directory in self._pack_directories.items():
            try:
                self._cards[code] = LanguagePack(pack_directory).card
            except IsharaError:
                # If there are other packs, the error is raised when this one is requested by name.
                if len(self._pack_directories) == 1:
                    raise
        if language:
            self._register_pack(catalog.find_pack(language))
        if not self._cards:
            raise IsharaError("No language pack is installed: install Ishara again.")

    @property
    def languages(self) -> list[PackCard]:
        return sorted(self._cards.values(), key=lambda card: card.code)

    @property
    def pack_directories(self) -> list[Path]:
        """The directories of the loaded packs, in order of preference."""
        return [self._pack_directories[code] for code in self._cards]

    @property
    def is_training_stale(self) -> bool:
        """Whether any pack has been replaced since the profile was trained with it."""
        return any(map(self.profile.is_training_stale, self._cards.values()))

    def prefer_language(self, code: str) -> None:
        self._cards = {code: self._cards[code], **self._cards}

    def get_preferred_language(self, script: str) -> PackCard:
        return next(card for card in self._cards.values() if card.script == script)

    def install_pack(self, pack_directory: Path) -> PackCard:
        return self._register_pack(install_pack(pack_directory))

    def switch_profile(self, profile_directory: Path | None) -> None:
        profile = Profile(profile_directory, strict=False)
        profile.is_private = self.profile.is_private
        self.finish_learning()
        self.profile = profile
        self._engines.clear()
        self._counter = UsageCounter(profile, self._engines.get)

    def get_engine(self, code: str) -> Engine:
        if code not in self._engines or self._engines[code].is_stale:
            self._engines[code] = Engine(self._pack_directories[code], self.profile)
        return self._engines[code]

    def detect_current_language(self, text_before: str) -> PackCard:
        """Return the language of the partial word, or else the majority among the last few words.

        One English word in an Arabic sentence thus does not switch the suggestions to English.
        """
        window = text_before[-_DETECTION_WINDOW_LENGTH:]
        if partial_word := get_partial_word(window):
            words = [partial_word]
        else:
            words = WORD.findall(window.rpartition("\n")[2]) or WORD.findall(window)
        recent_words = reversed(words[-_DETECTION_WORD_COUNT:])  # the latest wins a tie
        cards = [card for word in recent_words if (card := self._find_language(word))]
        return max(cards, key=cards.count, default=next(iter(self._cards.values())))

    def detect_dominant_language(self, text: str) -> PackCard:
        """Return the language whose script has the most runs of letters in `text`."""
        return max(
            self._cards.values(), key=lambda card: len(_get_script_pattern(card).findall(text))
        )

    def prepare(self, text_before: str) -> Iterator[None]:
        return self._get_current_engine(text_before).prepare(text_before)

    def suggest(self, text_before: str, limit: int = 3) -> list[Suggestion]:
        return self._get_current_engine(text_before).suggest(text_before, limit)

    def check(self, text: str) -> list[Mistake]:
        return sorted(filter(None, self.checking(text)), key=lambda mistake: mistake.start)

    def checking(self, text: str) -> Iterator[Mistake | None]:
        """Run `Engine.checking` for each script in `text`, one language after another."""
        for card in list(self._cards.values()):
            is_preferred = card is self.get_preferred_language(card.script)
            if is_preferred and _get_script_pattern(card).search(text):
                yield from self.get_engine(card.code).checking(text)

    def learn(self, text_before: str) -> None:
        """Learn the word that the user has just ended in `text_before`. Saving is deferred."""
        self.learn_word(self._default_learner, text_before, None)

    def create_learner(self, get_length: Callable[[str], int] = len) -> OnlineLearner:
        """Return the learning state for one more document. It follows changes of profile."""
        learner = OnlineLearner(self._find_engine, self._get_counter, get_length)
        self._learners.add(learner)
        return learner

    def learn_word(self, learner: OnlineLearner, text_before: str, end_offset: int | None) -> None:
        """Run `learn` for the document of `learner`, where `text_before` ends at `end_offset`."""
        if self.profile.is_private:
            learner.interrupt_sequence()
        else:
            learner.observe_text(text_before, end_offset)
        self.profile.write_buffer.raise_pending_error()

    def learn_correction(
        self,
        learner: OnlineLearner,
        text_before: str,
        typed: str,
        intended: str,
        start_offset: int,
        text_after: str = "",
    ) -> None:
        """Learn that the user replaced `typed` with `intended`, which is now at `start_offset`."""
        if not self.profile.is_private:
            correction = Correction(text_before, typed, intended, text_after)
            learner.observe_correction(correction, start_offset)
        self.profile.write_buffer.raise_pending_error()

    def finish_learning(self) -> None:
        """Learn each final word that only punctuation follows, and write the buffered counts."""
        for learner in self._learners:
            learner.flush_pending_word()
        self.profile.write_buffer.try_flush()

    def erase_profile(self) -> None:
        """Erase the current profile, and continue with an empty one in the same directory."""
        for learner in self._learners:
            learner.reset_state()
        self.profile.write_buffer.pop_pending_counts()
        if profile_directory := self.profile.directory:
            erase_profile(profile_directory)
        self.switch_profile(profile_directory)

    def _get_current_engine(self, text_before: str) -> Engine:
        return self.get_engine(self.detect_current_language(text_before).code)

    def _get_counter(self) -> UsageCounter:
        if self._counter.is_stale:
            self._counter = UsageCounter(self.profile, self._engines.get)
        return self._counter

    def _find_engine(self, text: str) -> Engine | None:
        """Return the engine for the script of the first word in `text`."""
        card = (match := WORD.search(text)) and self._find_language(match[0])
        return self.get_engine(card.code) if card else None

    def _find_language(self, word: str) -> PackCard | None:
        cards = (card for card in self._cards.values() if _get_script_pattern(card).match(word))
        return next(cards, None)

    def _register_pack(self, pack: LanguagePack) -> PackCard:
        code = pack.card.code
        self._pack_directories[code], self._cards[code] = pack.directory, pack.card
        self._engines.pop(code, None)
        self.prefer_language(code)
        return pack.card


def _get_script_pattern(card: PackCard) -> regex.Pattern[str]:
    return _compile_script_pattern(card.script)


@cache
def _compile_script_pattern(script: str) -> regex.Pattern[str]:
    return regex.compile(rf"\p{{Script={script}}}+")
