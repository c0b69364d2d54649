"""Estimate the morph trigram model of `ishara.engine.morphology.segmenter` from a treebank."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ishara.engine.lexicon.tokenizer import START_TOKEN
from ishara.engine.morphology.segmenter import HOST_CLASSES, list_clitics, map_to_symbols
from ishara.engine.storage.tensors import Arrays, encode_strings
from ishara.training.morphology.readers import TaggedSentence
from ishara.training.ngram.kneser_ney import estimate_kneser_ney

_MIN_HOST_COUNT = 4  # occurrences; a rarer host is replaced by its class. Untuned


def estimate_segmenter(sentences: Sequence[TaggedSentence]) -> Arrays:
    counts = Counter(morph for sentence in sentences for word in sentence.words for morph in word)
    common_morphs = [morph for morph, count in counts.items() if count >= _MIN_HOST_COUNT]
    symbols = dict.fromkeys([START_TOKEN, *HOST_CLASSES, *list_clitics(), *common_morphs])
    symbol_ids = {symbol: symbol_id for symbol_id, symbol in enumerate(symbols)}
    token_ids = np.array(
        [
            symbol_ids[symbol]
            for sentence in sentences
            for word in [(START_TOKEN,), *sentence.words]
            for symbol in map_to_symbols(word, symbol_ids)
        ],
        np.int32,
    )
    sentence_starts = np.flatnonzero(token_ids == symbol_ids[START_TOKEN])
    trigram_model = estimate_kneser_ney(
        token_ids,
        sentence_starts,
        len(symbols),
        order=3,
        max_ngram_count=2 * len(token_ids),  # every bigram and trigram fits
        min_documents=2,
    )
    return {**trigram_model, "morphs": encode_strings(symbols)}
