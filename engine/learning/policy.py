"""The policy for which words and surface forms may be learned, shared by typing and training."""

from collections.abc import Callable, Iterator

from ishara.engine.languages.base import Language
from ishara.engine.languages.registry import get_confusion_rules
from ishara.engine.lexicon.lexicon import Lexicon
from ishara.engine.lexicon.tokenizer import Token
from ishara.engine.personalization.casing import Casing
from ishara.engine.personalization.user_model import UserModel
from ishara.engine.profile.records import (
    CORRECTION_TOTAL_WORD,
    CORRECTIONS_CONTEXT,
    FORM_CONTEXT_PREFIX,
    VARIANT_CONTEXT,
    Ngram,
)
from ishara.engine.spelling.checker import SpellChecker
from ishara.engine.spelling.habits import align_prefix, find_edits
from ishara.engine.text.boundaries import MAX_WORD_LENGTH, WORD

MIN_TYPO_USE_COUNT = 3
"""The use count at which a probable typo is learned, unless it is a detected misspelling."""


def is_learnable(
    key: str,
    use_count: int,
    casing: Casing = Casing.PLAIN,
    *,
    user_model: UserModel,
    spell_checker: SpellChecker,
) -> bool:
    """Return whether to learn a word that has been written `use_count` times, with `casing`."""
    if user_model.is_blocked(key):
        return False
    if user_model.is_added(key):
        return True
    if spell_checker.is_common_misspelling(key):
        return False
    if use_count > 1 and spell_checker.misspellings.is_misspelling(key, casing):
        return False  # the search is too slow for every word of a corpus; suggestions repeat it
    return (
        use_count >= MIN_TYPO_USE_COUNT
        or user_model.is_user_word(key)
        or user_model.is_frequent(key)
        or not spell_checker.is_probable_typo(key)
    )


def create_correction_ngrams(typed: str, intended: str, language: Language) -> list[Ngram]:
    """Return the pseudo-n-grams that count the acceptance of `intended` for `typed`.

    There are none unless it corrects the letters of one word. Completion and splitting do not.
    """
    words = [typed, *intended.split(" ")]
    if not all(WORD.fullmatch(word) and len(word) <= MAX_WORD_LENGTH for word in words[:2]):
        return []
    typed_key, *keys = map(language.normalize_word, words)
    if not language.matches_script(typed) or keys[0].startswith(typed_key):
        return []
    if " " in align_prefix(" ".join(keys), typed_key).rstrip():
        return []
    edits = sorted(find_edits(keys[0], typed_key))
    return [Ngram(CORRECTIONS_CONTEXT, word) for word in (CORRECTION_TOTAL_WORD, *edits)]


def get_spelling_normalizer(language: Language) -> Callable[[str], str]:
    """Return a function that maps all accepted spellings of a key to the same string."""
    return get_confusion_rules(language, has_dictionary=False).standardize_spelling


def generate_form_ngrams(word: Token, opens_sentence: bool, lexicon: Lexicon) -> Iterator[Ngram]:
    """Yield the pseudo-n-grams that count the orthographic variant and surface form of `word`."""
    language, vocabulary = lexicon.language, lexicon.vocabulary
    if (typed_key := language.normalize_word(word.text)) != word.key:
        standardize = get_spelling_normalizer(language)
        if standardize(typed_key) != standardize(word.key):
            return  # a misspelling, not an accepted alternative
    default_form = word.key
    if (word_id := vocabulary.ids.get(word.key)) is not None:
        pack_form, fraction, _ = vocabulary.get_surface_form(word_id)
        if fraction > language.default_form_fraction:
            default_form = pack_form
    if variant := language.detect_orthographic_variant(word.text, default_form):
        yield Ngram(VARIANT_CONTEXT, variant)
    form = language.get_surface_form(word.text)
    is_only_capitalized = form[0].isupper() and form[1:] == word.key[1:]
    if not (is_only_capitalized and opens_sentence):
        yield Ngram(FORM_CONTEXT_PREFIX + word.key, form)
