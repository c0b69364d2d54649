"""An index of the user's repeated phrases, which can be completed from any of their words.

With a trigger length of 2, `Please do not hesitate to call me, day or night` is suggested when the
text ends with `Please` and `do` is among the suggested words. After `Please do` the context alone
is enough: the remainder ranks first, however low the model's probability of `not` is.

A stored phrase may predate a privacy rule or a later variant of itself, so on load each is split at
its secrets, digits and slots.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ishara.engine.lexicon.lexicon import Lexicon
from ishara.engine.lexicon.tokenizer import Token
from ishara.engine.personalization.config import PersonalizationConfig
from ishara.engine.personalization.phrase_filter import mask_stored_phrases
from ishara.engine.privacy.redaction import UNSAFE_CHARACTER, is_safe_phrase
from ishara.engine.profile.records import Ngram, Phrase


class PhraseContinuation(NamedTuple):
    """The suffix of `phrase` that starts at `first_word`."""

    first_word: Token
    remaining_text: str
    """The text after `first_word`."""
    is_confident: bool
    """Whether `context_keys` alone trigger the phrase, even if `first_word` is not suggested."""
    context_keys: list[str]
    """The keys that the text must end with."""
    phrase: Phrase


class PhraseIndex:
    def __init__(
        self, lexicon: Lexicon, phrases: Sequence[Phrase], config: PersonalizationConfig
    ) -> None:
        """Lookups return their matches in the order of `phrases`."""
        self._lexicon, self._config = lexicon, config
        self._texts: set[str] = set()
        self._by_first_word: dict[str, list[PhraseContinuation]] = defaultdict(list)
        self._by_previous_key: dict[str, list[PhraseContinuation]] = defaultdict(list)
        self.unsafe_ngrams: set[Ngram] = set()
        """The n-grams that predict a word which was removed from one of `phrases`."""
        masked_phrases = mask_stored_phrases([phrase.text for phrase in phrases], lexicon)
        for phrase, masked_phrase in zip(phrases, masked_phrases, strict=True):
            self.unsafe_ngrams.update(masked_phrase.get_unsafe_ngrams())
            if not any(masked_phrase.unsafe_mask) and not UNSAFE_CHARACTER.search(phrase.text):
                self._index_phrase(phrase, masked_phrase.tokens)
            else:
                for part in masked_phrase.get_safe_parts():
                    self.add_phrase(Phrase(part, config.default_trigger_length, phrase.use_count))

    def __len__(self) -> int:
        return len(self._texts)

    def __contains__(self, text: str) -> bool:
        return text in self._texts

    def add_phrase(self, phrase: Phrase) -> None:
        if is_safe_phrase(phrase.text):
            self._index_phrase(phrase, list(self._lexicon.tokenize_text(phrase.text)))

    def remove_phrase(self, text: str) -> None:
        self._texts.discard(text)
        for entries in (*self._by_first_word.values(), *self._by_previous_key.values()):
            entries[:] = [entry for entry in entries if entry.phrase.text != text]

    def find_by_context(self, keys: list[str]) -> list[PhraseContinuation]:
        """Return the continuations whose `context_keys` are a suffix of `keys`."""
        return [
            continuation
            for continuation in self._by_previous_key.get(keys[-1], ())
            if keys[-len(continuation.context_keys) :] == continuation.context_keys
        ]

    def find_by_first_word(self, word: str) -> list[PhraseContinuation]:
        """Return the whole phrases that start with `word`.

        `word` is only lowercased, because normalizing it on every keystroke would be too slow.
        """
        return self._by_first_word.get(word.lower(), [])

    def _index_phrase(self, phrase: Phrase, tokens: list[Token]) -> None:
        if phrase.text in self._texts:
            return
        self._texts.add(phrase.text)
        keys = [token.key for token in tokens]
        match_length = max(self._config.phrase_match_length, phrase.trigger_length)
        for index, token in enumerate(tokens[:-1]):
            if not token.is_word or index + 1 < phrase.trigger_length:
                continue
            context_keys = keys[max(index - match_length, 0) : index]
            is_confident = index >= phrase.trigger_length
            continuation = PhraseContinuation(
                token, phrase.text[token.end :], is_confident, context_keys, phrase
            )
            if context_keys:
                self._by_previous_key[context_keys[-1]].append(continuation)
            else:
                for form in {token.key, token.text.lower()}:
                    self._by_first_word[form].append(continuation)
