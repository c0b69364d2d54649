"""Cheap evidence from the text before a word, without the completer's caches and network."""

from functools import lru_cache

from ishara.engine.engine import Engine
from ishara.engine.lexicon.tokenizer import START_TOKEN
from ishara.engine.models.base import History, NextWordDistribution
from ishara.engine.text.boundaries import MAX_WORD_LENGTH, is_word_boundary

_RUN_CACHE_SIZE = 1024


class LocalNgram:
    """The pack's and the user's n-grams, which tokenize only the last few words of a text."""

    def __init__(self, engine: Engine) -> None:
        self._lexicon = engine.scorer.lexicon
        self._model = engine.user_model.interpolate_model(engine.scorer.ngram)
        self._word_count = engine.scorer.ngram.ngram.order - 1
        self._get_keys = lru_cache(_RUN_CACHE_SIZE)(self._tokenize_run)

    def predict_next(self, text_before: str) -> NextWordDistribution:
        *runs, last_run = text_before[-self._word_count * MAX_WORD_LENGTH :].split(" ")
        keys = [key for run in runs[-self._word_count :] for key in self._get_keys(run + " ")]
        return self._model.predict_next(History([START_TOKEN, *keys, *self._get_keys(last_run)]))

    def _tokenize_run(self, run: str) -> list[str]:
        return [token.key for token in self._lexicon.tokenize_text(run, word_follows=True)]


def contains_word(text: str, word: str) -> bool:
    start = text.find(word)
    while start >= 0:
        end = start + len(word)
        if all(map(is_word_boundary, text[start - 1 : start] + text[end : end + 1])):
            return True
        start = text.find(word, end)
    return False
