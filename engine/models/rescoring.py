"""Rescore the N-best lists of a speech or text recognizer with a language model.

`I red the book` and `I read the book` have nearly the same acoustic score. The new score of each is

    score + weight · log P(text) + word_bonus · word count
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from ishara.engine.errors import IsharaError
from ishara.engine.lexicon.lexicon import Lexicon
from ishara.engine.lexicon.morph_model import MORPH_CONFIG
from ishara.engine.lexicon.tokenizer import (
    FOREIGN_TOKEN,
    PARAGRAPH_TOKEN,
    SENTENCE_END_TOKENS,
    START_TOKEN,
    Token,
)
from ishara.engine.models.base import History, LanguageModel

MAX_HYPOTHESIS_LENGTH = 5000  # code points: several minutes of speech

_SENTENCE_END_KEYS = sorted(SENTENCE_END_TOKENS)
_TERMINAL_PUNCTUATION_KEYS = SENTENCE_END_TOKENS - {START_TOKEN, PARAGRAPH_TOKEN}
_MIN_PROBABILITY = 1e-300


@dataclass(frozen=True)
class Hypothesis:
    id: str
    """The id of the utterance, which all of its hypotheses have."""
    score: float
    """A natural logarithm, so higher is better."""
    text: str


def parse_hypotheses(text: str, file_name: str) -> list[Hypothesis]:
    """Parse lines of tab-separated id, score and text. `file_name` is used in error messages."""
    hypotheses = []
    for line_number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        utterance_id, score_field, transcript = [*line.split("\t", 2), "", ""][:3]
        score = _parse_score(score_field)
        if not math.isfinite(score):
            raise IsharaError(
                "Line {line} of {file} is not an id, a score and a text, separated by tabs.",
                line=line_number,
                file=file_name,
            )
        if len(transcript) > MAX_HYPOTHESIS_LENGTH:
            raise IsharaError(
                "Line {line} of {file} has more than {limit:,} characters of text.",
                line=line_number,
                file=file_name,
                limit=MAX_HYPOTHESIS_LENGTH,
            )
        hypotheses.append(Hypothesis(utterance_id, score, transcript))
    if not hypotheses:
        raise IsharaError("{file} is empty.", file=file_name)
    return hypotheses


def rescore_hypotheses(
    hypotheses: Iterable[Hypothesis],
    model: LanguageModel,
    lexicon: Lexicon,
    weight: float = 1.0,
    word_bonus: float = 0.0,
) -> Iterator[list[Hypothesis]]:
    """Yield each utterance's rescored hypotheses, best first. Utterances are independent."""
    nbest_lists: dict[str, list[Hypothesis]] = {}
    for hypothesis in hypotheses:
        nbest_lists.setdefault(hypothesis.id, []).append(hypothesis)
    for nbest_list in nbest_lists.values():
        texts = [hypothesis.text for hypothesis in nbest_list]
        log_probabilities = compute_log_probabilities(texts, model, lexicon)
        rescored = []
        for hypothesis, log_probability in zip(nbest_list, log_probabilities, strict=True):
            word_count = len(hypothesis.text.split())
            score = hypothesis.score + weight * log_probability + word_bonus * word_count
            rescored.append(replace(hypothesis, score=score))
        yield sorted(rescored, key=lambda hypothesis: -hypothesis.score)


def compute_log_probabilities(
    texts: Sequence[str], model: LanguageModel, lexicon: Lexicon
) -> list[float]:
    """Return log P(text, end of sentence) for each text. A shared prefix is scored once."""

    def score_next(history_keys: list[str], alternative_keys: list[str]) -> float:
        distribution = model.predict_next(History(history_keys))
        probability = distribution.get_probabilities(lexicon.encode_words(alternative_keys)).sum()
        return math.log(max(float(probability), _MIN_PROBABILITY))

    text_scores = {}
    keys, prefix_scores = [START_TOKEN], [0.0]  # of the previous text in sorted order
    for text in sorted(set(texts)):
        tokens = list(lexicon.tokenize_text(text))
        for index, token in enumerate(tokens, 1):
            if keys[index : index + 1] != [token.key]:
                del keys[index:], prefix_scores[index:]
                prefix_scores.append(prefix_scores[-1] + score_next(keys, [token.key]))
                keys.append(token.key)
        score, history_keys = prefix_scores[len(tokens)], keys[: len(tokens) + 1]
        if history_keys[-1] not in _TERMINAL_PUNCTUATION_KEYS:
            score += score_next(history_keys, _SENTENCE_END_KEYS)
        text_scores[text] = score + sum(map(_score_spelling, tokens))
    return [text_scores[text] for text in texts]


def _score_spelling(token: Token) -> float:
    """Return log P(text | key). The models predict only the class of a foreign word."""
    if token.key != FOREIGN_TOKEN:
        return 0.0
    return MORPH_CONFIG.letter_log_probability * len(token.text)


def _parse_score(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan
