"""The tokens before the partial word, updated incrementally between keystrokes."""

from bisect import bisect_left
from operator import attrgetter

import regex

from ishara.engine.lexicon.lexicon import Lexicon
from ishara.engine.lexicon.tokenizer import (
    FOREIGN_TOKEN,
    SENTENCE_END_TOKENS,
    START_TOKEN,
    UNKNOWN_TOKEN,
    Token,
    is_sentence_start,
)
from ishara.engine.models.base import History
from ishara.engine.privacy.redaction import Secret, SecretScanner
from ishara.engine.privacy.secret_cues import CUE
from ishara.engine.text.boundaries import MAX_WORD_LENGTH
from ishara.engine.text.context_window import BLOCK_LENGTH, CONTEXT_LENGTH
from ishara.engine.text.incremental import get_shared_prefix_length

_LAST_SPACE = regex.compile(r"(?r)\s(?=\S)")
_get_start = attrgetter("start")


class Context:
    """A text, its `tokens`, and the `history` that the models read.

    In `history` the words of secrets are `<unknown>`, so that no cache, pointer or attention head
    can repeat them.
    """

    def __init__(self, lexicon: Lexicon) -> None:
        self.text = ""
        self.tokens = [Token(START_TOKEN, "", -1)]
        self._keys = [START_TOKEN]
        self.history = History(self._keys)
        """Its `start_index` depends only on the text, not on the edits that produced the text."""
        self._lexicon = lexicon
        self._scanner = SecretScanner()
        self._secrets: list[Secret] = []
        self._secret_keys: set[str] = set()

    @property
    def is_sentence_start(self) -> bool:
        """Whether the next word is the first of its sentence."""
        return is_sentence_start(self._keys[-1], self._keys[-2:][0])

    def update_text(self, text: str) -> None:
        """Set `text`, and tokenize it from the last space in the unchanged prefix."""
        last_space = _LAST_SPACE.search(text, 0, self.get_shared_prefix_length(text))
        resume_offset = last_space.end() if last_space else 0
        unchanged_count = self._find_token_index(resume_offset)
        del self.tokens[unchanged_count:], self._keys[unchanged_count:]
        for token in self._lexicon.tokenize_text(text, resume_offset, word_follows=True):
            # A phrase in another script is one token, so that it cannot fill the models' context.
            if not token.key == self._keys[-1] == FOREIGN_TOKEN:
                self.tokens.append(token)
                self._keys.append(token.key)
        self.text = text
        self._mask_secrets(resume_offset)
        previous_block_offset = (len(text) // BLOCK_LENGTH - 1) * BLOCK_LENGTH
        start_index = self._find_token_index(previous_block_offset or -1)  # -1 includes `<start>`
        self.history = History(self._keys, min(start_index, len(self._keys) - 1))

    def is_secret(self, key: str) -> bool:
        """Whether `key` is an out-of-vocabulary word that the text gives as a cue's value."""
        return key in self._secret_keys

    def get_shared_prefix_length(self, text: str) -> int:
        return get_shared_prefix_length(self.text, text)

    def _find_token_index(self, offset: int) -> int:
        """Return the index of the first token that starts at or after `offset`."""
        return bisect_left(self.tokens, offset, key=_get_start)

    def _mask_secrets(self, changed_offset: int) -> None:
        """Update the keys from `changed_offset`, or from the first secret that has changed."""
        is_truncated = len(self.text) >= CONTEXT_LENGTH - MAX_WORD_LENGTH
        if is_truncated != self._scanner.is_truncated:
            self._scanner = SecretScanner(is_truncated=is_truncated)
        previous_secrets, secrets = self._secrets, self._scanner.scan_text(self.text)
        self._secrets = secrets
        shared_count = get_shared_prefix_length(previous_secrets, secrets)
        changed_secrets = previous_secrets[shared_count:] + secrets[shared_count:]
        if any(secret.values for secret in changed_secrets):
            values = {value for secret in secrets for value in secret.values}
            keys = set(map(self._lexicon.language.normalize_word, values))
            self._secret_keys = {key for key in keys if key not in self._lexicon.vocabulary.ids}
        # The secret at the old or new end of the text is masked differently while it is unfinished.
        changed_secrets += [secret for secret in secrets if secret.end >= changed_offset - 1]
        start = min((secret.start for secret in changed_secrets), default=len(self.text))
        first_index = self._find_token_index(start)
        self._keys[first_index:] = [token.key for token in self.tokens[first_index:]]
        for secret in secrets:
            if secret.end > start:
                self._mask_words(secret)

    def _mask_words(self, secret: Secret) -> None:
        """The sentence being typed keeps its cue and its function words, which predict its rest."""
        start, end = self._find_token_index(secret.start), self._find_token_index(secret.end)
        is_unfinished = end == len(self.tokens) and self.tokens[-1].key not in SENTENCE_END_TOKENS
        vocabulary = self._lexicon.vocabulary
        for index in range(start, end):
            token = self.tokens[index]
            is_frequent = vocabulary.ids.get(token.key, len(vocabulary)) < vocabulary.tiers[0][1]
            if token.is_word and not (is_unfinished and (is_frequent or CUE.match(token.text))):
                self._keys[index] = UNKNOWN_TOKEN
