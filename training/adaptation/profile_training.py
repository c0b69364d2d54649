"""Train on each language of a survey, and keep the model with the best held-out keystroke savings.

The held-out documents are evaluated with the existing profile, with the new n-grams and phrases,
and with the fine-tuned network as well. If a new model wins, the counts that are kept are those of
all documents, including the held-out ones. The entry point is `adapt`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from ishara.engine import Engine, IsharaError
from ishara.engine.errors import Message
from ishara.engine.evaluation import measure_keystroke_savings
from ishara.engine.learning.policy import is_learnable
from ishara.engine.profile.profile import Profile
from ishara.engine.profile.records import FORM_CONTEXT_PREFIX, Ngram, TrainingRecord
from ishara.training.adaptation.config import ADAPTATION_CONFIG
from ishara.training.adaptation.deduplication import merge_near_duplicates
from ishara.training.adaptation.document_survey import DocumentSurvey
from ishara.training.adaptation.holdout import split_holdout
from ishara.training.adaptation.phrases import find_phrases
from ishara.training.adaptation.user_corpus import UserCorpus
from ishara.training.progress import Progress, ProgressCallback, ProgressTracker, ignore_progress


class HoldoutSavings(NamedTuple):
    """Keystroke savings on the held-out documents."""

    baseline_percent: float
    count_model_percent: float
    """With the new words, n-grams and phrases."""
    final_percent: float
    """The better of `count_model_percent` and the savings with the fine-tuned network."""
    word_count: int

    @property
    def description(self) -> Message:
        return Message(
            "Measured on {words:,} words of yours that training did not see. "
            "Points gained by fine-tuning: {points:.1f}.",
            words=self.word_count,
            points=self.final_percent - self.count_model_percent,
        )


@dataclass(frozen=True)
class AdaptationResult:
    language_name: str
    summary: Message
    training: TrainingRecord | None = None
    """The record to install, or None if the profile should stay unchanged."""
    savings: HoldoutSavings | None = None
    """None if nothing was evaluated."""
    new_words: list[str] = field(default_factory=list)
    """The words that are in neither the pack nor the profile, most frequent first."""
    new_phrases: list[str] = field(default_factory=list)


def adapt(
    document_survey: DocumentSurvey,
    profile_directory: Path | None,
    report: ProgressCallback = ignore_progress,
) -> list[AdaptationResult]:
    """Train on each surveyed language that has a pack, in descending order of word count.

    The profile is only read. The caller installs the `training` of each result.
    """
    if not document_survey.has_supported_text:
        raise IsharaError("There is nothing to learn from: no text is in an installed language.")
    profile = Profile(profile_directory)
    return [
        _LanguageAdapter(
            language.pack_directory, profile, document_survey.sources, report
        ).train_on_texts(document_survey.texts[language])
        for language, _ in document_survey.word_counts.most_common()
        if language.pack_directory
    ]


class _LanguageAdapter:
    """Trains and evaluates the candidate models for one pack."""

    def __init__(
        self, pack_directory: Path, profile: Profile, sources: list[str], report: ProgressCallback
    ) -> None:
        self._pack_directory = pack_directory
        self._profile = profile
        self._report = report
        base_engine = self._create_engine()
        self._card = card = base_engine.card
        self._lexicon = base_engine.scorer.lexicon
        self._is_learnable = cache(
            partial(
                is_learnable,
                user_model=base_engine.user_model,
                spell_checker=base_engine.spell_checker,
            )
        )
        self._empty_training = TrainingRecord(card.code, card.identity, sources)
        stored_training = profile.load_training(card) or self._empty_training
        self._stored_training = replace(stored_training, pack_identity=card.identity)

    def train_on_texts(self, texts: Sequence[str]) -> AdaptationResult:
        language_name = self._card.name
        self._report(Progress(Message("Counting your words in {language}", language=language_name)))
        documents = merge_near_duplicates(texts)
        full_training = self._train_count_model(self._create_corpus(documents))
        if self._is_already_stored(full_training):
            summary = Message("These documents have nothing new to learn.")
            return AdaptationResult(language_name, summary)

        baseline = self._stored_training
        training_texts, held_out_texts = split_holdout(documents, self._is_new_document)
        if not held_out_texts and baseline.ngram_counts and not baseline.weights:
            # The stored training has seen every document, so compare with the pack alone.
            training_texts, held_out_texts = split_holdout(documents, bool)
            baseline = self._empty_training
        if not held_out_texts:
            summary = Message(
                "There is too little new text to measure or to fine-tune. "
                "Its words and phrases have been learned."
            )
            return self._create_accepted_result(summary, full_training, None)

        candidates = self._train_candidates(training_texts, baseline)
        best_candidate, savings = self._select_candidate(candidates, baseline, held_out_texts)
        if savings.final_percent <= savings.baseline_percent:
            summary = Message("The new model saves no more keystrokes, so it is not used.")
            return AdaptationResult(language_name, summary, None, savings)
        summary = Message("The new model saves more keystrokes, and is now in use.")
        training = replace(full_training, weights=best_candidate.weights)
        return self._create_accepted_result(summary, training, savings)

    def _train_candidates(self, texts: list[str], baseline: TrainingRecord) -> list[TrainingRecord]:
        """Return the count model and, given enough `texts`, a copy with a fine-tuned network."""
        corpus = self._create_corpus(texts)
        count_model = self._train_count_model(corpus)
        if len(corpus.ids) < ADAPTATION_CONFIG.min_fine_tuning_token_count:
            return [count_model]

        from ishara.training.adaptation.fine_tuning import fine_tune_network  # imports torch

        scorer = self._create_engine(replace(baseline, weights=None), count_model).scorer
        weights = fine_tune_network(scorer, corpus, self._report)
        return [count_model, replace(count_model, weights=weights)]

    def _select_candidate(
        self, candidates: list[TrainingRecord], baseline: TrainingRecord, held_out_texts: list[str]
    ) -> tuple[TrainingRecord, HoldoutSavings]:
        """Evaluate `baseline` alone and with each of `candidates`, and return the best one."""
        trainings = [self._empty_training, *candidates]
        tracker = ProgressTracker(self._report, Message("Evaluating on the held-out documents"))

        def iter_texts(training_index: int) -> Iterator[str]:
            for text_count, text in enumerate(held_out_texts, 1):
                yield text
                completed = training_index + text_count / len(held_out_texts)
                tracker.update_progress(completed / len(trainings))

        baseline_percent, *percents = (
            measure_keystroke_savings(
                self._create_engine(baseline, training).suggest, iter_texts(index)
            ).percent
            for index, training in enumerate(trainings)
        )
        best_percent = max(percents)
        word_count = sum(len(text.split()) for text in held_out_texts)
        savings = HoldoutSavings(baseline_percent, percents[0], best_percent, word_count)
        return candidates[percents.index(best_percent)], savings

    def _create_engine(self, *trainings: TrainingRecord) -> Engine:
        """Return an engine with `trainings` and the user's dictionary.

        What was learned from typing is excluded: the held-out text may have been typed in Ishara.
        """
        profile = Profile()
        profile.install_trainings(trainings)
        profile.dictionary = self._profile.dictionary
        return Engine(self._pack_directory, profile)

    def _create_corpus(self, documents: Sequence[str]) -> UserCorpus:
        return UserCorpus(documents, self._lexicon, self._is_learnable)

    def _train_count_model(self, corpus: UserCorpus) -> TrainingRecord:
        blocklist = self._profile.dictionary.blocklist
        phrases = [
            phrase for phrase in find_phrases(corpus) if not blocklist.matches_text(phrase.text)
        ]
        return replace(self._empty_training, ngram_counts=corpus.count_ngrams(), phrases=phrases)

    def _is_already_stored(self, training: TrainingRecord) -> bool:
        """Whether the profile has all counts of `training`, for the current pack version."""
        stored_counts = self._stored_training.ngram_counts
        has_all_counts = all(
            count <= stored_counts.get(ngram, 0) for ngram, count in training.ngram_counts.items()
        )
        return has_all_counts and not self._profile.is_training_stale(self._card)

    def _is_new_document(self, text: str) -> bool:
        stored_counts = self._stored_training.ngram_counts
        if not stored_counts:
            return True
        token_pairs = pairwise(self._lexicon.tokenize_text(text))
        bigrams = [Ngram(first.key, second.key) for first, second in token_pairs if second.is_word]
        known_count = sum(bigram in stored_counts for bigram in bigrams)
        return known_count < ADAPTATION_CONFIG.min_known_bigram_fraction * len(bigrams)

    def _create_accepted_result(
        self, summary: Message, training: TrainingRecord, savings: HoldoutSavings | None
    ) -> AdaptationResult:
        stored_phrases = {phrase.text for phrase in self._stored_training.phrases}
        new_phrases = [
            phrase.text for phrase in training.phrases if phrase.text not in stored_phrases
        ]
        new_words = self._list_new_words(training)
        return AdaptationResult(self._card.name, summary, training, savings, new_words, new_phrases)

    def _list_new_words(self, training: TrainingRecord) -> list[str]:
        """Return the most frequent surface form of each new word, most frequent word first."""
        ngrams = sorted(training.ngram_counts, key=training.ngram_counts.__getitem__)
        # In ascending order of count, the most frequent form of a word overwrites the others.
        forms = {
            context: word for context, word in ngrams if context.startswith(FORM_CONTEXT_PREFIX)
        }
        return [
            forms.get(FORM_CONTEXT_PREFIX + ngram.word, ngram.word)
            for ngram in reversed(ngrams)
            if not ngram.context
            and ngram.word not in self._lexicon.vocabulary.ids
            and ngram not in self._stored_training.ngram_counts
        ]
