import random
import sqlite3
from collections import Counter
from contextlib import closing

import pytest

from ishara.engine import Assistant, get_partial_word, is_word_boundary
from ishara.engine.profile.import_export import erase_profile
from ishara.engine.profile.records import Ngram
from ishara.engine.session.learning_tracker import LearningTracker
from ishara.engine.text.boundaries import WORD

SENTENCE = "Please send the walrus report to our main office"
WORDS = WORD.findall("the we met Zorblaxian Quorvex garden الخنفشاري زارنا أمس ঝিঙ্কুপটাশ এসেছে")


class Document:
    """Reports each change to a tracker, as a front end does."""

    def __init__(self, assistant):
        self.text, self.tracker = "", LearningTracker(assistant)

    def replace_range(self, start, end, text=""):
        self.text = self.text[:start] + text + self.text[end:]
        self.tracker.record_edit(start, end - start, len(text))

    def replace_word(self, word, text=""):
        start = self.text.index(word)
        self.replace_range(start, start + len(word), text)

    def type_text(self, text, offset=None):
        for index, character in enumerate(text, len(self.text) if offset is None else offset):
            self.replace_range(index, index, character)
            if is_word_boundary(character) and get_partial_word(self.text[:index]):
                self.tracker.record_word(self.text[: index + 1], index + 1)

    def press_backspace(self, count):
        for _ in range(count):
            self.replace_range(len(self.text) - 1, len(self.text))


@pytest.fixture
def assistant(tmp_path):
    assistant = Assistant(profile=tmp_path / "profile")
    yield assistant
    assistant.finish_learning()


@pytest.fixture
def document(assistant):
    return Document(assistant)


def read_profile_bytes(assistant):
    assistant.finish_learning()
    return b"".join(path.read_bytes() for path in assistant.profile.directory.glob("*")).lower()


def read_ngrams(assistant):
    assistant.finish_learning()
    path = assistant.profile.directory / "profile.sqlite"
    if not path.exists():
        return {}
    with closing(sqlite3.connect(path)) as connection:
        rows = connection.execute("SELECT context, word, count FROM grams")
        return {(context, word): count for context, word, count in rows}


def get_suggestions(assistant, text_before):
    return [suggestion.text for suggestion in assistant.suggest(text_before)]


@pytest.mark.parametrize("terminator", [" ", ", ", ".", "\n"])
def test_deleted_word_is_removed_from_model_and_file(assistant, document, terminator):
    for text, word in [("We met ", "Zorblaxian"), ("زارنا ", "الخنفشاري"), ("আজ ", "ঝিঙ্কুপটাশ")]:
        document.type_text(text + word + terminator)
        assert word.lower().encode() in read_profile_bytes(assistant)
        assert word in get_suggestions(assistant, word[:6])
        document.press_backspace(len(word + terminator))
        assert word.lower().encode() not in read_profile_bytes(assistant)
        assert word not in get_suggestions(assistant, word[:6])
        document.type_text("\n")


def test_corrected_text_gives_same_counts_as_direct_typing(assistant, document, tmp_path):
    document.type_text("We met Quorvex’s ")
    document.press_backspace(len("Quorvex’s "))
    document.type_text("Zorblaxian in the garden. ")
    reference = Assistant(profile=tmp_path / "reference")
    reference_document = Document(reference)
    reference_document.type_text(document.text)
    assert read_ngrams(assistant) == read_ngrams(reference)


def test_retyping_a_terminator_counts_the_word_once(assistant, document):
    document.type_text("the garden ")
    document.press_backspace(1)
    document.type_text(", then go ")
    document.press_backspace(len(" then go "))
    document.type_text("then go ")
    assert read_ngrams(assistant)["", "garden"] == 1


def test_edit_keeps_counts_from_other_offsets_and_documents(assistant, document):
    Document(assistant).type_text("ask Zorblaxian now ")
    document.type_text("ask Zorblaxian or Zorblaxian now ")
    document.replace_range(0, 0, "pasted text\n")
    document.replace_word("Zorblaxian", "him")
    ngrams = read_ngrams(assistant)
    assert (ngrams["", "zorblaxian"], ngrams["ask", "zorblaxian"], ngrams["", "or"]) == (2, 1, 1)
    assert ("zorblaxian", "or") not in ngrams


def test_deleting_one_of_two_occurrences_removes_phrase(assistant, document):
    document.type_text(f"{SENTENCE}. {SENTENCE}. Thanks ")
    remainder = SENTENCE.removeprefix("Please send ")
    assert remainder in get_suggestions(assistant, "Please send ")
    assert b"walrus report" in read_profile_bytes(assistant)
    document.replace_word("walrus ")
    assert remainder not in get_suggestions(assistant, "Please send ")
    assert b"walrus report" not in read_profile_bytes(assistant)


def test_word_is_retracted_in_private_mode(assistant, document):
    document.type_text("We met Zorblaxian ")
    assistant.profile.is_private = True
    document.replace_word("Zorblaxian")
    assert b"zorblaxian" not in read_profile_bytes(assistant)


def test_finish_document_makes_learned_words_permanent(assistant, document):
    document.type_text("We met Zorblaxian.")
    document.tracker.finish_document()
    document.replace_word(document.text)
    assert b"zorblaxian" in read_profile_bytes(assistant)


def test_edit_does_not_change_another_profile(assistant, document, tmp_path):
    document.type_text("We met Zorblaxian ")
    assistant.switch_profile(tmp_path / "other")
    Document(assistant).type_text("ask Zorblaxian ")
    document.replace_word("Zorblaxian")
    assert read_ngrams(assistant)["", "zorblaxian"] == 1


def test_nothing_typed_before_an_erase_is_written_after_it(assistant, document):
    document.type_text("We met ")
    assistant.finish_learning()
    document.type_text("Quorvex and Zorblaxian,")
    erase_profile(assistant.profile.directory)
    document.replace_word("met")
    assert read_ngrams(assistant) == {}


def test_offsets_may_be_utf16_units(assistant):
    def get_length(text):
        return len(text.encode("utf-16-le")) // 2

    tracker = LearningTracker(assistant, get_length)
    text = "ask Zorblaxian, " + "\N{GRINNING FACE}" * 20 + " now "
    for end in (4, 15, len(text)):
        tracker.record_word(text[:end], get_length(text[:end]))
    assert b"zorblaxian" in read_profile_bytes(assistant)
    tracker.record_edit(4, 1, 0)
    assert b"zorblaxian" not in read_profile_bytes(assistant)


def test_random_edits_leave_only_words_of_the_text(assistant, document):
    generator = random.Random(0)
    for _ in range(250):
        start = generator.randint(0, len(document.text))
        end = min(start + generator.randint(0, 12), len(document.text))
        text = generator.choice(WORDS) + generator.choice([" ", " ", " ", ", ", ". ", "\n"])
        match generator.randrange(8):
            case 0:
                document.replace_range(start, end, generator.choice(["", "x", text]))
            case 1:
                document.press_backspace(end - start)
            case 2:
                document.type_text(text, start)
            case _:
                document.type_text(text)
        if generator.random() < 0.05:
            word_counts = Counter(WORD.findall(document.text.lower()))
            for (context, word), count in read_ngrams(assistant).items():
                assert context or 0 < count <= word_counts[word]
    assert len(read_ngrams(assistant)) > 50
    document.replace_word(document.text)
    assert read_ngrams(assistant) == {}
    assert not [
        word for word in WORDS[3:] if word.lower().encode() in read_profile_bytes(assistant)
    ]


def test_retracted_words_leave_no_copy_in_a_rebalanced_page(assistant):
    generator, write_buffer = random.Random(0), assistant.profile.write_buffer
    words = [
        "".join(generator.choices("bcdfgaeiou", k=generator.randint(10, 40))) for _ in range(3000)
    ]
    for index, word in enumerate(words):
        write_buffer.add_count("en", Ngram("", word), 1)
        if index % 30 == 0:
            write_buffer.flush()
    write_buffer.flush()
    for word in words[::2]:
        write_buffer.add_count("en", Ngram("", word), -1)
    data = read_profile_bytes(assistant)
    assert [word for word in words if word.encode() not in data] == words[::2]
