import pytest

from ishara.engine.languages.offensive_filter import OffensiveWordFilter

OFFENSIVE_WORDS = {
    "ar": "شرموطة والشراميط ياقحبة طيزك كسمك العاهرات منيوك ينيكها",
    "bn": "খানকির মাদারচোদ চুদতে মাগীদের বোকাচোদারা হারামজাদাকে মালাউনের",
    "en": "fuck motherfuckers bullshitting bitch's assholes niggers whores cunts",
}
INOFFENSIVE_WORDS = {
    "ar": "زبون زبدة كسر كسب كسهم فخرا خرائط عرصات ميكانيك تكنيك لكسر مخول",
    "bn": "চোদ্দ শালা বালক বালি গুদাম মাগুর আবালবৃদ্ধবনিতা বালতি",
    "en": "class assess scunthorpe shiitake cocktail spice dickens retardant niggle raccoons",
}


def list_cases(words_by_code):
    return [(code, word) for code, words in words_by_code.items() for word in words.split()]


@pytest.mark.parametrize(("code", "word"), list_cases(OFFENSIVE_WORDS))
def test_offensive_word_in_document_is_not_suggested(engine_for, code, word):
    for typed in ("", word[:2], word[:-1]):
        suggestions = engine_for(code).suggest(f"{word} " * 4 + typed, 10)
        assert word not in " ".join(suggestion.text.lower() for suggestion in suggestions).split()


@pytest.mark.parametrize(("code", "word"), list_cases(OFFENSIVE_WORDS))
def test_offensive_word_is_neither_flagged_nor_a_fix(engine_for, code, word):
    engine = engine_for(code)
    assert engine.check(word) == engine.check(word.upper()) == []
    transposed = word[0] + word[2] + word[1] + word[3:]
    assert all(word not in mistake.fixes for mistake in engine.check(transposed))


@pytest.mark.parametrize(("code", "word"), list_cases(INOFFENSIVE_WORDS))
def test_filter_excludes_similar_inoffensive_word(code, word):
    assert word not in OffensiveWordFilter(code)


def test_filter_applies_only_to_its_language():
    assert "slut" in OffensiveWordFilter("en-GB")
    assert "slut" not in OffensiveWordFilter("sv")
