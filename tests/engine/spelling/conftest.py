import pytest


@pytest.fixture(scope="session")
def check_text(engine_for):
    """A function that returns the (typed text, fixes) of each mistake."""

    def check(code, text):
        mistakes = engine_for(code).check(text)
        return [(text[mistake.start : mistake.end], mistake.fixes) for mistake in mistakes]

    return check
