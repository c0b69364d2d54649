"""Word completion, spell checking and learning. Imports neither Qt nor torch."""

from ishara.engine.assistant import Assistant
from ishara.engine.engine import Engine
from ishara.engine.errors import IsharaError
from ishara.engine.languages.base import Parts
from ishara.engine.packs.pack import PackCard
from ishara.engine.results import Mistake, Suggestion
from ishara.engine.text.boundaries import get_partial_word, is_word_boundary
from ishara.engine.text.context_window import get_context_start

__all__ = [
    "Assistant",
    "Engine",
    "IsharaError",
    "Mistake",
    "PackCard",
    "Parts",
    "Suggestion",
    "get_context_start",
    "get_partial_word",
    "is_word_boundary",
]
