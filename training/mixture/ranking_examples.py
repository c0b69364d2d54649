"""Simulate typing the holdout text, and record each word with the candidates that compete with it.

For the word `school`, the models propose candidates after no letter, `s`, `sc` and so on. One
example holds the strongest of those candidates, and the prefix lengths at which each was proposed.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ishara.engine.completion.oov_candidates import OovGenerator
from ishara.engine.errors import Message
from ishara.engine.lexicon.lexicon import Lexicon
from ishara.engine.lexicon.tokenizer import is_word
from ishara.engine.models.base import EVIDENCE_LEVEL_COUNT, History
from ishara.engine.models.mixture import Mixture, MixtureDistribution
from ishara.engine.models.reranker import compute_word_features
from ishara.engine.models.scorer import Scorer
from ishara.engine.storage.tensors import FloatArray, IdArray
from ishara.training.data.corpus import Corpus
from ishara.training.progress import ProgressCallback, ProgressTracker


@dataclass(frozen=True)
class _SimulationConfig:
    """All values are untuned."""

    max_token_count: int = 40_000
    max_document_length: int = 1200
    """In tokens. Truncating documents gives the examples more authors."""
    block_length: int = 180
    """The approximate number of tokens by which the editor's context window advances."""
    max_prefix_count: int = 10
    """The number of prefix lengths per word, starting from the empty prefix."""
    max_proposal_count: int = 3
    """After the target has been proposed for this many prefixes, the user has accepted it."""
    candidate_count: int = 40
    """The number of candidates per example, including the target."""
    oov_threshold: int = 8
    """Out-of-vocabulary words are generated for a prefix with fewer candidates than this."""
    secondary_model_weight: float = 0.2
    """The weight of each model after the first when candidates are preselected."""


_CONFIG = _SimulationConfig()


class RankingExamples(NamedTuple):
    """One example per word of the text. Candidate 0 is the target."""

    probabilities: FloatArray
    """(examples, models, candidates)"""
    word_features: FloatArray
    """(examples, features, candidates)"""
    evidence_levels: IdArray
    """(examples, models)"""
    candidate_mask: NDArray[np.bool_]
    """(examples, prefix lengths, candidates): whether the candidate is proposed for the prefix."""


def build_ranking_examples(
    scorer: Scorer, holdout_corpus: Corpus, report: ProgressCallback
) -> RankingExamples:
    progress = ProgressTracker(report, Message("Fitting the mixture weights"))
    models, network = scorer.create_models(), scorer.network
    uniform_mixture = Mixture(models, np.zeros((len(models), EVIDENCE_LEVEL_COUNT, len(models))))
    oov_generator = OovGenerator(scorer.lexicon, uniform_mixture)
    examples = []
    for history, target, fraction in _iterate_targets(holdout_corpus):
        distribution = uniform_mixture.predict_next(history)
        proposals = _propose_for_prefixes(target, distribution, oov_generator, scorer.lexicon)
        keys = list(dict.fromkeys([target, *(key for proposal in proposals for key in proposal)]))
        words = scorer.lexicon.encode_words(keys)
        probabilities = distribution.get_component_probabilities(words)
        features = compute_word_features(words, network, network.get_topic_vector())
        mask = np.zeros((_CONFIG.max_prefix_count, len(keys)), bool)
        mask[: len(proposals)] = [[key in proposal for key in keys] for proposal in proposals]

        columns = _select_candidates(probabilities, mask)
        is_padding = np.arange(_CONFIG.candidate_count) >= len(keys)
        examples.append(
            (
                probabilities[:, columns].astype(np.float32),
                features[:, columns].astype(np.float32),
                distribution.evidence_levels,
                mask[:, columns] & ~is_padding,
            )
        )
        progress.update_progress(fraction)
    return RankingExamples(*map(np.array, zip(*examples, strict=True)))


def _select_candidates(probabilities: FloatArray, mask: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Return the target's column, then those of the candidates nearest to first for any prefix.

    If there are too few candidates, the columns repeat.
    """
    scores = mask * (probabilities[0] + _CONFIG.secondary_model_weight * probabilities[1:].sum(0))
    relative_scores = (scores / (scores.max(1, keepdims=True) + 1e-30)).max(0)  # at most 1
    relative_scores[0] = 2
    best_columns = np.argsort(-relative_scores)[: _CONFIG.candidate_count]
    return np.resize(best_columns, _CONFIG.candidate_count)


def _propose_for_prefixes(
    target: str, distribution: MixtureDistribution, oov_generator: OovGenerator, lexicon: Lexicon
) -> list[dict[str, None]]:
    """Return an ordered set of candidates for each prefix of `target`, from the empty one on."""
    proposals: list[dict[str, None]] = []
    for prefix_length in range(min(len(target), _CONFIG.max_prefix_count)):
        prefix = lexicon.get_prefix_query(target[:prefix_length])
        candidates = list(distribution.propose_words(prefix))
        if len(candidates) < _CONFIG.oov_threshold:
            candidates += oov_generator.generate_words(prefix.key, lambda _: True)
        proposals.append(dict.fromkeys(key for key in candidates if key != prefix.key))
        if sum(target in proposal for proposal in proposals) == _CONFIG.max_proposal_count:
            break
    return proposals


def _iterate_targets(corpus: Corpus) -> Iterator[tuple[History, str, float]]:
    """Yield (history, word, completed fraction) for the words of a random sample of documents."""
    max_length = _CONFIG.max_document_length
    lengths = np.minimum(corpus.document_lengths, max_length)
    if lengths.sum() < _CONFIG.max_token_count / 2:  # few documents, so read more of each
        lengths = np.minimum(corpus.document_lengths, _CONFIG.max_token_count // len(lengths))
    documents = np.random.default_rng(0).permutation(len(lengths))
    documents = documents[np.cumsum(lengths[documents]) <= _CONFIG.max_token_count]
    completed_count, total_count = 0, lengths[documents].sum()
    for document in documents:
        start = corpus.document_starts[document]
        token_ids = corpus.token_ids[start : start + lengths[document]].tolist()
        keys = [corpus.types[token_id] for token_id in token_ids]
        for index in range(1, len(keys)):
            if is_word(keys[index]):
                # In a long document, the history restarts every `max_length` tokens.
                section_start = index // max_length * max_length
                history = keys[max(section_start - 1, 0) : index]
                anchor = max(len(history) // _CONFIG.block_length - 1, 0) * _CONFIG.block_length
                yield History(history, anchor), keys[index], (completed_count + index) / total_count
        completed_count += len(keys)
