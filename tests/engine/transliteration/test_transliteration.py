"""Phonetic mode with the bundled Bengali pack, key by key as a front end drives it."""

import shutil
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ishara.engine import Assistant, IsharaError
from ishara.engine.packs.catalog import find_pack
from ishara.engine.session import TextEdit
from ishara.engine.session.transliteration_state import TransliterationState

BACKSPACE = "⌫"
RA_WITH_YA_PHALA = "র\N{ZERO WIDTH JOINER}্য"


class Document:
    """Applies the edits of a `TransliterationState` to a string, as a typing session does."""

    def __init__(self, assistant, text=""):
        self.state, self.text = TransliterationState.from_language_code(assistant, "bn"), text

    def type_keys(self, keys):
        for key in keys:
            if key == BACKSPACE:
                edit = self.state.delete_backward(self.text) or TextEdit(delete_before=1)
            else:
                edit = self.state.insert_text(self.text, key) or TextEdit(key)
            self._replace_suffix(edit.delete_before, edit.text)
        return self

    @property
    def suggestions(self):
        return [suggestion.text for suggestion in self.state.get_suggestions(self.text, 3)]

    def accept_suggestion(self, text, separator=" "):
        suggestion = self.state.get_suggestions(self.text, 3)[self.suggestions.index(text)]
        self.state.record_selection(self.text, suggestion)
        self._replace_suffix(suggestion.replace_length, suggestion.text + separator)
        return self

    def _replace_suffix(self, length, text):
        self.text = self.text[: len(self.text) - length] + text


def transliterate_text(assistant, text):
    state = TransliterationState.from_language_code(assistant, "bn")
    return "".join(state.transliterate_text(text))


@pytest.fixture(scope="module")
def assistant():
    """Shared by tests that select no transliteration, and so cannot affect each other."""
    return Assistant()


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("ami banglay gan gai ", "আমি বাংলায় গান গাই "),
        ("Ami Banglay Gan Gai\n", "আমি বাংলায় গান গাই\n"),
        ("AMAR SONAR BANGLA!", "আমার সোনার বাংলা!"),
        # Avro's rules
        ("pora ", "পরা "),
        ("poRa ", "পড়া "),
        ("boi poRa pora ", "বই পড়া পরা "),
        ("ca^d ", "চাঁদ "),
        ("2024.", "২০২৪।"),
        ("du:kho ", "দুঃখ "),
        ("hoThat`` ", "হঠাৎ "),
        ("brriShTi ", "বৃষ্টি "),
        ("poRashona ", "পড়াশোনা "),
        ("$5.`", "৳৫."),
        # Informal spellings
        ("valo ", "ভালো "),
        ("bhalo ", "ভালো "),
        ("vlo ", "ভালো "),
        ("tmi kmn acho?", "তুমি কেমন আছো?"),
        ("amar akta boi ache ", "আমার একটা বই আছে "),
        ("tar moddhe ", "তার মধ্যে "),
        # English words and acronyms
        ("school ", "স্কুল "),
        ("computer science ", "কম্পিউটার সায়েন্স "),
        ("bbc ", "বিবিসি "),
        # Punctuation, numbers and non-Bengali text
        ("ami,tumi:se ", "আমি,তুমি:সে "),
        ("3.14 10:30 1,000", "৩.১৪ ১০:৩০ ১,০০০"),
        ("na...na,,,", "না...না,,,"),
        ("https://example.org/a1.html ", "https://example.org/a1.html "),
        ("example.com. first.last@example.org @ami ", "example.com। first.last@example.org @ami "),
        ("café كتاب আমি 🙂 ", "café كتاب আমি 🙂 "),
        # A colon, or the visarga
        ("nam: rahim thikana: ", "নাম: রহিম ঠিকানা: "),
        ("se: mon: ", "সে: মন: "),
        ("du:khito ni:shash mo: ", "দুঃখিত নিঃশ্বাস মোঃ "),
        # Ra with ya-phala, or a reph
        ("rZab rZali rally ", f"{RA_WITH_YA_PHALA}াব" + f" {RA_WITH_YA_PHALA}ালি" * 2 + " "),
        ("surjo ", "সূর্য "),
        # Ordinals, dates and counts
        ("1st 2nd 3rd 4th 6th 10th 11th 21st ", "১ম ২য় ৩য় ৪র্থ ৬ষ্ঠ ১০ম ১১তম ২১তম "),
        ("1la 2ra 4tha 16i 21she 26se ", "১লা ২রা ৪ঠা ১৬ই ২১শে ২৬শে "),
        ("4tha 5ta 3jon ", "৪ঠা ৫টা ৩জন "),
        # Apostrophes and quotes
        ("du'jon du’ti ho'te ", "দু'জন দু’টি হ'তে "),
        ("ma'r bbc'r rahim'er ", "মা'র বিবিসি'র রহিম'এর "),
        ("'ami tumi' don't ", "'আমি তুমি' ডোন্ট "),
        # Titles and initials
        ("Dr. rahman, Md. karim. ", "ড. রহমান, মো. করিম। "),
        ("Md karim o Prof. A. K. azad.", "মো. করিম ও প্রফেসর এ. কে. আজাদ।"),
        # Doubled consonants, Avro without capitals, and irregular loanwords
        ("tini bollen ", "তিনি বললেন "),
        ("tini bolen ", "তিনি বলেন "),
        ("tini chollen ", "তিনি চললেন "),
        ("oiky rajy ", "ঐক্য রাজ্য "),
        ("sir chair business ", "স্যার চেয়ার বিজনেস "),
        # Backspace
        ("ami ⌫", "ami"),
        ("ami ⌫ ", "আমি "),
        ("ami ⌫⌫ar ", "আমার "),
        ("ami.⌫", "ami"),
        ("ami,tumi ⌫", "আমি,tumi"),
        ("amx⌫i ", "আমি "),
        ("ami  ⌫⌫", "আমি"),
        ("ami t⌫⌫", "আমি"),
        ("12 ⌫", "১২"),
    ],
)
def test_keys_produce_expected_text(assistant, keys, expected):
    assert Document(assistant).type_keys(keys).text == unicodedata.normalize("NFC", expected)


@pytest.mark.parametrize(
    ("text_before", "keys", "expected"),
    [
        ("সে নতুন জামা ", "pora", "পরা"),
        ("তোমার লেখা ", "pora", "পড়া"),
        ("আকাশে ", "chad", "চাঁদ"),
        ("বাড়ির ", "chad", "ছাদ"),
    ],
)
def test_context_disambiguates_source_word(assistant, text_before, keys, expected):
    assert (
        Document(assistant, text_before).type_keys(keys + " ").text == f"{text_before}{expected} "
    )


@pytest.mark.parametrize(
    ("keys", "completion"), [("banglad", "বাংলাদেশ"), ("am", "আমি"), ("dhonnoba", "ধন্যবাদ")]
)
def test_space_never_completes(assistant, keys, completion):
    document = Document(assistant).type_keys(keys)
    suggestions = document.suggestions
    assert completion in suggestions[1:]
    assert document.type_keys(" ").text == suggestions[0] + " "


@pytest.mark.parametrize(
    ("keys", "strict_word"),
    [("vlo", "ভ্ল"), ("school", "সছুল"), ("qOxZa", "কোক্স্যা"), ("ka" * 30, "কা" * 30)],
)
def test_suggestions_include_strict_transliteration_and_source_word(assistant, keys, strict_word):
    suggestions = Document(assistant).type_keys(keys).suggestions
    assert strict_word in suggestions
    assert suggestions[-1] == keys
    assert len(set(suggestions)) == len(suggestions) <= 5


def test_suggestions_include_latin_digits(assistant):
    assert Document(assistant).type_keys("2024").accept_suggestion("2024").text == "2024 "


def test_next_word_suggestions_come_from_engine(assistant):
    document = Document(assistant).type_keys("ami banglay ")
    expected = assistant.get_engine("bn").suggest(document.text)
    assert document.suggestions == [suggestion.text for suggestion in expected]


def test_existing_latin_word_is_converted_only_if_extended(assistant):
    assert Document(assistant, "hello").type_keys(" 1").text == "hello ১"
    assert Document(assistant, "am").type_keys("i ").text == "আমি "


def test_backspace_does_not_revert_conversion_after_caret_move(assistant):
    document = Document(assistant).type_keys("ami ")
    document.state.reset_state()
    assert document.type_keys(BACKSPACE).text == "আমি"


def test_profile_stores_selections(tmp_path):
    assistant = Assistant(profile=tmp_path)
    document = (
        Document(assistant)
        .type_keys("pora ⌫")
        .accept_suggestion("পড়া")
        .type_keys("Qt")
        .accept_suggestion("Qt", "")
        .type_keys(", ")
    )
    assert document.text == "পড়া Qt, "
    document.type_keys("banglad").accept_suggestion("বাংলাদেশ")
    assistant.finish_learning()
    assistant.switch_profile(tmp_path)
    assert Document(assistant).type_keys("pora Qt ").text == "পড়া Qt "
    assert Document(assistant).type_keys("banglad ").text != "বাংলাদেশ "
    assert (
        Document(assistant).type_keys("pora").accept_suggestion("পরা").type_keys("\npora ").text
        == "পরা \nপরা "
    )

    assistant.profile.is_private = True
    assert (
        Document(assistant).type_keys("ami").accept_suggestion("ami").type_keys("ami ").text
        == "ami আমি "
    )
    assistant.profile.forget_texts("বাড়ি")
    assert "বাড়ি" not in Document(assistant).type_keys("bari").suggestions


def test_nukta_letters_follow_document_encoding(assistant):
    precomposed = "\N{BENGALI LETTER YYA}"
    assert (
        Document(assistant, f"সম{precomposed} ").type_keys("hoy ").text
        == f"সম{precomposed} হ{precomposed} "
    )


def test_pack_without_channel_model_raises_error(tmp_path):
    shutil.copytree(
        find_pack("bn").directory, tmp_path / "bn", ignore=lambda *_: ["phonetic.safetensors"]
    )
    with pytest.raises(IsharaError, match="without phonetic typing"):
        Document(Assistant(tmp_path / "bn")).type_keys("ami ")


def test_rare_word_of_document_is_preferred(assistant):
    assert Document(assistant).type_keys("rahim ").text == "রহিম "
    text = "রাহিম এল। আমি রাহিম বলে ডাকি। " * 3
    assert Document(assistant, text).type_keys("rahim ").text == text + "রাহিম "


key_sequences = st.sampled_from(
    [*"amiRo^`:,.1@/ \n'é", "ami", "ka", ".com", "www.", "বই", "Dr", "st"]
)


@settings(max_examples=80)
@given(st.lists(key_sequences, max_size=8).map("".join))
def test_typing_matches_transliterate_text(assistant, keys):
    keys += " "
    assert Document(assistant).type_keys(keys).text == transliterate_text(assistant, keys)


@settings(max_examples=60)
@given(st.text(max_size=20))
def test_transliterate_text_preserves_whitespace(assistant, text):
    converted = transliterate_text(assistant, text)
    assert list(filter(str.isspace, converted)) == list(filter(str.isspace, text))
