"""Grammar and spelling together: merging, markup, certainty and the user's dictionary."""

import json
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ishara.engine import Engine
from ishara.engine.packs.catalog import find_pack

WORDS = {
    "en": "a an the i its their of could she go egg london teh Then 8 A",
    "ar": "هذه هَذِهِ القرار لم لن يأتي يذهبون في المعلمون الجديدة ة ا ال و",
    "bn": "আমি সে খায় সব ছেলেরা এবং না ে রা নি ২",
}
SEPARATORS = [" ", " ", " ", ". ", ".", ",", "?", "।", "\n", "**", "`", "-", '"', "'", "_"]


def apply_first_fixes(text, mistakes):
    for mistake in reversed(mistakes):
        text = text[: mistake.start] + mistake.fixes[0] + text[mistake.end :]
    return text


def test_mistakes_have_a_kind_and_are_in_order(engine_for):
    text = "She go to teh shop in london."
    mistakes = engine_for("en").check(text)
    assert [mistake.kind for mistake in mistakes] == ["grammar", "spelling", "grammar"]
    assert apply_first_fixes(text, mistakes) == "She goes to the shop in London."


@pytest.mark.parametrize(
    ("text", "expected_fix"), [("It doesn;t work.", "doesn't"), ("recieve it now.", "receive")]
)
def test_spelling_wins_an_overlap_at_a_misspelled_word(engine_for, text, expected_fix):
    (mistake,) = engine_for("en").check(text)
    assert (mistake.kind, mistake.fixes[0]) == ("spelling", expected_fix)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I ate **a** egg.", "I ate **an** egg."),
        ("I ate a <b>egg</b>.", "I ate an <b>egg</b>."),
        ("SHE GO TO SCHOOL.", "SHE GOES TO SCHOOL."),
        ("He’s sure its late.", "He’s sure it’s late."),
        ("Run `the the` on a `item`.", "Run `the the` on a `item`."),
        ("```\nshe go\n```", "```\nshe go\n```"),
    ],
)
def test_fixes_keep_markup_case_and_apostrophes(engine_for, text, expected):
    assert apply_first_fixes(text, engine_for("en").check(text)) == expected


def test_a_bengali_fix_keeps_the_composed_nukta(engine_for):
    composed, decomposed = "\u09dc", "\u09a1\u09bc"
    (mistake,) = engine_for("bn").check(f"আমি বই প{composed}ে।")
    assert mistake.fixes[0] == f"প{composed}ি" != f"প{decomposed}ি"


@pytest.mark.parametrize(
    ("language", "text", "is_certain"),
    [
        ("ar", "ذهبت إلى إلى ", True),
        ("en", "i think so.", True),
        ("en", "I could of been there.", True),
        ("en", "Then i ", True),
        ("en", "I boiled a egg.", True),
        ("en", "See you on monday.", True),
        ("ar", "كيف حالك? ", True),
        ("en", "I could of ", False),
        ("en", "It should of great use.", False),
        ("en", "It is up the the reader.", False),
        ("en", "That is the team I play with with my brother.", False),
        ("en", "Then print i.", False),
        ("en", "the rain falls\nand i wait.", False),
        ("en", "the rain in april falls", False),
        ("ar", "جلست في في البيت", False),
        ("bn", "তুমি এবং এবং আমি যাব।", False),
        ("en", "She go to school.", False),
        ("en", "I live in london.", False),
        ("ar", "السعر هو 1,", False),
    ],
)
def test_only_reliable_rules_are_certain(engine_for, language, text, is_certain):
    (mistake,) = engine_for(language).check(text)
    assert mistake.is_certain == is_certain


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "Then it is an hour, and she goes to a university in its own area."),
        ("ar", "لم يأت أحد إلى هذه المدينة، ولن يذهبوا مع المعلمين."),
        ("bn", "আমি ভাত খেয়ে স্কুলে যাই, আর সব ছেলে খেলে।"),
    ],
)
def test_a_correct_sentence_has_no_grammar_mistake_after_any_word(engine_for, language, text):
    for end in (offset + 1 for offset, character in enumerate(text) if character == " "):
        assert all(mistake.kind != "grammar" for mistake in engine_for(language).check(text[:end]))


def test_a_language_without_rules_gets_the_common_ones(tmp_path):
    for path in find_pack("en").directory.glob("*.safetensors"):
        (tmp_path / path.name).symlink_to(path)
    card = {"code": "sco", "name": "Scots", "script": "Latn", "format": 1}
    (tmp_path / "card.json").write_text(json.dumps(card))
    text = "She go to the the shop.Then it is very very late."
    mistakes = [mistake for mistake in Engine(tmp_path).check(text) if mistake.kind == "grammar"]
    assert [mistake.fixes for mistake in mistakes] == [("the",), ("shop. Then",)]


def test_an_added_word_keeps_its_lowercase():
    engine = Engine("en")
    engine.profile.add_word("london")
    assert engine.check("I live in london.") == []


@pytest.mark.parametrize("language", WORDS)
@settings(max_examples=60)
@given(data=st.data())
def test_mistakes_are_nonempty_ordered_and_disjoint(engine_for, language, data):
    pairs = st.tuples(st.sampled_from(WORDS[language].split()), st.sampled_from(SEPARATORS))
    text = "".join(map("".join, data.draw(st.lists(pairs, max_size=12))))
    mistakes = engine_for(language).check(text)
    assert all(0 <= mistake.start < mistake.end <= len(text) for mistake in mistakes)
    assert all(first.end <= second.start for first, second in pairwise(mistakes))
    assert all(text[mistake.start : mistake.end] not in mistake.fixes for mistake in mistakes)
