import pytest

from ishara.engine import Assistant, get_partial_word, is_word_boundary


class Typist:
    """Simulates a front end: calls `Assistant.learn` at the end of every word."""

    def __init__(self, assistant):
        self.assistant = assistant

    def type_text(self, text, text_before=""):
        for index, character in enumerate(text):
            if is_word_boundary(character) and get_partial_word(text_before + text[:index]):
                self.assistant.learn(text_before + text[: index + 1])

    def get_suggestions(self, text_before):
        return [suggestion.text for suggestion in self.assistant.suggest(text_before)]

    def get_flagged_words(self, text):
        return [text[mistake.start : mistake.end] for mistake in self.assistant.check(text)]

    def read_stored_text(self):
        """Flush the profile, and return the raw contents of its directory as lowercase text."""
        self.assistant.finish_learning()
        paths = self.assistant.profile.directory.glob("*")
        return b"".join(path.read_bytes() for path in paths).decode(errors="replace").lower()


@pytest.fixture
def profile_directory(tmp_path):
    return tmp_path / "ملفي"


@pytest.fixture
def create_typist(profile_directory):
    """A factory for typists. Each has a new `Assistant` on `profile_directory`."""
    assistants = []

    def create_typist():
        assistants.append(Assistant(profile=profile_directory))
        return Typist(assistants[-1])

    yield create_typist
    for assistant in assistants:
        assistant.finish_learning()


@pytest.fixture
def typist(create_typist):
    return create_typist()
