"""Noisy-channel spelling correction: maximize P(typed | fix) · P(fix | context).

The channel model is a confusion matrix, counted from pairs of a misspelling and its fix.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from ishara.engine.lexicon.batches import WordBatch
from ishara.engine.lexicon.tokenizer import SPECIAL_TOKENS
from ishara.engine.lexicon.vocabulary import UNKNOWN_ID
from ishara.engine.models.base import History, LanguageModel
from ishara.engine.storage.tensors import FloatArray
from studies.study import Study

_MAX_EDIT_DISTANCE = 2
_MAX_CANDIDATE_COUNT = 200
# Additive smoothing, untuned.
_EDIT_PSEUDOCOUNT = 0.1
_LETTER_PSEUDOCOUNT = 100


class ConfusionMatrix:
    def __init__(self, pairs: Iterable[tuple[str, str]], correct_words: Iterable[str]) -> None:
        """`pairs` are (typed, fix). `correct_words` is the whole corrected text they came from."""
        self._edit_counts = Counter(
            edit for typed, fix in pairs for edit in _find_edits(typed, fix)
        )
        self._letter_counts = Counter(letter for word in correct_words for letter in ("", *word))

    def get_likelihood(self, typed: str, fix: str) -> float:
        """Return P(`typed` | `fix`)."""
        return math.prod(
            (self._edit_counts[intended, observed] + _EDIT_PSEUDOCOUNT)
            / (self._letter_counts[intended] + _LETTER_PSEUDOCOUNT)
            for intended, observed in _find_edits(typed, fix)
        )


class CorrectionCandidates:
    """The training corpus's words within `_MAX_EDIT_DISTANCE` of a misspelling.

    Out-of-vocabulary candidates divide the unknown token's probability by their counts.
    """

    def __init__(self, study: Study, confusion_matrix: ConfusionMatrix, typed: str) -> None:
        types, counts = study.training_corpus.types, study.type_counts
        neighbors = process.extract(
            typed, types, scorer=Levenshtein.distance, score_cutoff=_MAX_EDIT_DISTANCE, limit=None
        )
        likelihoods = {
            type_id: confusion_matrix.get_likelihood(typed, key)
            for key, _, type_id in neighbors
            if key != typed and type_id >= len(SPECIAL_TOKENS)
        }
        type_ids = sorted(likelihoods, key=lambda type_id: -likelihoods[type_id] * counts[type_id])
        del type_ids[_MAX_CANDIDATE_COUNT:]
        words = study.lexicon.encode_words([types[type_id] for type_id in type_ids])
        unknown_count = max(study.vocabulary_counts[UNKNOWN_ID], 1)
        fractions = np.where(words.ids == UNKNOWN_ID, counts[type_ids] / unknown_count, 1)
        log_priors = study.vocabulary.log_priors[words.ids] + np.log(fractions)
        self.words: WordBatch = words._replace(log_priors=log_priors)
        self.likelihoods: FloatArray = np.array([likelihoods[type_id] for type_id in type_ids])

    def select_fix(self, model: LanguageModel, history: History) -> str | None:
        if not self.words.keys:
            return None
        scores = self.likelihoods * model.predict_next(history).get_probabilities(self.words)
        return self.words.keys[int(scores.argmax())]


def _find_edits(typed: str, fix: str) -> Iterator[tuple[str, str]]:
    """Yield (intended letter, observed letter) for each edit. Either may be empty."""
    for edit in Levenshtein.editops(fix, typed):
        intended = "" if edit.tag == "insert" else fix[edit.src_pos]
        observed = "" if edit.tag == "delete" else typed[edit.dest_pos]
        yield intended, observed
