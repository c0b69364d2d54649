import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ishara.engine import Engine
from ishara.engine.languages.registry import get_paradigm
from ishara.engine.profile.blocklist import compute_digest, normalize_spelling
from ishara.engine.profile.profile import Profile
from ishara.engine.profile.records import Ngram, Phrase, TrainingRecord


def build_training(text, language="en"):
    """Build a record of every n-gram of `text`, and `text` as a phrase, each counted 3 times."""
    words = [normalize_spelling(word) for word in text.split()]
    ngrams = {
        Ngram(" ".join(words[start:end]), words[end]): 3
        for end in range(len(words))
        for start in range(max(end - 3, 0), end + 1)
    }
    return TrainingRecord(language, ngram_counts=ngrams, phrases=[Phrase(text, 2, 3)])


def read_ngrams(profile):
    with profile.database.begin_read() as connection:
        return {text for (text,) in connection.execute("SELECT context || ' ' || word FROM grams")}


def get_suggestions(engine, text):
    return [suggestion.text for suggestion in engine.suggest(text)]


@pytest.mark.parametrize(
    ("word", "forms", "unrelated_words"),
    [
        ("Zarvik", "zarvik's zarviks", "zarvikon zarvi"),
        ("Quorby", "quorbies quorby's", "quorb"),
        ("car", "cars car's", "card care cared caring carpet"),
        ("new", "", "news newt"),
        ("will", "wills", "willing willingly"),
        ("Adam", "adam's", "adams adamant"),
        ("زرقاوش", "لزرقاوش وزرقاوش بالزرقاوش وللزرقاوش زرقاوشها", "زرقاء مزرقاوش"),
        ("طاقة", "الطاقة وطاقته طاقات", "بطاقة وبطاقة"),
        ("عمر", "وعمر لعمر", "عمران عمرو عمرة معمر"),
        ("سام", "لسام", "بسام وسام سامي"),
        ("علي", "وعلي لعلي", "عليه عليكم العليا"),
        ("জারভিক", "জারভিকের জারভিককে জারভিকেরাও জারভিকটি", "জারভিকন"),
        ("মা", "মাকে মায়ের", "মাটি মাটির মাছ"),
        ("বাজা", "", "বাজার"),
    ],
)
def test_inflected_forms_are_forgotten_and_unrelated_words_are_kept(word, forms, unrelated_words):
    profile = Profile()
    training = build_training(f"{word} {forms} {unrelated_words}")
    profile.install_trainings([training])
    profile.forget_texts(word)
    expected = sorted(map(normalize_spelling, unrelated_words.split())), []
    assert profile.list_words_and_phrases() == expected
    profile.install_trainings([training])
    assert profile.list_words_and_phrases() == expected


@given(st.one_of(st.text(letters, min_size=3) for letters in ("besyt", "التةىمي", "করোটি")))
def test_get_bases_inverts_generate_forms(base):
    paradigm = get_paradigm(base)
    assert all(
        base in paradigm.get_bases(form) for form in sorted(paradigm.generate_forms(base))[::40]
    )


def test_add_word_unblocks_forms_of_base_but_not_sibling_forms():
    profile = Profile()
    profile.forget_texts("Zarvik")
    profile.add_word("Zarviks")
    profile.forget_texts("Quorvex")
    assert profile.is_added("Zarviks")
    assert "Zarvik's" in profile.dictionary.blocklist
    profile.add_word("Zarvik")
    assert "Zarvik's" not in profile.dictionary.blocklist


@pytest.mark.parametrize(
    ("language", "text", "sequence"),
    [
        ("en", "We discussed the secret merger with Acme today", "secret merger"),
        ("en", "We discussed the secret mergers with Acme today", "Secret, merger"),
        (
            "en",
            "We saw one purple walrus eat six ripe plums today",
            "one purple walrus eat six ripe",
        ),
        ("ar", "ناقشنا أمس خطة والاندماج السري مع الشركة", "اندماج سري"),
        ("bn", "আমরা আজ সেই গোপন চুক্তির কথা বলেছি", "গোপন চুক্তি"),
    ],
)
def test_forgotten_sequence_is_deleted_and_not_completed(language, text, sequence):
    words, last_word = text.split(), sequence.split()[-1]
    index = next(index for index, word in enumerate(words) if last_word in word)
    # The document repeats the sequence, so its caches propose it too.
    text_before = f"{text}. " * 3 + " ".join(words[:index]) + " "
    profile = Profile()
    profile.install_trainings([build_training(text, language)])
    engine = Engine(language, profile)
    assert get_suggestions(engine, text_before)[0].startswith(words[index])

    profile.forget_texts(sequence)
    for partial_word in ("", words[index][:2]):
        suggestions = get_suggestions(engine, text_before + partial_word)
        assert suggestions or partial_word
        assert not any(words[index] in suggestion.split() for suggestion in suggestions)
    earlier_text = text_before.removesuffix(f"{words[index - 1]} ")
    pair = " ".join(words[index - 1 : index + 1])
    assert not any(pair in suggestion for suggestion in get_suggestions(engine, earlier_text))
    assert not any(" ".join(words[index - 2 : index + 1]) in text for text in read_ngrams(profile))
    assert profile.list_words_and_phrases() == (sorted({*map(normalize_spelling, words)}), [])


def test_forgotten_sequence_is_not_stored_again_and_its_words_are_suggested(profile_directory):
    profile = Profile(profile_directory)
    profile.forget_texts("secret merger")
    profile.install_trainings([build_training("the secret merger plan")])
    profile.write_buffer.add_count("en", Ngram("<start> secret", "merger"), 1)
    profile.write_buffer.flush()
    assert b"secret merger" not in (profile_directory / "profile.sqlite").read_bytes()
    assert not any("secret merger" in text for text in read_ngrams(profile))
    assert "merger" in get_suggestions(Engine("en", profile), "The proposed merg")


def test_blocked_form_is_not_suggested_from_document_but_abbreviation_is():
    engine = Engine("en")
    text = "We met the Zarviks. We like the Zarviks. We saw the Zarv"
    assert "Zarviks" in get_suggestions(engine, text)
    engine.profile.set_abbreviation("zs", "Zarvik Street")
    engine.profile.forget_texts("Zarvik")
    assert not any("Zarvik" in suggestion for suggestion in get_suggestions(engine, text))
    assert get_suggestions(engine, "zs")[0] == "Zarvik Street"


def test_legacy_digest_blocks_only_its_exact_text(profile_directory):
    Profile(profile_directory).install_trainings([build_training("the secret merger plan")])
    with closing(sqlite3.connect(profile_directory / "profile.sqlite")) as connection, connection:
        connection.execute("DROP TABLE identity")
        for text in ("secret merger", "new"):
            connection.execute("INSERT INTO forgotten VALUES (?)", [compute_digest(text)])
    engine = Engine("en", profile_directory)
    assert "merger" not in get_suggestions(engine, "It was the secret merg")
    assert "news" in get_suggestions(engine, "I watched the evening ne")
