"""Convert a key to the surface form that this user would write here: case, diacritics, variants.

london  →  London            the usual form inside a sentence
the     →  The, THE          at the start of a sentence; after `TH`
thank   →  Thank             after `THan`, where Shift was released late
أيضا    →  أيضاً, أيضًا, أيضا   the orthographic variant that the document has used so far
كتبوا   →  كَتَبوا            after `كَتَب`: typed diacritics are preserved

The document takes precedence over the profile, and the profile over the pack. The entry point is
`SurfaceFormResolver.resolve_word`.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable

import regex

from ishara.engine.languages.sentences import ends_with_abbreviation, ends_with_title
from ishara.engine.lexicon.lexicon import Lexicon
from ishara.engine.lexicon.tokenizer import Token, is_sentence_start
from ishara.engine.models.context import Context
from ishara.engine.personalization.user_model import UserModel
from ishara.engine.text.incremental import IncrementalCounter

_SHIFT_ERROR = regex.compile(
    r"(?P<acronym>\p{Lu}{2,})\p{Ll}[\p{Ll}'’]*"
    r"|\p{Ll}\p{Lu}{2,}"  # Shift with Caps Lock on
    r"|(?:(?P<brand>[ei])|\p{Ll})\p{Lu}\p{Ll}*"
)


class SurfaceFormResolver(IncrementalCounter[Token]):
    """Tracks the surface forms of the document's tokens, and selects that of the next word."""

    def __init__(
        self,
        lexicon: Lexicon,
        context: Context,
        user_model: UserModel,
        is_capitalized: Callable[[list[str]], bool] = lambda keys: False,
    ) -> None:
        """`is_capitalized` returns whether a formula capitalizes the last of three keys."""
        super().__init__()
        self._is_capitalized = is_capitalized
        self._language, self._vocabulary = lexicon.language, lexicon.vocabulary
        self._context = context
        self._user_model, self._config = user_model, user_model.config

    @property
    def is_after_capital(self) -> bool:
        """Whether the last token is capitalized, other than at the start of a sentence."""
        return self.items[-1].text[:1].isupper() and not self._is_last_token_sentence_initial()

    def resolve_word(self, key: str, partial_word: str) -> str:
        """Return the form of the next word. It starts with `partial_word` unless that is a typo."""
        language = self._language
        keys = [*self._context.history.keys[-2:], key]
        form = self._get_form_in_context(keys, self.is_after_capital)
        if not form.startswith(partial_word) and self._is_shift_error(partial_word, key):
            initial, remainder = partial_word[0], partial_word[1:]
            partial_word = language.to_uppercase(initial) + language.to_lowercase(remainder)
        if _is_all_capitals(partial_word) and not form.startswith(partial_word):
            form = language.to_uppercase(form)
        elif partial_word[:1].isupper() or (not partial_word and self._needs_capital()):
            if form[1:] == key[1:]:  # `iPhone` keeps its lowercase initial
                form = language.to_uppercase(form[0]) + form[1:]
        elif partial_word and form[0].isupper() and not self._is_capital_forced(key):
            form = language.to_lowercase(form)
        if form.startswith(partial_word):
            return form
        return self._preserve_typed_prefix(partial_word, form)

    def resolve_phrase(self, first_form: str, keys: Iterable[str], partial_word: str) -> str:
        """Return `first_form`, a result of `resolve_word`, followed by the forms of `keys`."""
        forms = [first_form]
        history = [*self._context.history.keys[-1:], self._language.normalize_word(first_form)]
        for key in keys:
            history.append(key)
            follows_sentence_start = len(forms) == 1 and self._context.is_sentence_start
            is_after_capital = forms[-1][0].isupper() and not follows_sentence_start
            forms.append(self._get_form_in_context(history, is_after_capital))
        phrase = " ".join(forms)
        return self._language.to_uppercase(phrase) if _is_all_capitals(partial_word) else phrase

    def get_mid_sentence_form(self, key: str, is_after_capital: bool = False) -> str:
        if document_forms := self._document_forms.get(key):
            # One `United` after `the` is no reason to capitalize every later `united`.
            form = document_forms[-1]
            fraction = self._get_form_fraction(key, is_after_capital)
            is_repeated = document_forms[-2:] == [form, form]
            if fraction <= self._config.min_document_form_fraction and not is_repeated:
                form = self._get_pack_form(key, is_after_capital)
        else:
            user_form = self._user_model.get_surface_form(key)
            form = user_form or self._get_pack_form(key, is_after_capital)
        if not self._language.detect_orthographic_variant(form, form):
            return form
        variant = self._get_preferred_variant()
        return self._language.apply_orthographic_variant(form, variant) if variant else form

    def get_user_form(self, key: str) -> str | None:
        """Return the document's latest mid-sentence form of `key`, or else the profile's."""
        document_forms = self._document_forms.get(key)
        return document_forms[-1] if document_forms else self._user_model.get_surface_form(key)

    def _get_form_in_context(self, keys: list[str], is_after_capital: bool) -> str:
        """Return the form of `keys[-1]`. `Dear Sir` has a capital, unless the user omits it."""
        key = keys[-1]
        form = self.get_mid_sentence_form(key, is_after_capital)
        is_lowercase = form == key and key.islower()
        if is_lowercase and self._is_capitalized(keys) and not self.get_user_form(key):
            return self._language.to_uppercase(key[0]) + key[1:]
        return form

    def _get_preferred_variant(self) -> str | None:
        """Return the document's most frequent recent variant, the latest winning a tie."""
        if variants := self._document_variants[-self._config.variant_window_length :]:
            return max(reversed(variants), key=variants.count)
        return self._user_model.orthographic_variant

    def _needs_capital(self) -> bool:
        """Return whether the next word starts a sentence, or is the name after a title."""
        context = self._context
        if ends_with_abbreviation(context.text):
            return ends_with_title(context.text)
        return context.is_sentence_start

    def _is_capital_forced(self, key: str) -> bool:
        """Return whether `key` is so often capitalized that a typed lowercase letter is wrong."""
        return self._get_form_fraction(key, False) >= self._config.min_forced_capital_fraction

    def _is_shift_error(self, partial_word: str, key: str) -> bool:
        """Return whether `partial_word`, the start of `key`, is cased as `THan`, `tHan` or `tHAN`.

        A rare word may be an acronym with a suffix (`DJing`) or a brand (`eBook`).
        """
        match = _SHIFT_ERROR.fullmatch(partial_word)
        if match is None:
            return False
        pack_forms = (self._get_pack_form(word, False) for word in (key, partial_word.lower()))
        if any(form.startswith(partial_word) for form in pack_forms):
            return False  # `IDs`, `MHz`
        if self._vocabulary.ids.get(key, math.inf) < self._vocabulary.frequent_word_count:
            return True
        if acronym := match["acronym"]:
            return key[len(acronym) :] not in self._language.suffixes
        return not match["brand"]

    def _preserve_typed_prefix(self, partial_word: str, form: str) -> str:
        """Return `form` with the diacritics, variants and inner capitals of `partial_word`."""
        normalize_word = self._language.normalize_word
        prefix = normalize_word(partial_word)
        is_unmarked = partial_word in (prefix, form[: len(partial_word)].capitalize())
        if is_unmarked and form[:1].isupper():
            return form
        ends = (end for end in range(1, len(form) + 1) if normalize_word(form[:end]) == prefix)
        if (prefix_end := next(ends, None)) is None:
            return form
        # A typed diacritic is deleted from the remainder: one tanwin in `جدً` + `اً`.
        diacritics = (character for character in partial_word if not normalize_word(character))
        return partial_word + form[prefix_end:].translate(dict.fromkeys(map(ord, diacritics)))

    def _get_pack_form(self, key: str, is_after_capital: bool) -> str:
        word_id = self._vocabulary.ids.get(key)
        if word_id is None:
            return key
        form, *fractions = self._vocabulary.get_surface_form(word_id)
        is_default = fractions[is_after_capital] > self._language.default_form_fraction
        return form if form and is_default else key

    def _get_form_fraction(self, key: str, is_after_capital: bool) -> float:
        """Return the corpus fraction of the marked form of `key`, or 1 for an unknown word."""
        word_id = self._vocabulary.ids.get(key)
        if word_id is None:
            return 1.0
        _, *fractions = self._vocabulary.get_surface_form(word_id)
        return fractions[is_after_capital]

    def _is_last_token_sentence_initial(self) -> bool:
        previous_tokens = self.items[-3:-1] or self.items
        return is_sentence_start(previous_tokens[-1].key, previous_tokens[0].key)

    def _reset_counts(self) -> None:
        self._document_forms: dict[str, list[str]] = defaultdict(list)  # mid-sentence, by key
        self._document_variants: list[str] = []

    def _count_last_item(self, delta: int, /) -> None:
        key, text, _ = self.items[-1]
        if not self.items[-1].is_word or len(text) == 1:  # the `i` of `i.e.` is no form of `I`
            return
        language = self._language
        variant = language.detect_orthographic_variant(text, self._get_pack_form(key, False))
        is_unmarked = text == key
        is_informative = is_unmarked or (
            language.normalize_word(text) == key
            and not (text[0].isupper() and self._is_last_token_sentence_initial())
            and not (key in self._vocabulary.ids and self._is_shift_error(text, key))
        )
        if delta > 0:
            if variant:
                self._document_variants.append(variant)
            if is_informative:
                form = key if is_unmarked else language.get_surface_form(text)
                self._document_forms[key].append(form)
        else:
            # Slice deletion tolerates an empty list.
            if variant:
                del self._document_variants[-1:]
            if is_informative:
                del self._document_forms[key][-1:]
                if not self._document_forms[key]:
                    del self._document_forms[key]


def _is_all_capitals(partial_word: str) -> bool:
    return len(partial_word) > 1 and partial_word.isupper()
