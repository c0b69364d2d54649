"""`UserModel`: the user's words, n-grams, surface forms and phrases in one language."""

from collections import Counter
from collections.abc import Callable

from ishara.engine.lexicon.lexicon import Lexicon
from ishara.engine.lexicon.vocabulary import UNKNOWN_ID
from ishara.engine.models.base import LanguageModel
from ishara.engine.models.caches import interpolate_counts
from ishara.engine.models.context import Context
from ishara.engine.personalization.casing import Casing, get_casing, get_usual_casing
from ishara.engine.personalization.config import DEFAULT_CONFIG, PersonalizationConfig
from ishara.engine.personalization.phrase_index import PhraseIndex
from ishara.engine.personalization.user_ngram import UserNgramModel
from ishara.engine.profile.blocklist import normalize_spelling
from ishara.engine.profile.ngram_counts import NgramCounts, SuccessorCounts
from ishara.engine.profile.records import (
    CORRECTIONS_CONTEXT,
    FORM_CONTEXT_PREFIX,
    VARIANT_CONTEXT,
    LanguageData,
    Ngram,
)
from ishara.engine.profile.user_dictionary import UserDictionary


class UserModel:
    """Online learning updates `counts` and `phrase_index` in place."""

    def __init__(
        self,
        lexicon: Lexicon,
        data: LanguageData,
        get_dictionary: Callable[[], UserDictionary],
        config: PersonalizationConfig = DEFAULT_CONFIG,
    ) -> None:
        """`get_dictionary` returns the current dictionary, so edits to it need no reload."""
        self.config = config
        self.counts = NgramCounts(data.ngram_lines)
        self.phrase_index = PhraseIndex(lexicon, data.phrases, config)
        for ngram in self.phrase_index.unsafe_ngrams:
            self.counts.add_count(ngram, -self.counts.get_count(ngram))
        self._get_dictionary = get_dictionary
        self._smoothing = config.fine_tuned_smoothing if data.weights else config.smoothing
        self._lexicon = lexicon
        self._language, self._vocabulary = lexicon.language, lexicon.vocabulary
        self._counted_dictionary: UserDictionary | None = None
        self._counted_keys: set[str] = set()
        self._trained_word_count = sum(data.word_counts.values())

    @property
    def revision(self) -> object:
        """A value that compares unequal to earlier ones whenever predictions may have changed."""
        return self._get_dictionary(), self.counts.revision

    @property
    def orthographic_variant(self) -> str | None:
        """The user's preference among the results of `Language.detect_orthographic_variant`."""
        return next(iter(self.counts.get_successors(VARIANT_CONTEXT).get_top_words("")), None)

    @property
    def corrections(self) -> SuccessorCounts:
        """The counts of the edits in accepted corrections: see `CORRECTIONS_CONTEXT`."""
        return self.counts.get_successors(CORRECTIONS_CONTEXT)

    @property
    def typed_word_count(self) -> int:
        """The number of words that were learned from typing, and not from documents."""
        return max(self.counts.get_successors("").total - self._trained_word_count, 0)

    def interpolate_model(self, base_model: LanguageModel) -> LanguageModel:
        """Return the user n-gram model with `base_model` as its lowest order."""
        return UserNgramModel(base_model, self._get_updated_counts, self._smoothing)

    def is_user_word(self, key: str) -> bool:
        """Return whether the user added the word, or repeats it and it is not a frequent word.

        A repeated word may still be a misspelling: see `MisspellingDetector.is_accepted`.
        """
        if self.is_added(key):
            return True
        is_repeated = self.counts.get_count(Ngram("", key)) >= self.config.min_user_word_count
        return is_repeated and not self.is_frequent(key) and not self.is_blocked(key)

    def is_added(self, key: str) -> bool:
        """Return whether the user added the word to the dictionary."""
        return bool(words := self._get_dictionary().words) and normalize_spelling(key) in words

    def get_added_words(self) -> list[str]:
        """Return the words that the user added to the dictionary, as they were entered."""
        return list(self._get_dictionary().words.values())

    def is_frequent(self, key: str) -> bool:
        """Return whether the word is among the pack's most frequent."""
        word_id = self._vocabulary.ids.get(key, UNKNOWN_ID)
        return UNKNOWN_ID < word_id < self._vocabulary.frequent_word_count

    def is_blocked(self, text: str) -> bool:
        """Return whether the word or the phrase `text` is on the blocklist."""
        return text in self._get_dictionary().blocklist

    def get_casing(self, key: str) -> Casing:
        """Return how the user usually capitalizes `key`, or `PLAIN` if they have not used it."""
        forms = self.counts.get_successors(FORM_CONTEXT_PREFIX + key)
        if not forms.total:  # no form is stored for a capital at the start of a sentence
            is_used = self.counts.get_count(Ngram("", key)) > 0
            return get_casing(key.capitalize(), opens_sentence=True) if is_used else Casing.PLAIN
        casing_counts: Counter[Casing] = Counter()
        for form, count in forms.counts.items():
            casing_counts[get_casing(form)] += count
        return get_usual_casing(casing_counts)

    def get_surface_form(self, key: str) -> str | None:
        """Return the user's mid-sentence surface form of `key`, or None if none predominates."""
        added_words = self._get_dictionary().words
        if added_words and (added_word := added_words.get(normalize_spelling(key))):
            return self._language.get_surface_form(added_word)
        forms = self.counts.get_successors(FORM_CONTEXT_PREFIX + key)
        if not forms.total or (forms.total == 1 and key in self._vocabulary.ids):
            return None
        form = max(forms.counts, key=forms.counts.__getitem__)
        min_count = self.config.min_user_form_fraction * forms.total
        return form if forms.counts[form] >= min_count else None

    def adjust_continuations(
        self, keys: list[str], probabilities: dict[str, float]
    ) -> dict[str, float]:
        """Interpolate the `probabilities` of words after `keys` with the user's repeat counts."""
        for length, prior_count in enumerate(self.config.continuation_prior_counts[: len(keys)], 1):
            context = keys[-length:]
            successors = self.counts.get_successors(" ".join(context))
            if not successors.total:
                break
            context_count = self.counts.get_count(Ngram(" ".join(context[:-1]), context[-1]))
            total_count = max(context_count, successors.total)
            candidates = (*probabilities, *successors.get_top_words(""))
            repeat_counts = {key: max(successors.counts.get(key, 0) - 1, 0) for key in candidates}
            probabilities = interpolate_counts(
                probabilities, repeat_counts, total_count, prior_count
            )
        return probabilities

    def insert_phrases(
        self,
        context: Context,
        partial_word: str,
        suggestions: list[str],
        is_misspelling: Callable[[str], bool],
    ) -> list[str]:
        """Return `suggestions` with a matching stored phrase, and an abbreviation's expansion.

        A stored phrase is skipped if `is_misspelling` holds for a key of the part to be inserted.
        """
        abbreviations = self._get_dictionary().abbreviations
        if match := self._find_phrase(context, partial_word, suggestions, is_misspelling):
            rank, text = match
            suggestions = _insert_suggestion(suggestions, rank, text)
        if abbreviations and (entry := abbreviations.get(normalize_spelling(partial_word))):
            _, expansion = entry
            suggestions = _insert_suggestion(suggestions, 0, expansion)
        return suggestions

    def _find_phrase(
        self,
        context: Context,
        partial_word: str,
        suggestions: list[str],
        is_misspelling: Callable[[str], bool],
    ) -> tuple[int, str] | None:
        """Return the rank and the text of the first stored phrase that can be suggested.

        A confident phrase ranks first, unless the top suggestion is its own first word. Any other
        ranks second, above the remaining words, which are more likely to be wrong.
        """
        normalize_word, phrase_index = self._language.normalize_word, self.phrase_index
        words = (partial_word, *suggestions[:2])
        continuations = phrase_index.find_by_context(context.history.keys) if phrase_index else []
        for word in words:
            continuations += phrase_index.find_by_first_word(word)
        for first_token, remaining_text, is_confident, _, phrase in continuations:
            first_key = first_token.key
            first_word = next((word for word in words if normalize_word(word) == first_key), None)
            if not first_word and is_confident:
                is_prefix = first_key.startswith(normalize_word(partial_word))
                first_word = first_token.text if is_prefix else None
            if not first_word or self._get_dictionary().blocklist.matches_text(phrase.text):
                continue
            tokens = [first_token, *self._lexicon.tokenize_text(remaining_text)]
            if not any(token.is_word and is_misspelling(token.key) for token in tokens):
                rank = 0 if is_confident and suggestions[:1] != [first_word] else 1
                return rank, first_word + remaining_text
        return None

    def _get_updated_counts(self) -> NgramCounts:
        """Return `counts`, after crediting the words that were added since the last call."""
        if (dictionary := self._get_dictionary()) is not self._counted_dictionary:
            self._counted_dictionary = dictionary
            words = filter(self._language.matches_script, dictionary.words.values())
            for key in set(map(self._language.normalize_word, words)) - self._counted_keys:
                self._counted_keys.add(key)
                self.counts.add_count(Ngram("", key), self.config.added_word_count)
        return self.counts


def _insert_suggestion(suggestions: list[str], rank: int, text: str) -> list[str]:
    """Return `suggestions` with `text` at index `rank`, and without its later duplicates."""
    return [*suggestions[:rank], text, *(other for other in suggestions[rank:] if other != text)]
