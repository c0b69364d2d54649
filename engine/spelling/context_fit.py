"""Measure how well each word of a passage fits its neighbors, to select the words to search."""

from collections.abc import Sequence

import numpy as np

from ishara.engine.lexicon.tokenizer import START_TOKEN, Token
from ishara.engine.lexicon.vocabulary import UNKNOWN_ID
from ishara.engine.models.scorer import Scorer


def compute_context_fits(scorer: Scorer, tokens: Sequence[Token]) -> list[float]:
    """Return the pointwise mutual information, in nats, of each token with both of its sides."""
    vocabulary = scorer.pack_lexicon.vocabulary
    keys = [START_TOKEN, *(token.key for token in tokens)]
    ids = np.array([vocabulary.ids.get(key, UNKNOWN_ID) for key in keys])
    gains = (np.log(scorer.ngram.ngram.score_sequence(ids)) - vocabulary.log_priors.take(ids))[1:]
    gains[:-1] += gains[1:]
    fits: list[float] = gains.tolist()
    return fits
