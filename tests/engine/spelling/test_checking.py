from itertools import islice, pairwise, zip_longest

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ishara.engine import Assistant, Engine

FRAGMENTS_BY_CODE = {
    "ar": "و ف ال ب الى المدرسه في كتاب لابد ا ء ـ َ ّ ً ﷺ ﻻ ﹰ ٔ ،",
    "bn": "আমি কারন মানুস না টা ি ্ ঁ ় ৎ ড় ।",
    "en": "teh the him self a I dont Teh TEH İ ß ﬁ ' ’ é .",
}
SHARED_FRAGMENTS = [
    " ",
    " ",
    " ",
    "\n",
    "😀",
    "7",
    "_",
    "x",
    "\N{ZERO WIDTH JOINER}",
    "\N{SOFT HYPHEN}",
]


@pytest.mark.parametrize("code", FRAGMENTS_BY_CODE)
@settings(max_examples=60)
@given(data=st.data())
def test_mistakes_are_ordered_and_have_distinct_fixes(engine_for, code, data):
    fragments = st.sampled_from(FRAGMENTS_BY_CODE[code].split()) | st.sampled_from(SHARED_FRAGMENTS)
    text = "".join(data.draw(st.lists(fragments, max_size=14)))
    mistakes = engine_for(code).check(text)
    assert all(first.end <= second.start for first, second in pairwise(mistakes))
    for mistake in mistakes:
        typed = text[mistake.start : mistake.end]
        assert typed and typed == typed.strip()
        assert len(set(mistake.fixes)) == len(mistake.fixes) <= 5
        assert typed not in mistake.fixes


def test_paragraphs_are_checked_independently(check_text):
    first, second = "They went back to there house.", "She is taller then her brother, beleive me."
    assert check_text("en", f"{first}\r\n\r\n{second}") == check_text("en", first) + check_text(
        "en", second
    )


def test_interleaved_checks_do_not_interfere(engine_for):
    engine = engine_for("en")
    texts = ["We saw there house and it was to big for teh road. " * 3, "I no you are wright. " * 5]
    interleaved_steps = list(zip_longest(*map(engine.checking, texts)))
    for text, results in zip(texts, zip(*interleaved_steps, strict=True), strict=True):
        assert list(filter(None, results)) == engine.check(text) != []


def test_long_paragraph_is_checked_lazily(engine_for):
    steps = engine_for("ar").checking("ذهبت الى البيت " * 1_000_000)
    assert next(filter(None, islice(steps, 2000))).start == 5


def test_assistant_selects_language_by_script():
    text = "ذهبت الى the libary ثم এর কারন কী"
    results = [
        (text[mistake.start : mistake.end], mistake.fixes[0]) for mistake in Assistant().check(text)
    ]
    assert results == [("الى", "إلى"), ("libary", "library"), ("কারন", "কারণ")]


def test_added_word_is_not_flagged_and_blocked_word_is_not_a_fix(tmp_path):
    engine = Engine("en", tmp_path)
    text = "The frobnitz is in the libary."
    assert len(engine.check(text)) == 2
    engine.profile.add_word("frobnitz")
    engine.profile.forget_texts("library")
    (mistake,) = engine.check(text)
    assert text[mistake.start : mistake.end] == "libary"
    assert "library" not in mistake.fixes


def test_added_word_is_proposed_as_fix_until_it_is_forgotten(tmp_path):
    engine, text = Engine("en", tmp_path), "We drove to Zarvikton and then to Zarviktn."
    engine.profile.add_word("Zarvikton")
    assert [mistake.fixes[0] for mistake in engine.check(text)] == ["Zarvikton"]
    engine.profile.forget_texts("Zarvikton")
    assert not any("Zarvikton" in mistake.fixes for mistake in engine.check(text))


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("en", "I did not recieve ", True),
        ("en", "I saw teh ", True),
        ("en", "It doesn;t work.", True),
        ("en", "She is taller then her brother.", False),
        ("en", "We went to Amercia.", False),
        ("en", "It was xqzvkjwq there.", False),
        ("ar", "ذهبت الى ", True),
        ("ar", "جاء الأب و الأم معا", True),
    ],
)
def test_only_unambiguous_fix_is_certain(engine_for, code, text, expected):
    (mistake,) = engine_for(code).check(text)
    assert mistake.is_certain == expected
