import pytest

from ishara.engine.languages.bengali.loanwords import transliterate_loanword
from ishara.engine.lexicon.vocabulary import Vocabulary
from ishara.engine.packs.catalog import find_pack


@pytest.fixture(scope="module")
def vocabulary():
    return Vocabulary(find_pack("bn").read_arrays("vocabulary"))


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("time", "টাইম"),
        ("station", "স্টেশন"),
        ("light", "লাইট"),
        ("cup", "কাপ"),
        ("sky", "স্কাই"),
        ("table", "টেবল"),
        ("office", "অফিস"),
        ("teacher", "টিচার"),
        ("bank", "ব্যাংক"),
        ("window", "উইন্ডো"),
        ("water", "ওয়াটার"),
        ("unit", "ইউনিট"),
        ("knife", "নাইফ"),
    ],
)
def test_loanword_rules_generate_expected_spelling(vocabulary, word, expected):
    assert expected in transliterate_loanword(word, vocabulary.has_prefix)
