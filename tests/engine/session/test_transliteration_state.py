"""`TransliterationState` holds no language rules: here it drives a stub `Transliterator`."""

import re
import subprocess
import sys

import pytest

from ishara.engine.session import TextEdit
from ishara.engine.session.transliteration_state import TransliterationState
from ishara.engine.transliteration.registry import create_transliterator


class UppercaseTransliterator:
    language_code = "xx"

    def __init__(self):
        self.converted_words = []

    def find_source_word(self, text):
        return re.search(r"[a-z]*\Z", text)[0]

    def transliterate_word(self, text_before, source_word):
        self.converted_words.append(source_word)
        return source_word.upper()

    def transliterate_text(self, text_before, source_text, convert_word):
        return re.sub("[a-z]+", lambda match: convert_word(text_before, match[0]), source_text)


def type_keys(state, keys):
    text = ""
    for key in keys:
        edit = state.insert_text(text, key) or TextEdit(key)
        text = text[: len(text) - edit.delete_before] + edit.text
    return text


def test_each_finished_word_is_converted_once():
    transliterator = UppercaseTransliterator()
    assert type_keys(TransliterationState(None, transliterator), "ab,cd,ef") == "AB,CD,ef"
    assert transliterator.converted_words == ["ab", "cd"]


def test_backspace_reverts_last_conversion():
    state = TransliterationState(None, UppercaseTransliterator())
    assert state.delete_backward(type_keys(state, "ab,cd ")) == TextEdit("cd", delete_before=3)
    assert state.preview_conversion("AB,cd") == TextEdit("CD", delete_before=2)


def test_unsupported_language_raises_value_error():
    with pytest.raises(ValueError, match="'en' has no transliteration"):
        create_transliterator("en", get_engine=None)


def test_session_import_does_not_load_transliteration():
    code = "import sys, ishara.engine.session; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "ishara.engine.session.typing_session" in modules
    assert "ishara.engine.transliteration" not in modules
