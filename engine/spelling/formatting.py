"""Give a fix the case, diacritics and orthographic variants of the typed text.

Teh → The      RECIEVE → RECEIVE      londn → London      dont → don’t, among curly apostrophes
مَدْرَسَه → مَدْرَسَة: each diacritic stays on its letter
"""

import unicodedata
from collections.abc import Sequence

import regex
from rapidfuzz.distance import Levenshtein

from ishara.engine.lexicon.lexicon import Lexicon
from ishara.engine.lexicon.tokenizer import PARAGRAPH_TOKEN, START_TOKEN, Token
from ishara.engine.models.context import Context
from ishara.engine.personalization.surface_forms import SurfaceFormResolver
from ishara.engine.personalization.user_model import UserModel

_LETTER_WITH_MARKS = regex.compile(r"\P{Mn}\p{Mn}*")
_MARK = regex.compile(r"\p{Mn}")
_MIN_CAPITAL_FRACTION = 0.7


class CorrectionFormatter:
    def __init__(self, lexicon: Lexicon, user_model: UserModel, tokens: Sequence[Token]) -> None:
        """`tokens` is the passage, from which surface forms and variants are counted."""
        self._language = lexicon.language
        self._vocabulary = lexicon.vocabulary
        self._user_model = user_model
        self._surface_forms = SurfaceFormResolver(lexicon, Context(lexicon), user_model)
        self._surface_forms.update_items(
            [Token(START_TOKEN, "", -1), *tokens, Token(PARAGRAPH_TOKEN, "", -1)]
        )

    def format_fix(self, fix: str, typed: str) -> str:
        """Return the surface form of `fix`, which is one or two keys, to replace `typed`."""
        words = [self._get_form(key, typed) for key in fix.split(" ")]
        form = " ".join(words)
        if len(typed) > 1 and typed.isupper():
            return self._language.to_uppercase(form)
        if typed[0].isupper() and not any(map(str.isupper, words[0])):
            return self._language.to_uppercase(form[0]) + form[1:]
        letters, marks = self._split_diacritics(typed)
        return self._transfer_diacritics(form, letters, marks) if any(marks) else form

    def _get_form(self, key: str, typed: str) -> str:
        """`Captain Smith` elsewhere in the passage does not capitalize the fix of `captian`."""
        form = self._surface_forms.get_mid_sentence_form(key)
        word_id = self._vocabulary.ids.get(key)
        if word_id is None or not typed.islower() or not form[:1].isupper():
            return form
        _, capital_fraction, _ = self._vocabulary.get_surface_form(word_id)
        is_common_noun = capital_fraction < _MIN_CAPITAL_FRACTION and form[1:] == key[1:]
        return key if is_common_noun and not self._user_model.get_surface_form(key) else form

    def _split_diacritics(self, text: str) -> tuple[str, list[str]]:
        """Return the letters of `text` and, for each, the marks that normalization removes.

        If `text` has no such mark, return it unchanged with an empty list.
        """
        normalize = self._language.normalize_word
        if all(map(normalize, _MARK.findall(text))):
            return text, []
        letters, marks = "", []
        for cluster in _LETTER_WITH_MARKS.findall(text):
            base = normalize(cluster) or (cluster[0] if cluster[0].isspace() else "")
            decomposed = unicodedata.normalize("NFD", base)  # a hamza may be part of the letter
            letters += base
            marks += [""] * len(base)
            if marks:
                marks[-1] += "".join(
                    mark for mark in cluster[1:] if not normalize(mark) and mark not in decomposed
                )
        return letters, marks

    def _transfer_diacritics(self, form: str, typed_letters: str, typed_marks: list[str]) -> str:
        letters, form_marks = self._split_diacritics(form)
        marks = [""] * len(letters)
        for edit in Levenshtein.opcodes(typed_letters, letters):
            start, source_marks = edit.dest_start, typed_marks[edit.src_start : edit.src_end]
            if edit.tag in ("equal", "replace"):
                marks[start : edit.dest_end] = source_marks
            elif edit.tag == "delete" and start and not marks[start - 1]:
                marks[start - 1] = next(filter(None, source_marks), "")
        if "".join(form_marks) not in "".join(marks):  # the tanwin of `شكراً`, unless it was typed
            final_marks = zip(marks[-2:], form_marks[-2:], strict=True)
            marks[-2:] = [typed_mark or form_mark for typed_mark, form_mark in final_marks]
        return "".join(letter + mark for letter, mark in zip(letters, marks, strict=True))
