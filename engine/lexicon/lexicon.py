"""The open vocabulary of a language: the listed words, and those composed of their morphs."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from ishara.engine.languages.base import Language, Parts
from ishara.engine.lexicon.batches import PrefixQuery, WordBatch
from ishara.engine.lexicon.morph_model import MorphModel
from ishara.engine.lexicon.tokenizer import Token, tokenize
from ishara.engine.lexicon.vocabulary import UNKNOWN_ID, Vocabulary

_ANALYSIS_CACHE_SIZE = 1024  # keys, of about 0.5 kB each
_QUERY_CACHE_SIZE = 256  # keys, of about 1 kB each


class Lexicon:
    def __init__(self, language: Language, vocabulary: Vocabulary, morph_model: MorphModel) -> None:
        self.language = language
        self.vocabulary = vocabulary
        self.morph_model = morph_model
        self._analyze_word = lru_cache(_ANALYSIS_CACHE_SIZE)(morph_model.analyze_word)
        self.get_prefix_query = lru_cache(_QUERY_CACHE_SIZE)(
            lambda key: PrefixQuery(key, vocabulary.find_prefix_ranges(key))
        )

    def tokenize_text(
        self, text: str, start: int = 0, *, word_follows: bool = False
    ) -> Iterator[Token]:
        """Tokenize as in training, where a frequent misspelling has the key of its correction."""
        corrections = self.vocabulary.corrections
        for token in tokenize(text, self.language, start, word_follows=word_follows):
            yield token._replace(key=corrections[token.key]) if token.key in corrections else token

    def encode_words(self, keys: Sequence[str]) -> WordBatch:
        """Look up `keys`. The morph model supplies the morphs and the prior of an unknown one."""
        vocabulary = self.vocabulary
        get_common_id, get_id = vocabulary.common_ids.get, vocabulary.ids.get
        word_ids = [get_common_id(key) or get_id(key, UNKNOWN_ID) for key in keys]
        id_array = np.array(word_ids, np.intp)
        morph_ids = vocabulary.morph_ids.take(id_array, axis=0)
        log_priors = vocabulary.log_priors.take(id_array)
        if UNKNOWN_ID in word_ids:
            for index, word_id in enumerate(word_ids):
                if word_id == UNKNOWN_ID:
                    _, morph_ids[index], log_probability = self._analyze_word(keys[index])
                    log_priors[index] += log_probability
        return WordBatch(keys, id_array, morph_ids, log_priors)

    def segment_word(self, word: str) -> Parts:
        """Split `word` as written, so that the parts join to it: `وَبِالمدرسة → وَبِال + مدرس + ة`."""
        vocabulary, normalize_word = self.vocabulary, self.language.normalize_word
        key = normalize_word(word)
        if key in vocabulary.ids:
            prefix_id, _, suffix_id = vocabulary.morph_ids[vocabulary.ids[key]].tolist()
            prefix, suffix = vocabulary.prefixes[prefix_id], vocabulary.suffixes[suffix_id]
        else:
            prefix, _, suffix = self._analyze_word(key).segmentation
        # Normalization changes lengths, so map each normalized prefix to its offset in `word`.
        offsets = {normalize_word(word[:offset]): offset for offset in range(len(word) + 1)}
        stem_start = offsets.get(prefix, 0) if prefix else 0
        stem_end = offsets.get(key.removesuffix(suffix), len(word))
        return Parts(word[:stem_start], word[stem_start:stem_end], word[stem_end:])
