"""Suggest words and phrases for the caret. Start reading at `Completer.get_suggestions`.

After `ذهبت إلى المد`, the language model predicts the word that follows `ذهبت إلى`, once per word.
On each keystroke:

    CapitalizationModel    conditions that distribution on the case of the first typed letter
    CandidateSearch        generates and ranks completions, such as `المدينة`, and sound-alikes
    SuggestionFilter       rejects offensive, blocked, misspelled and secret words
    SurfaceFormResolver    restores the case and diacritics of each key
    PhraseExtender         extends the best word to a phrase, if that saves more keystrokes
"""

from collections.abc import Iterator

from ishara.engine.completion.candidates import Candidate, CandidateSearch
from ishara.engine.completion.capitalization import CapitalizationModel
from ishara.engine.completion.config import DEFAULT_COMPLETION_CONFIG, CompletionConfig
from ishara.engine.completion.corrections import CorrectionProposer
from ishara.engine.completion.oov_candidates import OovGenerator
from ishara.engine.completion.phrases import Continuation, PhraseExtender
from ishara.engine.completion.suggestion_filter import SuggestionFilter
from ishara.engine.languages.sentences import ends_with_abbreviation
from ishara.engine.models.base import NextWordDistribution
from ishara.engine.models.caches import PhraseCache
from ishara.engine.models.context import Context
from ishara.engine.models.scorer import Scorer
from ishara.engine.personalization.surface_forms import SurfaceFormResolver
from ishara.engine.personalization.user_model import UserModel
from ishara.engine.results import Suggestion
from ishara.engine.spelling.checker import SpellChecker
from ishara.engine.text.boundaries import MAX_WORD_LENGTH, can_suggest_word, get_partial_word
from ishara.engine.text.context_window import get_context_start

# The work between two yields of `prepare_context`, about a millisecond each.
_CHARACTERS_PER_STEP = 500
_NETWORK_TOKENS_PER_STEP = 6
_PHRASE_HISTORY_LENGTH = 16  # tokens; at least as many as any model of `PhraseExtender` reads


class Completer:
    def __init__(
        self,
        scorer: Scorer,
        checker: SpellChecker,
        user_model: UserModel,
        config: CompletionConfig = DEFAULT_COMPLETION_CONFIG,
        *,
        use_network: bool = True,
        use_morph_model: bool = True,
    ) -> None:
        """`use_network` and `use_morph_model` exist for ablation."""
        self._scorer = scorer
        self._checker = checker
        self._user_model = user_model
        self._config = config
        lexicon = scorer.lexicon
        self.context = Context(lexicon)
        self.surface_forms = SurfaceFormResolver(
            lexicon, self.context, user_model, scorer.is_capitalized
        )

        mixture = scorer.create_mixture(use_network=use_network)
        pack_model = scorer.create_reranker(mixture) if use_network else mixture
        self._model = user_model.interpolate_model(scorer.interpolate_correspondence(pack_model))
        self._general_model = user_model.interpolate_model(pack_model)
        self._capitalization = CapitalizationModel(
            scorer.vocabulary, self.context, self.surface_forms, config
        )
        self._filter = SuggestionFilter(
            lexicon, checker, user_model, self.context, self.surface_forms
        )
        oov_generator = OovGenerator(lexicon, mixture, config) if use_morph_model else None
        self._corrections = CorrectionProposer(checker, config.corrections)
        self._search = CandidateSearch(
            lexicon, self._corrections, self._filter, oov_generator, config
        )
        caches = [model for model in mixture.models.values() if isinstance(model, PhraseCache)]
        self._phrase_extender = PhraseExtender(
            scorer, caches, user_model, self._filter.is_suggestible, config
        )

        # Cached for the current context and profile revision.
        self._distributions: dict[bool, NextWordDistribution] = {}  # by `use_correspondence`
        self._continuations: dict[str, Continuation] = {}  # by the key of the first word
        self._revision = user_model.revision

    def get_suggestions(self, text_before: str, limit: int) -> list[Suggestion]:
        context_text, typed = _split_partial_word(text_before)
        if limit < 1 or len(typed) > MAX_WORD_LENGTH or not can_suggest_word(context_text, typed):
            return []
        if typed and not self._scorer.language.matches_script(typed):
            return []
        # The correspondence model would take the period of `Dr.` for the end of a sentence.
        use_correspondence = not ends_with_abbreviation(context_text)
        distribution = self.predict_next(context_text, use_correspondence=use_correspondence)
        distribution = self._capitalization.condition_on_case(typed, distribution)
        candidates = self._search.find_candidates(distribution, typed, limit)
        texts = [self.surface_forms.resolve_word(key, typed) for _, key in candidates]
        if candidates and limit > 1:
            self._add_phrase(texts, candidates, typed, limit)
        is_misspelling = self._checker.misspellings.is_misspelling
        texts = self._user_model.insert_phrases(self.context, typed, texts[:limit], is_misspelling)
        language_code = self._scorer.pack.card.code
        return [Suggestion(text, len(typed), language_code) for text in texts[:limit]]

    def predict_next(
        self, context_text: str, *, use_correspondence: bool = True
    ) -> NextWordDistribution:
        """Return the distribution of the word after `context_text`, cached between keystrokes."""
        revision, distributions = self._user_model.revision, self._distributions
        if not distributions or context_text != self.context.text or revision != self._revision:
            self._revision = revision
            self._update_context(context_text)
        if use_correspondence not in distributions:
            model = self._model if use_correspondence else self._general_model
            distributions[use_correspondence] = model.predict_next(self.context.history)
        return distributions[use_correspondence]

    def prepare_context(self, text_before: str) -> Iterator[None]:
        """Process a new context in short steps, so that the next `get_suggestions` is fast."""
        context = self.context
        context_text, typed = _split_partial_word(text_before)
        language = self._scorer.language
        if 0 < len(typed) <= MAX_WORD_LENGTH and language.matches_script(typed):
            yield from self._corrections.prepare_search(language.normalize_word(typed))
        if context_text == context.text:
            return
        first_end = context.get_shared_prefix_length(context_text) + _CHARACTERS_PER_STEP
        for end in range(first_end, len(context_text), _CHARACTERS_PER_STEP):
            self._update_context(context_text[:end])
            # This updates the caches. Starting at the last token keeps the network's part short.
            self._model.predict_next(context.history._replace(start_index=len(context.tokens) - 1))
            yield
        self._update_context(context_text)
        yield from self._scorer.network.prefill_state(context.history, _NETWORK_TOKENS_PER_STEP)

    def is_suggestible(self, key: str) -> bool:
        return self._filter.is_suggestible(key)

    def _update_context(self, context_text: str) -> None:
        self._distributions.clear()
        self._continuations.clear()
        self.context.update_text(context_text)
        self.surface_forms.update_items(self.context.tokens)

    def _add_phrase(
        self, texts: list[str], candidates: list[Candidate], typed: str, limit: int
    ) -> None:
        """Insert a phrase into `texts` below its first word, if it beats the word it displaces."""
        probability, key = candidates[0]
        weight = self._config.phrase_weight
        min_score = candidates[-1].probability if len(candidates) == limit else 0.0
        if probability * weight <= min_score:
            return
        if key not in self._continuations:
            history = [*self.context.history.keys[-_PHRASE_HISTORY_LENGTH:], key]
            self._continuations[key] = self._phrase_extender.find_continuation(history)
        continuation = self._continuations[key]
        score = probability * continuation.expected_savings * weight
        if score <= min_score:
            return
        phrase = self.surface_forms.resolve_phrase(texts[0], continuation.keys, typed)
        if not self._user_model.is_blocked(phrase):
            rank = sum(candidate.probability >= score for candidate in candidates)
            texts.insert(max(rank, 1), phrase)


def _split_partial_word(text_before: str) -> tuple[str, str]:
    """Return the context window that precedes the partial word, and the partial word."""
    typed = get_partial_word(text_before)
    return text_before[get_context_start(len(text_before)) : len(text_before) - len(typed)], typed
