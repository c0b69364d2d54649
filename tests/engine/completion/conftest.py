import pytest


@pytest.fixture
def suggest_words(engine_for):
    def suggest(code, text_before, limit=3):
        return [suggestion.text for suggestion in engine_for(code).suggest(text_before, limit)]

    return suggest
