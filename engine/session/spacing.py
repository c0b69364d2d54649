"""Whether a space separates an accepted word from the text that follows it.

Most keys decide at once: `,` attaches to the word and `(` does not. A quote attaches if it closes
an open one. An apostrophe, dash or slash is ambiguous, so the next keys may revise the decision:

    government '  →  government's        said 's  →  said 'so        well -  →  well-k
"""

from dataclasses import dataclass

import regex

from ishara.engine.languages.registry import APOSTROPHE_CLITICS
from ishara.engine.session.buffer import TextEdit
from ishara.engine.text.boundaries import is_closing_punctuation

_CONNECTORS = ("-", "\N{EN DASH}", "\N{EM DASH}", "/")  # attached only before a letter
_SYMMETRIC_DELIMITERS = "\"'*_`"
_DOUBLE_QUOTE = regex.compile(r'(?r)["“”„]')
# Between two letters these are part of a word: `don't`, `snake_case`.
_DELIMITER_PATTERNS = {'"': _DOUBLE_QUOTE, "“": _DOUBLE_QUOTE, "«": regex.compile("(?r)[«»]")} | {
    signs[0]: regex.compile(rf"(?r)(?<![\p{{L}}\p{{M}}\d])[{signs}]|[{signs}](?![\p{{L}}\d])")
    for signs in ("'‘’", "*", "_", "`")
}
_ATTACHED_START = regex.compile(
    r"[\s\p{M}%‰٪\N{ARABIC TATWEEL}\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}]"
    r"|\L<connectors>\p{L}",
    connectors=_CONNECTORS,
)
_APOSTROPHE_SUFFIX = regex.compile(r"(?s)'(?P<letters>[\p{L}\p{M}]*)(?P<rest>.*)")
_EXISTING_CLITIC = regex.compile(r"['’]\L<clitics>(?![\p{L}\p{M}])", clitics=APOSTROPHE_CLITICS)
_UNCONVERTED_CLITIC = regex.compile("'[A-Za-z]+")  # transliteration may turn it into a clitic
_WORD_START = regex.compile(r"[\p{Ps}\p{Pi}\p{Sc}\"'*_`#@]*[\p{L}\p{N}\p{So}]")


@dataclass
class Separator:
    """The space after an accepted word, for as long as a key can still add or remove it."""

    is_present: bool
    is_automatic: bool = True
    """False once the user has typed the space: punctuation then does not remove it."""
    suffix: str = ""
    """The text typed since the word, without the space."""

    @property
    def is_undecided(self) -> bool:
        is_clitic_prefix = any(
            f"'{clitic}".startswith(self.suffix) for clitic in APOSTROPHE_CLITICS
        )
        is_unconverted = bool(_UNCONVERTED_CLITIC.fullmatch(self.suffix))
        return is_clitic_prefix or is_unconverted or self.suffix in _CONNECTORS

    def adjust_edit(self, text_before: str, edit: TextEdit) -> TextEdit:
        """Return `edit`, extended to add or remove the space as the new suffix requires."""
        old_length = self.is_present + len(self.suffix)
        self.suffix = self.suffix[: len(self.suffix) - edit.delete_before] + edit.text
        text_through_word = text_before[: len(text_before) - old_length]
        self.is_present = not (self.is_automatic and _is_attached(text_through_word, self.suffix))
        return TextEdit(" " * self.is_present + self.suffix, old_length)


def needs_space(text_through_word: str, text_after: str) -> bool:
    """Whether a space is inserted between an accepted word and the existing `text_after`."""
    if text_after[:1] in ("", "\n"):
        return True
    if _EXISTING_CLITIC.match(text_after) or _is_closing_delimiter(
        text_through_word, text_after[0]
    ):
        return False
    return bool(_WORD_START.match(text_after))


def _is_attached(text_through_word: str, suffix: str) -> bool:
    if is_closing_punctuation(suffix) or _ATTACHED_START.match(suffix):
        return True
    if _is_closing_delimiter(text_through_word, suffix[:1]):
        return True
    if not (match := _APOSTROPHE_SUFFIX.match(suffix)):
        return False
    letters, rest = match["letters"].lower(), match["rest"]
    if letters and rest:
        return letters in APOSTROPHE_CLITICS
    if letters:
        return any(clitic.startswith(letters) for clitic in APOSTROPHE_CLITICS)
    if rest:
        return rest[0].isspace() or is_closing_punctuation(rest)
    return text_through_word.endswith("s")  # a plural possessive


def _is_closing_delimiter(text_before: str, character: str) -> bool:
    """Whether `character` closes a quote or an emphasis that is open in the last paragraph."""
    pattern = _DELIMITER_PATTERNS.get(character)
    paragraph = text_before.rpartition("\n")[2]
    if not (pattern and (match := pattern.search(paragraph))):
        return False
    if match[0] == character and character not in _SYMMETRIC_DELIMITERS:
        return False
    previous, following = paragraph[: match.start()][-1:], paragraph[match.end() :][:1]
    return not following.isspace() and not (is_closing_punctuation(following) and previous.strip())
