import re

import pytest

_ANNOTATION = re.compile(r"\[(.+?)→(.+?)\]")


@pytest.fixture
def assert_grammar(engine_for):
    """Check a text in which `[go→goes]` marks each expected grammar mistake and its first fix."""

    def assert_grammar(language, annotated_text):
        text = actual_text = _ANNOTATION.sub(r"\1", annotated_text)
        for mistake in reversed(engine_for(language).check(text)):
            if mistake.kind == "grammar":
                assert str(mistake.reason)
                annotation = f"[{text[mistake.start : mistake.end]}→{mistake.fixes[0]}]"
                actual_text = actual_text[: mistake.start] + annotation + actual_text[mistake.end :]
        assert actual_text == annotated_text

    return assert_grammar
