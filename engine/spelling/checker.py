"""Find mistakes, and rank their fixes by P(typed | word) · P(word | context).

For the `الى` of `ذهبت الى المدرسه`:

    CorrectionGenerator    proposes `إلى`, `إلي` and `آلي`, each with its cost from `ErrorModel`
    WordPriorModel         gives the typed word the margin that a fix must exceed
    CandidateWeighter      adjusts the costs and the margin by the language's weights
    SpanFinder             adds joins and the user's words as fixes, and skips exempt tokens
    CandidateRanker        scores the candidates in context; the word is flagged if a fix wins
    CorrectionFormatter    gives the fixes the case and diacritics of the typed word

Start reading at `SpellChecker.find_mistakes`. The other public methods serve word completion.
"""

from collections.abc import Callable, Iterator
from functools import cached_property

from ishara.engine.languages.offensive_filter import OffensiveWordFilter
from ishara.engine.lexicon.tokenizer import PARAGRAPH_TOKEN, SENTENCE_END_TOKENS, Token, tokenize
from ishara.engine.models.scorer import Scorer
from ishara.engine.personalization.user_model import UserModel
from ishara.engine.results import Mistake
from ishara.engine.spelling.apostrophes import merge_mistyped_apostrophes
from ishara.engine.spelling.candidates import CorrectionGenerator
from ishara.engine.spelling.certainty import is_certain_fix
from ishara.engine.spelling.config import DEFAULT_SPELLING_CONFIG, SpellingConfig
from ishara.engine.spelling.context_fit import compute_context_fits
from ishara.engine.spelling.formatting import CorrectionFormatter
from ishara.engine.spelling.habits import SpellingHabits
from ishara.engine.spelling.misspellings import MisspellingDetector
from ishara.engine.spelling.oov import OovValidator
from ishara.engine.spelling.ranking import CandidateRanker, RankedSpan
from ishara.engine.spelling.spans import SpanFinder
from ishara.engine.spelling.typos import TypoModel

SPELLING_MODEL_NAME = "spelling"
_TOKENS_PER_STEP = 100


class SpellChecker:
    def __init__(
        self,
        scorer: Scorer,
        user_model: UserModel,
        config: SpellingConfig = DEFAULT_SPELLING_CONFIG,
    ) -> None:
        self._scorer = scorer
        self._user_model = user_model
        self._config = config
        # A profile's word frequencies would make its misspellings probable, so use the pack's.
        arrays = scorer.pack.read_arrays(SPELLING_MODEL_NAME)
        self.generator = generator = CorrectionGenerator(arrays, scorer.pack_lexicon, config)
        self.misspellings = MisspellingDetector(generator, user_model, config.misspellings)
        self.habits = SpellingHabits(generator, user_model)
        self._typo_model = TypoModel(generator, config.typos)
        self._oov_validator = OovValidator(generator)
        self._ranker = CandidateRanker(scorer, generator, config.ranking)

    @cached_property
    def offensive_words(self) -> OffensiveWordFilter:
        """The engine's one filter, which the completer also uses."""
        return OffensiveWordFilter(self._scorer.pack.card.code)

    def find_mistakes(self, text: str) -> Iterator[Mistake | None]:
        """Yield the mistakes in order, and None after each 1-2 ms of work."""
        config = self._config
        self.habits.update_channel()
        yield from self.generator.edit_index.build_incrementally()
        tokens: list[Token] = []
        for token in tokenize(text, self._scorer.language):
            if token.key != PARAGRAPH_TOKEN:
                tokens.append(token)
            is_sentence_end = token.key in SENTENCE_END_TOKENS
            max_length = config.passage_length if is_sentence_end else config.max_passage_length
            if token.key == PARAGRAPH_TOKEN or len(tokens) >= max_length:
                yield from self._check_passage(text, tokens)
                tokens = []
            if len(tokens) % _TOKENS_PER_STEP == 0:
                yield None
        yield from self._check_passage(text, tokens)

    def is_probable_typo(self, key: str) -> bool:
        """Return whether `key` is too probably misspelled to suggest. It may be a name."""
        if key in self._scorer.vocabulary.ids:
            is_typo = self.generator.priors.is_known_misspelling(key)
        else:
            is_typo = self._typo_model.is_oov_typo(key)
        return is_typo and not self.misspellings.is_accepted(key)

    def is_common_misspelling(self, key: str) -> bool:
        """Return whether the pack or a confusion rule shows that `key` is misspelled.

        This is faster than `MisspellingDetector.is_misspelling`, which also tries arbitrary edits.
        """
        return self._typo_model.is_common_misspelling(key) and key not in self.offensive_words

    def is_valid_oov_word(
        self, key: str, prefix: str, is_document_name: Callable[[str], bool]
    ) -> bool:
        """Return whether a word that was generated to complete `prefix` probably exists."""
        return self._oov_validator.is_valid(key, prefix, is_document_name)

    @cached_property
    def _span_finder(self) -> SpanFinder:
        return SpanFinder(
            self.generator,
            self.offensive_words,
            self._user_model,
            self.misspellings,
            self._config,
        )

    def _check_passage(self, text: str, tokens: list[Token]) -> Iterator[Mistake | None]:
        tokens = merge_mistyped_apostrophes(tokens, self._scorer.lexicon)
        spans = []
        context_fits = compute_context_fits(self._scorer, tokens)
        for span in self._span_finder.find_spans(text, tokens, context_fits):
            if span:
                spans.append(span)
            yield None
        formatter = None
        for ranked_span in self._ranker.rank_spans(tokens, spans[::-1]):
            if ranked_span and ranked_span.is_mistake:
                if formatter is None:
                    formatter = CorrectionFormatter(self._scorer.lexicon, self._user_model, tokens)
                yield self._create_mistake(text, tokens, ranked_span, formatter)
            else:
                yield None

    def _create_mistake(
        self, text: str, tokens: list[Token], span: RankedSpan, formatter: CorrectionFormatter
    ) -> Mistake:
        """Cover the tokens that the best fix replaces, and list only the fixes for that range."""
        fixes = [candidate for candidate in span.candidates if candidate.is_fix]
        token_count = fixes[0].token_count if fixes else 1
        fixes = [fix for fix in fixes if fix.token_count == token_count]
        start, end = tokens[span.token_index].start, tokens[span.token_index + token_count - 1].end
        forms = [
            formatter.format_fix(fix.text, text[start:end])
            for fix in fixes[: self._config.max_fix_count]
        ]
        is_certain = is_certain_fix(span, tokens, self.generator, self._config.certainty)
        return Mistake(start, end, tuple(dict.fromkeys(forms)), is_certain=is_certain)
